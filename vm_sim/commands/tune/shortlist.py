"""Finds the best candidate, has it checked, and searches on: for another, or for another kind."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf, isfinite

from reports.wording.rule_changes import label
from vm_sim.commands.tune.checks import Checks
from vm_sim.commands.tune.goals import Goals
from vm_sim.commands.tune.knobs import Candidate, at_limit, changes_in, home_of, moved
from vm_sim.commands.tune.options import EXPLOITS, FAIRNESS, Dropped, Pick, TuneOutcome
from vm_sim.commands.tune.search import confirm, explore, polish, try_each_alone, winner
from vm_sim.commands.tune.trials import FIRST_LOOK, Sizes, Trials
from vm_sim.pipeline.variants import names_of

log = logging.getLogger("vm_sim")

MOST_PICKS, MOST_DROPPED = 3, 6
MOST_CHECKED = MOST_PICKS + MOST_DROPPED - 1
FEW_MOVES = 3
# What a move costs more, for each dropped pick that it was a part of.
COST_OF_DOUBT = 1
# Budgets, in candidates' worth of games: for each way of exploring, and for each candidate checked.
EXPLORING, POLISHING, CONFIRMING = 120, 120, 200
# Without --games: the games that show how noisy the targets are, and the range of a candidate's.
FEWEST_GAMES, MOST_GAMES = 1_000, 16_000
EDGE_GAMES = 40_000  # They tell an edge to half a point.
LEAST_BUDGETED = 4_000  # A budget counts a candidate as at least this many games.


@dataclass
class Shortlist:
    picks: dict[Candidate, Pick] = field(default_factory=dict)
    dropped: dict[Candidate, Dropped] = field(default_factory=dict)


def sizes_for(games: int | None, needed: int = FEWEST_GAMES) -> Sizes:
    if games:
        return Sizes(games, [games, 3 * games, 10 * games])
    last = max(4 * needed, EDGE_GAMES)
    return Sizes(needed, [n * needed for n in (1, 4, 16) if n * needed < last] + [last], True)


def most_search_games(goals: Goals) -> int:
    sizes = sizes_for(goals.settings.games, MOST_GAMES)
    return (2 * EXPLORING + (MOST_CHECKED + 1) * CONFIRMING) * _budget_unit(goals, sizes)


def _budget_unit(goals: Goals, sizes: Sizes) -> int:
    return max(sizes.games, LEAST_BUDGETED * sizes.stops_early) * len(goals.counts)


def find_shortlist(goals: Goals, trials: Trials, checks: Checks) -> Shortlist:
    found = Shortlist()
    for best in _leaders(goals, trials, found):
        is_on_target = trials.tried[best].is_on_target
        if not is_on_target and (found.picks or _take_reserve(trials, checks, found)):
            return found
        if _sprawls(trials, found, best):
            return found
        lever = _check(trials, checks, found, best)
        if best not in found.picks:
            _steer_away(trials, best, lever)
        elif lever is None or not is_on_target:
            return found
        else:
            knob = trials.knobs[lever]
            trials.surcharge(lever, (at for at in range(len(knob.values)) if at != knob.home), inf)
    if not found.picks:
        _take_reserve(trials, checks, found)
    return found


def _leaders(goals: Goals, trials: Trials, found: Shortlist) -> Iterator[Candidate]:
    """The best of those that are not barred, each time that it is asked."""
    home = home_of(trials.knobs)
    _size_up(goals, trials, home)
    if trials.tried[home].is_met and not trials.tried[home].unfair:
        yield home
    unit = _budget_unit(goals, trials.sizes)
    try_each_alone(trials, trials.spent + EXPLORING * unit)
    explore(trials, goals.settings.seed, trials.spent + EXPLORING * unit)
    while len(found.picks) < MOST_PICKS and len(found.dropped) < MOST_DROPPED and trials.ranked():
        if found.picks and trials.sizes.stops_early:  # Often there is no other way to find.
            unit = LEAST_BUDGETED * len(goals.counts)
        start = trials.spent
        trials.race(trials.ranked(), start + POLISHING * unit)
        polish(trials, start + POLISHING * unit, start + CONFIRMING * unit)
        best = winner(trials)
        if trials.tried[best].unfair or trials.tried[best].drags:
            return
        yield best


def _sprawls(trials: Trials, found: Shortlist, candidate: Candidate) -> bool:
    """Another way is not worth offering if it changes many more rules than the first pick."""
    moves = [len(changes_in(trials.knobs, each)) for each in (*found.picks, candidate)]
    return moves[-1] > max(moves[0] + 1, FEW_MOVES)


def _check(
    trials: Trials, checks: Checks, found: Shortlist, candidate: Candidate, lenient: bool = False
) -> int | None:
    """Adds the candidate to the picks, or to those dropped. Gives its lever."""
    changes, lever = changes_in(trials.knobs, candidate), _lever(trials, candidate)
    log.info(f"Checking {label(changes) or 'the rules in force'}.")
    result = checks.examine(changes, "" if lever is None else trials.knobs[lever].key, lenient)
    if isinstance(result, Dropped):
        found.dropped[candidate] = result
    else:
        found.picks[candidate] = result
        found.dropped.pop(candidate, None)
    return lever


def _take_reserve(trials: Trials, checks: Checks, found: Shortlist) -> bool:
    """With nothing better, one that only the audit faults is shown, with its problem."""
    for candidate, dropped in list(found.dropped.items()):
        if dropped.check not in (FAIRNESS, EXPLOITS) and trials.tried[candidate].is_on_target:
            _check(trials, checks, found, candidate, lenient=True)
            if found.picks:
                return True
    return False


def _size_up(goals: Goals, trials: Trials, home: Candidate) -> None:
    """Play the rules in force: how noisy are the targets, how fair is the game, and will it do?"""
    trials.play([home], min(FIRST_LOOK, trials.games))
    if trials.tried[home].drags:  # Such games are slow, and their edges mean nothing.
        return
    trials.play([home], trials.games)
    if trials.sizes.stops_early:
        trials.sizes = sizes_for(None, _games_needed(trials, home))
        trials.play([home], trials.games)
    if goals.guards:
        trials.measure_edges_in_force(trials.sizes.confirming[-1])
        trials.play([home], trials.games)
    if trials.tried[home].may_be_met:
        confirm(trials, inf)


def _games_needed(trials: Trials, home: Candidate) -> int:
    """Enough for each interval to be no wider than the way from a target's edge to well inside."""
    trial, games = trials.tried[home], FEWEST_GAMES
    widths = [
        (found.high - found.low) / target.margin
        for target, found in trial.figures
        if target.metric.name != "unfinished"
    ]
    wanted = trial.games * max(filter(isfinite, widths), default=0) ** 2
    while games < min(wanted, MOST_GAMES):
        games *= 2
    return games


def _lever(trials: Trials, pick: Candidate) -> int | None:
    """The knob without whose move the pick misses its targets most."""
    undone = {
        number: moved(pick, number, knob.home)
        for number, knob in enumerate(trials.knobs)
        if pick[number] != knob.home
    }
    trials.race(undone.values(), inf)
    return max(undone, key=lambda number: trials.tried[undone[number]].miss(), default=None)


def _steer_away(trials: Trials, dropped: Candidate, lever: int | None) -> None:
    """Its lever is the likeliest cause, but any of its moves may be to blame."""
    trials.bar(dropped)
    for number, (knob, place) in enumerate(zip(trials.knobs, dropped, strict=True)):
        if place != knob.home:
            trials.surcharge(
                number, knob.as_far_as(place), inf if number == lever else COST_OF_DOUBT
            )


def outcome_of(
    goals: Goals, trials: Trials, first: Candidate, found: Shortlist | None = None
) -> TuneOutcome:
    found, tried = found or Shortlist(), trials.tried.values()
    return TuneOutcome(
        metrics=names_of(goals.metrics),
        targets=list(goals.ranges.values()),
        keys=[knob.key for knob in trials.knobs],
        at_limit=at_limit(trials.knobs, first),
        candidates=sum(trial.games > 0 for trial in tried),
        search_games=trials.games_played,
        picks=tuple(found.picks.values()),
        dropped=tuple(found.dropped.values()),
        guarded=tuple(names_of(goals.guarded)),
        unfair=sum(bool(trial.unfair) and trial.is_on_target for trial in tried),
    )
