// What each player holds, and what is left in the deck and the bag.
const drawPlayers = (() => {
  function amount(name, words, now, before) {
    const change = now - before;
    return html(
      "span",
      { class: `amount ${name}`, title: words },
      shape(name),
      html("b", {}, `${now}`),
      html("span", { class: "unseen" }, ` ${words}`),
      change !== 0 && html("sup", { class: change > 0 ? "up" : "down" }, `${change > 0 ? "+" : "−"}${Math.abs(change)}`),
    );
  }

  function sign(name, words) {
    return html("span", { class: name, role: "img", title: words, "aria-label": words }, shape(name));
  }

  function token(name, whereabouts, before) {
    const kind = `token${whereabouts === before ? "" : " fresh"}`;
    const look = { class: kind, "data-is": whereabouts, title: `${name}: ${whereabouts}` };
    const said = html("span", { class: "unseen" }, ` ${whereabouts}`);
    return html("span", look, whereabouts === "aboard" && shape("boat"), name, said);
  }

  function card([kind, copies], before) {
    const { name, text } = game.cards[kind];
    const isNew = copies > (new Map(before).get(kind) ?? 0);
    const look = { class: `card${isNew ? " fresh" : ""}`, title: text || name };
    return html("span", look, html("bdi", {}, name), copies > 1 && html("b", {}, ` ×${copies}`));
  }

  function panel(frame, before, seat) {
    const [now, then, winner] = [frame.players[seat], before.players[seat], frame.table.winner];
    const standing = winner === seat ? "Winner" : frame.chances && percent(frame.chances[seat], winner >= 0);
    const inFront = winner >= 0 ? seat === winner : frame.turn > 0 && seat === frame.seat;
    return html(
      "article",
      { class: `player seat${seat}${inFront ? " moving" : ""}` },
      html(
        "h3",
        {},
        html("span", { class: "disc", title: `Seat ${seat + 1}` }, `${seat + 1}`),
        html("bdi", { class: "name", title: game.names[seat] }, game.names[seat]),
        html("span", { class: "chance", title: "Chance of winning" }, standing ?? ""),
      ),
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
      ),
      html("p", { class: "crew" }, ...game.crew.map((name, at) => token(name, now.crew[at], then.crew[at]))),
      html("p", { class: "hand" }, ...now.cards.map((held) => card(held, then.cards))),
    );
  }

  byId("players").classList.toggle("crowded", seats.length > 4);
  return (frame, before) => {
    byId("players").replaceChildren(...seats.map((seat) => panel(frame, before, seat)));
    byId("deck").textContent = frame.table.deck;
    byId("in-bag").textContent = game.crew.map((name, at) => `${frame.table.bag[at]} ${name}`).join(", ");
  };
})();
