// A game on the replay page's board. The server holds it, and tells only what the viewer may know.
import { createBoard } from "../board/board.js";
import { createPlayers } from "../board/players.js";
import { button, byId, el, input, progress, select, show, showDialog } from "./elements.js";
import { language, percent, say } from "./play-words.js";
import { call, send, store, tell } from "./store.js";

const STEP_MS = 650;
const ASK_AGAIN_MS = 60;
const NOBODY = -1;
const BOTS = ["child", "allrounder", "champion", "expert"];

let seats = null; // while a game is being set up
let game = null; // as the server last told it
let job = null; // while the server is at work
let looking = NOBODY; // who has the screen
let upcoming = []; // steps that have happened, and are yet to be shown
let drawn = null; // the functions that draw the table, and the last frame
let asked = 0;
let timer;

const nameOf = (seat) => game.setup.seats[seat].name;

// Asks until the job is over, or a later question has taken its place.
async function ask(name, given) {
  asked += 1;
  const mine = asked;
  job = { words: say("waiting") };
  drawPlay();
  try {
    for (;;) {
      const answer = await call(name, given);
      if (mine !== asked) return null;
      job = answer.state === "running" ? answer : null;
      if (answer.error) tell(answer.error);
      if (!job) return answer;
      drawPlay();
      await new Promise((done) => setTimeout(done, ASK_AGAIN_MS));
    }
  } catch (error) {
    job = null;
    tell(error);
    return null;
  }
}

async function update(given = {}, isMove = false) {
  const answer = await ask("play", { looking, lang: language.code, ...given });
  if (answer?.state !== "done") return;
  game = answer.result;
  if (game.decider !== looking) looking = NOBODY;
  const isAnimated = isMove && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  upcoming = isAnimated ? game.steps.filter((step) => step.frame) : [];
  advance();
}

function advance() {
  clearTimeout(timer);
  if (upcoming.length <= 1) upcoming = [];
  drawPlay();
  if (upcoming.length) timer = setTimeout(() => upcoming.shift() && advance(), STEP_MS);
  else if (document.activeElement === document.body) byId("question")?.focus({ preventScroll: true });
}

function choose(choice) {
  if (upcoming.length || (job && !job.result) || !game.choices?.some((each) => each.choice === choice)) return;
  looking = game.decider;
  update({ choices: [...game.made, choice] }, true);
}

function skip() {
  upcoming = [];
  advance();
}

function reveal() {
  looking = game.decider;
  update();
}

async function watchReplay(expert) {
  const answer = await ask("replay", { expert });
  drawPlay();
  if (answer?.state === "done") location.assign("/replay");
}

function setUp() {
  const bots = Array.from({ length: store.state.rules.players - 1 }, () => ({ bot: "allrounder", name: "" }));
  seats = store.state.desk.game?.seats.map((seat) => ({ ...seat, name: seat.is_person ? seat.name : "" })) ?? [
    { is_person: true, bot: "allrounder", name: "" },
    ...bots,
  ];
  drawPlay();
}

async function start(event) {
  event.preventDefault();
  const named = seats.map((seat, at) => ({
    ...seat,
    name:
      (seat.is_person && seat.name.trim()) || (seat.is_person ? say("seat", { number: at + 1 }) : `Robot ${at + 1}`),
  }));
  if (await send("new_game", { seats: named })) return;
  [seats, game, drawn, looking] = [null, null, null, NOBODY];
  update({}, true);
}

function languagePicker() {
  const pick = (code) => {
    language.code = code;
    localStorage.setItem("language", code);
    if (seats) drawPlay();
    else update();
  };
  return select(
    [
      ["en", seats ? "English" : "EN"],
      ["fr", seats ? "Français" : "FR"],
    ],
    language.code,
    pick,
    { "aria-label": "Language" },
  );
}

function setupForm() {
  const reseat = (changed) => () => {
    seats = changed();
    drawPlay();
  };
  const row = (seat, at) => {
    const number = at + 1;
    const pick = (kind) =>
      Object.assign(seat, { is_person: kind === "person", bot: BOTS.includes(kind) ? kind : "allrounder" }) &&
      drawPlay();
    const oninput = (event) => Object.assign(seat, { name: event.target.value });
    return el(
      "li",
      { class: `seat${at}` },
      el("span.disc", {}, number),
      select(
        ["person", ...BOTS].map((kind) => [kind, say(kind)]),
        seat.is_person ? "person" : seat.bot,
        pick,
        { "aria-label": say("seat", { number }) },
      ),
      seat.is_person
        ? input(seat.name, () => {}, {
            oninput,
            maxlength: 60,
            placeholder: say("name"),
            "aria-label": `${say("name")} ${number}`,
          })
        : el("span", {}),
      button(
        "×",
        reseat(() => seats.toSpliced(at, 1)),
        { disabled: seats.length <= 2, "aria-label": say("remove_seat", { number }) },
      ),
    );
  };
  return el(
    "form.setup.panel",
    { onsubmit: start },
    el("header", {}, el("h2", {}, say("who_plays")), languagePicker()),
    el("p", {}, say("about_setup")),
    el("ol", {}, seats.map(row)),
    el(
      "footer",
      {},
      button(
        say("add_seat"),
        reseat(() => [...seats, { bot: "child", name: "" }]),
        { disabled: seats.length >= 6 },
      ),
      store.state.desk.game &&
        button(
          say("back"),
          reseat(() => null),
        ),
      el("button.primary", {}, say("start")),
    ),
  );
}

function choiceButton(each) {
  const { kind, choice, on, text, price, chance } = each;
  const blanks = { ...each, on: on == null ? "" : nameOf(on), chance: percent(chance ?? 0) };
  const label = say(on == null ? kind : `${kind}_on`, blanks);
  const chances = game.hint?.chances;
  const isBest = chances && chances[choice] === Math.max(...Object.values(chances));
  const estimate = chances && el("em", {}, `${isBest ? "★ " : ""}${percent(chances[choice], 1)}`);
  const look = { class: `choice ${kind}${isBest ? " is-best" : ""}`, "data-choice": choice };
  if (each.number) {
    const aim = kind === "land" && chance !== undefined && el("small", {}, blanks.chance);
    return button([el("b", {}, each.number), aim, estimate], () => choose(choice), { ...look, "aria-label": label });
  }
  if (isAimed(each)) {
    return button([el("b.who", { class: `seat${on}` }, blanks.on), estimate], () => choose(choice), {
      ...look,
      "aria-label": label,
    });
  }
  const notes = [
    price > 0 && `${price} ${price > 1 ? "Berrys" : "Berry"}`,
    chance !== undefined && say(kind.startsWith("launch") ? "chance" : "from_there", blanks),
    kind === "guess" && say("in_bag", each),
    kind !== "accept" && text,
  ];
  const content = [el("b", {}, label), estimate, el("small", {}, notes.filter(Boolean).join(" · "))];
  return button(content, () => choose(choice), { ...look, class: `${look.class}${text ? " is-wide" : ""}` });
}

const isAimed = ({ kind, on }) => ["play", "use"].includes(kind) && on !== null;

// A card that is played on somebody is told once, with a button for each opponent.
function aimedChoices() {
  const aimed = game.choices.filter(isAimed);
  const cardOf = ({ kind, name, text }) => `${kind} ${name} ${text}`;
  return [...new Set(aimed.map(cardOf))].map((card) => {
    const choices = aimed.filter((each) => cardOf(each) === card);
    const [first] = choices;
    const words = el(
      "div",
      {},
      el("b", {}, say(`${first.kind}_on`, { ...first, on: "…" })),
      el("small", {}, first.text),
    );
    return el("div.aimed", {}, words, choices.map(choiceButton));
  });
}

function prompt() {
  const question = (words) => el("h2", { id: "question", tabindex: -1 }, words);
  const who = nameOf(upcoming[0]?.seat ?? game.decider);
  if (upcoming.length)
    return [
      question(say("playing", { who })),
      el("p.told", { lang: "en" }, told(upcoming[0])),
      button(say("skip"), skip),
    ];
  if (game.over) {
    const { winner } = game.frame;
    return [
      question(winner === NOBODY ? say("unfinished") : say("wins", { who: nameOf(winner) })),
      el(
        "p.actions",
        {},
        button(say("replay"), () => watchReplay(false), { class: "primary" }),
        button(say("commented"), () => watchReplay(true)),
      ),
    ];
  }
  if (game.hidden)
    return [
      question(say("pass", { who })),
      el("p", {}, say("look_away")),
      button(say("reveal", { who }), reveal, { class: "primary" }),
    ];
  const islands = (kind) => {
    const found = game.choices.filter((each) => each.kind === kind);
    const heading =
      kind === "land" && found[0]?.chance !== undefined ? "near_aiming" : { land: "near", head: "far" }[kind];
    return found.length > 0 && el("div.islands", {}, el("small", {}, say(heading)), found.map(choiceButton));
  };
  const last = game.steps.at(-1);
  return [
    el("p.told", { lang: "en" }, last && told(last)),
    question(say(`ask_${game.decision.kind}`, { who, spin: game.decision.spin })),
    islands("land"),
    islands("head"),
    el("div.choices", {}, game.choices.filter((each) => !each.number && !isAimed(each)).map(choiceButton)),
    aimedChoices(),
    game.hint && [
      el("small", {}, say("hinted")),
      game.hint.doubts.map((doubt) => el("p.warning", { lang: "en" }, doubt)),
    ],
  ];
}

function told(step) {
  return step.told
    .join(" ")
    .split(/\b[Ss]eat ([1-6])\b/)
    .map((part, at) => {
      return at % 2 && part <= game.setup.seats.length
        ? el("bdi.who", { class: `seat${part - 1}` }, nameOf(part - 1))
        : part;
    });
}

function showRules() {
  const list = (items) =>
    el(
      "ul",
      {},
      items.map((each) => el("li", {}, each)),
    );
  showDialog(
    say("rules"),
    el(
      "div.rulebook",
      { lang: language.code },
      el("p", {}, el("b", {}, game.aim), " ", game.is_aim_assumed && say("assumed")),
      el("p", {}, say("a_turn")),
      list(game.rules),
      game.changes.length > 0 && [el("h3", {}, say("new_here")), list(game.changes)],
      el("h3", {}, say("cards")),
      list(game.setup.cards.map((card) => [el("b", {}, `${card.name}. `), card.text])),
    ),
  );
}

function drawTable() {
  const step = upcoming[0];
  const goals = !step && game.decision?.kind === "sail" ? game.choices : [];
  const frame = step?.frame ?? game.frame;
  const words = { winner: say("Winner"), deck: say("Deck"), bag: say("Bag"), card: say("card_back") };
  game.setup.seats.forEach((seat, at) => {
    seat.about = game.setup.roles.find((role) => role.name === frame.players[at].role)?.text;
  });
  const key = JSON.stringify([game.setup, words]);
  if (drawn?.key !== key || !byId("board").childElementCount) {
    drawn = {
      key,
      parts: [createBoard(byId("board"), game.setup, choose), createPlayers(byId("players"), game.setup, words)],
    };
  }
  if (drawn.frame === frame) return;
  if (!step && frame.turn === frame.seat + 1) frame.players[frame.seat].atSea = false; // It has yet to leave.
  for (const draw of drawn.parts) draw({ ...frame, goals: goals.map((each) => each.choice) }, drawn.frame ?? frame);
  for (const each of goals)
    byId("board")
      .querySelector(`[data-goal="${each.choice}"]`)
      .classList.toggle("is-far", each.kind !== "land");
  drawn.frame = frame;
}

function gameScreen() {
  const seat = upcoming[0]?.seat ?? (game.over ? game.frame.winner : game.decider);
  const shown = game.steps.filter((step) => !upcoming.slice(1).includes(step));
  const round = Math.ceil((upcoming[0] ?? game.frame).turn / game.setup.seats.length);
  return el(
    "div.game",
    { "aria-busy": !!job || upcoming.length > 0, "data-made": game.made.length },
    el(
      "div.toolbar",
      {},
      el("b", {}, say("round", { number: round })),
      button(say("hint"), () => update({ hint: true }), { disabled: !game.choices || upcoming.length > 0 }),
      button(say("undo"), () => update({ choices: game.made.slice(0, -1) }), { disabled: !game.made.length }),
      button(say("rules"), showRules),
      button(say("new_game"), setUp),
      languagePicker(),
    ),
    el("svg", { id: "board", role: "group", "aria-label": "The board", "data-keep": true }),
    el(
      "section.prompt.panel",
      { class: `seat${seat}`, "aria-live": "polite" },
      prompt(),
      job?.id && progress(job, say("waiting")),
    ),
    el("section", { id: "players", "data-keep": true }),
    el(
      "section.story",
      {},
      el("p.warning", { hidden: store.state.is_game_current }, say("older_rules")),
      el("h3", {}, say("story")),
      el(
        "ol",
        { lang: "en", tabindex: 0 },
        shown.reverse().map((step) => el("li", { class: `seat${step.seat}` }, told(step))),
      ),
    ),
  );
}

export function drawPlay() {
  const box = byId("play");
  box.lang = language.code;
  if (!seats && !store.state.desk.game) return setUp();
  if (!seats && !asked) return update();
  if (seats) return show(box, setupForm());
  if (!game)
    return show(
      box,
      el("section.setup.panel", {}, job && progress(job, say("waiting")), button(say("new_game"), setUp)),
    );
  show(box, gameScreen());
  drawTable();
}
