"""Plays candidate rules, and scores them: lower is better."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from reports.measures.fairness import is_clearly_less_fair, is_fair, is_too_near_unfair
from reports.measures.judging import UNFINISHED_LIMIT, Answer, inside
from reports.measures.metrics import METRICS
from reports.measures.statistics import Estimate
from reports.measures.totals import total
from reports.measures.variants import IN_FORCE, variant_arm
from simulator.basics.errors import InputError
from simulator.records.tallies import Played
from simulator.rules.building import change_rules
from vm_sim.commands.tune.goals import Figure, Goals, Target
from vm_sim.commands.tune.knobs import Candidate, Knob, changes_in
from vm_sim.commands.tune.options import at_count
from vm_sim.pipeline.variants import played_by_name

if TYPE_CHECKING:
    from simulator.running.runner import Runner

# What a figure at its target's very edge costs. Moving a key by half its value costs 1.
COST_AT_EDGE = 5
# Unfair rules are worse than any fair ones. Then come those that do not finish, and illegal ones.
UNFAIR, UNFINISHED, ILLEGAL = 1e8, 1e9, 1e10
FIRST_LOOK = 200  # games
# A game counts against the budget at least once, and once for each this many turns.
TURNS_IN_A_GAME = 150
# It reads the turns of all games, finished or not.
WORK = METRICS["idle_turns"]


class Sizes(NamedTuple):
    games: int  # of a candidate that might be the best
    confirming: Sequence[int]  # the counts that a leader plays on to
    stops_early: bool = False  # whether a leader may stop once all is shown to hold


@dataclass(frozen=True)
class Trial:
    cost: float  # of the change itself
    games: int
    figures: Sequence[tuple[Target, Estimate]]  # none if the rules are illegal
    unfair: Sequence[Figure] = ()  # the guarded edges that have become noticeable
    is_fair: bool = True  # whether all the guarded edges are shown to be too small to notice

    def miss(self) -> float:
        """The loss that the targets alone give."""
        return replace(self, cost=0, unfair=()).loss()

    def loss(self, benefit: float = 0) -> float:
        """`benefit` of the doubt moves each figure that share of the way through its interval."""
        if not self.figures:
            return ILLEGAL
        loss = self.cost + UNFAIR * bool(self.unfair)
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
    def is_on_target(self) -> bool:
        """As `is_met`, but without the thousands of games that show `unfinished` to be."""
        inner = (
            found.value <= target.high
            if target.metric.name == "unfinished"
            else inside(found, target.low, target.high) == "yes"
            for target, found in self.figures
        )
        return bool(self.figures) and all(inner)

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

    def __init__(self, runner: "Runner", goals: Goals, knobs: Sequence[Knob], sizes: Sizes) -> None:
        self.knobs, self.sizes = knobs, sizes
        self.tried: dict[Candidate, Trial] = {}
        self.games_played = 0
        self.spent = 0.0  # games, with long ones counted as several
        self._runner, self._goals = runner, goals
        self._work: dict[Candidate, float] = {}
        self._edges_before: dict[Figure, Estimate] = {}
        self._barred: set[Candidate] = set()
        self._surcharges: dict[tuple[int, int], float] = {}  # by knob and place

    @property
    def games(self) -> int:
        return self.sizes.games

    def measure_edges_in_force(self, games: int) -> None:
        """Until this is called, no candidate counts as unfair."""
        arms = self._goals.arms(IN_FORCE, self._goals.settings.rules, [WORK])
        played = played_by_name(self._runner, arms, games)
        self._edges_before = {edge: edge.measured(played, IN_FORCE) for edge in self._goals.guards}

    def ranked(self) -> list[Candidate]:
        """Those that played in full first, as a short trial may just have been lucky."""

        def rank(candidate: Candidate) -> tuple[bool, float]:
            trial = self.tried[candidate]
            return trial.games < self.games, trial.loss(benefit=0.5)

        return sorted((each for each in self.tried if self.cost(each) < inf), key=rank)

    def is_confirmed(self, candidate: Candidate) -> bool:
        trial = self.tried[candidate]
        if self.sizes.stops_early and trial.is_met and trial.is_fair:
            return True
        return trial.games >= self.sizes.confirming[-1]

    def bar(self, candidate: Candidate) -> None:
        self._barred.add(candidate)
        self._reprice()

    def surcharge(self, knob: int, places: Iterable[int], cost: float) -> None:
        """An infinite cost bars these values."""
        for place in places:
            self._surcharges[knob, place] = self._surcharges.get((knob, place), 0) + cost
        self._reprice()

    def _reprice(self) -> None:
        self.tried = {each: replace(old, cost=self.cost(each)) for each, old in self.tried.items()}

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
        names, arms, spent = {}, [], self.spent
        for candidate in candidates:
            changes = changes_in(self.knobs, candidate)
            name = variant_arm(changes)
            try:
                rules = change_rules(self._goals.settings.rules, changes)
                own = self._goals.arms(name, rules, [WORK])
            except InputError:
                self.tried[candidate] = Trial(0, 0, ())
                continue
            more = games - self._games_of(candidate)
            spent += len(own) * more * self._work.get(candidate, 1)
            if spent > budget:
                break
            names[candidate] = name
            arms += own
        played = played_by_name(self._runner, arms, games) if arms else {}
        for candidate, name in names.items():
            more = (games - self._games_of(candidate)) * len(arms) // len(names)
            fullest = played[at_count(name, self._goals.counts[-1])]
            self._work[candidate] = max(total(fullest, "events.turns") / games / TURNS_IN_A_GAME, 1)
            self.games_played += more
            self.spent += more * self._work[candidate]
            self.tried[candidate] = self._judged(self.cost(candidate), games, played, name)
        return list(names)

    def cost(self, candidate: Candidate) -> float:
        if candidate in self._barred:
            return inf
        return sum(
            knob.cost(place) + self._surcharges.get((number, place), 0)
            for number, (knob, place) in enumerate(zip(self.knobs, candidate, strict=True))
        )

    def _judged(self, cost: float, games: int, played: Mapping[str, Played], name: str) -> Trial:
        figures = [(each, each.figure.measured(played, name)) for each in self._goals.targets]
        now = {edge: edge.measured(played, name) for edge in self._edges_before}
        unfair = [
            edge
            for edge, before in self._edges_before.items()
            if name != IN_FORCE
            and (
                is_clearly_less_fair(edge.metric, before, now[edge])
                or is_too_near_unfair(edge.metric, before, now[edge])
            )
        ]
        fair = all(is_fair(edge.metric, found) for edge, found in now.items())
        return Trial(cost, games, figures, unfair, fair)

    def _games_of(self, candidate: Candidate) -> int:
        return self.tried[candidate].games if candidate in self.tried else 0
