// Views are functions from the state to elements. Text is only ever added as text.
const SVG_TAGS = ["svg", "g", "path", "rect", "circle", "line", "text", "use"];
const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit"];

export const byId = (id) => document.getElementById(id);
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const present = (children) => children.flat(3).filter((child) => child || child === 0);

// `name` is a tag with its classes, as in "p.note".
export function el(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(key)) node[key] = value;
    else if (key.startsWith("aria-") || (value !== false && value != null)) node.setAttribute(key, value);
  }
  if (classes.length) node.classList.add(...classes);
  node.append(...present(children));
  return node;
}

// Changes only what differs, so that focus, scrolling and half-typed text survive.
export function show(parent, ...children) {
  const fresh = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  while (parent.childNodes.length > fresh.length) parent.lastChild.remove();
  fresh.forEach((child, at) => {
    const old = parent.childNodes[at];
    if (!old) parent.append(child);
    else if (old.nodeName !== child.nodeName || old.id !== child.id) old.replaceWith(child);
    else if (old instanceof Element) update(old, child);
    else if (old.data !== child.data) old.data = child.data;
  });
}

function update(old, fresh) {
  if (old.hasAttribute("data-keep")) return;
  const isTyping = old === document.activeElement && old.getAttribute("value") === fresh.getAttribute("value");
  const { value, checked } = fresh;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const handler of HANDLERS) old[handler] = fresh[handler];
  show(old, ...fresh.childNodes);
  if (old.matches("input")) old.checked = checked;
  if ((old.matches("select") || (old.matches("input") && !isTyping)) && old.value !== value) old.value = value;
}

export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", class: "plain", onclick, ...attributes }, label);
}

// `options` are pairs of a value and its label.
export function select(options, value, onPick, attributes = {}) {
  const items = options.map(([each, label]) =>
    el("option", { value: each, selected: `${each}` === `${value}` }, label),
  );
  return el("select", { onchange: (event) => onPick(event.target.value), ...attributes }, items);
}

export function input(value, onChange, attributes = {}) {
  const onchange = (event) => onChange(event.target.value);
  return el("input", { value: value ?? "", autocomplete: "off", onchange, ...attributes });
}

export function field(label, control, hint) {
  return el("label.field", {}, el("span", {}, label), control, hint && el("small", {}, hint));
}

export function stepper(value, onChange, { label, low = 0, high = 1000, step = 1, id }) {
  const nudge = (by) => (event) => {
    const box = event.currentTarget.parentNode.querySelector("input");
    const next = Math.min(high, Math.max(low, Number((Number(box.value) + by).toFixed(6))));
    if (Number.isNaN(next) || next === Number(box.value)) return;
    box.value = next;
    onChange(next);
  };
  const typed = (text) => onChange(text.trim() && Number.isFinite(Number(text)) ? Number(text) : text);
  return el(
    "span.stepper",
    {},
    button("−", nudge(-step), { "aria-label": `${label}: less` }),
    input(value, typed, { id, inputmode: "decimal", "aria-label": label }),
    button("+", nudge(step), { "aria-label": `${label}: more` }),
  );
}

export function progress(job, waiting) {
  return el("p.progress", {}, el("progress", { value: job.share }), el("span", {}, job.words ?? waiting));
}

export function showDialog(title, ...content) {
  const dialog = byId("dialog");
  const close = button("×", () => dialog.close(), { class: "close", "aria-label": "Close" });
  show(dialog, el("h2", { id: "dialog-title" }, title), ...content, close);
  dialog.onclose = () => dialog.open || Object.assign(dialog, { editing: null }).replaceChildren();
  if (!dialog.open) dialog.showModal();
}
