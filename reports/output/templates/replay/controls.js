// Stepping and playing, by button, key, slider or link.
import { byId, shape } from "./drawing.js";

// `draw` draws the step of a number. Gives the function that goes to one.
export function createControls(frames, draw) {
  const SPEEDS = [1, 2, 4, 8];
  const [STEP_MILLISECONDS, SENTENCE_MILLISECONDS, LINK_MILLISECONDS] = [500, 600, 300];
  const [slider, lastFrame] = [byId("slider"), frames.length - 1];
  let [shown, speed, timer, linkTimer] = [0, SPEEDS[0], null, null];

  const linkedStep = () => Number(location.hash.match(/^#step=(\d+)$/)?.[1] ?? 0);

  function show(at) {
    shown = Math.min(Math.max(at, 0), lastFrame);
    draw(shown);
    slider.value = shown;
    byId("count").textContent = `Step ${shown} of ${lastFrame}`;
    // Safari throws if the address changes too often, as it would in a drag.
    clearTimeout(linkTimer);
    linkTimer = setTimeout(() => shown !== linkedStep() && history.replaceState(null, "", `#step=${shown}`), LINK_MILLISECONDS);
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
    const isAClick = event.key === " " && event.target.closest("summary, button");
    if (!KEYS[event.key] || isTheBrowsers || isAClick) return;
    event.preventDefault();
    KEYS[event.key](event);
  });
  document.addEventListener("click", (event) => {
    const jump = event.target.closest("[data-frame]");
    if (!jump) return;
    goTo(Number(jump.dataset.frame));
    // If a screen cannot hold both, the sentence matters more than the board's top.
    const inView = [jump.closest("main") && "table", "board", "story"].filter(Boolean);
    for (const id of inView) byId(id).scrollIntoView({ block: id === "table" ? "start" : "nearest" });
  });
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  window.addEventListener("hashchange", () => goTo(linkedStep()));

  slider.max = lastFrame;
  setSpeed(speed);
  goTo(linkedStep());
  return goTo;
}
