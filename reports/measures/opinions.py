"""One figure as each kind of player gives it, and whether they disagree. Light to import."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from reports.measures.statistics import Estimate
from reports.measures.units import Unit

DEPENDS = "depends on the players"


def clearly_differ(estimates: Collection[Estimate], lines: Iterable[float]) -> bool:
    """Whether one whole interval lies above a line, and another below it.

    If the true figures are equal, both intervals must miss, on opposite sides. For three 95%
    intervals and a figure right on the line, that is a chance of 6 × 0.025², or under 1 in 200.
    """
    return any(
        any(each.low > line for each in estimates) and any(each.high < line for each in estimates)
        for line in lines
    )


@dataclass(frozen=True)
class Opinions:
    metric: str  # as a table names it
    label: str
    unit: Unit
    by_bot: Mapping[str, Estimate]
    lines: Collection[float]  # where the verdict changes
    unfit: Collection[str] = ()  # bots whose games cannot be judged by: see `Change.is_fit`
    where: Mapping[str, str] = field(default_factory=dict)  # more columns, such as the key
    verdicts: Mapping[str, str] = field(default_factory=dict)  # by bot, where each has one

    @property
    def sound(self) -> dict[str, Estimate]:
        by_bot = self.by_bot.items()
        return {bot: each for bot, each in by_bot if each.has_interval and bot not in self.unfit}

    @property
    def depends(self) -> bool:
        return clearly_differ(self.sound.values(), self.lines)


def bots_in(figures: Iterable[Opinions]) -> list[str]:
    """In the order of the figure that most bots have."""
    fullest_first = sorted(figures, key=lambda figure: -len(figure.by_bot))
    return list(dict.fromkeys(bot for figure in fullest_first for bot in figure.by_bot))
