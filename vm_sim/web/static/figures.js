// The figures beside the editor. The server measures and judges; this only puts that in words.
import { button, byId, el, progress } from "./elements.js";
import { keyNamed, send, store, versionName } from "./store.js";
import { editTable, tableInWords } from "./table.js";

const SIGNS = { better: "✓", worse: "✗", doubt: "", length: "", same: "" };
let measures = []; // the rows' labels, which hold their places while there are no figures

function verdict({ effect, matters, is_length: isLength, change }) {
  if (effect === null) return ["same", "Not judged"];
  if (isLength && matters === "yes") return ["length", change.estimate[0] < 0 ? "Shorter" : "Longer"];
  if (effect === "better") return ["better", "Better"];
  if (effect === "worse") return ["worse", "Worse"];
  if (effect === "perhaps worse") return ["doubt", "Perhaps worse"];
  if (matters === "no") return ["same", "About the same"];
  return effect === "no worse" ? ["same", "No worse"] : ["same", "Cannot tell"];
}

function chip(row) {
  const [kind, words] = verdict(row);
  return el("span.chip", { class: kind }, `${SIGNS[kind]} ${words}`.trim());
}

// The change and its interval, on a scale whose shaded middle is too small to notice.
function bar(row) {
  const [value, low, high] = row.change.estimate;
  if (value === null || low === null) return el("svg.bar", {});
  const reach = Math.max(4 * row.noticeable, Math.abs(low), Math.abs(high));
  const x = (amount) => 36 + (32 * amount) / reach;
  return el(
    "svg.bar",
    { viewBox: "0 0 72 16", class: verdict(row)[0], "aria-hidden": true },
    el("rect", { x: x(-row.noticeable), width: x(row.noticeable) - x(-row.noticeable), height: 16, rx: 2 }),
    el("line.axis", { x1: 0, x2: 72, y1: 8, y2: 8 }),
    el("line", { x1: x(low), x2: x(high), y1: 8, y2: 8 }),
    el("circle", { cx: x(value), cy: 8, r: 2.6 }),
  );
}

function measureRow({ name, label, meaning }, row, expert, isAlone) {
  const figure = (side) =>
    el("span.figure", { class: side }, el("b", {}, row?.[side].shown ?? "…"), el("small", {}, row?.[side].interval));
  const change = (each) => `${each.change.shown} (${each.change.interval})`;
  const differs = row && expert && !isAlone && expert.matters !== "undecided" && verdict(expert)[0] !== verdict(row)[0];
  return el(
    "details.measure",
    { id: `measure-${name}`, class: isAlone && "is-alone" },
    el(
      "summary",
      {},
      el("span.label", {}, label, isAlone && el("small", {}, meaning)),
      !isAlone && figure("before"),
      figure("after"),
      !isAlone && el("span.change", {}, row && [chip(row), bar(row)]),
      differs && el("small.differs", {}, `With experts: ${verdict(expert)[1].toLowerCase()}`),
    ),
    el("p", {}, `${meaning}. `, row && !isAlone && `The change is ${change(row)}. `, row?.why_not),
    expert &&
      el(
        "p",
        {},
        isAlone
          ? `With experts: ${expert.after.shown}.`
          : `With experts: from ${expert.before.shown} to ${expert.after.shown}, a change of ${change(expert)}.`,
      ),
  );
}

function length(rows, isAlone) {
  const minutes = rows.find((row) => row.name === "minutes");
  if (minutes.after.estimate[0] === null) return "No game finished";
  return [
    el("b", {}, `${minutes.after.shown} minutes`),
    isAlone ? " a game" : ` a game, against ${minutes.before.shown}`,
  ];
}

function gist(rows) {
  const lists = ["better", "worse", "doubt"].map((kind) => {
    const found = rows.filter((row) => verdict(row)[0] === kind);
    return found.length > 0 && el("p", {}, chip(found[0]), " ", found.map((row) => row.label).join(", "));
  });
  return lists.some(Boolean) ? lists : el("p", {}, "Apart from length, nothing is shown to get better or worse.");
}

function expertsLine(job, isAlone) {
  if (job.state === "running")
    return progress(
      { ...job, words: job.words?.replace(/^\d/, "Experts are playing: $&") },
      "The expert's opinion follows.",
    );
  return el("p.progress", {}, job.result && el("span", {}, "With experts: ", length(job.result.rows, isAlone), "."));
}

function expertsOpinion(job, isAlone) {
  const body = job.error
    ? el("p.mistake", {}, job.error.message)
    : job.result
      ? [
          el("p", {}, length(job.result.rows, isAlone), "."),
          !isAlone && gist(job.result.rows),
          job.result.warnings.map((each) => el("p.warning", {}, each)),
        ]
      : el("p", {}, "Their opinion follows. They must first learn these rules.");
  return el("section", { id: "expert" }, el("h3", {}, "If experts played"), body);
}

export function figuresPanel() {
  const { state } = store;
  const isOutdated = store.edits > 0 || store.draft !== null;
  const [job, expert] = isOutdated ? [{ state: "running" }, { state: "idle" }] : [state.figures, state.expert];
  if (!state.pinned) {
    return el(
      "div.headline",
      {},
      el("h2", {}, "No figures"),
      el("p", {}, "They come back once the ", el("a", { href: "#text" }, "mistake in the file"), " is mended."),
    );
  }
  const rows = job.result?.rows;
  const isAlone = state.is_same;
  const subject = state.is_file ? "Your edition" : versionName(state.measured);
  const named = (list, name) => list?.find((row) => row.name === name);
  const isPinned = state.measured?.number === state.pinned.number;
  const games = `${job.result?.games.toLocaleString("en")} games`;
  const pinned = state.pinned.number ? versionName(state.pinned) : "the printed game";
  const isAssumed = state.is_file && keyNamed("ending").standing === "assumed";
  measures = rows ?? measures;
  const fold = () => byId("figures").classList.toggle("is-open");
  return [
    el(
      "div.headline",
      {},
      el("h2", {}, `${subject}, ${isAlone ? "the same as" : "against"} ${pinned}`),
      button("Details", fold, { class: "plain fold" }),
      job.error
        ? el("p.mistake", {}, job.error.message)
        : el("p.length", { role: "status" }, rows ? length(rows, isAlone) : "Playing the first games…"),
      el(
        "div.gist",
        {},
        rows && (isAlone ? el("p", {}, "Change a rule, and see here what gets better or worse.") : gist(rows)),
      ),
      job.state === "running"
        ? progress(
            rows ? { ...job, words: `${games} of each so far` } : job,
            measures.length ? "" : "Getting ready. The very first time, this takes a minute.",
          )
        : expertsLine(expert, isAlone),
    ),
    el(
      "div.body",
      {},
      el(
        "div.who",
        {},
        el("span", {}, tableInWords(state.table), " ", isAssumed && el("span.mark.assumed", {}, "ending assumed")),
        button("Change the table", editTable, { class: "link" }),
      ),
      el(
        "div",
        {},
        job.result?.warnings.map((each) => el("p.warning", {}, each)),
      ),
      el(
        "div.columns",
        { hidden: isAlone },
        el("span", {}),
        el("span", {}, state.pinned.number ? "Pinned" : "Printed"),
        el("span", {}, state.is_file ? "Yours" : "Compared"),
        el("span", {}),
      ),
      el(
        "div",
        { id: "measures", "data-games": job.result?.games },
        measures.map((each) =>
          measureRow(each, named(rows, each.name), named(expert.result?.rows, each.name), isAlone),
        ),
      ),
      el(
        "p.progress",
        {},
        job.result &&
          `${games} of each version, seed ${state.table.seed}. Small figures are 95% intervals, for luck alone. Press a row for more.`,
      ),
      el(
        "p.actions",
        {},
        !state.is_file && button("Back to your edition", () => send("compare", { number: null })),
        rows &&
          !isPinned &&
          !isAlone &&
          button("Pin this version", () => send("pin", { number: state.measured.number })),
        state.pinned.number > 0 && button("Pin the printed game", () => send("pin", { number: 0 })),
      ),
      !job.error && expertsOpinion(expert, isAlone),
      state.changes.length > 0 &&
        el(
          "section",
          {},
          el("h3", {}, "What differs"),
          el(
            "ul",
            {},
            state.changes.map((each) => el("li", {}, each)),
          ),
        ),
      el(
        "section",
        {},
        el("h3", {}, "Before you trust it"),
        el(
          "p",
          {},
          "Bots play these games. The figures help to pick what to try with real people, and cannot say whether it is fun.",
        ),
        job.result?.caveats.map((each) => el("p", {}, each)),
      ),
    ),
  ];
}
