"""The sizes at which a finding matters at the table. Light to import."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf, isclose, nextafter
from typing import Literal

from reports.measures.units import GAP, MINUTES, PER_GAME, PERCENT, TIMES, Unit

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

    @property
    def small_is_bad(self) -> bool:
        return self.problem < self.watch

    def judge(self, low: float, high: float) -> Level:
        """The worst level that the whole interval reaches. "fine" needs all of it to be fine."""
        if not low <= high:
            return "undecided"
        if self.either_way:
            low, high = max(low, -high, 0), max(-low, high)
        sign = -1 if self.small_is_bad else 1
        best, worst = sorted((sign * low, sign * high))
        if best > sign * self.problem:
            return "problem"
        if best > sign * self.watch:
            return "watch"
        return "fine" if worst <= sign * self.watch else "undecided"

    def moved(self, watch: float | None, problem: float | None) -> "Threshold":
        """With one line moved, or both. A line that is passed gives way."""
        milder, graver = (max, min) if self.small_is_bad else (min, max)
        if problem is None:
            problem = self.problem if watch is None else graver(self.problem, watch)
        # The lines never quite meet, as their order says which way is bad.
        short_of_it = nextafter(problem, inf if self.small_is_bad else -inf)
        watch = milder(self.watch if watch is None else watch, short_of_it)
        return replace(self, watch=watch, problem=problem)

    def _written(self, line: float) -> str:
        shown, digits = line * self.unit.scale, self.unit.digits
        exact = (n for n in range(6) if isclose(round(shown, digits + n), shown, abs_tol=1e-12))
        return self.unit.show(round(line, 12), next(exact, 6))

    def __str__(self) -> str:
        side = "under" if self.small_is_bad else "over"
        side += " ±" if self.either_way else " "
        watch, problem = self._written(self.watch), self._written(self.problem)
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
    "minutes": Threshold(45, 75, MINUTES, "Mean length of a finished game"),
    "minutes_p95": Threshold(75, 120, MINUTES, "The length that one game in twenty exceeds"),
    "idle_turns": Threshold(0.15, 0.30, PERCENT, "Share of turns in which a player can do nothing"),
    "dominance": Threshold(0.02, 0.05, GAP, "A style's edge at the table where it does worst"),
    "skill": Threshold(0.05, 0.02, GAP, "What one champion wins over a fair share"),
    "comeback_odds": Threshold(0.5, 0.25, TIMES, "Comebacks, over those that pure luck would give"),
    "strong_card": Threshold(2, 4, TIMES, "A card's value per copy drawn, over the deck's mean"),
    "weak_card": Threshold(
        0.25, -0.25, TIMES, "A card's value per copy drawn, over the deck's mean"
    ),
    "choice": Threshold(0.01, -0.01, GAP, "The win rate that a player loses by giving up a choice"),
    "unspent": Threshold(0.30, 0.50, PERCENT, "Share of all Berrys gained that are never spent"),
    "short_of_gear": Threshold(
        0.25, 0.50, PERCENT, "Share of turns with crew to launch, and no Berrys for the gear"
    ),
    "short_of_berrys": Threshold(
        0.75, 0.90, PERCENT, "Share of turns too poor for the next need: gear, or else a card"
    ),
    "rare_rule": Threshold(0.1, 0.001, PER_GAME, "Times that a rule comes into play in a game"),
}


def threshold_of(metric: str) -> str:
    """The name of the threshold that judges a metric as it stands."""
    return {"first_seat_edge": "seat_edge", "youngest_edge": "age_edge"}.get(metric, metric)


def thresholds_with(changes: Mapping[str, float]) -> dict[str, Threshold]:
    """`changes` has keys such as "seat_edge.watch" and "seat_edge.problem"."""
    return {
        name: threshold.moved(changes.get(f"{name}.watch"), changes.get(f"{name}.problem"))
        for name, threshold in THRESHOLDS.items()
    }
