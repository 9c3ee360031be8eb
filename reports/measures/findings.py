"""One way to judge: an estimate against its lines, and whether more games could change the verdict.

Every command judges by a `Finding`. The words that it publishes are labels for the four levels.
Light to import.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import isnan, nan
from typing import Literal, Self

from reports.measures import thresholds
from reports.measures.judging import FEWEST_TO_JUDGE, fit_to_judge, lengths_mislead
from reports.measures.metrics import METRICS, Metric
from reports.measures.statistics import CONFIDENCE, Estimate, difference, measure
from reports.measures.thresholds import LEGIBLE, NARROW, WORST_FIRST, Level, Range, Threshold
from reports.measures.units import NUMBER, Unit
from simulator.records.tallies import Played

Answer = Literal["yes", "undecided", "no"]

UNFINISHED = "Too many games are unfinished to judge this."
TOO_FEW = "There are too few games to tell."
NOTHING = "These games had nothing to measure it on."
TOO_NEAR = "The figure is too near its threshold to tell without more games."


@dataclass(frozen=True)
class Finding:
    estimate: Estimate
    threshold: Threshold | Range  # the lines at which the verdict changes
    verdict: Level
    arms: tuple[str, ...] = ()  # the names of those that it rests on
    figure: str = ""  # what was measured, such as "First seat's edge"
    unit: Unit = NUMBER
    metric: str = ""  # its name in a table
    sentence: str = ""
    why_not: str = ""  # why no verdict is given, whatever the interval

    @classmethod
    def of(
        cls,
        estimate: Estimate,
        threshold: Threshold | Range,
        arms: Iterable[Played] = (),
        figure: str = "",
        unit: Unit = NUMBER,
    ) -> Self:
        """Judged by its interval alone."""
        verdict = threshold.judge(estimate.low, estimate.high)
        return cls(estimate, threshold, verdict, tuple(a.arm.name for a in arms), figure, unit)

    def withheld(self, why: str) -> Self:
        return replace(self, verdict="undecided", why_not=why)

    def named(self, metric: str) -> Self:
        return replace(self, metric=metric)

    def saying(self, sentence: str) -> Self:
        return replace(self, sentence=sentence)

    @property
    def is_flagged(self) -> bool:
        return self.verdict in ("watch", "problem")

    @property
    def holds(self) -> Answer:
        """Whether the figure stays within its lines."""
        return "yes" if self.verdict == "fine" else "no" if self.is_flagged else "undecided"

    @property
    def matters(self) -> Answer:
        """Whether it passes them, so that players would notice."""
        return "no" if self.verdict == "fine" else "yes" if self.is_flagged else "undecided"

    @property
    def at_face_value(self) -> Level:
        """The verdict if the estimate were exact."""
        return self.threshold.judge(self.estimate.value, self.estimate.value)

    @property
    def at_worst(self) -> Level:
        """The verdict if the truth lay at the worse end of the interval."""
        return min((self.threshold.judge(end, end) for end in self.estimate[1:]), key=rank)

    @property
    def severity(self) -> float:
        """How far the figure lies past its first line, in steps from that to the second."""
        line, value = self.threshold, self.estimate.value
        if isinstance(line, Range) or isnan(value):
            return 0
        size = abs(value) if line.either_way else value
        return (size - line.watch) / (line.problem - line.watch)

    @property
    def is_settled(self) -> bool:
        """Whether its interval is clear of every line, or narrow enough, or games cannot help."""
        found = self.estimate
        if self.why_not == UNFINISHED:
            return True
        if not found.has_interval:
            return isnan(found.value)
        is_narrow = found.high - found.low <= 2 * self.threshold.precision
        return bool(self.why_not) or self.threshold.is_clear(*found[1:]) or is_narrow

    def could_be_worse_than(self, verdict: Level) -> bool:
        """After more games. A figure without an interval could yet be anything."""
        if not self.estimate.has_interval:
            return self.why_not != UNFINISHED
        return not self.why_not and rank(self.at_worst) < rank(verdict)

    @property
    def value(self) -> str:
        return self.unit.show(self.estimate.value)

    def says(self, fine: str, flagged: str) -> str:
        """The sentence for its verdict. Neither claim is made unless the interval bears it out."""
        if self.verdict != "undecided":
            return flagged if self.is_flagged else fine
        if self.why_not or isnan(self.estimate.value):
            return self.why_not or NOTHING
        return TOO_NEAR if self.estimate.has_interval else TOO_FEW

    def title(self, finding: str, subject: str) -> str:
        """For a chart: the finding, or just its subject if there is none."""
        return subject if self.verdict == "undecided" else finding.removesuffix(".")


def rank(verdict: Level) -> int:
    """0 for the worst."""
    return WORST_FIRST.index(verdict)


def worst(findings: Iterable[Finding]) -> Finding:
    """Of equals, the first."""
    return min(findings, key=lambda finding: rank(finding.verdict))


def open_arms(findings: Iterable[Finding]) -> Iterator[tuple[str, ...]]:
    """For `play_until_settled`: the arms of each finding that needs more games."""
    return (finding.arms for finding in findings if finding.arms and not finding.is_settled)


def judged(
    figure: str,
    estimate: Estimate,
    unit: Unit,
    threshold: Threshold,
    arms: Collection[Played],
    flag_stands: bool = False,
) -> Finding:
    """Too few games in `arms` void the verdict, and so do many unfinished ones.

    With `flag_stands`, unfinished games could hide the fault but not invent it.
    """
    finding = Finding.of(estimate, threshold, arms, figure, unit)
    if any(map(lengths_mislead, arms)) and not (flag_stands and finding.is_flagged):
        return finding.withheld(UNFINISHED)
    if any(played.games < FEWEST_TO_JUDGE for played in arms):
        return finding.withheld(TOO_FEW)
    return finding


def metric_finding(
    name: str,
    played: Played,
    lines: Mapping[str, Threshold],
    confidence: float = CONFIDENCE,
    flag_stands: bool = True,
) -> Finding:
    """A metric against its own threshold."""
    metric, threshold = METRICS[name], lines[thresholds.threshold_of(name)]
    estimate = measure(metric, played, confidence)
    return judged(metric.label, estimate, metric.unit, threshold, [played], flag_stands).named(name)


def range_finding(metric: Metric, estimate: Estimate, within: Range, *arms: Played) -> Finding:
    """Whether a figure of this metric, measured on these arms, lies within a range.

    A figure of finished games needs enough of them, and few that are unfinished.
    """
    finding = Finding.of(estimate, within, arms, metric.label, metric.unit).named(metric.name)
    if metric.of_finished and any(map(lengths_mislead, arms)):
        return finding.withheld(UNFINISHED)
    return finding if fit_to_judge(metric, *arms) else replace(finding, verdict="undecided")


def change_finding(
    metric: Metric, old: Played, new: Played, confidence: float = CONFIDENCE, share: float = NARROW
) -> Finding:
    """Whether players would notice the change."""
    change = difference(metric, old, new, confidence)
    precision = metric.matters * (LEGIBLE if metric.own_arm else share)
    unnoticed = Range(-metric.matters, metric.matters, precision)
    return replace(range_finding(metric, change, unnoticed, old, new), unit=metric.unit.change)


def unjudged(metric: Metric, played: Played, share: float = LEGIBLE) -> Finding:
    """A figure that is only shown. It has no lines, so it is settled once it is narrow."""
    no_lines = Range(nan, nan, share * metric.matters)
    return range_finding(metric, measure(metric, played), no_lines, played)
