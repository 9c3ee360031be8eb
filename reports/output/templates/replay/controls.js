// Stepping, playing and dragging.
(() => {
  const SPEEDS = [1, 2, 4, 8];
  const [STEP_MILLISECONDS, SENTENCE_MILLISECONDS] = [500, 600];
  const slider = byId("slider");
  let [shown, speed, timer] = [0, SPEEDS[0], null];

  function show(at) {
    shown = Math.min(Math.max(at, 0), lastFrame);
    const [frame, before] = [frames[shown], frames[Math.max(shown - 1, 0)]];
    drawBoard(frame, before);
    drawPlayers(frame, before);
    drawStory(frame);
    graph.show(shown);
    slider.value = shown;
    byId("count").textContent = `Step ${shown} of ${lastFrame}`;
  }

  function setPlaying(isPlaying) {
    clearTimeout(timer);
    const wait = (STEP_MILLISECONDS + SENTENCE_MILLISECONDS * frames[shown].told.length) / speed;
    timer = isPlaying ? setTimeout(playOn, wait) : null;
    byId("play").replaceChildren(shape(isPlaying ? "playing" : "paused"));
    byId("play").setAttribute("aria-pressed", isPlaying);
    byId("told").setAttribute("aria-live", isPlaying ? "off" : "polite");
  }

  function playOn() {
    show(shown === lastFrame ? 0 : shown + 1);
    setPlaying(shown < lastFrame);
  }

  function goTo(at) {
    show(at);
    setPlaying(false);
  }

  function playOrPause() {
    if (timer === null) playOn();
    else setPlaying(false);
  }

  function setSpeed(times) {
    speed = times;
    byId("speed").textContent = `${speed}×`;
  }

  const startOfTurn = (turn) => frames.findIndex((frame) => frame.turn >= turn);
  const turnBack = () => startOfTurn(frames[Math.max(shown - 1, 0)].turn);
  const turnOn = () => (frames[shown].turn === frames[lastFrame].turn ? lastFrame : startOfTurn(frames[shown].turn + 1));

  const CLICKS = {
    first: () => goTo(0),
    previous: () => goTo(shown - 1),
    play: playOrPause,
    next: () => goTo(shown + 1),
    last: () => goTo(lastFrame),
    speed: () => setSpeed(SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length]),
  };
  const KEYS = {
    ArrowLeft: (event) => goTo(event.shiftKey ? turnBack() : shown - 1),
    ArrowRight: (event) => goTo(event.shiftKey ? turnOn() : shown + 1),
    Home: CLICKS.first,
    End: CLICKS.last,
    " ": playOrPause,
  };

  for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
  document.addEventListener("keydown", (event) => {
    const isTheBrowsers = event.ctrlKey || event.altKey || event.metaKey;
    const isAClick = event.key === " " && event.target.closest("summary, main button, #speed");
    if (!KEYS[event.key] || isTheBrowsers || isAClick) return;
    event.preventDefault();
    KEYS[event.key](event);
  });
  document.addEventListener("click", (event) => {
    const jump = event.target.closest("[data-frame]");
    if (jump) goTo(Number(jump.dataset.frame));
    if (jump?.closest("main")) window.scrollTo({ top: 0 });
  });
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  // A finger that only scrolls past the graph must not move the game, so a press alone does not.
  graph.surface.addEventListener("pointerdown", (event) => graph.surface.setPointerCapture(event.pointerId));
  graph.surface.addEventListener("pointerup", (event) => goTo(graph.frameAt(event.clientX)));
  graph.surface.addEventListener("pointermove", (event) => {
    const isDragging = graph.surface.hasPointerCapture(event.pointerId);
    if (isDragging && Math.abs(event.movementX) > Math.abs(event.movementY)) goTo(graph.frameAt(event.clientX));
  });

  slider.max = lastFrame;
  setSpeed(speed);
  goTo(0);
})();
