"""The games of a run that `--replays` makes a page for."""

from typing import NamedTuple

import numpy as np

from reports.measures.units import counted
from simulator.records.record import Record
from simulator.records.tallies import BY_DEFICIT, BY_TURNS, first_game
from vm_sim.commands.run.options import ARM


class GameToWatch(NamedTuple):
    file: str  # within the run's folder
    title: str
    why: str
    number: int


def games_to_watch(record: Record) -> list[GameToWatch]:
    """Among the finished games, and the first of any that tie."""
    tallies = record.arms[ARM].tallies if record.settings.command == "run" else {}
    if BY_TURNS not in tallies or not tallies[BY_TURNS].any():
        return []
    over_by = tallies["lengths"].sum(axis=0).cumsum()
    median = int(np.argmax(2 * over_by >= over_by[-1]))
    longest, deficit = (int(np.flatnonzero(tallies[name])[-1]) for name in (BY_TURNS, BY_DEFICIT))

    def game(name: str, title: str, why: str, tally: str, place: int) -> GameToWatch:
        return GameToWatch(f"replays/{name}.html", title, why, first_game(tallies[tally], place))

    turns = f"{counted(median, 'turn')}, the median"
    behind = f"won from {counted(deficit, 'point')} of progress behind"
    return [
        game("typical", "A typical game", turns, BY_TURNS, median),
        game("longest", "The longest game", counted(longest, "turn"), BY_TURNS, longest),
        *[game("comeback", "The greatest comeback", behind, BY_DEFICIT, deficit)] * (deficit > 0),
    ]
