"""Plays candidate rules, and scores them: a lower loss is better."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf, isfinite

from reports.measures.findings import is_clearly_less_fair, is_fair, is_too_near_unfair
from reports.measures.metrics import METRICS
from reports.measures.statistics import Estimate
from reports.measures.thresholds import THRESHOLDS, Level
from reports.measures.totals import total
from reports.measures.variants import IN_FORCE, Arms, variant_arm
from simulator.basics.errors import InputError
from simulator.rules.building import change_rules
from simulator.running.runner import Runner
from vm_sim.commands.tune.goals import Goals, Target, at_count
from vm_sim.commands.tune.search_space import Candidate, SearchSpace
from vm_sim.pipeline.variants import played_by_name

# What a figure at its target's very end costs. Moving a key by half its value costs 1.
COST_AT_END = 5
# Unfair rules are worse than any fair ones. Then come those that do not finish, and illegal ones.
UNFAIR, UNFINISHED, ILLEGAL = 1e8, 1e9, 1e10
SCREENING_GAMES = 200
# Without --games: the games that show how noisy the targets are, and the most for a candidate.
FEWEST_GAMES, MOST_GAMES = 1_000, 16_000
EDGE_GAMES = 40_000  # They tell an edge to half a point.
# A game counts against the budget at least once, and once for each this many turns.
TURNS_IN_A_GAME = 150
WITH_ALL_TURNS = [METRICS["idle_turns"]]  # It tallies the turns of unfinished games too.


@dataclass(frozen=True)
class Trial:
    cost: float  # of the change itself
    games: int
    figures: Sequence[tuple[Target, Estimate]]  # none if the rules are illegal
    is_unfair: bool = False  # whether a guarded edge has become noticeable
    is_shown_fair: bool = True  # whether all of them are shown to be too small to notice
    work: float = 1  # what each of its games counts against the budget

    def miss(self) -> float:
        """The loss that the targets alone give."""
        return replace(self, cost=0, is_unfair=False).loss()

    def loss(self, optimism: float = 0) -> float:
        """`optimism` moves each figure that share of the way through its interval."""
        if not self.figures:
            return ILLEGAL
        loss = self.cost + (UNFAIR if self.is_unfair else 0)
        for target, found in self.figures:
            value = found.value
            if found.has_interval:
                hoped = min(max((target.low + target.high) / 2, found.low), found.high)
                value += optimism * (hoped - value)
            loss += COST_AT_END * target.miss(value)
            if target.metric.name == "unfinished" and value > target.high:
                loss += UNFINISHED * (1 + value)
        return loss

    @property
    def verdicts(self) -> set[Level]:
        return {target.lines.judge(found.low, found.high) for target, found in self.figures}

    @property
    def is_met(self) -> bool:
        return self.verdicts == {"fine"}

    @property
    def is_on_target(self) -> bool:
        """As `is_met`, but without the thousands of games that show `unfinished` to be."""
        return bool(self.figures) and all(
            found.value <= target.high
            if target.metric.name == "unfinished"
            else target.lines.judge(found.low, found.high) == "fine"
            for target, found in self.figures
        )

    @property
    def stalls(self) -> bool:
        """Whether so many games are surely unfinished that lengths mislead."""
        shares = (found for target, found in self.figures if target.metric.name == "unfinished")
        return any(share.low > THRESHOLDS["unfinished"].problem for share in shares)


UNPLAYED = Trial(0, 0, ())


class Trials(dict[Candidate, Trial]):
    """Every candidate so far. Each earns more games only while it might be the best.

    A budget is the most that `spent` may come to.
    """

    def __init__(self, runner: Runner, goals: Goals, space: SearchSpace) -> None:
        self.goals, self.space, self._runner = goals, space, runner
        self.stops_early = not goals.settings.games
        self.games = goals.settings.games or FEWEST_GAMES  # of a candidate that might be the best
        self.games_played = 0
        self.spent = 0.0  # games, with long ones counted as several
        self._edges_in_force: list[tuple[Target, Estimate]] = []
        self._excluded: set[Candidate] = set()
        self._penalties: dict[tuple[int, int], float] = {}  # by dimension and index

    @property
    def confirming(self) -> list[int]:
        """The counts of games that a leader plays on to."""
        if not self.stops_early:
            return [self.games, 3 * self.games, 10 * self.games]
        last = max(4 * self.games, EDGE_GAMES)
        return [*(n * self.games for n in (1, 4, 16) if n * self.games < last), last]

    def calibrate(self) -> None:
        """Play the rules in force: how noisy are the targets, how fair is it, and will it do?"""
        start, goals = self.space.start, self.goals
        self.play([start], min(SCREENING_GAMES, self.games))
        if self[start].stalls:  # Such games are slow, and their edges mean nothing.
            return
        self.play([start], self.games)
        if self.stops_early:
            self.games = _games_needed(self[start])
            self.play([start], self.games)
        if goals.guards:
            arms = goals.arms(IN_FORCE, goals.settings.rules, WITH_ALL_TURNS)
            played = played_by_name(self._runner, arms, self.confirming[-1])
            self._edges_in_force = [(e, e.measured(played, IN_FORCE)) for e in goals.guards]
            self.play([start], self.games)
        if "problem" not in self[start].verdicts:
            self.confirm(inf)

    def ranked(self) -> list[Candidate]:
        """Those that played in full first, as a short trial may just have been lucky."""
        allowed = (each for each in self if self.cost(each) < inf)
        return sorted(allowed, key=lambda c: (self[c].games < self.games, self[c].loss(0.5)))

    def best(self) -> Candidate:
        ranked = self.ranked()
        confirmed = [c for c in ranked if self._is_confirmed(self[c]) and not self[c].is_unfair]
        return min(confirmed or ranked[:1], key=lambda c: (not self[c].is_met, self[c].loss()))

    def confirm(self, budget: float) -> None:
        """Whichever leads plays on, until one is confirmed. Often a lead was only luck."""
        while True:
            leader = self.ranked()[0]
            if self._is_confirmed(self[leader]) or self[leader].loss(optimism=1) >= UNFINISHED:
                return
            longer = next(games for games in self.confirming if games > self[leader].games)
            if not self.play([leader], longer, budget):
                return

    def _is_confirmed(self, trial: Trial) -> bool:
        is_shown = self.stops_early and trial.is_met and trial.is_shown_fair
        return is_shown or trial.games >= self.confirming[-1]

    def cost(self, candidate: Candidate) -> float:
        if candidate in self._excluded:
            return inf
        return sum(
            self.space[number].cost(index) + self._penalties.get((number, index), 0)
            for number, index in enumerate(candidate)
        )

    def exclude(self, candidate: Candidate) -> None:
        self._excluded.add(candidate)
        self[candidate] = replace(self[candidate], cost=inf)

    def penalize(self, dimension: int, indices: Iterable[int], cost: float) -> None:
        """An infinite cost excludes these values."""
        for index in indices:
            self._penalties[dimension, index] = self._penalties.get((dimension, index), 0) + cost
        self.update({each: replace(old, cost=self.cost(each)) for each, old in self.items()})

    def race(self, candidates: Iterable[Candidate], budget: float) -> None:
        """Play each up to `games`, for as long as it might be the best."""
        candidates = list(dict.fromkeys(candidates))
        rounds = [min(max(self.games // n, SCREENING_GAMES), self.games) for n in (100, 10, 1)]
        self.play([each for each in candidates if each not in self], rounds[0], budget)
        for games in rounds[1:]:
            # The lowest of many losses is partly luck, so it is taken with some doubt.
            full = [each.loss(optimism=-0.5) for each in self.values() if each.games >= self.games]
            to_beat = min([UNFINISHED, *full])
            behind = (each for each in candidates if 0 < self.get(each, UNPLAYED).games < games)
            running = [each for each in behind if self[each].loss(optimism=1) < to_beat]
            self.play(sorted(running, key=lambda each: self[each].loss()), games, budget)

    def play(
        self, candidates: Iterable[Candidate], games: int, budget: float = inf
    ) -> list[Candidate]:
        """Bring candidates up to so many games. Gives those that were legal and affordable."""
        arms, new_games, spent = [], {}, self.spent
        for candidate in candidates:
            changes, so_far = self.space.changes(candidate), self.get(candidate, UNPLAYED)
            try:
                rules = change_rules(self.goals.settings.rules, changes)
                own = self.goals.arms(variant_arm(changes), rules, WITH_ALL_TURNS)
            except InputError:
                self[candidate] = UNPLAYED
                continue
            more = len(own) * (games - so_far.games)
            if (spent := spent + more * so_far.work) > budget:
                break
            new_games[candidate] = more
            arms += own
        played = played_by_name(self._runner, arms, games) if arms else {}
        for candidate, more in new_games.items():
            self[candidate] = self._scored(candidate, games, played)
            self.games_played += more
            self.spent += more * self[candidate].work
        return list(new_games)

    def _scored(self, candidate: Candidate, games: int, played: Arms) -> Trial:
        name = variant_arm(self.space.changes(candidate))
        figures = [(target, target.measured(played, name)) for target in self.goals.targets]
        edges = [(e.metric, was, e.measured(played, name)) for e, was in self._edges_in_force]
        is_unfair = name != IN_FORCE and any(
            is_clearly_less_fair(*edge) or is_too_near_unfair(*edge) for edge in edges
        )
        is_shown_fair = all(is_fair(metric, now) for metric, _, now in edges)
        turns = total(played[at_count(name, self.goals.counts[-1])], "events.turns")
        work = max(turns / games / TURNS_IN_A_GAME, 1)
        return Trial(self.cost(candidate), games, figures, is_unfair, is_shown_fair, work)


def _games_needed(trial: Trial) -> int:
    """Enough for each interval to be no wider than the way from a target's end to well inside."""
    widths = [
        (found.high - found.low) / target.margin
        for target, found in trial.figures
        if target.metric.name != "unfinished"
    ]
    games, wanted = FEWEST_GAMES, trial.games * max(filter(isfinite, widths), default=0) ** 2
    while games < min(wanted, MOST_GAMES):
        games *= 2
    return games
