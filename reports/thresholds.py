"""The sizes at which a finding matters at the table. Light to import."""

from dataclasses import dataclass
from typing import Literal

from reports.units import GAP, PERCENT, Unit

Level = Literal["problem", "watch", "undecided", "fine"]
WORST_FIRST: tuple[Level, ...] = ("problem", "watch", "undecided", "fine")


@dataclass(frozen=True)
class Threshold:
    """Where `problem` is below `watch`, it is a small figure that is bad."""

    watch: float
    problem: float
    unit: Unit
    meaning: str
    either_way: bool = False  # the figure's size counts, whatever its sign

    def judge(self, low: float, high: float) -> Level:
        """The worst level that the whole interval reaches. "fine" needs all of it to be fine."""
        if not low <= high:
            return "undecided"
        if self.either_way:
            low, high = max(low, -high, 0), max(-low, high)
        sign = 1 if self.problem >= self.watch else -1
        best, worst = sorted((sign * low, sign * high))
        if best > sign * self.problem:
            return "problem"
        if best > sign * self.watch:
            return "watch"
        return "fine" if worst <= sign * self.watch else "undecided"

    def __str__(self) -> str:
        side = "over" if self.problem >= self.watch else "under"
        side += " ±" if self.either_way else " "
        watch, problem = self.unit.show(self.watch), self.unit.show(self.problem)
        return f"watch {side}{watch}, problem {side}{problem}"


THRESHOLDS: dict[str, Threshold] = {
    "seat_edge": Threshold(
        0.02, 0.05, GAP, "A seat's win rate less the mean of all players'", either_way=True
    ),
    "age_edge": Threshold(
        0.02, 0.05, GAP, "The youngest's win rate less the mean of all players'", either_way=True
    ),
    "seat_spread": Threshold(0.04, 0.10, GAP, "The best seat's win rate less the worst's"),
    "bot_edge": Threshold(
        0.02, 0.10, GAP, "A bot's win rate less the mean of all players'", either_way=True
    ),
    "unfinished": Threshold(0.001, 0.01, PERCENT, "Share of games that have no winner"),
}
