// The longer commands, and the pages that they have written.
import { button, el, field, input, progress, select } from "./elements.js";
import { keyNamed, send, store } from "./store.js";
import { tableInWords } from "./table.js";

const TITLES = { audit: "Audit", sweep: "Sweep", editions: "Brief", kit: "Printable kit" };
const LANGUAGES = [
  ["en", "English"],
  ["fr", "Français"],
];
const PAPERS = [
  ["a4", "A4"],
  ["letter", "Letter"],
];
const chosen = { key: "prices.card", from: 1, to: 6, lang: "en", paper: "a4" };

const choose = (name) => (value) => {
  chosen[name] = value;
};

function chooseKey(name) {
  const { value, low, high } = keyNamed(name);
  const reach = high <= 1 ? 0.2 : Math.max(2, Math.round(value / 2));
  const within = (number) => Number(Math.min(high, Math.max(low, number)).toFixed(2));
  Object.assign(chosen, { key: name, from: within(value - reach), to: within(value + reach) });
  store.draw();
}

function range() {
  const step = keyNamed(chosen.key).high <= 1 ? 0.05 : Math.max(1, Math.round((chosen.to - chosen.from) / 8));
  return `${chosen.key}=${chosen.from}..${chosen.to}:${step}`;
}

function offer(kind, about, label, controls) {
  async function start() {
    const report = { kind, lang: chosen.lang, paper: chosen.paper, vary: kind === "sweep" ? range() : "" };
    await send("start_report", { report });
    document.querySelector(".report")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }
  const disabled = store.state.report.state === "running";
  return el(
    "article.offer.panel",
    {},
    el("h3", {}, TITLES[kind]),
    el("p", {}, about),
    el("footer", {}, controls, button(label, start, { class: "primary", disabled })),
  );
}

function made(report, number) {
  const { report: job, desk, reports_made: isMade } = store.state;
  const isLatest = number === desk.reports.length - 1 && job.state !== "idle";
  const isRunning = isLatest && job.state === "running";
  if (!isMade[number] && !isLatest) return null;
  const href = `/reports/${number}`;
  const download = `${TITLES[report.kind].toLowerCase()}-${number + 1}.${report.kind === "kit" ? "pdf" : "html"}`;
  const about = [
    report.version ? `version ${report.version}` : "the printed game",
    report.kind !== "kit" && tableInWords(report.table),
    report.vary,
  ];
  return el(
    "article.report.panel",
    { id: `report-${number}` },
    el("div", {}, el("h3", {}, TITLES[report.kind]), el("small", {}, `Of ${about.filter(Boolean).join(" · ")}`)),
    isRunning && [
      progress(job.share === 1 ? { words: "Writing it up…" } : job, "Getting ready…"),
      button("Cancel", () => send("cancel_report")),
    ],
    isLatest && job.result?.warnings.map((each) => el("p.warning", {}, each)),
    isLatest && job.error && el("p.mistake", {}, job.error.message),
    isMade[number] &&
      !isRunning &&
      el(
        "p.actions",
        {},
        report.kind !== "kit" && el("a.primary", { href, target: "_blank" }, "Open"),
        el(report.kind === "kit" ? "a.primary" : "a.plain", { href, download }, "Download"),
      ),
  );
}

export function reportsView() {
  const numbers = store.state.rules.keys.filter((key) => ["int", "float"].includes(key.kind) && key.name !== "players");
  const language = () => field("Language", select(LANGUAGES, chosen.lang, choose("lang")));
  const end = (label, name) => field(label, input(chosen[name], choose(name), { inputmode: "decimal", size: 4 }));
  return [
    el(
      "div.lead",
      {},
      el(
        "div",
        {},
        el("h2", {}, "Go deeper, and share"),
        el("p", {}, "These take a minute or a few. You can go on editing and playing meanwhile."),
      ),
    ),
    el(
      "div.offers",
      {},
      offer(
        "audit",
        "Is the game balanced, and is it dull or frustrating? Every check, each with its verdict.",
        "Run the audit",
      ),
      offer("sweep", "Try one number at several values, and see the game move.", "Run the sweep", [
        field(
          "Number",
          select(
            numbers.map((key) => [key.name, key.about]),
            chosen.key,
            chooseKey,
          ),
        ),
        end("From", "from"),
        end("To", "to"),
      ]),
      offer(
        "editions",
        "For a publisher: your edition beside the printed game, in plain words, on a few pages.",
        "Write the brief",
        language(),
      ),
      offer("kit", "Rules, cards and the wheel as a PDF, to cut out and try at a real table.", "Make the kit", [
        language(),
        field("Paper", select(PAPERS, chosen.paper, choose("paper"))),
      ]),
    ),
    el("div", { "aria-live": "polite" }, store.state.desk.reports.map(made).reverse()),
  ];
}
