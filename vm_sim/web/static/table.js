// Who is at the table, in the games that are measured.
import { button, byId, el, field, input, select, showDialog, stepper } from "./elements.js";
import { change, send, store, tell } from "./store.js";

const SKILLS = {
  child: ["Child", "children"],
  allrounder: ["Regular player", "regular players"],
  champion: ["Strong player", "strong players"],
};
const REGULAR = { bot: "allrounder", age: null, dexterity: 1 };
const PRESETS = {
  "Regular players": [REGULAR, REGULAR, REGULAR, REGULAR],
  "A family": [
    { bot: "child", age: 7, dexterity: 0.7 },
    { bot: "child", age: 10, dexterity: 0.9 },
    { ...REGULAR, age: 38 },
    { ...REGULAR, age: 40 },
  ],
  "Children alone": [7, 8, 10].map((age) => ({ bot: "child", age, dexterity: 0.8 })),
};

export function tableInWords({ players, bots, ages, dexterity }) {
  const kinds = [...new Set(bots)].map((bot) => {
    const count = bots.length > 1 ? bots.filter((each) => each === bot).length : players;
    return `${count} ${(SKILLS[bot]?.[+(count > 1)] ?? bot).toLowerCase()}`;
  });
  const aims = dexterity && `aim ${dexterity.map((each) => Math.round(100 * each)).join(", ")}%`;
  return [kinds.join(" and "), ages && `aged ${ages.join(", ")}`, aims].filter(Boolean).join("; ");
}

export function editTable() {
  const { desk, rules } = store.state;
  const seats = (people, count) => Array.from({ length: count }, (_, at) => ({ ...(people[at] ?? REGULAR) }));
  let people = seats(desk.table, rules.players);
  let { seed } = desk;
  let mistake = "";

  function seat(chosen, count = chosen.length) {
    people = seats(chosen, Math.min(6, Math.max(2, Math.round(count) || 2)));
    draw();
  }

  async function onsubmit(event) {
    event.preventDefault();
    const isPartlyAged = new Set(people.map((person) => !person.age)).size > 1;
    const refusal = isPartlyAged
      ? { message: "Give everybody an age, or nobody." }
      : (people.length !== rules.players && (await change({ players: people.length }))) ||
        (await send("seat", { table: people, seed }));
    if (!refusal) return byId("dialog").close();
    mistake = refusal.message;
    tell(null);
    draw();
  }

  function row(person, at) {
    const number = (low, high, name) => ({
      type: "number",
      min: low,
      max: high,
      "aria-label": `Player ${at + 1}: ${name}`,
    });
    const skills = Object.entries(SKILLS).map(([bot, [label]]) => [bot, label]);
    return el(
      "tr",
      {},
      el(
        "td",
        {},
        select(skills, person.bot, (bot) => Object.assign(person, { bot }), {
          "aria-label": `Player ${at + 1}: skill`,
        }),
      ),
      el(
        "td",
        {},
        input(person.age, (age) => Object.assign(person, { age: Number(age) || null }), {
          ...number(1, 120, "age"),
          placeholder: "Any",
        }),
      ),
      el(
        "td",
        {},
        input(Math.round(100 * person.dexterity), (aim) => Object.assign(person, { dexterity: aim / 100 }), {
          ...number(0, 1000, "aim"),
          required: true,
        }),
      ),
    );
  }

  function draw() {
    const setSeed = (text) => {
      seed = Number(text);
    };
    showDialog(
      "Who is at the table?",
      el(
        "form.table-form",
        { onsubmit },
        el(
          "p.actions",
          {},
          Object.entries(PRESETS).map(([label, preset]) => button(label, () => seat(preset))),
        ),
        el(
          "div.field",
          {},
          el("span", {}, "Players"),
          stepper(people.length, (count) => seat(people, count), { label: "Players", low: 2, high: 6 }),
        ),
        el(
          "table",
          {},
          el(
            "tr",
            {},
            ["Plays like a", "Age", "Aim, in %"].map((name) => el("th", {}, name)),
          ),
          people.map(row),
        ),
        el(
          "small",
          {},
          "A child makes one choice in four at random. Age decides who plays Kuro. Aim scales the chance that a launch hits. Everybody takes each seat in turn, in both versions.",
        ),
        field(
          "Seed",
          input(seed, setSeed, { type: "number", min: 0, required: true }),
          "The same seed gives the same games.",
        ),
        mistake && el("p.mistake", {}, mistake),
        el(
          "footer",
          {},
          button("Cancel", () => byId("dialog").close()),
          el("button.primary", {}, "Save"),
        ),
      ),
    );
  }

  draw();
}
