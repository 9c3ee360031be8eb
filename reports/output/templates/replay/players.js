// What each player holds, and what is left in the deck and the bag.
import { html, percent, shape } from "./drawing.js";

// Gives the function that draws a frame in the element `box`. What differs from `before` stands out.
// `setup` and the frames are those of `setup_of` and `frame_of` in reports/output/replay.py.
export function createPlayers(box, setup, labels = { winner: "Winner", deck: "Deck:", bag: "Bag:", card: "card" }) {
  function change(by) {
    return by !== 0 && html("sup", { class: by > 0 ? "up" : "down" }, `${by > 0 ? "+" : "−"}${Math.abs(by)}`);
  }

  function amount(name, words, now, before) {
    const said = html("span", { class: "unseen" }, ` ${words}`);
    return html("span", { class: `amount ${name}` }, shape(name), html("b", {}, `${now}`), said, change(now - before));
  }

  function sign(name, words) {
    return html("span", { class: name, role: "img", "aria-label": words }, shape(name));
  }

  // Of a player or of the whole table: [name, amount] for each of the designer's counters.
  function counters(now, before) {
    return (now.counters ?? []).map(([name, held], at) => {
      const by = held - before.counters[at][1];
      return html("span", { class: "bonus counter" }, html("bdi", {}, name), " ", html("b", {}, `${held}`), change(by));
    });
  }

  function token(name, whereabouts, before) {
    const look = { class: `token${whereabouts === before ? "" : " fresh"}`, "data-is": whereabouts };
    const said = html("span", { class: "unseen" }, ` ${whereabouts}`);
    return html("span", look, whereabouts === "aboard" && shape("boat"), name, said);
  }

  function card([kind, copies], before, reading) {
    const { name, text } = setup.cards[kind];
    const isNew = copies > (new Map(before).get(kind) ?? 0);
    const look = { type: "button", class: `card${isNew ? " fresh" : ""}`, "aria-expanded": false };
    const button = html("button", look, html("bdi", {}, name), copies > 1 && html("b", {}, ` ×${copies}`));
    button.addEventListener("click", () => {
      const opens = button.getAttribute("aria-expanded") === "false";
      for (const each of button.parentNode.children) each.setAttribute("aria-expanded", opens && each === button);
      reading.textContent = opens ? text : "";
    });
    return button;
  }

  function hand(now, then) {
    const reading = html("p", { class: "card-text", "aria-live": "polite" });
    const backs = now.faceDown > 0 && html("span", { class: "card face-down" }, `${now.faceDown} ${labels.card}${now.faceDown > 1 ? "s" : ""}`);
    return [html("p", { class: "hand" }, backs, ...now.cards.map((held) => card(held, then.cards, reading))), reading];
  }

  function panel(frame, before, seat) {
    const [now, then, { winner }, { name, about }] = [frame.players[seat], before.players[seat], frame, setup.seats[seat]];
    const standing = winner === seat ? labels.winner : frame.chances && percent(frame.chances[seat], winner >= 0);
    const inFront = winner >= 0 ? seat === winner : frame.turn > 0 && seat === frame.seat;
    return html(
      "article",
      { class: `player seat${seat}${inFront ? " moving" : ""}` },
      html(
        "h3",
        {},
        html("span", { class: "disc" }, `${seat + 1}`),
        html("bdi", { class: "name" }, name),
        html("span", { class: "chance" }, standing),
      ),
      about && html("p", { class: "about" }, about),
      html(
        "p",
        { class: "goods" },
        amount("berrys", "Berrys", now.berrys, then.berrys),
        amount("meat", "meat", now.meat, then.meat),
        now.launcher && sign("launcher", "a launcher"),
        now.storm && sign("storm", "a Storm waiting"),
        now.current && sign("current", "under a Current"),
        now.aim > 0 && html("span", { class: "bonus aim" }, `aim +${now.aim}`),
        now.wind > 0 && html("span", { class: "bonus wind" }, `wind +${now.wind}`),
        now.role && html("b", { class: "bonus role" }, now.role),
        ...counters(now, then),
      ),
      html("p", { class: "crew" }, ...setup.crew.map((each, at) => token(each, now.crew[at], then.crew[at]))),
      ...hand(now, then),
    );
  }

  function supplies(frame, before) {
    const inBag = setup.crew.map((name, at) => `${frame.bag[at]} ${name}`).join(", ");
    return html(
      "p",
      { class: "supplies" },
      html("span", {}, shape("cards"), ` ${labels.deck} `, html("b", { class: "deck" }, `${frame.deck}`)),
      html("span", {}, shape("bag"), ` ${labels.bag} `, html("span", { class: "in-bag" }, inBag)),
      ...counters(frame, before),
    );
  }

  box.classList.add("players");
  box.classList.toggle("crowded", setup.seats.length > 4);
  return (frame, before = frame) => {
    box.replaceChildren(...setup.seats.map((_, seat) => panel(frame, before, seat)), supplies(frame, before));
  };
}
