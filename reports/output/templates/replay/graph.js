// Each player's chance of winning, or else its progress, over the whole game.
import { filled, html, percent, svg } from "./drawing.js";

// `goTo` hears of each step that is pressed or dragged over. Gives the function that moves the cursor.
export function createGraph(box, frames, turningPoints, goTo) {
  const [lastFrame, seats, [surface, marks]] = [frames.length - 1, [...frames[0].players.keys()], box.children];
  const [LEFT, RIGHT, TOP, BOTTOM] = [38, 14, 24, 22];
  const hasChances = Boolean(frames[0].chances);
  const values = frames.map((frame) => frame.chances ?? frame.players.map((player) => player.progress));
  const most = hasChances ? 1 : values.reduce((high, each) => Math.max(high, ...each), 2);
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
    const rough = (frames[lastFrame].turn * 90) / width;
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
    const ROOM = 28;
    const xs = turningPoints.map((point) => xOf(point.frame));
    for (let n = xs.length - 1; n >= 0; n--) xs[n] = Math.min(xs[n], (xs[n + 1] ?? Infinity) - ROOM);
    for (let n = 0; n < xs.length; n++) xs[n] = Math.max(xs[n], (xs[n - 1] ?? -Infinity) + ROOM);
    const buttons = turningPoints.map((point, n) => {
      const look = { class: `disc seat${point.seat}`, "aria-label": `Turning point ${point.letter}` };
      const button = html("button", { type: "button", "data-frame": point.frame, ...look }, point.letter);
      button.style.left = `${(100 * xs[n]) / width}%`;
      return button;
    });
    marks.replaceChildren(...buttons);
    return turningPoints.map(({ frame, seat }, n) => {
      return svg("path", { d: `M${xs[n]} ${TOP - 6}L${xOf(frame)} ${TOP + 4}V${pointOf(frame, seat)[1]}`, class: "thread" });
    });
  }

  function show(at) {
    shown = at;
    cursor.setAttribute("d", `M${xOf(at)} ${TOP - 2}V${yOf(0)}`);
    for (const [seat, dot] of dots.entries()) filled(dot, { cx: xOf(at), cy: pointOf(at, seat)[1] });
  }

  function draw() {
    [width, height] = [box.clientWidth, box.clientHeight];
    surface.setAttribute("viewBox", `0 0 ${width} ${height}`); // A printer may scale it without a word.
    const parts = [levels(), turnNumbers(), turningMarks(), adviceMarks(), seats.map(line), cursor, dots];
    surface.replaceChildren(...parts.flat());
    show(shown);
  }

  function frameAt(clientX) {
    const x = clientX - box.getBoundingClientRect().left;
    return Math.round((lastFrame * (x - LEFT)) / (width - LEFT - RIGHT));
  }

  // A finger that only scrolls past the graph must not move the game, so a press alone does not.
  let [pressed, isDragging] = [null, false];
  surface.addEventListener("pointerdown", (event) => {
    [pressed, isDragging] = [event, false];
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!pressed) return;
    isDragging = isDragging || Math.abs(clientX - pressed.clientX) > Math.abs(clientY - pressed.clientY) + 3;
    if (isDragging) goTo(frameAt(clientX));
  });
  surface.addEventListener("pointerup", ({ clientX }) => {
    if (pressed) goTo(frameAt(clientX));
    pressed = null;
  });
  surface.addEventListener("pointercancel", () => (pressed = null));

  draw();
  new ResizeObserver(draw).observe(box);
  return show;
}
