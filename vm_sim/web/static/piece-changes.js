// The keys that add or remove a piece, along with whatever must come or go with it.
import { call, keyNamed, store } from "./store.js";

const LONGEST_ID = 24;
const UNUSED = /^Nothing (?:calls|uses) the (option|counter|number) ([\w.]+)\. /;

export const groupNamed = (name) => store.language.groups.find((group) => group.name === name);
const piecesIn = (name) => store.state.rules.pieces[name];

export function freeId(name, group) {
  const plain = name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  let id = (plain ?? ["new"]).join("_").slice(0, LONGEST_ID);
  while (piecesIn(group.name).some((piece) => piece.id === id)) id += "_2";
  return id;
}

// A printed piece goes back to what the box has.
export function removal(groupName, id) {
  const piece = piecesIn(groupName).find((each) => each.id === id);
  const weight = `${groupNamed(groupName).weights}.${id}`;
  const keys = Object.keys(piece?.written ?? {}).map((name) => `${groupName}.${id}.${name}`);
  return Object.fromEntries(
    [...keys, ...(!piece?.printed && keyNamed(weight) ? [weight] : [])].map((key) => [key, null]),
  );
}

// There is a character for every player, or none at all. So the first brings others, as yet without a power.
export function otherRoles() {
  const count = piecesIn("roles").length ? 0 : store.state.rules.players - 1;
  return Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`roles.sailor_${at + 1}.name`, `Sailor ${at + 1}`]),
  );
}

export function roleRemoval(ids) {
  const isPower = ({ written }) => ids.some((id) => written.if?.split(/\W+/).includes(id));
  const powers = ["house", "actions"].flatMap((name) =>
    piecesIn(name)
      .filter(isPower)
      .map(({ id }) => removal(name, id)),
  );
  return Object.assign({}, ...ids.map((id) => removal("roles", id)), ...powers);
}

// Tries changes out. The rules refuse an option, a counter or a number that nothing uses, so those go too.
export async function tried(changes, dropped = []) {
  try {
    return { changes, dropped, rules: await call("preview", { changes }) };
  } catch (error) {
    const [, kind, id] = error.message.match(UNUSED) ?? [];
    const more = kind === "number" ? { [id]: null } : kind ? removal(`${kind}s`, id) : {};
    if (Object.keys(more).every((key) => changes[key] === null)) return { mistake: error.message };
    return tried({ ...changes, ...more }, [...dropped, `the ${kind} ${id.split(".").at(-1)}`]);
  }
}
