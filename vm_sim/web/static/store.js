// What the server last said, and the only way to talk to it.
const STOPPED =
  "The studio has stopped. Your work is saved: start vm-sim studio again, and open the address that it prints.";

export const store = {
  state: null,
  language: null,
  edits: 0, // that the server has yet to answer. Until it has, the figures are for other rules.
  draft: null, // text that is typed and not yet saved
  notice: null,
  draw: () => {},
};

export class Refusal extends Error {
  constructor({ kind, message }) {
    super(message);
    this.kind = kind;
  }
}

export async function call(name, given = {}) {
  const sent = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(given) };
  const response = await fetch(`/api/${name}`, sent).catch(() => null);
  if (!response || response.status === 403) throw new Refusal({ kind: "stopped", message: STOPPED });
  if (!response.ok) throw new Refusal({ kind: "server", message: `That failed: ${response.statusText}.` });
  const answer = await response.json();
  if (answer.refused) throw new Refusal(answer.refused);
  return answer;
}

export function tell(notice) {
  store.notice = notice;
  store.draw();
}

let queue = Promise.resolve();

// For calls that answer with the state. They go one at a time, so an old answer never follows a new one.
// `given` is a function, as an edit must name the revision that the one before it left. Gives any refusal.
function inTurn(name, given) {
  queue = queue.then(async () => {
    try {
      const { file, rules } = store.state ?? {};
      store.state = { file, rules, ...(await call(name, given())) };
      if (store.notice?.kind === "stopped") store.notice = null;
      return null;
    } catch (error) {
      store.notice = error;
      return error;
    }
  });
  return queue;
}

export async function poll() {
  await inTurn("state", () => ({ known: store.state?.revision ?? "" }));
  if (!store.edits) store.draw();
}

export async function send(name, given = {}) {
  store.edits += 1;
  store.notice = null;
  store.draw();
  const refusal = await inTurn(name, typeof given === "function" ? given : () => given);
  store.edits -= 1;
  if (refusal) document.activeElement?.closest("#view input")?.blur(); // so that it shows the true value again
  store.draw();
  return refusal;
}

export const edit = (name, given) => send(name, () => ({ ...given, revision: store.state.revision }));
export const change = (changes) => edit("change", { changes });
export const keyNamed = (name, rules = store.state.rules) => rules.keys.find((key) => key.name === name);
export const versionName = ({ number, name }) => name || `Version ${number}`;
