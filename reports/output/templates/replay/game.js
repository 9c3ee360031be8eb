// The game's data, and what all the parts draw with. Text is only ever added as text.
const game = JSON.parse(document.getElementById("game").textContent);
const frames = game.frames;
const seats = game.names.map((_, seat) => seat);
const lastFrame = frames.length - 1;

frames.forEach((frame, at) => {
  frame.table = { ...frames[at - 1]?.table, ...frame.changed };
  frame.players = seats.map((seat) => frame.table[`seat${seat}`]);
});

const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== false));
  return node;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);
}

function shape(name) {
  return svg("svg", { class: "shape", "aria-hidden": true }, svg("use", { href: `#${name}` }));
}

// An estimate never claims certainty.
function percent(chance, isCertain = false) {
  if (!isCertain && chance < 0.005) return "<1%";
  if (!isCertain && chance >= 0.995) return ">99%";
  return `${Math.round(100 * chance)}%`;
}
