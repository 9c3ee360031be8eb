// The form for one card, face or rule, beside the piece as it would be printed.
import { button, byId, capital, el, field, input, select, showDialog } from "./elements.js";
import { freeId, groupNamed, otherRoles, removal, roleRemoval, tried } from "./piece-changes.js";
import { change, store, tell } from "./store.js";

const PREVIEW_MS = 200;
const PICTURES = {
  storm: "storm",
  current: "current",
  steal_berrys: "berrys",
  voucher: "berrys",
  steal_meat: "meat",
  steal_crew: "bag",
  recruit: "bag",
  earthquake: "unknown",
};
const LABELS = {
  name: "Name",
  when: "When it happens",
  if: "Only if",
  target: "Aimed at",
  target_if: "Only an opponent for whom",
  mirror: "A Mirror can answer it",
  text: "Your own wording",
  name_fr: "Name in French",
  text_fr: "Wording in French",
};
const TARGETS = {
  chosen: "An opponent of your choice",
  others: "Every opponent",
  next: "The next player",
  leader: "The leader",
  last: "Whoever is last",
  richest: "The richest",
  poorest: "The poorest",
  attacker: "The attacker",
};
const CONDITIONS = ["berrys < 3", "crew > 0", "aboard == 0", "behind >= 2", "age_rank == 1", "round > 5"];
const WORDING_ONLY = ["name", "text", "name_fr", "text_fr"];

export function printedPiece(group, piece, tint) {
  const isDesigned = Object.keys(piece.written).length > 0;
  const picture =
    group.name === "cards" &&
    el(
      "svg",
      { "aria-hidden": true },
      el("use", { href: `#${Object.hasOwn(PICTURES, piece.id) ? PICTURES[piece.id] : "cards"}` }),
    );
  return el(
    "article.printed",
    { class: `${group.name} ${tint || ""} ${isDesigned ? "is-designed" : ""}` },
    el("h3", {}, piece.name),
    picture,
    el("p", {}, piece.text),
  );
}

function stepMenu(onPick, onNew) {
  const { counters, options } = store.state.rules.pieces;
  const own = counters.map((counter) => [counter.id, "stock"]);
  const groups = store.language.verbs.map(({ form, example, things, meaning }) => {
    const forms = [...new Set(["you", "target"].map((who) => form.replace("WHO", who)))];
    const withThings = forms.flatMap((start) =>
      [...things, ...own].map(([thing, kind]) => `${start} ${kind === "switch" ? "" : "1 "}${thing}`),
    );
    const withOptions = options.map(({ id }) => example.replace("dive", id));
    return [meaning, things.length ? withThings : /\bIDS?\b/.test(form) ? withOptions : [example]];
  });
  const item = (step) => el("option", {}, step);
  const onchange = ({ target }) => {
    const { value } = target;
    target.value = "";
    (groupNamed(value) ? onNew : onPick)(value);
  };
  const fresh = [
    el("option", { value: "options" }, "Offer a choice: a new option…"),
    el("option", { value: "counters" }, "Gain something new: a new counter…"),
  ];
  const lists = groups
    .filter(([, steps]) => steps.length > 1)
    .map(([label, steps]) => el("optgroup", { label }, steps.map(item)));
  const others = groups.filter(([, steps]) => steps.length === 1).map(([, [step]]) => item(step));
  return el(
    "select",
    { onchange, "aria-label": "Add a step" },
    el("option", { value: "" }, "Add a step…"),
    el("optgroup", { label: "Dice, choices and more" }, fresh, others),
    lists,
  );
}

// The steps, once they use a new option or counter. An option joins a choice that is already there.
function stepsUsing(steps, groupName, id) {
  if (groupName === "counters") return [...steps, `you gain 1 ${id}`];
  const last = steps.at(-1) ?? "";
  if (/choose .* or nothing$/.test(last)) return steps.with(-1, last.replace(/nothing$/, `${id} or nothing`));
  return [...steps, `you choose ${id} or nothing`];
}

// A new option or counter is saved together with its `parent`, the piece whose step uses it.
export function editPiece(group, piece, { preset, parent } = {}) {
  const blank = {
    name: "",
    ...("do" in group.fields && { do: ["you gain 2 berrys"] }),
    ...(group.name === "house" && { when: "turn start" }),
    ...preset,
  };
  const isRewritten = piece && "do" in piece.written;
  const start = piece ? { ...(!isRewritten && piece.printed), ...piece.written } : blank;
  const table = structuredClone(start);
  const isRole = group.name === "roles";
  let outcome = { rules: store.state.rules, dropped: [] };
  let timer;

  const id = () => piece?.id ?? freeId(table.name, group);
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const found = (rules, sought = id()) => rules.pieces[group.name].find((each) => each.id === sought);

  // A printed piece that is only renamed stays the printed one.
  function changes(fields = table) {
    const touched = Object.keys(fields).filter((name) => !same(fields[name], start[name]));
    const isWhole = !piece || (piece.printed && !isRewritten && touched.some((name) => !WORDING_ONLY.includes(name)));
    const value = (name) =>
      name === "do" ? fields.do.filter((step) => step.trim()) : fields[name] === "" ? null : fields[name];
    const own = (isWhole ? Object.keys(fields) : touched).map((name) => [`${group.name}.${id()}.${name}`, value(name)]);
    return { ...parent?.changesUsing(id()), ...(isRole && otherRoles()), ...Object.fromEntries(own) };
  }

  async function refresh() {
    const asked = changes();
    const answer = await tried(asked);
    if (!same(asked, changes()) || byId("dialog").editing !== table) return;
    outcome = answer;
    draw();
  }

  function set(name, value) {
    table[name] = value;
    clearTimeout(timer);
    timer = setTimeout(refresh, PREVIEW_MS);
    draw();
  }

  async function save(asked) {
    clearTimeout(timer);
    const reopen = parent?.reopener();
    outcome = await tried(asked);
    const refusal = outcome.rules && (await change(outcome.changes));
    if (outcome.rules && !refusal) return reopen ? reopen() : byId("dialog").close();
    outcome = { mistake: outcome.mistake ?? refusal.message };
    tell(null);
    draw();
  }

  function addPiece(groupName) {
    if (!byId("dialog").querySelector("form").reportValidity()) return;
    clearTimeout(timer);
    const changesUsing = (used) => changes({ ...table, do: stepsUsing(table.do, groupName, used) });
    const reopener =
      (known = id()) =>
      () =>
        editPiece(group, found(store.state.rules, known));
    editPiece(groupNamed(groupName), undefined, { parent: { changesUsing, reopener, back: open } });
  }

  function removeButton() {
    const { pieces, players } = store.state.rules;
    const isLastSet = isRole && pieces.roles.length <= players;
    const label = isLastSet ? "Remove all characters" : piece.printed ? "Back to the printed one" : "Remove";
    const keys = isRole
      ? roleRemoval((isLastSet ? pieces.roles : [piece]).map((role) => role.id))
      : removal(group.name, id());
    return Object.keys(keys).length > 0 && button(label, () => save(keys), { class: "plain danger" });
  }

  function preview() {
    if (outcome.mistake) return el("p.mistake", {}, capital(outcome.mistake.replace(/^\w+\.\w+\.\w+: /, "")));
    const shown = found(outcome.rules);
    const givePower = () => editPiece(groupNamed("house"), undefined, { preset: { name: piece.name, if: id() } });
    return [
      shown && printedPiece(group, shown),
      outcome.dropped.length > 0 &&
        el("p.warning", {}, `Saving also removes what nothing would use: ${outcome.dropped.join(", ")}.`),
      shown &&
        ["options", "counters", "roles"].includes(group.name) &&
        el("small", {}, "In steps and conditions, call it ", el("code", {}, id()), "."),
      isRole && piece && button("Give it a power", givePower),
      isRole &&
        Object.keys(otherRoles()).length > 0 &&
        el("small", {}, "Every player needs one, so a few plain sailors come with it. Press each to make it your own."),
    ];
  }

  function typed(name, attributes) {
    return input(table[name], () => {}, { name, oninput: (event) => set(name, event.target.value), ...attributes });
  }

  function steps() {
    const add = (step) => {
      if (/target|steal|give|swap/.test(step) && "target" in group.fields)
        table.target ||= ["cards", "actions"].includes(group.name) && table.when !== "drawn" ? "chosen" : "leader";
      set("do", [...table.do, step]);
    };
    const rows = table.do.map((step, at) =>
      el(
        "li",
        {},
        input(step, () => {}, {
          "aria-label": `Step ${at + 1}`,
          oninput: (event) => set("do", table.do.with(at, event.target.value)),
        }),
        button("↑", () => set("do", table.do.toSpliced(at - 1, 2, step, table.do[at - 1])), {
          "aria-label": `Move step ${at + 1} up`,
          disabled: !at,
        }),
        button("×", () => set("do", table.do.toSpliced(at, 1)), { "aria-label": `Remove step ${at + 1}` }),
      ),
    );
    return el(
      "div.field.wide",
      {},
      el("span", {}, "What happens"),
      el("ol.steps", {}, rows),
      stepMenu(add, addPiece),
      el("small", {}, "Type over any number. A step can have a condition, as in “if berrys > 2: you gain 1 meat”."),
    );
  }

  function control(name) {
    const { kind, about } = group.fields[name] ?? { kind: "int", about: `The number {${name}}` };
    const label = LABELS[name] ?? about;
    const pick = (options, read = String) =>
      field(
        label,
        select(options, table[name] ?? "", (value) => set(name, value && read(value)), { name }),
      );
    if (name === "do") return steps();
    if (name === "when") return group.whens.length > 1 && pick(group.whens.map((when) => [when, capital(when)]));
    if (name === "target")
      return pick([["", "Nobody"], ...store.language.targets.map((each) => [each, TARGETS[each] ?? each])]);
    if (["target_if", "mirror"].includes(name) && !table.target && !table[name]) return null;
    if (kind === "bool")
      return pick(
        [
          ["", "As usual"],
          [true, "Yes"],
          [false, "No"],
        ],
        JSON.parse,
      );
    if (kind === "int") return field(label, typed(name, { inputmode: "numeric" }));
    if (name === "name") return field(label, typed(name, { required: !piece, placeholder: piece?.name }));
    if (name.endsWith("_fr")) return field(label, typed(name, { placeholder: "Optional", lang: "fr" }));
    if (name === "text")
      return el(
        "div.wide",
        {},
        field(label, typed(name, { placeholder: "Optional. It changes only what is printed." })),
      );
    return field(label, typed(name, { list: "conditions", placeholder: "Always" }));
  }

  function draw() {
    const isMirror = group.name === "cards" && piece?.id === "mirror";
    const names = isMirror ? WORDING_ONLY : [...new Set([...Object.keys(group.fields), ...Object.keys(start)])];
    const ordered = [
      ...names.filter((name) => name === "name" || !WORDING_ONLY.includes(name)),
      ...WORDING_ONLY.slice(1),
    ];
    const conditions = [...CONDITIONS, ...store.state.rules.pieces.roles.map((role) => role.id)];
    const controls = ordered.map((name) => control(name) || el("span", { hidden: true }));
    const suggestions = el(
      "datalist",
      { id: "conditions" },
      conditions.map((value) => el("option", { value })),
    );
    const onsubmit = (event) => {
      event.preventDefault();
      save(changes());
    };
    const cancel = button("Cancel", () => (parent ? parent.back() : byId("dialog").close()));
    const noun = isRole ? "character" : group.noun;
    showDialog(
      piece ? `Change the ${noun}` : `New ${noun}`,
      el(
        "form.piece-form",
        { onsubmit },
        el("div.fields", {}, controls, suggestions),
        el("div.preview", { "aria-live": "polite" }, preview()),
        el("footer", {}, piece && removeButton(), cancel, el("button.primary", {}, "Save")),
      ),
    );
  }

  function open() {
    byId("dialog").replaceChildren();
    byId("dialog").editing = table;
    draw();
    byId("dialog").querySelector("input").focus();
    if (table.name !== "") refresh();
  }

  open();
}
