"""The main findings, each as a range that a figure must stay in, judged under each reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf, isfinite

import numpy as np

from reports.measures.judging import Answer, fit_to_judge, inside, lengths_mislead, too_few
from reports.measures.metrics import METRICS, Metric
from reports.measures.opinions import Opinions
from reports.measures.statistics import (
    Estimate,
    bonferroni,
    measure,
    spread,
    unseen_deal,
    wary_interval,
)
from reports.measures.thresholds import Level, Threshold, threshold_of, thresholds_with
from reports.measures.totals import Samples, Values, bot_rates
from reports.measures.units import PERCENT, POINTS, Unit
from reports.measures.variants import IN_FORCE, arm_for, metrics_of, most_wins, opinions_in
from simulator.records.tallies import Played
from vm_sim.commands.readings.options import ReadingsRecord, styles_arm

# The audit's thresholds only ask whether a game is too long. A much shorter one is news too.
LENGTH_SHIFT = 0.25
SHIFT = replace(PERCENT, name="change in the mean length, %", signed=True)
LEAD = replace(POINTS, name="lead over the best other style, points")
LEVELS: dict[Level, str] = {
    "fine": ", which is fine",
    "undecided": "",
    "watch": ", which is worth watching",
    "problem": ", which is a problem",
}
SHIFT_SUBJECT = "The change in mean length"
SUBJECTS = {
    "first_seat_edge": "The first seat's edge",
    "youngest_edge": "The youngest player's edge",
    "minutes": "The mean length",
    "unfinished": "The share of unfinished games",
    "skill": "The champion's edge over baselines",
}


@dataclass(frozen=True)
class Claim:
    name: str
    words: str
    unit: Unit
    least: float
    most: float
    noticeable: float
    estimates: Mapping[str, Estimate]  # by reading, with the rules in force first
    holds: Mapping[str, Answer]
    asides: Mapping[str, str] = field(default_factory=dict)  # to follow a reading that it fails

    @property
    def is_made(self) -> bool:
        """Whether the rules in force give a finding at all."""
        return self.holds[IN_FORCE] == "yes"

    def readings(self, answer: Answer) -> list[str]:
        """The furthest from the rules in force first."""
        names = [name for name, holds in self.holds.items() if holds == answer and name != IN_FORCE]
        return sorted(names, key=lambda name: -self.shift(name))

    def shift(self, reading: str) -> float:
        """From the rules in force, in noticeable differences."""
        shift = abs(self.estimates[reading].value - self.estimates[IN_FORCE].value)
        return shift / self.noticeable if isfinite(shift) else 0

    def sure_shift(self, reading: str) -> float:
        """The part of that shift which luck cannot explain: the gap between the two intervals."""
        there, here = self.estimates[reading], self.estimates[IN_FORCE]
        gap = max(there.low - here.high, here.low - there.high)
        return gap / self.noticeable if gap > 0 else 0.0


def claims(record: ReadingsRecord, readings: Sequence[str]) -> list[Claim]:
    names = [IN_FORCE, *readings]
    thresholds = thresholds_with(record.settings.options.threshold)
    made = [_by_threshold(record, names, metric, thresholds) for metric in metrics_of(record)]
    place = [claim.name for claim in made].index("minutes") + 1
    made.insert(place, _length_shift(record, names))
    return [*made, _best_style(record, names, thresholds["bot_edge"].watch)]


def second_opinions(record: ReadingsRecord, made: Sequence[Claim]) -> dict[str, list[Opinions]]:
    """For each finding about the main bot's table, what other bots show under each reading."""
    by_bot, found = opinions_in(record), {}
    for claim in made if by_bot else ():
        is_shift = claim.name == "length_shift"
        metric = METRICS.get("minutes" if is_shift else claim.name)
        if metric is None or metric.own_arm or not claim.is_made:
            continue
        names = list(claim.estimates)
        estimates = {
            bot: _length_shift(own, names).estimates if is_shift else _measured(own, names, metric)
            for bot, own in by_bot.items()
        }
        found[claim.name] = [
            Opinions(
                claim.name,
                SUBJECTS.get(claim.name, SHIFT_SUBJECT),
                claim.unit,
                {bot: each[name] for bot, each in estimates.items()},
                (claim.least, claim.most),
                [bot for bot, own in by_bot.items() if not fit_to_judge(metric, own.arms[name])],
                {"reading": name},
            )
            for name in names
        ]
    return found


def _measured(record: ReadingsRecord, names: Sequence[str], metric: Metric) -> dict[str, Estimate]:
    sure = bonferroni(len(names))
    return {name: measure(metric, arm_for(metric, record.arms, name), sure) for name in names}


def _judged(
    metric: Metric, arms: Mapping[str, Played], found: Mapping[str, Estimate], ends: Sequence[float]
) -> dict[str, Answer]:
    def holds(name: str) -> Answer:
        estimate, played = found[name], arms[name]
        if metric.of_finished and too_few(played):
            return "undecided"
        if metric.of_finished and lengths_mislead(played):
            # All that is known is that games last longer than the finished ones say.
            return "no" if metric.is_length and estimate.low > ends[1] else "undecided"
        return inside(estimate, *ends)

    if holds(IN_FORCE) != "yes":
        return dict.fromkeys(arms, "undecided")
    return {name: holds(name) for name in arms}


def _by_threshold(
    record: ReadingsRecord,
    names: Sequence[str],
    metric: Metric,
    thresholds: Mapping[str, Threshold],
) -> Claim:
    arms = {name: arm_for(metric, record.arms, name) for name in names}
    found = _measured(record, names, metric)
    threshold, in_force = thresholds[threshold_of(metric.name)], found[IN_FORCE]
    least, most = _between_lines(threshold, in_force)
    holds = _judged(metric, arms, found, (least, most))
    if _rules_out_no_verdict(threshold, least, most):
        holds = dict.fromkeys(arms, "undecided")
    words = SUBJECTS[metric.name]
    if holds[IN_FORCE] == "yes":
        level = threshold.judge(in_force.low, in_force.high)
        words += _range_in_words(metric.unit, least, most) + LEVELS[level]
    return Claim(metric.name, words, metric.unit, least, most, metric.matters, found, holds)


def _between_lines(threshold: Threshold, found: Estimate) -> tuple[float, float]:
    """The audit's nearest lines on each side of the interval: between them, its verdict stands."""
    lines = threshold.lines
    least = max((line for line in lines if line < found.low), default=-inf)
    return least, min((line for line in lines if line >= found.high), default=inf)


def _rules_out_no_verdict(threshold: Threshold, least: float, most: float) -> bool:
    """A range that holds both fine figures and problems, such as "over -2 points", says nothing."""
    lines = (threshold.watch, threshold.problem)
    sides = (1, -1) if threshold.either_way else (1,)
    return any(all(least < side * line < most for line in lines) for side in sides)


def _range_in_words(unit: Unit, least: float, most: float) -> str:
    if least == -most:
        return f" is within ±{replace(unit, signed=False).show(most)}"
    if not isfinite(least):
        return f" is under {unit.show(most)}"
    if not isfinite(most):
        return f" is over {unit.show(least)}"
    return f" is between {unit.number(least)} and {unit.show(most)}"


def _length_shift(record: ReadingsRecord, names: Sequence[str]) -> Claim:
    minutes, in_force = METRICS["minutes"], record.arms[IN_FORCE]

    def shift(old: Samples, new: Samples) -> Values:
        return minutes.formula(new) / minutes.formula(old) - 1

    arms = {name: record.arms[name] for name in names}
    sure, mean = bonferroni(len(names)), measure(minutes, in_force).value
    found = {
        name: wary_interval(
            spread(shift, in_force, arm), unseen_deal(minutes, in_force, arm) / (mean or 1), sure
        )
        for name, arm in arms.items()
    }
    ends = (-LENGTH_SHIFT, LENGTH_SHIFT)
    holds = _judged(minutes, arms, found, ends)
    about = f"{mean:,.0f}" if mean >= 10 else f"{mean:.2g}"
    words = f"The mean length is within {LENGTH_SHIFT:.0%} of {about} minutes"
    if holds[IN_FORCE] != "yes":
        words = SHIFT_SUBJECT
    return Claim("length_shift", words, SHIFT, *ends, minutes.matters / mean, found, holds)


def _best_style(record: ReadingsRecord, names: Sequence[str], margin: float) -> Claim:
    best, arms = record.outcome.best_style, {name: record.arms[styles_arm(name)] for name in names}

    def rivals_ahead(samples: Samples) -> Values:
        rates = bot_rates(samples)
        return np.asarray(np.delete(rates, best, axis=1) - rates[:, [best]])

    # As a metric, the largest of these gets an interval that allows for picking the largest.
    behind = Metric(
        "best_strategy", "", POINTS, "", METRICS["skill"].matters, ("bot_wins", "bot_seats"),
        rivals_ahead, (-inf, inf), of_finished=True,
    )  # fmt: skip
    sure = bonferroni(len(names))
    found = {name: measure(behind, arm, sure).scaled(-1) for name, arm in arms.items()}
    holds = _judged(behind, arms, found, (-margin, inf))
    style = arms[IN_FORCE].arm.entrants[best].name
    words = f"The style {style} is the best, or within {100 * margin:g} points of it"
    if holds[IN_FORCE] != "yes":
        words = f"The lead of {style} over the best other style"
    asides = {name: f", where {_leader(arms[name])} won most" for name in names}
    return Claim(behind.name, words, LEAD, -margin, inf, behind.matters, found, holds, asides)


def _leader(played: Played) -> str:
    return played.arm.entrants[most_wins(played)].name
