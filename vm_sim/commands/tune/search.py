"""The search: Optuna explores, small steps improve the leader, and longer play confirms it.

A budget is the most that `trials.spent` may come to.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import permutations
from math import ceil
from typing import TYPE_CHECKING

from vm_sim.commands.tune.knobs import Candidate, Knob, home_of, moved
from vm_sim.commands.tune.trials import FIRST_LOOK, UNFINISHED, Trials

if TYPE_CHECKING:
    from optuna import Trial

# Batches have a fixed size, so that the search does not depend on the number of workers.
BATCH = 8
BATCHES_FOR_A_KEY, MOST_BATCHES = 4, 20
MOST_POLISHES = 12
MOST_NEIGHBOURS = 150
MOST_TRIED_ALONE = 50  # of one key's values


def try_each_alone(trials: Trials, budget: float) -> None:
    """A change of one key is the best kind, and the other steps can miss one that is large."""
    home = home_of(trials.knobs)
    alone = (
        moved(home, number, place)
        for number, knob in enumerate(trials.knobs)
        for place in range(0, len(knob.values), ceil(len(knob.values) / MOST_TRIED_ALONE))
    )
    new = [each for each in dict.fromkeys(alone) if each not in trials.tried]
    tried = trials.play(new, min(FIRST_LOOK, trials.games), budget)
    tried.sort(key=lambda each: trials.tried[each].loss())
    for start in range(0, len(tried), BATCH):  # The best go first, and set the rest a high bar.
        trials.race(tried[start : start + BATCH], budget)


def explore(trials: Trials, seed: int, budget: float) -> None:
    with _quiet_optuna():
        _explore(trials, seed, budget)


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    import optuna

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            yield
    finally:
        optuna.logging.set_verbosity(verbosity)


def _explore(trials: Trials, seed: int, budget: float) -> None:
    import optuna

    sampler = optuna.samplers.TPESampler(
        seed=seed % 2**32, n_startup_trials=2 * BATCH, multivariate=False, constant_liar=True
    )
    study = optuna.create_study(sampler=sampler)
    for _ in range(min(BATCHES_FOR_A_KEY * len(trials.knobs), MOST_BATCHES)):
        asked = [study.ask() for _ in range(BATCH)]
        batch = [tuple(_suggested(trial, knob) for knob in trials.knobs) for trial in asked]
        trials.race(batch, budget)
        if any(candidate not in trials.tried for candidate in batch):
            return
        for trial, candidate in zip(asked, batch, strict=True):
            study.tell(trial, trials.tried[candidate].loss(benefit=0.5))


def _suggested(trial: "Trial", knob: Knob) -> int:
    """Whether a key moves is a choice of its own, or hardly any key would ever stay."""
    if not trial.suggest_categorical(f"{knob.key} moves", [False, True]):
        return knob.home
    if knob.is_ordered:
        return trial.suggest_int(knob.key, 0, len(knob.values) - 1)
    return int(trial.suggest_categorical(knob.key, range(len(knob.values))))


def polish(trials: Trials, budget: float, confirming_budget: float) -> None:
    """Try the leader's neighbours, until a leader is left that none of them beats."""
    polished: list[Candidate] = []
    confirm(trials, confirming_budget)
    while (best := trials.ranked()[0]) not in polished and len(polished) < MOST_POLISHES:
        polished.append(best)
        # A change that alone costs more than the leader's whole score cannot beat it.
        to_beat = trials.tried[best].loss()
        new = [
            each
            for each in dict.fromkeys(_neighbours(trials.knobs, best))
            if each not in trials.tried and trials.cost(each) < to_beat
        ][:MOST_NEIGHBOURS]
        for start in range(0, len(new), 2 * BATCH):
            trials.race(new[start : start + 2 * BATCH], budget)
        # Some were dropped for a leader that has since fallen back.
        trials.race(trials.ranked(), budget)
        confirm(trials, confirming_budget)


def _neighbours(knobs: Sequence[Knob], best: Candidate) -> Iterator[Candidate]:
    """A move undone; a key stepped; then a move undone or eased, with a step to make up for it."""

    away = [n for n, knob in enumerate(knobs) if best[n] != knob.home]
    yield from (moved(best, n, knobs[n].home) for n in away)
    for n, knob in enumerate(knobs):
        yield from (moved(best, n, place) for place in knob.near(best[n]))
    pairs = [pair for pair in permutations(range(len(knobs)), 2) if pair[0] in away]
    for undone, other in sorted(pairs, key=lambda pair: pair[1] not in away):
        home = knobs[undone].home
        eased = best[undone] + (1 if home > best[undone] else -1)
        for place in knobs[other].near(best[other]):
            for back in (home, eased) if other in away else (home,):
                yield moved(moved(best, undone, back), other, place)


def confirm(trials: Trials, budget: float) -> None:
    """Whichever leads plays on, until one is confirmed. Often a lead was only luck."""
    while True:
        leader = trials.ranked()[0]
        trial = trials.tried[leader]
        if trials.is_confirmed(leader) or trial.loss(benefit=1) >= UNFINISHED:
            return
        longer = next(games for games in trials.sizes.confirming if games > trial.games)
        if not trials.play([leader], longer, budget):
            return


def winner(trials: Trials) -> Candidate:
    tried, ranked = trials.tried, trials.ranked()
    confirmed = [each for each in ranked if trials.is_confirmed(each) and not tried[each].unfair]
    return min(confirmed or ranked[:1], key=lambda c: (not tried[c].is_met, tried[c].loss()))
