"""The main findings, each as a range that a figure must stay in, judged under each reading."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf, isfinite
from typing import TYPE_CHECKING

import numpy as np

from reports.measures import variants
from reports.measures.findings import Answer, Finding, fit_to_judge, range_finding, too_few
from reports.measures.metrics import METRICS, Metric
from reports.measures.statistics import Estimate, bonferroni, measure, spread, unseen_deal
from reports.measures.thresholds import NARROW, Range, Threshold, threshold_of, thresholds_with
from reports.measures.totals import Samples, Values, bot_rates
from reports.measures.units import PERCENT, POINTS, Unit
from reports.measures.variants import IN_FORCE, Arms, Opinions, arm_for, skill_arm
from simulator.rules.building import change_rules

if TYPE_CHECKING:
    from vm_sim.commands.readings import ReadingsRecord

# The audit's thresholds only ask whether a game is too long. A much shorter one is news too.
LENGTH_SHIFT = 0.25
SHIFT = replace(PERCENT, name="change in the mean length, %", signed=True)
LEAD = replace(POINTS, name="lead over the best other style, points")
LEVELS = {
    "fine": ", which is fine",
    "undecided": "",
    "watch": ", which is worth watching",
    "problem": ", which is a problem",
}
# Each figure as the subject of a sentence, and the topic that it tells of.
FIGURES = {
    "first_seat_edge": ("The first seat's edge", "turn order"),
    "youngest_edge": ("The youngest player's edge", "age"),
    "minutes": ("The mean length", "the length"),
    "length_shift": ("The change in mean length", "the length"),
    "unfinished": ("The share of unfinished games", "whether games end"),
    "skill": ("The champion's edge over baselines", "skill"),
    "best_strategy": ("", "the best style"),  # Its label names the style.
}


def styles_arm(variant: str) -> str:
    return f"{variant}+styles"


@dataclass(frozen=True)
class Claim:
    """What the rules in force show of a figure, and a finding on it under each reading."""

    metric: Metric
    within: Range
    findings: Mapping[str, Finding]  # by reading, with the rules in force first
    words: str  # just its subject, unless it is made
    asides: Mapping[str, str] = field(default_factory=dict)  # to follow a reading that it fails

    @property
    def name(self) -> str:
        return self.metric.name

    @property
    def is_made(self) -> bool:
        """Whether the rules in force give a finding at all."""
        return self.findings[IN_FORCE].holds == "yes"

    def holds(self, reading: str) -> Answer:
        return self.findings[reading].holds if self.is_made else "undecided"

    def readings(self, answer: Answer) -> list[str]:
        """The furthest from the rules in force first."""
        names = [name for name in self.findings if self.holds(name) == answer and name != IN_FORCE]
        return sorted(names, key=lambda name: -self.shift(name))

    def shift(self, reading: str) -> float:
        """From the rules in force, in noticeable differences."""
        shift = abs(self.findings[reading].estimate.value - self.findings[IN_FORCE].estimate.value)
        return shift / self.metric.matters if isfinite(shift) else 0

    def sure_shift(self, reading: str) -> float:
        """The part of that shift which luck cannot explain: the gap between the two intervals."""
        there, here = self.findings[reading].estimate, self.findings[IN_FORCE].estimate
        gap = max(there.low - here.high, here.low - there.high)
        return gap / self.metric.matters if gap > 0 else 0.0

    def saying(self, words: str) -> Claim:
        return replace(self, words=words) if self.is_made else self


def _every_arm(record: ReadingsRecord) -> Arms:
    """A reading of the pace alone may not have been played, as its games are those in force."""
    arms = dict(record.arms)
    for reading in (each for each in record.outcome.variants if each.arm not in record.arms):
        rules = change_rules(record.settings.rules, {reading.key: reading.value})
        for named in (str, skill_arm, styles_arm):
            if same := arms.get(named(IN_FORCE)):
                arms[named(reading.arm)] = replace(same, arm=replace(same.arm, rules=rules))
    return arms


def claims(record: ReadingsRecord) -> list[Claim]:
    names = [IN_FORCE, *(reading.arm for reading in record.outcome.variants)]
    thresholds, made = thresholds_with(record.settings.options.threshold), []
    played = _every_arm(record)
    for metric in variants.metrics_of(record):
        arms = {name: arm_for(metric, played, name) for name in names}
        made.append(_by_threshold(metric, arms, thresholds[threshold_of(metric.name)]))
        if metric.name == "minutes":
            made.append(_length_shift(arms))
    styles = {name: played[styles_arm(name)] for name in names}
    return [*made, _best_style(styles, record.outcome.best_style, thresholds["bot_edge"].watch)]


def second_opinions(record: ReadingsRecord, claim: Claim) -> list[Opinions]:
    """For a finding about the main bot's table, what other bots show under each reading."""
    metric, by_bot = claim.metric, variants.opinions_in(record)
    if not by_bot or not claim.is_made or metric.own_arm:
        return []
    played = {bot: _every_arm(own) for bot, own in by_bot.items()}
    arms = {bot: {name: own[name] for name in claim.findings} for bot, own in played.items()}
    measured = _shifts if claim.name == "length_shift" else partial(_measured, metric)
    found = {bot: measured(own) for bot, own in arms.items()}
    opinions, subject, lines = [], FIGURES[claim.name][0], claim.within.lines
    for name in claim.findings:
        figures, where = {bot: each[name] for bot, each in found.items()}, {"reading": name}
        unfit = [bot for bot, own in arms.items() if not fit_to_judge(metric, own[name])]
        opinions.append(Opinions(claim.name, subject, metric.unit, figures, lines, unfit, where))
    return opinions


def _measured(metric: Metric, arms: Arms) -> dict[str, Estimate]:
    """`arms`, here and below, has the one that each reading is measured on."""
    return {name: measure(metric, played, bonferroni(len(arms))) for name, played in arms.items()}


def _claim(
    metric: Metric, arms: Arms, found: Mapping[str, Estimate], least: float, most: float
) -> Claim:
    within, findings = Range(least, most, NARROW * metric.matters), {}
    for name, played in arms.items():
        finding = range_finding(metric, found[name], within, played)
        # With many unfinished, all that is known is that games last longer than the others say.
        is_too_long = metric.is_length and found[name].low > most and not too_few(played)
        findings[name] = replace(finding, verdict="problem") if is_too_long else finding
    return Claim(metric, within, findings, FIGURES[metric.name][0] or metric.label)


def _by_threshold(metric: Metric, arms: Arms, threshold: Threshold) -> Claim:
    found = _measured(metric, arms)
    _, low, high = found[IN_FORCE]
    # The audit's nearest lines on each side of the interval: between them, its verdict stands.
    least = max((line for line in threshold.lines if line < low), default=-inf)
    most = min((line for line in threshold.lines if line >= high), default=inf)
    claim = _claim(metric, arms, found, least, most)
    # A range that holds both fine figures and problems, such as "over -2 points", says nothing.
    for side in (1, -1) if threshold.either_way else (1,):
        if all(least < side * line < most for line in (threshold.watch, threshold.problem)):
            unmade = replace(claim.findings[IN_FORCE], verdict="undecided")
            return replace(claim, findings={**claim.findings, IN_FORCE: unmade})
    level = LEVELS[threshold.judge(low, high)]
    return claim.saying(claim.words + _range_in_words(metric.unit, least, most) + level)


def _range_in_words(unit: Unit, least: float, most: float) -> str:
    if least == -most:
        return f" is within ±{replace(unit, signed=False).show(most)}"
    if not isfinite(least):
        return f" is under {unit.show(most)}"
    if not isfinite(most):
        return f" is over {unit.show(least)}"
    return f" is between {unit.number(least)} and {unit.show(most)}"


def _shifts(arms: Arms) -> dict[str, Estimate]:
    """Each reading's mean length over that of the rules in force, less one."""
    minutes, in_force = METRICS["minutes"], arms[IN_FORCE]

    def shift(old: Samples, new: Samples) -> Values:
        return minutes.formula(new) / minutes.formula(old) - 1

    sure, mean = bonferroni(len(arms)), measure(minutes, in_force).value
    shifts = {}
    for name, arm in arms.items():
        one_deal = unseen_deal(minutes, in_force, arm) / (mean or 1)
        shifts[name] = spread(shift, in_force, arm).estimate(one_deal, sure)
    return shifts


def _length_shift(arms: Arms) -> Claim:
    minutes = METRICS["minutes"]
    mean = measure(minutes, arms[IN_FORCE]).value
    shift = replace(minutes, name="length_shift", unit=SHIFT, matters=minutes.matters / (mean or 1))
    claim = _claim(shift, arms, _shifts(arms), -LENGTH_SHIFT, LENGTH_SHIFT)
    about = f"{mean:,.0f}" if mean >= 10 else f"{mean:.2g}"
    return claim.saying(f"The mean length is within {LENGTH_SHIFT:.0%} of {about} minutes")


def _best_style(arms: Arms, best: int, margin: float) -> Claim:
    styles = [style.name for style in arms[IN_FORCE].arm.entrants]

    def rivals_ahead(samples: Samples) -> Values:
        rates = bot_rates(samples)
        return np.asarray(np.delete(rates, best, axis=1) - rates[:, [best]])

    # As a metric, the largest of these gets an interval that allows for picking the largest.
    label = f"The lead of {styles[best]} over the best other style"
    like_skill = replace(METRICS["skill"], name="best_strategy", label=label, unit=LEAD)
    behind = replace(like_skill, formula=rivals_ahead, bounds=(-inf, inf))
    leads = {name: found.scaled(-1) for name, found in _measured(behind, arms).items()}
    asides = {name: f", where {styles[variants.most_wins(arms[name])]} won most" for name in arms}
    claim = replace(_claim(behind, arms, leads, -margin, inf), asides=asides)
    near = f"within {100 * margin:g} points of it"
    return claim.saying(f"The style {styles[best]} is the best, or {near}")
