"""Plays candidate rules, and scores them: lower is better."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf, isfinite
from typing import TYPE_CHECKING, NamedTuple

from reports.measures.judging import UNFINISHED_LIMIT, Answer, inside
from reports.measures.metrics import METRICS, Metric
from reports.measures.statistics import Estimate, measure
from reports.measures.totals import total
from reports.measures.variant_figures import arm_for
from simulator.basics.errors import InputError
from simulator.records.commands.rule_variants import variant_arm
from simulator.records.record import Settings
from simulator.rules.building import change_rules
from vm_sim.experiments.tune.knobs import Candidate, Knob, changes_in
from vm_sim.experiments.variant_arms import arms_for, played_by_name

if TYPE_CHECKING:
    from simulator.running.runner import Runner

# What a figure at its target's very edge costs. Moving a key by half its value costs 1.
COST_AT_EDGE = 5
WORST_MISS = 1e6
# Rules that do not finish are worse than any that do, and illegal ones are worst.
UNFINISHED, ILLEGAL = 1e9, 1e10
FIRST_LOOK = 200  # games
# A game counts against the budget at least once, and once for each this many turns.
TURNS_IN_A_GAME = 150
# It reads the turns of all games, finished or not.
WORK = METRICS["idle_turns"]


class Target(NamedTuple):
    metric: Metric
    low: float
    high: float

    def miss(self, value: float) -> float:
        """0 well inside, 1 at an edge, and more beyond. No figure can pass an edge at its bound."""
        if not isfinite(value):
            return WORST_MISS
        margin = min((self.high - self.low) / 4, self.metric.matters)
        least, most = self.metric.bounds
        under = self.low + margin - value if self.low > least else 0
        over = value - (self.high - margin) if self.high < most else 0
        return min(max(under, over, 0) / margin, WORST_MISS)


@dataclass(frozen=True)
class Trial:
    cost: float  # of the change itself
    games: int
    figures: Sequence[tuple[Target, Estimate]]  # none if the rules are illegal

    def loss(self, benefit: float = 0) -> float:
        """`benefit` of the doubt moves each figure that share of the way through its interval."""
        if not self.figures:
            return ILLEGAL
        loss = self.cost
        for target, found in self.figures:
            value = found.value
            if found.has_interval:
                hoped = min(max((target.low + target.high) / 2, found.low), found.high)
                value += benefit * (hoped - value)
            loss += COST_AT_EDGE * target.miss(value)
            if target.metric.name == "unfinished" and value > target.high:
                loss += UNFINISHED * (1 + value)
        return loss

    @property
    def is_met(self) -> bool:
        return self._answers() == {"yes"}

    @property
    def may_be_met(self) -> bool:
        return "no" not in self._answers()

    @property
    def drags(self) -> bool:
        """Whether so many games are surely unfinished that lengths mislead."""
        shares = (found for target, found in self.figures if target.metric.name == "unfinished")
        return any(share.low > UNFINISHED_LIMIT for share in shares)

    def _answers(self) -> set[Answer]:
        return {inside(found, target.low, target.high) for target, found in self.figures}


class Trials:
    """Every candidate so far. Each earns more games only while it might be the best."""

    def __init__(
        self,
        settings: Settings,
        runner: "Runner",
        knobs: Sequence[Knob],
        targets: Sequence[Target],
        games: int,
    ) -> None:
        self.knobs, self.games = knobs, games
        self.tried: dict[Candidate, Trial] = {}
        self.games_played = 0
        self.spent = 0.0  # games, with long ones counted as several
        self._settings, self._runner, self._targets = settings, runner, targets
        self._work: dict[Candidate, float] = {}

    def ranked(self) -> list[Candidate]:
        """Those that played in full first, as a short trial may just have been lucky."""

        def rank(candidate: Candidate) -> tuple[bool, float]:
            trial = self.tried[candidate]
            return trial.games < self.games, trial.loss(benefit=0.5)

        return sorted(self.tried, key=rank)

    def race(self, candidates: Iterable[Candidate], budget: float) -> None:
        """Play each up to `games` while it might be the best, and `spent` is within the budget."""
        candidates = list(dict.fromkeys(candidates))
        first, *later = (min(max(self.games // n, FIRST_LOOK), self.games) for n in (100, 10, 1))
        self.play([each for each in candidates if each not in self.tried], first, budget)
        for games in later:
            full = [trial for trial in self.tried.values() if trial.games >= self.games]
            # The lowest of many scores is partly luck, so it is taken with some doubt.
            to_beat = min([UNFINISHED, *(trial.loss(benefit=-0.5) for trial in full)])
            running = [
                each
                for each in candidates
                if 0 < self._games_of(each) < games and self.tried[each].loss(benefit=1) < to_beat
            ]
            self.play(sorted(running, key=lambda each: self.tried[each].loss()), games, budget)

    def play(
        self, candidates: Iterable[Candidate], games: int, budget: float = inf
    ) -> list[Candidate]:
        """Bring candidates up to so many games. Gives those that were legal and affordable."""
        metrics = [WORK, *(target.metric for target in self._targets)]
        names, arms, spent = {}, [], self.spent
        for candidate in candidates:
            changes = changes_in(self.knobs, candidate)
            try:
                rules = change_rules(self._settings.rules, changes)
            except InputError:
                self.tried[candidate] = Trial(0, 0, ())
                continue
            name = variant_arm(changes)
            own = arms_for(name, rules, self._settings, metrics)
            more = games - self._games_of(candidate)
            spent += len(own) * more * self._work.get(candidate, 1)
            if spent > budget:
                break
            names[candidate] = name
            arms += own
        played = played_by_name(self._runner, arms, games) if arms else {}
        for candidate, name in names.items():
            more = (games - self._games_of(candidate)) * len(arms) // len(names)
            turns = total(played[name], "events.turns") / games
            self._work[candidate] = max(turns / TURNS_IN_A_GAME, 1)
            self.games_played += more
            self.spent += more * self._work[candidate]
            figures = [
                (target, measure(target.metric, arm_for(target.metric, played, name)))
                for target in self._targets
            ]
            self.tried[candidate] = Trial(self.cost(candidate), games, figures)
        return list(names)

    def cost(self, candidate: Candidate) -> float:
        return sum(knob.cost(place) for knob, place in zip(self.knobs, candidate, strict=True))

    def _games_of(self, candidate: Candidate) -> int:
        return self.tried[candidate].games if candidate in self.tried else 0
