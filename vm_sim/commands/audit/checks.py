"""One figure held against one threshold. A question's verdict is that of its worst check."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from math import isnan

from reports.measures.judging import FEWEST_TO_JUDGE, lengths_mislead
from reports.measures.metrics import METRICS
from reports.measures.statistics import CONFIDENCE, Estimate, measure
from reports.measures.thresholds import WORST_FIRST, Level, Threshold, threshold_of
from reports.measures.units import Unit
from simulator.records.tallies import Played

UNFINISHED = "Too many games are unfinished to judge this."
TOO_FEW = "There are too few games to tell."
NOTHING = "These games had nothing to measure it on."
NO_EXPERT = "No game finished, so the expert was not asked."
UNLEARNED = "The expert failed to learn these rules, so its games cannot tell."
TOO_NEAR = "The figure is too near its threshold to tell without more games."


@dataclass(frozen=True)
class Check:
    figure: str  # what was measured
    estimate: Estimate
    unit: Unit
    threshold: Threshold
    level: Level
    why_not: str = ""  # why no verdict is given, whatever the interval
    metric: str = ""  # its name in the table of second opinions
    arms: tuple[str, ...] = ()  # the names of those that it rests on

    @property
    def is_flagged(self) -> bool:
        return self.level in ("watch", "problem")

    @property
    def value(self) -> str:
        return self.unit.show(self.estimate.value)

    def named(self, metric: str) -> "Check":
        return replace(self, metric=metric)

    def withheld(self, why: str) -> "Check":
        return replace(self, level="undecided", why_not=why)

    def says(self, fine: str, flagged: str) -> str:
        """The sentence for its verdict. Neither claim is made unless the interval bears it out."""
        if self.level != "undecided":
            return flagged if self.is_flagged else fine
        if self.why_not or isnan(self.estimate.value):
            return self.why_not or NOTHING
        return TOO_NEAR if self.estimate.has_interval else TOO_FEW

    def title(self, finding: str, subject: str) -> str:
        """For a chart: the finding, or just its subject if there is none."""
        return subject if self.level == "undecided" else finding.removesuffix(".")


def judged(
    figure: str,
    estimate: Estimate,
    unit: Unit,
    threshold: Threshold,
    arms: Collection[Played],
    flag_stands: bool = False,
) -> Check:
    """Too few games in `arms` void the verdict, and so do many unfinished ones.

    With `flag_stands`, unfinished games could hide the fault but not invent it.
    """
    level, names = threshold.judge(estimate.low, estimate.high), [each.arm.name for each in arms]
    check = Check(figure, estimate, unit, threshold, level, arms=tuple(names))
    if any(map(lengths_mislead, arms)) and not (flag_stands and check.is_flagged):
        return check.withheld(UNFINISHED)
    if any(played.games < FEWEST_TO_JUDGE for played in arms):
        return check.withheld(TOO_FEW)
    return check


def metric_check(
    name: str,
    played: Played,
    thresholds: Mapping[str, Threshold],
    confidence: float = CONFIDENCE,
    flag_stands: bool = True,
) -> Check:
    metric, threshold = METRICS[name], thresholds[threshold_of(name)]
    estimate = measure(metric, played, confidence)
    return judged(metric.label, estimate, metric.unit, threshold, [played], flag_stands).named(name)


def worst(checks: Iterable[Check]) -> Check:
    """Of equals, the first."""
    return min(checks, key=lambda check: WORST_FIRST.index(check.level))


def flagged_faults(*faults: tuple[Check, str]) -> str:
    """The sentence of each check that is flagged, so that the worst does not hide the others."""
    worst_first = sorted(faults, key=lambda fault: WORST_FIRST.index(fault[0].level))
    return " ".join(sentence for check, sentence in worst_first if check.is_flagged)
