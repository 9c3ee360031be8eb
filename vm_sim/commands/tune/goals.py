"""What a pick must achieve: the user's targets, and edges that must stay too small to notice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite
from typing import NamedTuple

from reports.measures.metrics import METRICS, Metric
from reports.measures.statistics import Estimate, measure
from reports.measures.variants import arm_for
from simulator.records.arms import Arm
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from vm_sim.commands.tune.options import EDGES, FAIRNESS, TuneSettings, at_count, target_counts
from vm_sim.pipeline.variants import SEAT_METRICS, arms_for, chosen_metrics, varied

MOST_UNFINISHED = 0.001
# With fewer games, even none unfinished would not show that the share is under MOST_UNFINISHED.
FEWEST_FINAL_GAMES = 4_000
WORST_MISS = 1e6


class Figure(NamedTuple):
    metric: Metric
    players: int | None  # None for the count that the rules have

    def arm_in(self, played: Mapping[str, Played], variant: str) -> Played:
        return arm_for(self.metric, played, at_count(variant, self.players))

    def measured(self, played: Mapping[str, Played], variant: str) -> Estimate:
        return measure(self.metric, self.arm_in(played, variant))


class Target(NamedTuple):
    figure: Figure
    low: float
    high: float

    @property
    def metric(self) -> Metric:
        return self.figure.metric

    @property
    def margin(self) -> float:
        """A figure this far from both edges is well inside."""
        return min((self.high - self.low) / 4, self.metric.matters)

    def miss(self, value: float) -> float:
        """0 well inside, 1 at an edge, and more beyond. No figure can pass an edge at its bound."""
        if not isfinite(value):
            return WORST_MISS
        least, most = self.metric.bounds
        under = self.low + self.margin - value if self.low > least else 0
        over = value - (self.high - self.margin) if self.high < most else 0
        return min(max(under, over, 0) / self.margin, WORST_MISS)


@dataclass(frozen=True)
class Goals:
    settings: TuneSettings

    @cached_property
    def counts(self) -> list[int | None]:
        return target_counts(self.settings)

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """By metric. The last is always `unfinished`."""
        ranges = {name: (low, high) for name, low, high in self.settings.options.target}
        low, high = ranges.pop("unfinished", (0.0, MOST_UNFINISHED))
        return ranges | {"unfinished": (low, min(high, MOST_UNFINISHED))}

    @cached_property
    def metrics(self) -> list[Metric]:
        return chosen_metrics(self.settings, [*self.ranges])

    @cached_property
    def targets(self) -> list[Target]:
        return [
            Target(Figure(metric, players), *self.ranges[metric.name])
            for metric in self.metrics
            for players in self.counts
        ]

    @cached_property
    def guarded(self) -> list[Metric]:
        """The edges that the user has left to us."""
        if self.settings.began_in_format == 1:
            return []
        free = {*self.ranges, *self.waived}
        return chosen_metrics(self.settings, None, (name for name in EDGES if name not in free))

    @cached_property
    def guards(self) -> list[Figure]:
        return [Figure(metric, players) for metric in self.guarded for players in self.counts]

    @cached_property
    def waived(self) -> set[str]:
        """The edges that may be noticeable at a table of equals.

        The user has allowed that, or wants it, or is evening out a table of unequal bots.
        """
        if FAIRNESS in (self.settings.options.allow or ()):
            return set(EDGES)
        is_mixed = len({bot.name for bot in self.settings.bots}) > 1
        waived = {
            name
            for name, (low, high) in self.ranges.items()
            if name in EDGES and (is_mixed or max(-low, high) > METRICS[name].matters)
        }
        return waived.union(SEAT_METRICS) if waived.intersection(SEAT_METRICS) else waived

    def arms(self, name: str, rules: Rules, also: Sequence[Metric]) -> list[Arm]:
        """Those that measure every goal under these rules, and some metrics more."""
        metrics = [*also, *self.metrics, *self.guarded]
        return [
            arm
            for players in self.counts
            for seated in [rules if players is None else varied(rules, {"players": players})]
            for arm in arms_for(at_count(name, players), seated, self.settings, metrics)
        ]
