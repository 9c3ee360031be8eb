"""Real runs for the reports' tests."""

from collections.abc import Sequence
from dataclasses import replace

from simulator.engine.chunks import play_chunk
from simulator.records.arms import Arm, Entrant, lineup_arm
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.rules.building import change_rules
from simulator.rules.model import Rules
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin
from vm_sim.commands.run import RunOutcome

AWKWARD_NAME = "<b>=1+1 $x$ [red]"
NOBODY_WINS = {"launch.per_turn": 0, "limits.rounds": 20}


def named(name: str, kind: str = "baseline") -> Entrant:
    return replace(builtin(kind), name=name)


def play(arm: Arm, deals: int, seed: int = 1) -> Played:
    return Played(arm, seed, deals, play_chunk(arm, seed, range(deals), bind).tallies)


def baselines(changes: dict[str, object] | None = None) -> Arm:
    return lineup_arm("run", change_rules(Rules(), changes or {}), [builtin("baseline")])


def run_record(
    games: int,
    changes: dict[str, object] | None = None,
    bots: Sequence[Entrant] = (),
    fixed_seats: bool = False,
    seed: int = 1,
) -> Record:
    rules = change_rules(Rules(), changes or {})
    bots = tuple(bots) or (builtin("baseline"),)
    played = play(lineup_arm("run", rules, bots, fixed_seats), games, seed)
    return Record(
        Settings("run", rules, seed, games, bots, fixed_seats), {"run": played}, RunOutcome()
    )
