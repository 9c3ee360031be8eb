"""Games played at a real table, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class RealGame:
    line: int  # in the designer's file
    minutes: float
    players: int
    turns: int | None = None
    winner_seat: int | None = None  # from 1


@dataclass(frozen=True)
class Playtests:
    file: str  # its name, without the folder
    games: tuple[RealGame, ...]
    notices: tuple[str, ...] = ()  # what was left out of the file, or could be read in two ways

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Playtests":
        games = tuple(RealGame(**game) for game in stored["games"])
        return cls(stored["file"], games, tuple(stored["notices"]))

    @property
    def player_counts(self) -> list[int]:
        return sorted({game.players for game in self.games})
