"""How often things happen in a game: cards, faces of the wheel, house rules and events.

Cards and events come from the tallies' names, whatever they are.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import Bars, bar_table
from reports.contents import Section, Table
from reports.measures.flows import PURCHASES, flows_of
from reports.measures.totals import (
    card_names,
    event_names,
    total,
)
from reports.measures.units import NUMBER, TENTHS
from reports.wording.words import capital
from simulator.game.events import offers_of, picks_of, spins_of, uses_of
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect

CARD_FATES = {"drawn": "drawn", "played": "played", "mirrored": "mirrored", "held": "left_in_hand"}
MOST_CARDS_DRAWN = 16
CAPTION = "Means per game, all players together."


def section(played: Played, footer: str) -> Section:
    effects, cards = effects_of(played.arm.rules), _card_use(played)
    faces = _by_effect(played, "face", {spins_of(face): face for face in effects.faces})
    tables = [
        per_game_table("card_use", "Cards", cards, CAPTION),
        per_game_table("wheel", "Faces that the wheel showed", faces, CAPTION),
        per_game_table("events", "Events", _events(played), CAPTION, folded=True),
    ]
    charts = [_cards_chart(cards, footer)] if cards["drawn"].any() else []
    return Section("Cards and events", charts=charts, tables=tables)


def of_an_edition(played: Played) -> Section:
    """Without an edition's own rules, it has no tables."""
    effects = effects_of(played.arm.rules)
    house = _by_effect(played, "rule", {uses_of(rule): rule for rule in effects.house})
    options = _offers(played, "option", effects.options, picks_of)
    actions = _offers(played, "action", effects.actions, uses_of)
    real = f"{CAPTION} Only choices among two or more options count."
    once = f"{CAPTION} An action is on offer once in a turn, and again after each use."
    tables = [
        per_game_table("options", "Options", options, real),
        per_game_table("actions", "Actions", actions, once),
        per_game_table("house_rules", "House rules that applied", house, CAPTION),
    ]
    return Section("This edition's own rules", tables=[each for each in tables if len(each.frame)])


def _offers(
    played: Played, column: str, effects: Sequence[Effect], taken: Callable[[Effect], str]
) -> pd.DataFrame:
    def mean(event: str) -> float:
        return total(played, f"events.{event}") / played.games

    rows = [(each.id, mean(offers_of(each)), mean(taken(each)), each.name) for each in effects]
    return pd.DataFrame(rows, columns=[column, "offered", "taken", "name"])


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


def per_game(played: Played, tallies: Sequence[str]) -> pd.DataFrame:
    """A row for each tally."""
    totals = [total(played, tally) for tally in tallies]
    return pd.DataFrame({"per_game": [each / played.games for each in totals], "total": totals})


def per_game_table(
    name: str, title: str, frame: pd.DataFrame, caption: str = "", folded: bool = False
) -> Table:
    """The figures are means per game. The first column is an ID, which a `name` stands in for."""
    units, first = dict.fromkeys(frame.columns, NUMBER), frame.columns[0]
    table = Table(name, title, frame, units, caption, hidden=("total",), folded=folded)
    if "name" in frame:
        return replace(table, hidden=("total", first), headings={"name": first}, first=("name",))
    return replace(table, wordy=(first,))


def _card_use(played: Played) -> pd.DataFrame:
    cards = card_names(played)
    names = {card.id: card.name for card in effects_of(played.arm.rules).cards}
    return pd.DataFrame(
        {"card": cards}
        | {
            column: [total(played, f"cards.{card}.{fate}") / played.games for card in cards]
            for fate, column in CARD_FATES.items()
        }
        | {"name": [names.get(card, card) for card in cards]}
    )


def _by_effect(played: Played, column: str, effects: Mapping[str, Effect]) -> pd.DataFrame:
    """`effects` are by the event that counts each."""
    names = pd.DataFrame([(e.id, e.name) for e in effects.values()], columns=[column, "name"])
    return names.join(per_game(played, [f"events.{event}" for event in effects]))


def _events(played: Played) -> pd.DataFrame:
    """What counts occasions. Amounts of Berrys, meat and counters are in the economy's table."""
    amounts = {flow.tally for flow in flows_of(played)} - {each.bought for each in PURCHASES}
    names = [event for event in event_names(played) if f"events.{event}" not in amounts]
    return pd.DataFrame({"event": names}).join(per_game(played, [f"events.{e}" for e in names]))
