"""The search: Optuna explores, small steps improve the leader, and longer play confirms it.

The best is then checked, and the search goes on: for another, or for one of another kind.
"""

import logging
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from math import ceil, inf
from typing import TYPE_CHECKING

from reports.wording.rule_changes import label
from vm_sim.commands.tune.checks import Checks, Dropped, Pick, most_check_games
from vm_sim.commands.tune.goals import EXPLOITS, FAIRNESS, Goals
from vm_sim.commands.tune.search_space import Candidate, Dimension, moved
from vm_sim.commands.tune.trials import MOST_GAMES, SCREENING_GAMES, Trials

if TYPE_CHECKING:
    import optuna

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
            batch = [tuple(_suggested(trial, each) for each in trials.space) for trial in asked]
            trials.race(batch, budget)
            if any(candidate not in trials for candidate in batch):
                return
            for trial, candidate in zip(asked, batch, strict=True):
                study.tell(trial, trials[candidate].loss(optimism=0.5))


def _suggested(trial: "optuna.Trial", dimension: Dimension) -> int:
    """Whether a key moves is a choice of its own, or hardly any key would ever stay."""
    if not trial.suggest_categorical(f"{dimension.key} moves", [False, True]):
        return dimension.start
    if dimension.is_ordered:
        return trial.suggest_int(dimension.key, 0, len(dimension.values) - 1)
    return int(trial.suggest_categorical(dimension.key, range(len(dimension.values))))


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
