"""The search: Optuna explores, small steps improve the leader, and longer play confirms it.

Each candidate is played and scored, and a lower loss is better. The best is then checked, and the
search goes on: for another, or for one of another kind.
"""

import logging
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from math import ceil, inf, isfinite

from reports.measures.findings import is_clearly_less_fair, is_fair, is_too_near_unfair
from reports.measures.metrics import METRICS
from reports.measures.statistics import Estimate
from reports.measures.thresholds import THRESHOLDS, Level
from reports.measures.totals import total
from reports.measures.variants import IN_FORCE, Arms, variant_arm
from reports.wording.rule_changes import label
from simulator.basics.errors import InputError
from simulator.rules.building import change_rules
from simulator.running.runner import Runner
from vm_sim.commands.tune.checks import Checks, Dropped, Pick, most_check_games
from vm_sim.commands.tune.goals import EXPLOITS, FAIRNESS, Goals, Target, at_count
from vm_sim.commands.tune.search_space import Candidate, Dimension, SearchSpace, moved
from vm_sim.pipeline.variants import played_by_name

log = logging.getLogger("vm_sim")

MOST_PICKS, MOST_DROPPED = 3, 6
MOST_CHECKED = MOST_PICKS + MOST_DROPPED - 1
FEW_MOVES = 3
# What a move costs more, for each dropped pick that it was a part of.
COST_OF_DOUBT = 1
# Budgets, in candidates' worth of games: for each way of exploring, and for each candidate checked.
EXPLORING, CLIMBING, CONFIRMING = 120, 120, 200
LEAST_BUDGETED = 4_000  # Without --games, a budget counts a candidate as at least so many.
# Batches have a fixed size, so that the search does not depend on the number of workers.
BATCH = 8
BATCHES_FOR_A_KEY, MOST_BATCHES = 4, 20
MOST_CLIMBS, MOST_NEIGHBOURS = 12, 150
MOST_TRIED_ALONE = 50  # of one key's values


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
        self._penalties = defaultdict[tuple[int, int], float](float)  # by dimension and index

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
            # Enough for no interval to be wider than the way from a target's end to well inside.
            figures = (each for each in self[start].figures if each[0].metric.name != "unfinished")
            widths = ((found.high - found.low) / target.margin for target, found in figures)
            wanted = self[start].games * max(filter(isfinite, widths), default=0) ** 2
            while self.games < min(wanted, MOST_GAMES):
                self.games *= 2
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
        values = enumerate(candidate)
        return sum(self.space[n].cost(index) + self._penalties[n, index] for n, index in values)

    def exclude(self, candidate: Candidate) -> None:
        self._excluded.add(candidate)
        self[candidate] = replace(self[candidate], cost=inf)

    def penalize(self, dimension: int, indices: Iterable[int], cost: float) -> None:
        """An infinite cost excludes these values."""
        for index in indices:
            self._penalties[dimension, index] += cost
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
        is_worse = any(is_clearly_less_fair(*edge) or is_too_near_unfair(*edge) for edge in edges)
        is_unfair = is_worse and name != IN_FORCE
        is_shown_fair = all(is_fair(metric, now) for metric, _, now in edges)
        turns = total(played[at_count(name, self.goals.counts[-1])], "events.turns")
        work = max(turns / games / TURNS_IN_A_GAME, 1)
        return Trial(self.cost(candidate), games, figures, is_unfair, is_shown_fair, work)


def most_games(goals: Goals) -> int:
    """Of the search and its checks, in which the rules in force take part too."""
    candidates = 2 * EXPLORING + (MOST_CHECKED + 1) * CONFIRMING
    searching = candidates * (goals.settings.games or MOST_GAMES) * len(goals.counts)
    return searching + (MOST_CHECKED + 1) * most_check_games(goals)


class Shortlist:
    def __init__(self, trials: Trials, checks: Checks) -> None:
        self.picks: dict[Candidate, Pick] = {}
        self.dropped: dict[Candidate, Dropped] = {}
        self._trials, self._space, self._checks = trials, trials.space, checks

    def fill(self) -> None:
        for best in self._leaders():
            is_on_target = self._trials[best].is_on_target
            if not is_on_target and (self.picks or self._fall_back()):
                return
            # Another way is not worth offering if it changes many more rules than the first pick.
            moves = [len(self._space.changes(each)) for each in (*self.picks, best)]
            if moves[-1] > max(moves[0] + 1, FEW_MOVES):
                return
            main_move = self._check(best)
            if best not in self.picks:
                # Its main move is the likeliest cause, but any of them may be to blame.
                self._trials.exclude(best)
                for number in self._space.moves(best):
                    cost = inf if number == main_move else COST_OF_DOUBT
                    self._trials.penalize(number, self._space[number].as_far_as(best[number]), cost)
            elif main_move is None or not is_on_target:
                return
            else:  # The next pick must work by another key.
                used = self._space[main_move]
                self._trials.penalize(main_move, set(range(len(used.values))) - {used.start}, inf)
        if not self.picks:
            self._fall_back()

    def _leaders(self) -> Iterator[Candidate]:
        """The best of those that are not excluded, each time that it is asked."""
        trials, start, counts = self._trials, self._space.start, len(self._trials.goals.counts)
        trials.calibrate()
        if trials[start].is_met and not trials[start].is_unfair:
            yield start
        unit = counts * max(trials.games, LEAST_BUDGETED if trials.stops_early else 0)
        _try_each_alone(trials, trials.spent + EXPLORING * unit)
        _explore(trials, trials.spent + EXPLORING * unit)
        while len(self.picks) < MOST_PICKS and len(self.dropped) < MOST_DROPPED and trials.ranked():
            if self.picks and trials.stops_early:  # Often there is no other way to find.
                unit = counts * LEAST_BUDGETED
            _hill_climb(trials, trials.spent + CLIMBING * unit, trials.spent + CONFIRMING * unit)
            best = trials.best()
            if trials[best].is_unfair or trials[best].stalls:
                return
            yield best

    def _check(self, candidate: Candidate, lenient: bool = False) -> int | None:
        """Adds it to the picks, or to those dropped. Gives the move that does most for it."""
        trials, space = self._trials, self._space
        undone = {n: moved(candidate, n, space[n].start) for n in space.moves(candidate)}
        trials.race(undone.values(), inf)
        log.info(f"Checking {label(space.changes(candidate)) or 'the rules in force'}.")
        result = self._checks.examine(space.changes(candidate), lenient)
        if isinstance(result, Dropped):
            self.dropped[candidate] = result
        else:
            self.picks[candidate] = result
            self.dropped.pop(candidate, None)
        return max(undone, key=lambda number: trials[undone[number]].miss(), default=None)

    def _fall_back(self) -> bool:
        """With nothing better, one that only the audit faults is shown, with its problem."""
        for candidate, dropped in list(self.dropped.items()):
            if dropped.check not in (FAIRNESS, EXPLOITS) and self._trials[candidate].is_on_target:
                self._check(candidate, lenient=True)
                if self.picks:
                    return True
        return False


def _try_each_alone(trials: Trials, budget: float) -> None:
    """A change of one key is the best kind, and the other steps can miss one that is large."""
    alone = (
        moved(trials.space.start, number, index)
        for number, each in enumerate(trials.space)
        for index in range(0, len(each.values), ceil(len(each.values) / MOST_TRIED_ALONE))
    )
    new = [each for each in dict.fromkeys(alone) if each not in trials]
    tried = trials.play(new, min(SCREENING_GAMES, trials.games), budget)
    tried.sort(key=lambda each: trials[each].loss())
    for start in range(0, len(tried), BATCH):  # The best go first, and set the rest a high bar.
        trials.race(tried[start : start + BATCH], budget)


def _explore(trials: Trials, budget: float) -> None:
    import optuna

    def suggested(trial: optuna.Trial, dimension: Dimension) -> int:
        """Whether a key moves is a choice of its own, or hardly any key would ever stay."""
        if not trial.suggest_categorical(f"{dimension.key} moves", [False, True]):
            return dimension.start
        if dimension.is_ordered:
            return trial.suggest_int(dimension.key, 0, len(dimension.values) - 1)
        return int(trial.suggest_categorical(dimension.key, range(len(dimension.values))))

    with warnings.catch_warnings(), ExitStack() as afterwards:
        warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
        afterwards.callback(optuna.logging.set_verbosity, optuna.logging.get_verbosity())
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        seed = trials.goals.settings.seed % 2**32
        sampler = optuna.samplers.TPESampler(
            seed=seed, n_startup_trials=2 * BATCH, multivariate=False, constant_liar=True
        )
        study = optuna.create_study(sampler=sampler)
        for _ in range(min(BATCHES_FOR_A_KEY * len(trials.space), MOST_BATCHES)):
            asked = [study.ask() for _ in range(BATCH)]
            batch = [tuple(suggested(trial, each) for each in trials.space) for trial in asked]
            trials.race(batch, budget)
            if any(candidate not in trials for candidate in batch):
                return
            for trial, candidate in zip(asked, batch, strict=True):
                study.tell(trial, trials[candidate].loss(optimism=0.5))


def _hill_climb(trials: Trials, budget: float, confirming_budget: float) -> None:
    """Try the leader's neighbours, until a leader is left that none of them beats."""
    visited: list[Candidate] = []
    while True:
        trials.race(trials.ranked(), budget)  # Some were left for a leader that has fallen back.
        trials.confirm(confirming_budget)
        if (best := trials.ranked()[0]) in visited or len(visited) == MOST_CLIMBS:
            return
        visited.append(best)
        # A change that alone costs more than the leader's whole loss cannot beat it.
        near, to_beat = dict.fromkeys(trials.space.neighbours(best)), trials[best].loss()
        new = [c for c in near if c not in trials and trials.cost(c) < to_beat][:MOST_NEIGHBOURS]
        for start in range(0, len(new), 2 * BATCH):
            trials.race(new[start : start + 2 * BATCH], budget)
