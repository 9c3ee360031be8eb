// Puts the studio together: the heading, the four views, and the figures beside them.
import { button, byId, el, input, show } from "./elements.js";
import { figuresPanel } from "./figures.js";
import { ideasView } from "./ideas.js";
import { numbersView } from "./numbers.js";
import { piecesView } from "./pieces.js";
import { drawPlay } from "./play.js";
import { reportsView } from "./reports.js";
import { call, change, poll, store, tell } from "./store.js";
import { textView } from "./text.js";
import { versionsView } from "./versions.js";

const BUSY_MS = 100;
const QUIET_MS = 700;
const PAGES = { numbers: "Edit", play: "Play", versions: "Versions", reports: "Reports" };
const EDITORS = {
  numbers: ["Rules", numbersView],
  ideas: ["Ideas", ideasView],
  cards: ["Cards", () => piecesView("cards")],
  wheel: ["Wheel and islands", () => piecesView("faces", "secrets")],
  house: ["House rules", () => piecesView("house", "actions", "options", "counters")],
  characters: ["Characters", () => piecesView("roles")],
  text: ["Text", textView],
};

function link(page, label, isHere) {
  return el("a", { href: `#${page}`, "aria-current": isHere ? "page" : "false" }, label);
}

function heading(page) {
  const { rules, file } = store.state;
  const rename = (name) => change({ edition: name.trim() || null });
  const isSaved = !store.edits && store.draft === null;
  return [
    el("img", { src: "/static/icon.svg", alt: "vm-sim studio", width: 36, height: 36 }),
    el(
      "div.edition",
      {},
      input(rules.edition, rename, {
        "aria-label": "The edition's name",
        placeholder: "Name this edition",
        disabled: !!file.mistake,
      }),
      el("small", { id: "saved" }, `${isSaved ? "Saved in" : "Not yet saved in"} ${file.name}`),
    ),
    el(
      "nav",
      { "aria-label": "Studio" },
      Object.entries(PAGES).map(([each, label]) => {
        return link(each, label, each === page || (each === "numbers" && page in EDITORS));
      }),
    ),
  ];
}

function editor(page) {
  const { mistake } = store.state.file;
  const isLocked = !!mistake && page !== "text";
  return [
    el(
      "nav.tabs",
      { "aria-label": "Parts of the edition" },
      Object.entries(EDITORS).map(([each, [label]]) => link(each, label, each === page)),
    ),
    el(
      "p.mistake",
      { hidden: !isLocked },
      "The file has a mistake, so it cannot be changed here. ",
      el("a", { href: "#text" }, "Show it"),
    ),
    el("fieldset", { id: `editor-${page}`, disabled: isLocked }, EDITORS[page][1]()),
  ];
}

function draw() {
  const { notice, state } = store;
  show(
    byId("notice"),
    notice && [el("p", {}, notice.message), button("×", () => tell(null), { class: "close", "aria-label": "Dismiss" })],
  );
  if (!state) return;
  const asked = location.hash.slice(1);
  const page = Object.hasOwn({ ...PAGES, ...EDITORS }, asked) ? asked : "numbers";
  document.title = `${state.rules.edition || state.file.name} · vm-sim studio`;
  document.body.dataset.page = page;
  show(byId("figures"), figuresPanel());
  if (store.edits) return; // The controls already show what was asked for.
  show(byId("top"), heading(page));
  show(byId("view"), page in EDITORS ? editor(page) : { versions: versionsView, reports: reportsView }[page]?.());
  byId("play").hidden = page !== "play";
  if (page === "play") drawPlay();
}

async function keepPolling() {
  await poll();
  const isBusy = ["figures", "report"].some((job) => store.state?.[job].state === "running");
  setTimeout(keepPolling, isBusy ? BUSY_MS : QUIET_MS);
}

const shapes = await (await fetch("/board/shapes.svg")).text();
document.body.insertAdjacentHTML("beforeend", shapes);
store.language = await call("language");
store.draw = draw;
window.addEventListener("hashchange", () => {
  draw();
  window.scrollTo(0, 0);
});
window.addEventListener("beforeunload", (event) => store.draft === null || event.preventDefault());
keepPolling();
