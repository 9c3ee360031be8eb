"""The kept games that a run points out. Light to import."""

from dataclasses import dataclass
from pathlib import Path

from reports.measures.units import counted
from reports.wording.words import command_line

TITLES = {
    "longest": "The longest game",
    "shortest": "The shortest game",
    "unfinished": "An unfinished game",
}


@dataclass(frozen=True)
class NotableGame:
    what: str  # such as "longest"
    game: int
    turns: int

    @property
    def title(self) -> str:
        return f"{TITLES[self.what]} ({counted(self.turns, 'turn')})"

    def command(self, out: Path | None = None) -> str:
        return command_line("replay", out or "DIR", "--game", str(self.game))
