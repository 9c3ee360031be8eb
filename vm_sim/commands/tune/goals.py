"""What a pick must achieve: the user's targets, and edges that must stay too small to notice.

Whatever was picked as best was partly lucky, so the picks are measured again on fresh seeds.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import inf, isfinite
from typing import TYPE_CHECKING, NamedTuple

from reports.measures.findings import Finding, range_finding
from reports.measures.metrics import METRICS, Metric
from reports.measures.statistics import Estimate, measure
from reports.measures.thresholds import NARROW, Range
from reports.measures.variants import AFTER, BEFORE, Arms, arm_for, skill_arm
from simulator.records.arms import Arm
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from simulator.running.early_stopping import Sized, play_until_settled
from simulator.running.runner import Runner
from vm_sim.pipeline.variants import SEAT_METRICS, arms_for, chosen_metrics, varied

if TYPE_CHECKING:
    from vm_sim.commands.tune import TuneSettings

# Unless the user says otherwise, none of these may become noticeable.
EDGES = ("first_seat_edge", "youngest_edge", "seat_spread")
# The audit's questions that also stand for tune's own checks, in --allow.
FAIRNESS, EXPLOITS = "turn_order", "exploits"
MOST_UNFINISHED = 0.001
# With fewer games, even none unfinished would not show that the share is under MOST_UNFINISHED.
FEWEST_FINAL_GAMES = 4_000
MOST_FINAL_GAMES = 200_000  # without --games
SKILL_GAMES = 10_000  # at most, where skill is only a side effect
WORST_MISS = 1e6


def pick_arm(number: int) -> str:
    """Picks count from 1."""
    return AFTER if number == 1 else f"pick-{number}"


def at_count(arm: str, players: int | None) -> str:
    return arm if players is None else f"{arm}+players-{players}"


class Target(NamedTuple):
    """A range for one metric at one player count."""

    metric: Metric
    players: int | None  # None is the count in force
    low: float
    high: float

    def arm_in(self, played: Arms, variant: str) -> Played:
        return arm_for(self.metric, played, at_count(variant, self.players))

    def measured(self, played: Arms, variant: str) -> Estimate:
        return measure(self.metric, self.arm_in(played, variant))

    def finding(self, played: Arms, variant: str) -> Finding:
        arm = self.arm_in(played, variant)
        return range_finding(self.metric, measure(self.metric, arm), self.lines, arm)

    @property
    def lines(self) -> Range:
        """No figure can pass an end that lies at the metric's bound."""
        least, most = self.metric.bounds
        low, high = self.low if self.low > least else -inf, self.high if self.high < most else inf
        return Range(low, high, NARROW * min(self.metric.matters, self.high - self.low))

    @property
    def margin(self) -> float:
        """A figure this far from both ends is well inside."""
        return min((self.high - self.low) / 4, self.metric.matters)

    def miss(self, value: float) -> float:
        """0 well inside, 1 at an end, and more beyond."""
        if not isfinite(value):
            return WORST_MISS
        under = self.lines.least + self.margin - value
        over = value - (self.lines.most - self.margin)
        return min(max(under, over, 0) / self.margin, WORST_MISS)


def targets_for(settings: "TuneSettings", ranges: Mapping[str, Sequence[float]]) -> list[Target]:
    in_force = settings.rules.players
    counts = [None if n == in_force else n for n in settings.options.for_players or [in_force]]
    return [Target(METRICS[name], n, *ends) for name, ends in ranges.items() for n in counts]


def guards_for(settings: "TuneSettings", edges: Sequence[str]) -> list[Target]:
    """Each edge, with the range in which it is not noticeable."""
    return targets_for(settings, {e: (-METRICS[e].matters, METRICS[e].matters) for e in edges})


class Goals:
    def __init__(self, settings: "TuneSettings") -> None:
        self.settings = settings
        # By metric. The last is always `unfinished`.
        self.ranges = {name: (low, high) for name, low, high in settings.options.target}
        low, high = self.ranges.pop("unfinished", (0.0, MOST_UNFINISHED))
        self.ranges["unfinished"] = low, min(high, MOST_UNFINISHED)
        self.is_mixed = len({bot.name for bot in settings.bots}) > 1
        self.waived = self._waived_edges()
        left_to_us = [edge for edge in EDGES if edge not in {*self.ranges, *self.waived}]
        self.guarded = [edge.name for edge in chosen_metrics(settings, None, left_to_us)]
        self.metrics = chosen_metrics(settings, [*self.ranges, *self.guarded])
        self.targets = targets_for(settings, self.ranges)
        self.counts = [*dict.fromkeys(target.players for target in self.targets)]
        self.guards = guards_for(settings, self.guarded)

    def _waived_edges(self) -> set[str]:
        """Those that may be noticeable at a table of equals.

        The user has allowed that, or wants it, or is evening out a table of unequal bots.
        """
        if FAIRNESS in (self.settings.options.allow or ()):
            return set(EDGES)
        sizes = {e: max(-low, high) for e, (low, high) in self.ranges.items() if e in EDGES}
        waived = {name for name in sizes if self.is_mixed or sizes[name] > METRICS[name].matters}
        return waived.union(SEAT_METRICS) if waived.intersection(SEAT_METRICS) else waived

    def arms(self, name: str, rules: Rules, also: Sequence[Metric]) -> list[Arm]:
        """Those that measure every goal under these rules, and some metrics more."""
        arms, metrics = [], [*also, *self.metrics]
        for players in self.counts:
            seated = rules if players is None else varied(rules, {"players": players})
            arms += arms_for(at_count(name, players), seated, self.settings, metrics)
        return arms

    def final_arms(self, name: str, rules: Rules, stalls: bool = False) -> list[Sized]:
        """Rules whose games do not finish are slow, and a few games show it."""
        settings = self.settings
        games = max(10 * settings.games, FEWEST_FINAL_GAMES) if settings.games else MOST_FINAL_GAMES
        every = chosen_metrics(settings, None)
        main, skill = arms_for(name, rules, settings, [*every, METRICS["skill"]])
        arms = {arm.name: arm for arm in [main, *self.arms(name, rules, every)]}
        sized = [(arm, FEWEST_FINAL_GAMES if stalls else games) for arm in arms.values()]
        return sized if stalls or skill.name in arms else [*sized, (skill, min(games, SKILL_GAMES))]

    def measure_afresh(
        self, runner: Runner, sides: Mapping[str, Rules], stalling: Collection[str]
    ) -> dict[str, Played]:
        """Without --games, until it is known if each target is met and each edge stays small."""
        skill_asides = {skill_arm(name) for name in sides if "skill" not in self.ranges}
        judged: list[Sized] = []
        others: list[Sized] = []
        for name, rules in sides.items():
            for arm, deals in self.final_arms(name, rules, name in stalling):
                if arm.name not in skill_asides:
                    (others if name in stalling else judged).append((arm, deals))
                elif sides[BEFORE] != sides[AFTER]:  # Or else there are no side effects.
                    others.append((arm, deals))

        def still_open(played: Arms) -> Iterator[Collection[str]]:
            for name in sides.keys() - {BEFORE, *stalling}:
                for target in [*self.targets, *self.guards]:
                    if not target.finding(played, name).is_settled:
                        both = {BEFORE, name}.difference(stalling)
                        yield [target.arm_in(played, side).arm.name for side in both]

        stopping = None if self.settings.games else still_open
        played = play_until_settled(runner, judged, stopping, "fresh")
        return played | play_until_settled(runner, others, None, "fresh")
