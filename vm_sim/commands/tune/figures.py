"""What each pick does: to the targets, and to everything else."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from reports.measures.judging import Answer, inside, lengths_mislead, matters
from reports.measures.metrics import METRICS, Metric
from reports.measures.statistics import Estimate, difference, measure
from reports.measures.variants import BEFORE, arm_for, bots_keep_seats, metrics_of, skill_arm
from reports.wording.captions import line_up
from simulator.records.tallies import Played
from simulator.rules.keys import Value, differences
from simulator.rules.model import Rules
from vm_sim.commands.tune.options import (
    Pick,
    TuneRecord,
    at_count,
    pick_arm,
    target_counts,
)

UNCHECKED = Pick("", {}, [], [])


class Attempt(NamedTuple):
    """One target at one player count, and how near a pick comes to it."""

    metric: Metric
    players: int
    low: float
    high: float
    before: Estimate
    after: Estimate
    met: Answer
    is_measurable: bool


class Effect(NamedTuple):
    bot: str
    metric: Metric
    before: float
    after: float
    change: Estimate
    matters: Answer


@dataclass(frozen=True)
class Measured:
    number: int
    pick: Pick
    rules: Rules
    changes: dict[str, Value]
    attempts: list[Attempt]
    edges: list[Attempt]  # the guarded ones, with the range in which they are not noticeable
    effects: list[Effect]

    @property
    def is_met(self) -> bool:
        return all(attempt.met == "yes" for attempt in self.attempts)


def measured_picks(record: TuneRecord) -> list[Measured]:
    picks = record.outcome.picks or [UNCHECKED]
    return [_measured(record, number, pick) for number, pick in enumerate(picks, 1)]


def _measured(record: TuneRecord, number: int, pick: Pick) -> Measured:
    name, counts = pick_arm(number), target_counts(record.settings)
    rules = record.arms[name].arm.rules
    attempts = [
        _attempt(record, name, players, metric, *ends)
        for metric, ends in zip(metrics_of(record), record.outcome.targets, strict=True)
        for players in counts
    ]
    edges = [
        _attempt(record, name, players, metric, -metric.matters, metric.matters)
        for metric in (METRICS[each] for each in record.outcome.guarded)
        for players in counts
    ]
    changes = differences(record.settings.rules, rules)
    effects = list(_effects(record, name, pick)) if changes else []
    return Measured(number, pick, rules, changes, attempts, edges, effects)


def _attempt(
    record: TuneRecord, name: str, players: int | None, metric: Metric, low: float, high: float
) -> Attempt:
    old, new = (arm_for(metric, record.arms, at_count(side, players)) for side in (BEFORE, name))
    found = measure(metric, new)
    # A length is easily met by not counting the long games.
    is_measurable = not (metric.of_finished and lengths_mislead(new))
    met = inside(found, low, high) if is_measurable else "no"
    count = new.arm.rules.players
    return Attempt(metric, count, low, high, measure(metric, old), found, met, is_measurable)


def _effects(record: TuneRecord, name: str, pick: Pick) -> Iterator[Effect]:
    arms, own = record.arms, line_up(record.settings.bots)
    of_a_table = [metric for metric in METRICS.values() if not metric.own_arm]
    for metric in of_a_table:
        if not (bots_keep_seats(record.settings) and "seat_wins" in metric.needs):
            yield from _effect(own, metric, arms[BEFORE], arms[name])
    if skill_arm(BEFORE) in arms and skill_arm(name) in arms:
        yield from _effect(own, METRICS["skill"], arms[skill_arm(BEFORE)], arms[skill_arm(name)])
    for bot, (before, after) in pick.tables.items():
        for metric in of_a_table:
            yield from _effect(bot, metric, arms[before], arms[after])


def _effect(bot: str, metric: Metric, before: Played, after: Played) -> Iterator[Effect]:
    """None if the games have no tallies for it, as in a run of format 1."""
    if metric.is_tallied_in(before):
        change = difference(metric, before, after)
        was, now = (measure(metric, played).value for played in (before, after))
        yield Effect(bot, metric, was, now, change, matters(metric, change, before, after))
