"""The search: Optuna explores, small steps improve the leader, and longer play confirms it."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import permutations
from typing import TYPE_CHECKING

from vm_sim.experiments.tune.knobs import Candidate, Knob
from vm_sim.experiments.tune.trials import UNFINISHED, Trials

if TYPE_CHECKING:
    from optuna import Trial

# Batches have a fixed size, so that the search does not depend on the number of workers.
BATCH = 8
BATCHES_FOR_A_KEY, MOST_BATCHES = 4, 20
MOST_POLISHES = 12
MOST_NEIGHBOURS = 150
# A leader plays on to these multiples of a candidate's games.
FINAL_FACTOR = 10
CONFIRMING = (1, 3, FINAL_FACTOR)
# Each stage ends once the search has spent this many candidates' worth of games, in all.
EXPLORING, POLISHING, BUDGET = 120, 300, 380


def search(trials: Trials, seed: int) -> Candidate:
    home = tuple(knob.home for knob in trials.knobs)
    trials.race([home], EXPLORING * trials.games)
    if trials.tried[home].may_be_met and trials.tried[home].games == trials.games:
        trials.play([home], FINAL_FACTOR * trials.games, EXPLORING * trials.games)
        if trials.tried[home].is_met:
            return home
    with _quiet_optuna():
        _explore(trials, seed)
    _polish(trials)
    return _winner(trials)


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


def _explore(trials: Trials, seed: int) -> None:
    import optuna

    sampler = optuna.samplers.TPESampler(
        seed=seed % 2**32, n_startup_trials=2 * BATCH, multivariate=False, constant_liar=True
    )
    study = optuna.create_study(sampler=sampler)
    for _ in range(min(BATCHES_FOR_A_KEY * len(trials.knobs), MOST_BATCHES)):
        asked = [study.ask() for _ in range(BATCH)]
        batch = [tuple(_suggested(trial, knob) for knob in trials.knobs) for trial in asked]
        trials.race(batch, EXPLORING * trials.games)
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


def _polish(trials: Trials) -> None:
    """Try the leader's neighbours, until a leader is left that none of them beats."""
    polished: list[Candidate] = []
    _confirm(trials)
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
            trials.race(new[start : start + 2 * BATCH], POLISHING * trials.games)
        # Some were dropped for a leader that has since fallen back.
        trials.race(trials.ranked(), POLISHING * trials.games)
        _confirm(trials)


def _neighbours(knobs: Sequence[Knob], best: Candidate) -> Iterator[Candidate]:
    """A move undone; a key stepped; then a move undone or eased, with a step to make up for it."""

    def moved(candidate: Candidate, knob: int, place: int) -> Candidate:
        return (*candidate[:knob], place, *candidate[knob + 1 :])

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


def _confirm(trials: Trials) -> None:
    """Whichever leads plays on, until one has played in full. Often a lead was only luck."""
    while True:
        leader = trials.ranked()[0]
        trial = trials.tried[leader]
        longer = [n * trials.games for n in CONFIRMING if n * trials.games > trial.games]
        if not longer or trial.loss(benefit=1) >= UNFINISHED:
            return
        if not trials.play([leader], longer[0], BUDGET * trials.games):
            return


def _winner(trials: Trials) -> Candidate:
    tried, ranked = trials.tried, trials.ranked()
    confirmed = [each for each in ranked if tried[each].games == FINAL_FACTOR * trials.games]
    return min(confirmed or ranked[:1], key=lambda c: (not tried[c].is_met, tried[c].loss()))
