"""How often things happen in a game: cards, faces of the wheel, house rules and events.

Cards and events come from the tallies' names, whatever they are.
"""

from dataclasses import replace

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import Bars, bar_table
from reports.contents import Section, Table
from reports.measures.flows import ITEMS, flows_of
from reports.measures.totals import names_in, per_game, total
from reports.measures.units import NUMBER, TENTHS
from reports.wording.words import capital
from simulator.game.events import offers_of, picks_of, spins_of, uses_of
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect

CARD_FATES = {"drawn": "drawn", "played": "played", "mirrored": "mirrored", "held": "left_in_hand"}
MOST_CARDS_DRAWN = 16
CAPTION = "Means per game, all players together."

Row = dict[str, object]


def section(played: Played, footer: str) -> Section:
    effects = effects_of(played.arm.rules)
    names = {card.id: card.name for card in effects.cards}
    uses: list[Row] = [
        {"card": card}
        | {column: per_game(played, f"cards.{card}.{fate}") for fate, column in CARD_FATES.items()}
        | {"name": names.get(card, card)}
        for card in names_in(played, "cards")
    ]
    faces = [_by_effect(played, "face", face, spins_of(face)) for face in effects.faces]
    # Amounts of Berrys, meat and counters are in the economy's table.
    amounts = {flow.tally for flow in flows_of(played)} - {f"events.{n}_bought" for n in ITEMS}
    events = [
        {"event": event} | count(played, f"events.{event}")
        for event in names_in(played, "events")
        if f"events.{event}" not in amounts
    ]
    tables = [
        per_game_table("card_use", "Cards", uses),
        per_game_table("wheel", "Faces that the wheel showed", faces),
        replace(per_game_table("events", "Events", events), folded=True),
    ]
    charts = [_cards_chart(cards, footer)] if (cards := tables[0].frame)["drawn"].any() else []
    return Section("Cards and events", charts=charts, tables=tables)


def of_an_edition(played: Played) -> Section:
    """Without an edition's own rules, it has no tables."""

    def offers(column: str, effect: Effect, taken: str) -> Row:
        offered, used = (per_game(played, f"events.{each}") for each in (offers_of(effect), taken))
        return {column: effect.id, "offered": offered, "taken": used, "name": effect.name}

    effects = effects_of(played.arm.rules)
    house = [_by_effect(played, "rule", rule, uses_of(rule)) for rule in effects.house]
    options = [offers("option", each, picks_of(each)) for each in effects.options]
    actions = [offers("action", each, uses_of(each)) for each in effects.actions]
    real = f"{CAPTION} Only choices among two or more options count."
    once = f"{CAPTION} An action is on offer once in a turn, and again after each use."
    tables = [
        per_game_table("options", "Options", options, real),
        per_game_table("actions", "Actions", actions, once),
        per_game_table("house_rules", "House rules that applied", house),
    ]
    return Section("This edition's own rules", tables=[each for each in tables if len(each.frame)])


def _cards_chart(cards: pd.DataFrame, footer: str) -> Chart:
    drawn = cards[cards["drawn"] > 0]
    drawn = drawn.iloc[(drawn["played"] / drawn["drawn"]).argsort(kind="stable")]
    shown, least = drawn.head(MOST_CARDS_DRAWN), drawn.iloc[0]
    share = least["played"] / least["drawn"]
    title = f"{least['name']} is played least: {share:.0%} of the times that it is drawn"
    bars = [Bars(capital(fate), shown[fate].tolist(), TENTHS) for fate in CARD_FATES.values()]
    key = "Copies in one game, all players together. Least played first."
    key += f" {len(shown)} of {len(drawn)} cards." if len(shown) < len(drawn) else ""
    title = title if share < 1 else "Every card that is drawn is played"
    names = shown["name"].tolist()
    return bar_table("cards", title, f"{key}\n{footer}", names, bars, across=4, one_scale=True)


def count(played: Played, tally: str) -> Row:
    return {"per_game": per_game(played, tally), "total": total(played, tally)}


def _by_effect(played: Played, column: str, effect: Effect, event: str) -> Row:
    return {column: effect.id, "name": effect.name, **count(played, f"events.{event}")}


def per_game_table(name: str, title: str, rows: list[Row], caption: str = CAPTION) -> Table:
    """The figures are means per game. The first column is an ID, which a `name` stands in for."""
    frame = pd.DataFrame(rows)
    units, first = dict.fromkeys(frame.columns, NUMBER), next(iter(frame.columns), "")
    table = Table(name, title, frame, units, caption, hidden=("total",))
    if "name" in frame:
        return replace(table, hidden=("total", first), headings={"name": first}, first=("name",))
    return replace(table, wordy=(first,))
