"""What other rules do to a metric: from one variant to another, or along many. Light to import."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb, inf, isfinite
from typing import Literal

from reports.measures import findings
from reports.measures.findings import Answer, Finding, failed_to_learn, range_finding, unjudged
from reports.measures.metrics import EDGE, Metric
from reports.measures.statistics import CONFIDENCE, Estimate, bonferroni
from reports.measures.thresholds import NARROW, THRESHOLDS, Range
from reports.measures.variants import AFTER, BEFORE, Arms, Opinions, arm_for
from simulator.records.record import Record
from simulator.records.tallies import Played
from simulator.rules.wording import ENGLISH, Catalogue

# "open" looks harmless, but too few games were played to rule harm out.
Effect = Literal["better", "no worse", "open", "perhaps worse", "worse"]

# The metrics by which a game gets better or worse, each with the sign of a change for the worse.
WORSE = {
    **dict.fromkeys(("minutes", "minutes_p95", "unfinished"), 1),
    **dict.fromkeys(("first_seat_edge", "youngest_edge", "seat_spread"), 1),
    "comeback": -1,
    **dict.fromkeys(("dry_turns", "droughts", "hobbled", "setbacks", "shut_out"), 1),
    **dict.fromkeys(("empty_turns", "empty_streaks", "chores"), 1),
    **dict.fromkeys(("contact", "half_time_lead", "skill", "thinking"), -1),
}
# Fun cannot be measured, but these signs of dullness can.
SIGNS = ("empty_turns", "contact", "half_time_lead", "chores", "thinking")
# The champion knows only the printed game, so a change in its edge may be its own.
BY_CHAMPION: dict[Effect, Effect] = {"worse": "perhaps worse", "better": "no worse"}


@dataclass(frozen=True, eq=False)
class Change:
    """A metric under two variants that played the same deals."""

    metric: Metric
    arms: Arms
    old: str = BEFORE
    new: str = AFTER
    confidence: float = CONFIDENCE
    share: float = NARROW  # of the least noticeable difference: how closely it must be measured

    @property
    def sides(self) -> tuple[Played, Played]:
        return arm_for(self.metric, self.arms, self.old), arm_for(self.metric, self.arms, self.new)

    @cached_property
    def before(self) -> Finding:
        return unjudged(self.metric, self.sides[0], self.share)

    @cached_property
    def after(self) -> Finding:
        return unjudged(self.metric, self.sides[1], self.share)

    @cached_property
    def finding(self) -> Finding:
        """Whether players would notice."""
        return findings.change_finding(self.metric, *self.sides, self.confidence, self.share)

    @property
    def name(self) -> str:
        return self.metric.name

    @property
    def values(self) -> tuple[float, float]:
        return self.before.estimate.value, self.after.estimate.value

    @property
    def difference(self) -> Estimate:
        return self.finding.estimate

    @property
    def matters(self) -> Answer:
        return self.finding.matters

    @property
    def size(self) -> float:
        """In noticeable differences, so that metrics can be set side by side."""
        value = self.difference.value
        return abs(value) / self.metric.matters if isfinite(value) else -1

    @property
    def is_of_an_edge(self) -> bool:
        return self.metric.bounds == EDGE and not self.metric.own_arm

    @cached_property
    def harm(self) -> Finding:
        """Whether a metric in `WORSE` gets noticeably worse."""
        metric, harmless = self.metric, Range(-inf, self.metric.matters)
        if not self.is_of_an_edge:
            harm = self.difference.scaled(WORSE[metric.name])
            return range_finding(metric, harm, harmless, *self.sides)
        # An edge is as bad to either side. One that becomes noticeable is worse, however narrowly.
        was, now = self.before.estimate.size, self.after.estimate.size
        growth = Estimate(now.value - was.value, now.low - was.high, now.high - was.low)
        if growth.low > 0 and was.value <= metric.matters < now.low:
            harmless = Range(-inf, 0)
        return range_finding(metric, growth, harmless, *self.sides)

    @cached_property
    def effect(self) -> Effect | None:
        """Better, worse or not to be told apart. None where that cannot be asked."""
        metric = self.metric
        is_asked = metric.name in WORSE and self.old != self.new
        if not (is_asked and findings.tells_of_frustration(metric.name, *self.sides)):
            return None
        if not isfinite(self.difference.value) or any(map(failed_to_learn, self.sides)):
            return None
        effect: Effect = "worse" if self.harm.is_flagged else "no worse"
        if self.harm.verdict == "undecided":
            effect = "perhaps worse" if self.harm.estimate.value > metric.matters / 2 else "open"
        elif self.harm.estimate.high < -metric.matters:
            # Whether shorter is better is for the designer to say, and a lead can count too much.
            effect = effect if metric.is_length or metric.name == "half_time_lead" else "better"
        is_champions = metric.own_arm and self.sides[1].arm.entrants[0].kind != "expert"
        return BY_CHAMPION.get(effect, effect) if is_champions else effect

    @property
    def is_fit(self) -> bool:
        """It has enough finished games, and no expert whose failure would pass for an opinion."""
        has_failed = any(map(failed_to_learn, self.sides))
        return findings.fit_to_judge(self.metric, *self.sides) and not has_failed

    def opinions(
        self, by_bot: Mapping[str, Record], where: Mapping[str, str] | None = None
    ) -> Opinions | None:
        """The same change for each of `opinions_in(record)`. Skill has its own bots, so none."""
        metric = self.metric
        if not by_bot or metric.own_arm:
            return None
        changes = {bot: replace(self, arms=own.arms) for bot, own in by_bot.items()}
        found = {bot: change.difference for bot, change in changes.items()}
        unfit = [bot for bot, change in changes.items() if not change.is_fit]
        unit, lines = metric.unit.change, self.finding.threshold.lines
        return Opinions(metric.name, metric.label, unit, found, lines, unfit, where or {})


@dataclass(frozen=True, eq=False)
class Curve:
    """A metric under each of several variants."""

    metric: Metric
    arms: Arms
    variants: Sequence[str]

    @cached_property
    def points(self) -> list[Finding]:
        metric = self.metric
        return [unjudged(metric, arm_for(metric, self.arms, name)) for name in self.variants]

    @property
    def estimates(self) -> list[Estimate]:
        return [point.estimate for point in self.points]

    @property
    def misleading(self) -> list[bool]:
        """Where unfinished games distort it."""
        return [bool(point.why_not) for point in self.points]

    @cached_property
    def sound(self) -> list[str]:
        """The variants whose figures can be compared, the lowest first."""
        points = dict(zip(self.variants, self.points, strict=True))
        sound = (n for n, at in points.items() if isfinite(at.estimate.value) and not at.why_not)
        return sorted(sound, key=lambda name: points[name].estimate.value)

    @cached_property
    def gap(self) -> Change | None:
        """From the lowest to the highest. Its interval allows for picking those after the event."""
        if not (pairs := comb(len(self.sound), 2)):
            return None
        return Change(self.metric, self.arms, self.sound[0], self.sound[-1], bonferroni(pairs))

    @property
    def matters(self) -> Answer:
        """Whether players would notice that gap. Points left out are the likeliest to differ."""
        answer = self.gap.matters if self.gap else "undecided"
        return "undecided" if answer == "no" and any(self.misleading) else answer


def in_step(
    found: Iterable[Finding], metric: Metric, arms: Arms, variants: Iterable[str]
) -> list[Finding]:
    """As resting on all these variants, which then stay on the same deals until it is settled."""
    names = tuple(arm_for(metric, arms, name).arm.name for name in variants)
    return [replace(finding, arms=names) for finding in found]


def duller(changes: Iterable[Change]) -> list[Change]:
    """The signs that get noticeably worse, and so bad that the audit would flag them."""
    worse = (change for change in changes if change.name in SIGNS and change.effect == "worse")
    return [c for c in worse if Finding.of(c.after.estimate, THRESHOLDS[c.name]).is_flagged]


def dullness(changes: Iterable[Change], say: Catalogue = ENGLISH) -> str:
    """The sentence for a front page, from all the changes of one variant. Empty if no duller."""
    by_name = {change.name: change for change in changes}
    signs = say.listed(say(f"duller.{each.name}") for each in duller(by_name.values()))
    length = by_name.get("minutes")
    is_shorter = length and length.matters == "yes" and length.difference.value < 0
    return signs and say("duller.shorter" if is_shorter else "duller.only", signs=signs)
