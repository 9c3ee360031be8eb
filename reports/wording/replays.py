"""The games that are worth seeing again. It is light to import, for `vm-sim run --help`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reports.measures.units import counted
from reports.wording.words import command_line

if TYPE_CHECKING:
    from simulator.records.tallies import Played

TITLES = {
    "longest": "The longest game",
    "shortest": "The shortest game",
    "unfinished": "An unfinished game",
}


class GameToWatch(NamedTuple):
    """One that can have a replay page."""

    file: str  # within the run's folder
    title: str
    why: str
    number: int


def games_to_watch(played: "Played") -> list[GameToWatch]:
    """Among the finished games, and the first of any that tie."""
    from simulator.records.tallies import BY_DEFICIT, BY_TURNS, first_game

    tallies = played.tallies
    if BY_TURNS not in tallies or not tallies[BY_TURNS].any():
        return []
    over_by = tallies["lengths"].sum(axis=0).cumsum()
    median = int((2 * over_by >= over_by[-1]).argmax())
    longest, deficit = (int(tallies[name].nonzero()[0][-1]) for name in (BY_TURNS, BY_DEFICIT))

    def game(name: str, title: str, why: str, tally: str, place: int) -> GameToWatch:
        return GameToWatch(f"replays/{name}.html", title, why, first_game(tallies[tally], place))

    turns = f"{counted(median, 'turn')}, the median"
    behind = f"won from {counted(deficit, 'point')} of progress behind"
    games = [
        game("typical", "A typical game", turns, BY_TURNS, median),
        game("longest", "The longest game", counted(longest, "turn"), BY_TURNS, longest),
    ]
    if deficit:
        games.append(game("comeback", "The greatest comeback", behind, BY_DEFICIT, deficit))
    return games


@dataclass(frozen=True)
class NotableGame:
    """One that `--keep-games` kept, and that the run points out."""

    what: str  # such as "longest"
    game: int
    turns: int

    @property
    def title(self) -> str:
        return f"{TITLES[self.what]} ({counted(self.turns, 'turn')})"

    def command(self, out: Path | None = None) -> str:
        return command_line("replay", out or "DIR", "--game", str(self.game))
