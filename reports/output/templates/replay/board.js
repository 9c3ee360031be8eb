// The board. One unit is a cell, and cell (x, y) has its centre at (x, y).
const drawBoard = (() => {
  const { size, start_size: startSize, island_size: islandSize } = game.board;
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
    const others = [...frame.players.map((player) => player.cell), ...frame.table.islands.map(centreOf)];
    const isClear = (corner) => others.every((at) => Math.hypot(at[0] - corner[0], at[1] - corner[1]) > 0.75 * piece);
    return corners.find(isClear) ?? corners[0];
  }

  function centreOf(corner) {
    return corner.map((at) => at + (islandSize - 1) / 2);
  }

  function island(corner, number, known, frame) {
    const [x, y] = centreOf(corner);
    const [tagX, tagY] = numberPlace(x, y, frame);
    const width = Math.max(islandSize * 0.56, known === "unknown" ? 0 : 0.8 * piece);
    return svg(
      "g",
      { class: "island", "data-cell": corner, "data-known": known },
      svg("title", {}, `Island ${number}: ${known}`),
      ...land(x, y, islandSize),
      picture(known, x, y, width),
      square(tagX, tagY, 0.72 * piece, 0.25, "tag"),
      label(`${number}`, tagX, tagY, (number > 9 ? 0.44 : 0.52) * piece, "number"),
    );
  }

  function pawn(seat) {
    const body = svg(
      "g",
      { transform: `scale(${piece})` },
      svg("circle", { r: 0.72, class: "halo" }),
      svg("circle", { r: 0.47, class: "body" }),
      label(`${seat + 1}`, 0, 0, 0.6, "face"),
      svg("g", { class: "storm" }, picture("storm", 0.42, -0.5, 0.7)),
      svg("g", { class: "current" }, picture("current", -0.42, 0.4, 0.48)),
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
    const [from, ship] = [frame.players[frame.seat].cell, berth(frame.table.ship)];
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
  const ship = svg("g", { id: "the-ship" }, picture("ship", 0, -0.05 * piece, 1.7 * piece));
  const board = byId("board");
  board.setAttribute("viewBox", `${-margin} ${-margin} ${side} ${side}`);
  board.style.setProperty("--piece", `${piece}px`);
  board.append(...sea(), ...startIsland(), islands, traces, ship, ...pawns);

  return (frame, before) => {
    const { table, players } = frame;
    islands.replaceChildren(...table.islands.map((at, n) => island(at, n + 1, table.known[n], frame)));
    place(ship, berth(table.ship), table.ship);
    traces.replaceChildren(...(frame.launch ? [flight(frame)] : []));
    players.forEach((player, seat) => {
      place(pawns[seat], standing(players, seat), player.cell);
      pawns[seat].classList.toggle("moving", frame.turn > 0 && seat === frame.seat);
      pawns[seat].classList.toggle("has-storm", player.storm);
      pawns[seat].classList.toggle("has-current", player.current);
      const from = before.players[seat].cell;
      if (`${from}` !== `${player.cell}`) traces.append(wake(from, player.cell, seat));
    });
  };
})();
