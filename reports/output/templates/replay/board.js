// The board. One unit is a cell, and cell (x, y) has its centre at (x, y).
import { filled, svg } from "./drawing.js";

const PICTURED_SECRETS = ["berrys", "cards", "kuro", "meat", "unknown"];

// Fills the element `board`, an <svg>, and gives the function that draws a frame on it.
// `setup` and the frames are those of `setup_of` and `frame_of` in reports/output/replay.py.
// A click or a key on one of a frame's `goals`, an island or the ship, calls `onPick` with that choice.
export function createBoard(board, setup, onPick = () => {}) {
  const { size, start_size: startSize, island_size: islandSize } = setup.board;
  const seats = [...setup.seats.keys()];
  // On a large board, pieces grow beyond their cells, so that they can still be read.
  const piece = Math.max(size / 19, Math.min(1, size / 11), 0.65);
  const margin = 0.5 + 1.8 * piece;
  const middle = Math.floor(size / 2);
  const side = size - 1 + 2 * margin;
  const cells = [...Array(size).keys()];

  function picture(name, x, y, width) {
    return svg("use", { href: `#${name}`, x: x - width / 2, y: y - width / 2, width, height: width });
  }

  // Browsers refuse very small type, so it is set large and then scaled down.
  function label(text, x, y, height, kind) {
    return svg("text", { class: kind, transform: `translate(${x} ${y}) scale(${height / 16})` }, text);
  }

  function square(x, y, width, rounding, kind) {
    const corner = { x: x - width / 2, y: y - width / 2 };
    return svg("rect", { ...corner, width, height: width, rx: width * rounding, class: kind });
  }

  function land(x, y, width) {
    return [
      square(x, y, width + 0.3, 0.36, "surf"),
      square(x, y, width - 0.04, 0.32, "sand"),
      square(x, y, width * 0.76, 0.38, "grass"),
    ];
  }

  // A berth lies one cell off the board.
  function berth([x, y]) {
    const outward = (at) => at + (1.15 * piece - 0.8) * ((at >= size) - (at < 0));
    return [outward(x), outward(y)];
  }

  function sea() {
    const lines = cells.slice(1).map((at) => `M${at - 0.5} -.5v${size}M-.5 ${at - 0.5}h${size}`);
    const edges = [-1, middle, size];
    const berths = edges.flatMap((x) => edges.map((y) => [x, y]));
    const numbered = cells.filter((at) => at % (size > 20 ? 5 : 1) === 0);
    const beside = -0.5 - 0.4 * piece;
    const centre = (size - 1) / 2;
    return [
      square(centre, centre, side, 0.02, "ocean"),
      square(centre, centre, size, 0.008, "sea"),
      svg("path", { d: lines.join(""), class: "grid" }),
      ...numbered.map((at) => label(`${at}`, at, beside, 0.34 * piece, "axis")),
      ...numbered.map((at) => label(`${at}`, beside, at, 0.34 * piece, "axis")),
      ...berths
        .filter(([x, y]) => x !== middle || y !== middle)
        .map(berth)
        .map(([cx, cy]) => svg("circle", { cx, cy, r: 0.14 * piece, class: "berth" })),
    ];
  }

  function startIsland() {
    const centre = middle - Math.floor(startSize / 2) + (startSize - 1) / 2;
    const name = label("START", centre, centre + startSize * 0.425, startSize * 0.105, "start");
    return [...land(centre, centre, startSize), ...(startSize > 2 * piece ? [name] : [])];
  }

  // An island's number stands at a corner where no pawn hides it, and it hides no other island.
  function numberPlace(x, y, frame) {
    const reach = Math.max(islandSize / 2 - 0.15 * piece, 0.62 * piece);
    const corners = [-reach, reach].flatMap((down) => [-reach, reach].map((across) => [x + across, y + down]));
    const others = [...frame.players.map((player) => player.cell), ...frame.islands.map(centreOf)];
    const isClear = (corner) => others.every((at) => Math.hypot(at[0] - corner[0], at[1] - corner[1]) > 0.75 * piece);
    return corners.find(isClear) ?? corners[0];
  }

  function centreOf(corner) {
    return corner.map((at) => at + (islandSize - 1) / 2);
  }

  // A designer's own secret has no picture, so its name stands in its place.
  function secret(known, x, y) {
    const width = Math.max(islandSize * 0.56, known === "unknown" ? 0 : 0.8 * piece);
    if (PICTURED_SECRETS.includes(known)) return [picture(known, x, y, width)];
    const words = known.split(" ");
    const longest = Math.max(...words.map((word) => word.length), 2 * words.length);
    const height = width * Math.min(0.45, 2.4 / longest);
    return words.map((word, line) => label(word, x, y + (line - (words.length - 1) / 2) * height, height, "secret"));
  }

  function offer(node, choice, name, frame) {
    const isGoal = frame.goals?.includes(choice) ?? false;
    const asButton = { role: "button", tabindex: 0, "data-goal": choice, "aria-label": `Sail to ${name}` };
    for (const attribute of Object.keys(asButton)) node.removeAttribute(attribute);
    return filled(node, isGoal ? asButton : { role: "img", "aria-label": name });
  }

  function island(corner, at, frame) {
    const [[x, y], number, known] = [centreOf(corner), at + 1, frame.known[at]];
    const [tagX, tagY] = numberPlace(x, y, frame);
    const drawn = svg(
      "g",
      { class: "island", "data-cell": corner, "data-known": known },
      ...land(x, y, islandSize),
      ...secret(known, x, y),
      square(tagX, tagY, 0.72 * piece, 0.25, "tag"),
      label(`${number}`, tagX, tagY, (number > 9 ? 0.44 : 0.52) * piece, "number"),
    );
    return offer(drawn, at, `island ${number} (${known})`, frame);
  }

  function pawn(seat) {
    const body = svg(
      "g",
      { transform: `scale(${piece})` },
      svg("circle", { r: 0.72, class: "halo" }),
      // A pawn that has not landed keeps its boat and its water, even on an island's cell.
      svg("circle", { r: 0.78, cy: 0.1, class: "afloat water" }),
      svg("circle", { r: 0.47, class: "body" }),
      svg("use", { href: "#hull", class: "afloat" }),
      label(`${seat + 1}`, 0, 0, 0.6, "face"),
      svg("g", { class: "storm" }, picture("storm", 0.42, -0.5, 0.7)),
      svg("g", { class: "current" }, picture("current", -0.46, -0.42, 0.48)),
    );
    return svg("g", { class: `pawn seat${seat}` }, body);
  }

  function place(node, [x, y], cell) {
    node.style.transform = `translate(${x}px, ${y}px)`;
    node.dataset.cell = cell;
  }

  // Pawns that share a cell stand in a ring.
  function standing(players, seat) {
    const [x, y] = players[seat].cell;
    const company = seats.filter((other) => `${players[other].cell}` === `${[x, y]}`);
    if (company.length === 1) return [x, y];
    const angle = 2 * Math.PI * ((company.indexOf(seat) - 0.5) / company.length);
    const radius = (0.46 * piece) / Math.sin(Math.PI / company.length);
    return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
  }

  function wake(from, to, seat) {
    const line = svg("path", { d: `M${from}L${to}` });
    return svg("g", { class: `wake seat${seat}` }, line, svg("circle", { cx: from[0], cy: from[1], r: 0.13 * piece }));
  }

  function flight(frame) {
    const [from, ship] = [frame.players[frame.seat].cell, berth(frame.ship)];
    const reach = frame.launch === "hit" ? 1 : 0.8;
    const [x, y] = from.map((start, axis) => start + reach * (ship[axis] - start));
    const bend = [(from[0] + x) / 2 + (y - from[1]) / 6, (from[1] + y) / 2 - (x - from[0]) / 6];
    const rings = [0.6, 1].map((share) => {
      return svg("circle", { cx: x, cy: y, r: share * piece * (frame.launch === "hit" ? 1 : 0.45) });
    });
    const arc = svg("path", { d: `M${from}Q${bend} ${[x, y]}` });
    return svg("g", { class: `flight ${frame.launch} seat${frame.seat}` }, arc, ...rings);
  }

  const [islands, traces, pawns] = [svg("g"), svg("g"), seats.map(pawn)];
  const ship = svg("g", { class: "ship" }, square(0, 0, 1.8 * piece, 0.3, "mooring"), picture("ship", 0, -0.05 * piece, 1.7 * piece));
  board.classList.add("board");
  board.setAttribute("viewBox", `${-margin} ${-margin} ${side} ${side}`);
  board.style.setProperty("--piece", `${piece}px`);
  board.replaceChildren(...sea(), ...startIsland(), islands, traces);
  board.onclick = board.onkeydown = (event) => {
    const goal = event.target.closest("[data-goal]");
    if (!goal || (event.type === "keydown" && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    onPick(Number(goal.dataset.goal));
  };

  return (frame, before = frame) => {
    const { players } = frame;
    islands.replaceChildren(...frame.islands.map((corner, at) => island(corner, at, frame)));
    place(offer(ship, setup.shipGoal, "the ship", frame), berth(frame.ship), frame.ship);
    traces.replaceChildren(...(frame.launch ? [flight(frame)] : []));
    players.forEach((player, seat) => {
      place(pawns[seat], standing(players, seat), player.cell);
      pawns[seat].classList.toggle("moving", frame.turn > 0 && seat === frame.seat);
      pawns[seat].classList.toggle("at-sea", player.atSea);
      pawns[seat].classList.toggle("has-storm", player.storm);
      pawns[seat].classList.toggle("has-current", player.current);
      const from = before.players[seat].cell;
      if (`${from}` !== `${player.cell}`) traces.append(wake(from, player.cell, seat));
    });
    // Added before they had places, they would glide in from the corner.
    if (!ship.isConnected) board.append(ship, ...pawns);
  };
}
