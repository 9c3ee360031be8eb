"""Real runs for the reports' tests."""

from collections.abc import Sequence
from dataclasses import replace

from simulator.rules.building import change_rules
from simulator.rules.model import Rules
from simulator.running.arms import Arm, Entrant, table_of
from simulator.running.chunks import play_chunk
from simulator.running.tallies import Played
from simulator.storage.record import Record, Settings
from strategies.binding import bind
from strategies.loading import builtin

AWKWARD_NAME = "<b>=1+1 $x$ [red]"
NOBODY_WINS = {"launch.per_turn": 0, "limits.rounds": 20}


def named(name: str, kind: str = "baseline") -> Entrant:
    return replace(builtin(kind), name=name)


def play(arm: Arm, deals: int, seed: int = 1) -> Played:
    return Played(arm, seed, deals, play_chunk(arm, seed, range(deals), bind).tallies)


def baselines(changes: dict[str, object] | None = None) -> Arm:
    return table_of("run", change_rules(Rules(), changes or {}), [builtin("baseline")])


def run_record(
    games: int,
    changes: dict[str, object] | None = None,
    bots: Sequence[Entrant] = (),
    fixed_seats: bool = False,
    seed: int = 1,
) -> Record:
    rules = change_rules(Rules(), changes or {})
    bots = tuple(bots) or (builtin("baseline"),)
    played = play(table_of("run", rules, bots, fixed_seats), games, seed)
    return Record(Settings("run", rules, seed, games, bots, fixed_seats), {"run": played})
