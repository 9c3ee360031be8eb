// Every version that was measured, to name, pin, compare and restore.
import { button, el, input } from "./elements.js";
import { call, edit, send, store, tell, versionName } from "./store.js";
import { tableInWords } from "./table.js";

const AT_FIRST = 30;
let versions = [];
let loadedFor = "";
let most = AT_FIRST;

async function load() {
  versions = (await call("versions")).versions.reverse();
  store.draw();
}

function entry(version) {
  const { number, figures, changes, is_broken: isBroken } = version;
  const { pinned, measured, is_file: isFile } = store.state;
  const isShown = measured?.number === number;
  const rename = (name) => send("name", { number, name }).then(load);
  const made = new Date(version.made).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const act = (label, onclick, disabled) =>
    button(label, onclick, { disabled, "aria-label": `${label} ${versionName(version)}` });
  return el(
    "article.version.panel",
    { id: `version-${number}`, class: isShown && "is-changed" },
    el(
      "header",
      {},
      input(version.name, rename, {
        placeholder: `Version ${number}: give it a name`,
        maxlength: 60,
        "aria-label": `Name of version ${number}`,
        disabled: !number,
      }),
      isShown && el("span.mark.designed", {}, isFile ? "in the file" : "compared"),
      number === store.state.desk.pinned && el("span.mark.confirmed", {}, "pinned"),
    ),
    el(
      "ul",
      {},
      (changes.length
        ? changes
        : [
            number
              ? "The same game as the one before. Only a name or a note differs."
              : "The game in the box, with our assumptions.",
          ]
      ).map((each) => el("li", {}, each)),
    ),
    el(
      "footer",
      {},
      el(
        "small",
        {},
        figures.rows && [el("b", {}, `${figures.rows.minutes.shown} minutes`), ` with ${tableInWords(figures.table)} `],
        number > 0 && `· ${made}`,
      ),
      act("Pin", () => send("pin", { number }), isBroken || pinned?.number === number),
      act("Compare", () => send("compare", { number }), isBroken || isShown),
      act("Restore", () => edit("restore", { number }), isShown && isFile),
    ),
  );
}

export function versionsView() {
  const { latest, figures } = store.state;
  const now = `${latest} ${figures.id} ${figures.result?.games}`;
  if (now !== loadedFor) load().catch(tell);
  loadedFor = now;
  const showAll = () => {
    most = Infinity;
    store.draw();
  };
  return [
    el(
      "div.lead",
      {},
      el(
        "div",
        {},
        el("h2", {}, "Versions"),
        el(
          "p",
          {},
          "Every version that was measured is kept, with what changed from the one before. Others are compared with the one that you pin. Restoring one loses nothing.",
        ),
      ),
    ),
    versions.filter((version, at) => at < most || version.name).map(entry),
    versions.length > most && button("Show older versions", showAll),
  ];
}
