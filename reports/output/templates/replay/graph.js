// Each player's chance of winning, or else its progress, over the whole game.
const graph = (() => {
  const [LEFT, RIGHT, TOP, BOTTOM] = [38, 14, 24, 22];
  const hasChances = Boolean(frames[0].chances);
  const values = frames.map((frame) => frame.chances ?? frame.players.map((player) => player.progress));
  const most = hasChances ? 1 : values.reduce((high, each) => Math.max(high, ...each), 2);
  const box = byId("graph");
  const [cursor, dots] = [svg("path", { class: "cursor" }), seats.map((seat) => svg("circle", { r: 4, class: `dot seat${seat}` }))];
  let [width, height, shown] = [0, 0, 0];

  const xOf = (at) => LEFT + ((width - LEFT - RIGHT) * at) / Math.max(lastFrame, 1);
  // Equal progress is common, so those lines lie side by side.
  const apart = (seat) => (hasChances ? 0 : 2 * (seat - (seats.length - 1) / 2));
  const yOf = (value) => height - BOTTOM - ((height - TOP - BOTTOM) * value) / most;
  const pointOf = (at, seat) => [xOf(at), yOf(values[at][seat]) + apart(seat)];

  function levels() {
    const marked = hasChances ? [0, 0.5, 1] : [0, Math.floor(most / 2), most];
    return marked.flatMap((value) => [
      svg("path", { d: `M${LEFT} ${yOf(value)}H${width - RIGHT}`, class: "level" }),
      svg("text", { x: LEFT - 5, y: yOf(value) + 4, "text-anchor": "end" }, hasChances ? percent(value, true) : `${value}`),
    ]);
  }

  function turnNumbers() {
    const rough = (frames[lastFrame].turn * 70) / width;
    const every = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000].find((each) => each >= rough) ?? 5000;
    const begins = (frame, at) => at > 0 && frame.turn !== frames[at - 1].turn && frame.turn % every === 0;
    return frames.flatMap((frame, at) => {
      if (!begins(frame, at) || xOf(at) > width - 25) return [];
      return [svg("text", { x: xOf(at), y: height - 2, "text-anchor": "middle" }, `turn ${frame.turn}`)];
    });
  }

  function line(seat) {
    const points = frames.map((_, at) => pointOf(at, seat).map((each) => each.toFixed(1)));
    return svg("polyline", { points: points.join(" "), class: `line seat${seat}` });
  }

  function adviceMarks() {
    return frames.flatMap(({ advice }, at) => {
      return advice ? [svg("path", { d: `M${xOf(at)} ${yOf(0) + 2}l3 6h-6z`, class: `dot seat${advice.seat}` })] : [];
    });
  }

  // Marks that would overlap move aside, and a thread ties each to its step.
  function turningMarks() {
    const ROOM = 25;
    const xs = game.turningPoints.map((point) => xOf(point.frame));
    for (let n = xs.length - 1; n >= 0; n--) xs[n] = Math.min(xs[n], (xs[n + 1] ?? Infinity) - ROOM);
    for (let n = 0; n < xs.length; n++) xs[n] = Math.max(xs[n], (xs[n - 1] ?? -Infinity) + ROOM);
    const buttons = game.turningPoints.map((point, n) => {
      const words = `Turning point ${"ABCDE"[n]}: ${swingInWords(point)}`;
      const look = { class: `disc seat${point.seat}`, title: words, "aria-label": words };
      const button = html("button", { type: "button", "data-frame": point.frame, ...look }, "ABCDE"[n]);
      button.style.left = `${xs[n]}px`;
      return button;
    });
    byId("marks").replaceChildren(...buttons);
    return game.turningPoints.map(({ frame, seat }, n) => {
      return svg("path", { d: `M${xs[n]} ${TOP - 6}L${xOf(frame)} ${TOP + 4}V${pointOf(frame, seat)[1]}`, class: "thread" });
    });
  }

  function show(at) {
    shown = at;
    cursor.setAttribute("d", `M${xOf(at)} ${TOP - 2}V${yOf(0)}`);
    dots.forEach((dot, seat) => filled(dot, { cx: xOf(at), cy: pointOf(at, seat)[1] }, []));
  }

  function draw() {
    [width, height] = [box.clientWidth, box.clientHeight];
    const parts = [levels(), turnNumbers(), turningMarks(), adviceMarks(), seats.map(line), cursor, dots];
    box.firstElementChild.replaceChildren(...parts.flat());
    show(shown);
  }

  function frameAt(clientX) {
    const x = clientX - box.getBoundingClientRect().left;
    return Math.round((lastFrame * (x - LEFT)) / (width - LEFT - RIGHT));
  }

  draw();
  new ResizeObserver(draw).observe(box);
  return { show, frameAt, surface: box.firstElementChild };
})();
