// Cards, faces, house rules and the rest, as they would be printed.
import { button, el, stepper } from "./elements.js";
import { groupNamed } from "./piece-changes.js";
import { editPiece, printedPiece } from "./piece-editor.js";
import { change, keyNamed, store } from "./store.js";

const ABOUT = {
  cards: ["The deck", "Press a card to change it. Under each is its number of copies: 0 leaves it out."],
  faces: ["The exploration wheel", "It is spun on landing. A face with twice the weight comes up twice as often."],
  secrets: ["What the islands hide", "Under each is the number of islands that hide it."],
  house: ["House rules", "Something that happens by itself, such as a Berry for whoever is last."],
  actions: ["Actions", "Something that any player may do before sailing, perhaps at a price."],
  options: [
    "Options",
    "What a player picks between, when a step says “you choose”. Make one with “Add a step”, in any card, face or rule.",
  ],
  counters: [
    "Counters",
    "New things to hold, such as pearls or wounds. Make one with “Add a step”, in any card, face or rule.",
  ],
  roles: ["Characters", "Each player is dealt a different one. Press a character to give it a power."],
};
const COLOURS = 12;

function wheel(faces) {
  const total = faces.reduce((sum, face) => sum + face.weight, 0);
  const point = (turns, radius) => [radius * Math.sin(2 * Math.PI * turns), -radius * Math.cos(2 * Math.PI * turns)];
  let from = 0;
  const sectors = faces.map(({ name, weight }, at) => {
    const share = weight / total;
    const [start, middle, end] = [from, from + share / 2, from + Math.min(share, 0.9999)];
    const [x, y] = point(middle, 62);
    const tilt = `rotate(${360 * middle + (middle < 0.5 ? -90 : 90)} ${x} ${y})`;
    from += share;
    return (
      share > 0 && [
        el("path", {
          class: `tint${at % COLOURS}`,
          d: `M0 0L${point(start, 98)}A98 98 0 ${+(share > 0.5)} 1 ${point(end, 98)}z`,
        }),
        share > 0.03 && el("text", { x, y, transform: tilt }, name.length > 11 ? `${name.slice(0, 10)}…` : name),
      ]
    );
  });
  return el(
    "svg.wheel",
    { viewBox: "-100 -100 200 200", role: "img", "aria-label": "The wheel, in its true proportions" },
    sectors,
    el("circle", { r: 9 }),
  );
}

function tile(group, piece, at, total) {
  const key = keyNamed(`${group.weights}.${piece.id}`);
  const share = Math.round((1000 * piece.weight) / total) / 10;
  const unit = { cards: "copies", faces: `${share}%`, secrets: "islands" }[group.name];
  const footer = el(
    "footer",
    {},
    key &&
      stepper(key.value, (value) => change({ [key.name]: value }), {
        label: `${piece.name}: ${group.name === "faces" ? "weight" : unit}`,
        high: key.high,
      }),
    group.name === "faces" && el("small", {}, unit),
    key?.standing === "assumed" && el("span.mark.assumed", {}, "assumed"),
  );
  const open = () => editPiece(group, piece);
  const printed = Object.assign(printedPiece(group, piece, group.name === "faces" && `tint${at % COLOURS}`), {
    onclick: open,
  });
  const pencil = el(
    "svg",
    { viewBox: "0 0 24 24" },
    el("path", { d: "M2 22l1.5-6L15 4.5 19.5 9 8 20.5zM16.5 3 19 .5 23.5 5 21 7.5z" }),
  );
  return el(
    "div.tile",
    { class: piece.weight === 0 && "is-out" },
    printed,
    button(pencil, open, { class: "pencil", "aria-label": `Change ${piece.name}` }),
    footer,
  );
}

function section(group) {
  const [title, about] = ABOUT[group.name];
  const pieces = store.state.rules.pieces[group.name].map((piece) => ({
    ...piece,
    weight: keyNamed(`${group.weights}.${piece.id}`)?.value,
  }));
  const total = pieces.reduce((sum, piece) => sum + piece.weight, 0);
  return el(
    "section.pieces",
    {},
    el(
      "div.lead",
      {},
      el(
        "div",
        {},
        el("h2", {}, title, group.name === "cards" && el("small", {}, ` ${total} cards`)),
        el("p", {}, about),
      ),
      !["options", "counters"].includes(group.name) &&
        button(`New ${group.name === "roles" ? "character" : group.noun}`, () => editPiece(group), {
          class: "primary",
        }),
    ),
    el(
      "div.shelf",
      { class: group.name },
      group.name === "faces" && wheel(pieces),
      pieces.map((piece, at) => tile(group, piece, at, total)),
    ),
    !pieces.length &&
      el("p.empty", {}, "None yet. Make one, or take one from the ", el("a", { href: "#ideas" }, "ideas"), "."),
  );
}

export const piecesView = (...names) => names.map(groupNamed).map(section);
