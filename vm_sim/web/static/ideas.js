// The shelf of ideas: well-known mechanisms, each added with one click.
import { button, capital, el } from "./elements.js";
import { removal } from "./piece-changes.js";
import { change, edit, store } from "./store.js";

const INTRODUCTION =
  "Mechanisms from other family games. Add one and see what it does. Then make it your own, under the other tabs.";
// An idea that is in no list goes on the last shelf.
const SHELVES = {
  "Gambles and dice": ["press-your-luck", "duel", "spin-twice"],
  "More to decide": ["tavern", "islands-that-differ", "trading", "market", "contracts", "rowing"],
  "Kinder to whoever is behind": ["catch-up", "pity-tokens", "handicap", "shield"],
  "Characters, threats and endings": [],
};

function card({ name, summary, keys }) {
  const [, title, about] = summary.match(/^(.*?): (.*)/);
  const tables = keys.map((key) => key.split(".")).filter((parts) => parts.length === 3);
  const removals = tables.map(([group, id]) => removal(group, id));
  const hasIt = removals.length > 0 && removals.every((each) => Object.keys(each).length > 0);
  const remove = () => change(Object.assign(Object.fromEntries(keys.map((key) => [key, null])), ...removals));
  const controls = hasIt
    ? [el("b", {}, "✓ Added"), button("Take out", remove, { class: "link", "aria-label": `Take out ${title}` })]
    : button("Add", () => edit("add_idea", { name }), { "aria-label": `Add ${title}` });
  const words = capital(about.replace(/ [^.]*`.*/, "")); // Less any advice for the command line.
  return el(
    "article.idea.panel",
    { class: hasIt && "is-changed" },
    el("h3", {}, title),
    el("p", {}, words),
    el("footer", {}, controls),
  );
}

export function ideasView() {
  const titles = Object.keys(SHELVES);
  const shelfOf = (idea) => titles.find((title) => SHELVES[title].includes(idea.name)) ?? titles.at(-1);
  const shelves = titles.map((title) => {
    const cards = store.language.ideas.filter((idea) => shelfOf(idea) === title).map(card);
    return el("section.pieces", {}, el("h2", {}, title), el("div.shelf", {}, cards));
  });
  return [el("div.lead", {}, el("p", {}, INTRODUCTION)), shelves];
}
