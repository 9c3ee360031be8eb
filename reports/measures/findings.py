"""One way to judge: an estimate against its lines, and whether its games are fit to judge by.

Every command judges by a `Finding`. The words that it publishes are labels for the four levels.
Light to import.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import isnan, nan
from typing import Literal, Self

from reports.measures import thresholds
from reports.measures.metrics import METRICS, Metric
from reports.measures.statistics import CONFIDENCE, Estimate, difference, measure
from reports.measures.thresholds import LEGIBLE, NARROW, WORST_FIRST, Level, Range, Threshold
from reports.measures.totals import finished_games, total
from reports.measures.units import NUMBER, Unit
from simulator.records.tallies import Played
from simulator.rules.model import Ending

Answer = Literal["yes", "undecided", "no"]

UNFINISHED_LIMIT = thresholds.THRESHOLDS["unfinished"].problem
# In a smaller run, the one interval in twenty that misses would read as a huge effect.
FEWEST_TO_JUDGE = 200
# An interval this narrow, as a share of the noticeable edge, gets no benefit of the doubt.
SHARP = 0.5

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
    figure: str, found: Estimate, unit: Unit, line: Threshold, *arms: Played, stands: bool = False
) -> Finding:
    """Too few games in `arms` void the verdict, and so do many unfinished ones.

    But a flag `stands` where unfinished games could hide the fault and not invent it.
    """
    finding = Finding.of(found, line, arms, figure, unit)
    if any(map(lengths_mislead, arms)) and not (stands and finding.is_flagged):
        return finding.withheld(UNFINISHED)
    return finding.withheld(TOO_FEW) if any(a.games < FEWEST_TO_JUDGE for a in arms) else finding


def metric_finding(
    name: str,
    played: Played,
    lines: Mapping[str, Threshold],
    confidence: float = CONFIDENCE,
    stands: bool = True,
) -> Finding:
    """A metric against its own threshold."""
    metric, threshold = METRICS[name], lines[thresholds.threshold_of(name)]
    estimate = measure(metric, played, confidence)
    return judged(metric.label, estimate, metric.unit, threshold, played, stands=stands).named(name)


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
    precision = metric.matters * (LEGIBLE if metric.is_noisy else share)
    unnoticed = Range(-metric.matters, metric.matters, precision)
    return replace(range_finding(metric, change, unnoticed, old, new), unit=metric.unit.change)


def unjudged(metric: Metric, played: Played, share: float = LEGIBLE) -> Finding:
    """A figure that is only shown. It has no lines, so it is settled once it is narrow."""
    no_lines = Range(nan, nan, share * metric.matters)
    return range_finding(metric, measure(metric, played), no_lines, played)


def unfinished_games(played: Played) -> int:
    return total(played, "unfinished") if "unfinished" in played.tallies else 0


def lengths_mislead(played: Played) -> bool:
    """Lengths cover finished games, so they say little once many games are not."""
    return unfinished_games(played) > UNFINISHED_LIMIT * played.games


def failed_to_learn(played: Played) -> bool:
    """Whether an expert at this table failed the test that follows its learning."""
    return any(bot.net and bot.net.exam and bot.net.exam.failed for bot in played.arm.entrants)


def too_few(*arms: Played) -> bool:
    return any(finished_games(played) < FEWEST_TO_JUDGE for played in arms)


def fit_to_judge(metric: Metric, *arms: Played) -> bool:
    """Unfinished games distort whatever rests on finished ones."""
    return not metric.of_finished or not (any(map(lengths_mislead, arms)) or too_few(*arms))


def tells_of_frustration(name: str, *arms: Played) -> bool:
    """Under an ending of the edition's own, a player with no crew may be doing well."""
    return name != "shut_out" or all(each.arm.rules.ending != Ending.OWN for each in arms)


def is_fair(metric: Metric, edge: Estimate) -> bool:
    return edge.has_interval and edge.size.high <= metric.matters


def is_clearly_less_fair(metric: Metric, before: Estimate, after: Estimate) -> bool:
    """An edge that was noticeable already must have grown."""
    if not (before.has_interval and after.has_interval):
        return False
    return after.size.low > max(metric.matters, before.size.high)


def is_too_near_unfair(metric: Metric, before: Estimate, after: Estimate) -> bool:
    """The rules were shown to be fair, and as many games cannot show it any more."""
    is_sharp = after.high - after.low <= SHARP * metric.matters
    return is_fair(metric, before) and is_sharp and not is_fair(metric, after)
