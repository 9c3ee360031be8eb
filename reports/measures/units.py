"""How figures are written. Light to import."""

from dataclasses import dataclass, replace
from math import isfinite

from simulator.rules.wording import Catalogue

UNDEFINED = "n/a"


@dataclass(frozen=True)
class Unit:
    name: str  # for an axis or a heading
    digits: int
    scale: float = 1  # from the stored value to the one shown
    suffix: str = ""
    signed: bool = False
    say: Catalogue | None = None  # for a page in the reader's language

    def number(self, value: float, extra_digits: int = 0) -> str:
        """Without the unit. An exact zero has no sign."""
        if self.say:
            return self.say.number(value * self.scale, self.digits + extra_digits, self.signed)
        if not isfinite(value):
            return UNDEFINED
        sign = "+" if self.signed and value else ""
        return f"{value * self.scale + 0.0:{sign},.{self.digits + extra_digits}f}"

    def show(self, value: float, extra_digits: int = 0) -> str:
        suffix = self.suffix
        if self.say and suffix == "%":
            suffix = self.say("grammar.percent", n="")
        return self.number(value, extra_digits) + (suffix if isfinite(value) else "")

    def digits_to_part(self, low: float, high: float) -> int:
        """The extra digits at which the ends of an interval read differently."""
        apart = (n for n in range(4) if (high - low) * self.scale >= 10 ** -(self.digits + n))
        return next(apart, 4) if low < high else 0

    def interval(self, low: float, high: float) -> str:
        if not (isfinite(low) and isfinite(high)):
            return UNDEFINED
        extra = self.digits_to_part(low, high)
        return f"{self.number(low, extra)} to {self.show(high, extra)}"

    def with_interval(self, value: float, low: float, high: float) -> str:
        """For a sentence, as in "26.0% (25.7 to 26.3%)" or "45.5 minutes (45.4 to 45.6)"."""
        if not (isfinite(low) and isfinite(high)):
            return self.show(value)
        word = self.suffix if self.suffix.startswith(" ") else ""
        ends = self.interval(low, high).removesuffix(word)
        return f"{self.show(value, self.digits_to_part(low, high))} ({ends})"

    @property
    def change(self) -> "Unit":
        """The unit of a difference between two such figures."""
        return POINTS if self.suffix == "%" else replace(self, signed=True, say=None)


PERCENT = Unit("%", 1, 100, "%")
POINTS = Unit("percentage points", 1, 100, " points", signed=True)
GAP = Unit("percentage points", 1, 100, " points")
TURNS = Unit("turns", 1, suffix=" turns")
ROUNDS = Unit("rounds", 1, suffix=" rounds")
MINUTES = Unit("minutes", 1, suffix=" minutes")
PER_GAME = Unit("per game", 2)
PER_PLAYER = Unit("per player", 2)
TIMES = Unit("times", 2, suffix="×")
SECONDS = Unit("seconds", 0, suffix=" seconds")
PER_TURN = Unit("per turn", 2)
COUNT = Unit("", 0)
TENTHS = Unit("", 1)
NUMBER = Unit("", 2)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
