"""How often things happen in a game: cards, faces of the wheel, house rules and events.

Cards and events come from the tallies' names, whatever they are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from reports.contents import Section, Table
from reports.measures.flows import PURCHASES, flows_of
from reports.measures.totals import (
    card_names,
    event_names,
    total,
)
from reports.measures.units import NUMBER
from simulator.game.events import spins_of, uses_of
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect

CARD_FATES = {"drawn": "drawn", "played": "played", "mirrored": "mirrored", "held": "left_in_hand"}
CAPTION = "Means per game, all players together."


def section(played: Played) -> Section:
    effects = effects_of(played.arm.rules)
    faces = _by_effect(played, "face", {spins_of(face): face for face in effects.faces})
    house = _by_effect(played, "rule", {uses_of(rule): rule for rule in effects.house})
    tables = [
        per_game_table("card_use", "Cards", _card_use(played), CAPTION),
        per_game_table("wheel", "Faces that the wheel showed", faces, CAPTION),
        per_game_table("house_rules", "House rules that applied", house, CAPTION),
        per_game_table("events", "Events", _events(played), CAPTION, folded=True),
    ]
    return Section("Cards and events", tables=[table for table in tables if len(table.frame)])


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
    """What counts occasions. Amounts of Berrys and meat are in the economy's table."""
    amounts = {flow.tally for flow in flows_of(played)} - {each.bought for each in PURCHASES}
    names = [event for event in event_names(played) if f"events.{event}" not in amounts]
    return pd.DataFrame({"event": names}).join(per_game(played, [f"events.{e}" for e in names]))
