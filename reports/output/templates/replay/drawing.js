// What all the parts draw with. Text is only ever added as text. The shapes are in shapes.svg.
export const byId = (id) => document.getElementById(id);

export function filled(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function shape(name) {
  return svg("svg", { class: "shape", "aria-hidden": true }, svg("use", { href: `#${name}` }));
}

// An estimate never claims certainty.
export function percent(chance, isCertain = false) {
  if (!isCertain && chance < 0.005) return "<1%";
  if (!isCertain && chance >= 0.995) return ">99%";
  return `${Math.round(100 * chance)}%`;
}
