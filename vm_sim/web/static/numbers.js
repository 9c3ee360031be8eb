// Every key of the rules, with its meaning and who vouches for it.
import { button, capital, el, input, select, stepper } from "./elements.js";
import { change, keyNamed, store } from "./store.js";

// Each section takes the keys that start so, and that no earlier one took.
const SECTIONS = [
  ["How the game is won", "ending", "crew.to_win", "crew.kinds", "limits.rounds", "time_up"],
  ["Setting up", "players", "start_"],
  ["Prices", "prices."],
  ["Rewards", "rewards."],
  ["Launching", "launch."],
  ["Sailing and the board", "spinner.", "board."],
  ["Where the rulebook is unclear", "readings."],
  ["How long things take", "seconds_per_turn", "clock."],
  ["For the brief and the kit", "pitch", "edition"],
  ["Other rules", ""],
];
const WITH_PIECES = /^(edition|pitch|deck\.|wheel\.|islands\.|\w+\.\w+\.)/;
const PERCENTAGES = /^launch\.(chance|falloff|floor)$/;
// For keys that take a word. The sentence under each says what the word does.
const TITLES = {
  ending: "What wins",
  time_up: "When the last round ends",
  "readings.path": "A pawn's path",
  "readings.earthquake": "What an Earthquake shuffles",
  "readings.storm": "What a Storm stops",
  "readings.miss": "A token that misses",
  "readings.launcher": "A launcher, after a launch",
  "crew.to_win": "Crew tokens needed to win",
  "limits.rounds": "Most rounds in a game",
};

let sought = "";

function control(key, label) {
  const set = (value) => change({ [key.name]: value });
  const id = `key-${key.name}`;
  if (key.words.length)
    return select(
      key.words.map((word) => [word, capital(word.replace("-", " "))]),
      key.value,
      set,
      { id },
    );
  if (key.kind === "bool") {
    return el("input.switch", {
      id,
      type: "checkbox",
      checked: key.value,
      onchange: (event) => set(event.target.checked),
    });
  }
  if (key.kind === "Places") {
    const cells = (text) =>
      text
        .split(";")
        .filter((cell) => cell.trim())
        .map((cell) => cell.split(",").map(Number));
    return input(key.value.join("; "), (text) => set(cells(text)), { id, placeholder: "x,y; x,y; …" });
  }
  if (key.kind === "tuple") return input(key.value.join(", "), set, { id });
  if (key.kind === "str") return input(key.value, (text) => set(text || null), { id, class: "long" });
  if (!PERCENTAGES.test(key.name)) return stepper(key.value, set, { id, label, low: key.low, high: key.high });
  const setShare = (percent) => set(`${percent}`.endsWith("%") ? percent : `${percent}%`);
  return stepper(Number((key.value * 100).toFixed(4)), setShare, { id, label, high: 100, step: 5 });
}

function standing(key, label) {
  const look = { class: `mark ${key.standing}` };
  if (!["assumed", "confirmed"].includes(key.standing)) return el("span", look, key.standing);
  const { confirmed } = store.state.rules;
  const isConfirmed = key.standing === "confirmed";
  const toggled = isConfirmed ? confirmed.filter((name) => name !== key.name) : [...confirmed, key.name];
  const about = { "aria-pressed": isConfirmed, "aria-label": `${label}: ${key.standing}. Checked against my box` };
  return button(key.standing, () => change({ confirmed: toggled }), { ...look, ...about });
}

function row(key) {
  const label = (TITLES[key.name] ?? key.about) + (PERCENTAGES.test(key.name) ? ", in %" : "");
  const isChanged = JSON.stringify(key.value) !== JSON.stringify(key.default);
  const undo = { class: "link", "aria-label": `${label}: back to the printed game's` };
  return el(
    "div.rule",
    { class: isChanged && "is-changed" },
    el("div", {}, el("label", { for: `key-${key.name}` }, label), key.name in TITLES && el("small", {}, key.sentence)),
    el("span", {}, isChanged && button("Reset", () => change({ [key.name]: null }), undo)),
    control(key, label),
    standing(key, label),
  );
}

// The rules have these keys only once they are set.
function titles() {
  const others = Object.entries(store.language.titles).filter(([name]) => name !== "edition");
  const unset = { kind: "str", words: [], value: null, default: null, standing: "optional" };
  return others.map(([name, about]) => ({ ...unset, name, about, value: keyNamed(name)?.value ?? null }));
}

export function numbersView() {
  const isSought = (key) =>
    `${key.name} ${key.about} ${key.sentence} ${TITLES[key.name] ?? ""}`.toLowerCase().includes(sought.toLowerCase());
  const left = new Set([...store.state.rules.keys.filter((key) => !WITH_PIECES.test(key.name)), ...titles()]);
  const sections = SECTIONS.map(([title, ...starts]) => {
    const keys = starts
      .flatMap((start) => [...left].filter((key) => key.name.startsWith(start) && left.delete(key)))
      .filter(isSought);
    return keys.length > 0 && el("section.panel", {}, el("h2", {}, title), keys.map(row));
  });
  const oninput = (event) => {
    sought = event.target.value;
    store.draw();
  };
  return [
    el(
      "div.lead",
      {},
      el(
        "p",
        {},
        "Change any rule, and thousands of games are played to show what it does. ",
        el("span.mark.assumed", {}, "assumed"),
        " is our guess, where the rulebook is silent: press it once you have checked your box.",
      ),
      el("input", { type: "search", value: sought, placeholder: "Find a rule", "aria-label": "Find a rule", oninput }),
    ),
    sections.some(Boolean)
      ? sections
      : el("p.empty", {}, "No rule here has those words. Cards and the wheel have tabs of their own."),
  ];
}
