// The file's text. It is saved as it is typed, mistakes and all.
import { button, byId, el } from "./elements.js";
import { poll, send, store, tell } from "./store.js";

const PAUSE_MS = 300;
let timer;
let base; // the revision that the typed text began from
let isInConflict = false;
let saving = Promise.resolve();

// One at a time, as each must name the revision that the one before it left.
function save(keep = false) {
  saving = saving.finally(() => write(keep));
}

async function write(keep) {
  const text = store.draft;
  if (text === null) return;
  const refusal = await send("write", () => ({ text, revision: keep ? store.state.revision : base, keep }));
  if (refusal?.kind === "conflict") await poll(); // "Keep mine" must name the other editor's revision.
  isInConflict = refusal?.kind === "conflict";
  if (!refusal) base = store.state.revision;
  if (!refusal && store.draft === text) store.draft = null;
  if (isInConflict) location.hash = "text";
  tell(isInConflict ? null : refusal);
}

function oninput(event) {
  store.draft = event.target.value;
  clearTimeout(timer);
  if (!isInConflict) timer = setTimeout(save, PAUSE_MS);
  store.draw();
}

function takeTheirs() {
  [store.draft, isInConflict] = [null, false];
  store.draw();
}

function status({ name, mistake }) {
  if (isInConflict) {
    const words = `${name} was changed in another editor while you typed, so your text is not saved. If you keep yours, the other is kept as a version.`;
    return el(
      "div.mistake",
      {},
      el("p", {}, words),
      button("Keep mine", () => save(true)),
      " ",
      button("Take the other", takeTheirs),
    );
  }
  if (!mistake) return el("div.sound", {}, "No mistakes. You can edit this file in any other editor too.");
  return el("div.mistake", {}, mistake.line && el("b", {}, `Line ${mistake.line}: `), mistake.message);
}

export function textView() {
  const { file, revision } = store.state;
  const text = store.draft ?? file.text;
  if (store.draft === null) base = revision;
  const box = byId("source");
  if (box && box.value !== text) box.value = text;
  // Unseen copies of the lines lie under the box. They give it its height, its numbers and its mark.
  const lines = text
    .split("\n")
    .map((line, at) => el("div", { class: at + 1 === file.mistake?.line && store.draft === null && "is-wrong" }, line));
  const settings = {
    id: "source",
    spellcheck: "false",
    autocapitalize: "off",
    "aria-label": file.name,
    "data-keep": true,
    oninput,
  };
  return [
    el("div.verdict-of-text", { role: "status" }, status(file)),
    el("div.source.panel", {}, el("div.lines", { "aria-hidden": true }, lines), el("textarea", settings, text)),
  ];
}
