"""Games played at a real table, as plain data."""

from dataclasses import dataclass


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

    @property
    def player_counts(self) -> list[int]:
        return sorted({game.players for game in self.games})
