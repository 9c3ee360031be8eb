"""A run of format 1 goes on with the ranges and the search that it began with: one pick, and no
checks. tests/released holds it to the very games, so nothing here may change.
"""

from functools import partial
from math import ceil
from typing import TYPE_CHECKING

from reports.measures.metrics import METRICS
from reports.measures.variants import AFTER, BEFORE
from simulator.records.arms import Arm
from simulator.records.record import Record
from simulator.rules.model import Rules
from vm_sim.commands.tune.goals import FEWEST_FINAL_GAMES, Goals
from vm_sim.commands.tune.knobs import (
    USUAL_KEYS,
    Candidate,
    Knob,
    changes_in,
    home_of,
    knobs_of,
    read_knobs,
)
from vm_sim.commands.tune.options import TuneRecord
from vm_sim.commands.tune.search import explore, polish, winner
from vm_sim.commands.tune.shortlist import outcome_of
from vm_sim.commands.tune.trials import Sizes, Trials
from vm_sim.pipeline.experiment import Plan
from vm_sim.pipeline.variants import played_by_name, varied

if TYPE_CHECKING:
    from simulator.running.runner import Runner

# Each stage ends once the search has spent this many candidates' worth of games, in all.
EXPLORING, POLISHING, CONFIRMING = 120, 300, 380
LENGTHS = (METRICS["minutes"], METRICS["minutes_p95"])


def usual_range(_: str, now: int, __: Rules) -> tuple[int, int]:
    return ceil(now / 4), now + max(now, 5)


def plan(goals: Goals) -> Plan:
    rules, games = goals.settings.rules, goals.settings.games
    assert games is not None  # Format 1 stored its default.
    given = goals.settings.options.vary or read_knobs(USUAL_KEYS, rules, usual_range)
    sizes = Sizes(games, [games, 3 * games, 10 * games])
    final = 2 * len(goals.arms(AFTER, rules, LENGTHS)) * _final_games(sizes)
    play = partial(_play, goals, knobs_of(given, rules), sizes)
    return Plan(CONFIRMING * games + final, play, at_most=True)


def _final_games(sizes: Sizes) -> int:
    return max(sizes.confirming[-1], FEWEST_FINAL_GAMES)


def _search(trials: Trials, seed: int) -> Candidate:
    home, games = home_of(trials.knobs), trials.games
    trials.race([home], EXPLORING * games)
    if trials.tried[home].may_be_met and trials.tried[home].games == games:
        trials.play([home], trials.sizes.confirming[-1], EXPLORING * games)
        if trials.tried[home].is_met:
            return home
    explore(trials, seed, EXPLORING * games)
    polish(trials, POLISHING * games, CONFIRMING * games)
    return winner(trials)


def _play(goals: Goals, knobs: list[Knob], sizes: Sizes, runner: "Runner") -> TuneRecord:
    settings, trials = goals.settings, Trials(runner, goals, knobs, sizes)
    pick = _search(trials, settings.seed)
    sides = {
        BEFORE: (settings.rules, home_of(knobs)),
        AFTER: (varied(settings.rules, changes_in(knobs, pick)), pick),
    }
    arms: list[Arm] = []
    deals: list[int] = []
    for name, (rules, candidate) in sides.items():
        own = goals.arms(name, rules, LENGTHS)
        games = FEWEST_FINAL_GAMES if trials.tried[candidate].drags else _final_games(sizes)
        arms, deals = [*arms, *own], [*deals, *[games] * len(own)]
    played = played_by_name(runner, arms, deals, stage="fresh")
    return Record(settings, played, outcome_of(goals, trials, pick))
