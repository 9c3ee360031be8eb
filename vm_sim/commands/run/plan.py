"""`run`: who wins, how long does it take, and where does the money go?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from simulator.records.record import Record
from simulator.rules.model import Rules
from strategies.builtin import DEFAULT_LINEUP
from vm_sim.commands.replay.watch import replay_maker
from vm_sim.commands.run.options import ARM, NotableGame, RunOutcome, RunRecord, RunSettings
from vm_sim.pipeline.experiment import Experiment, Plan, users_lineup_arm
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import Shared
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

DEFAULT_GAMES = 100_000


def simulate(*, replays: bool = False, expert: bool = True, **shared: Unpack[Shared]) -> Result:
    """Play many games, and report who wins, how long it takes and where the money goes.

    Each option of `vm-sim run` is a keyword: games (100,000), players, bots, fixed_seats, ages,
    dexterity, rules (a file or a dict), set (a dict of keys), seed, workers, cluster, out, resume,
    force, keep_games, charts and xlsx. Without `out`, nothing is written.
    `replays=True` also writes pages of three games worth watching; `expert` is as in `replay`.

        result = vm_sim.simulate(games=100_000, bots="baseline", seed=1)
        result.tables["seats"]
    """
    return run_experiment(RUN, shared, replays=replay_maker(replays, expert))


def _default_bots(rules: Rules) -> Sequence[str]:
    return DEFAULT_LINEUP[: rules.players]


def _plan(settings: RunSettings) -> Plan:
    arm, games = users_lineup_arm(ARM, settings.rules, settings), settings.games or DEFAULT_GAMES

    def play(runner: "Runner") -> RunRecord:
        (played,) = runner.play([arm], games)
        replays = tuple(NotableGame(**game) for game in runner.worth_replaying(arm))
        return Record(settings, {ARM: played}, RunOutcome(replays))

    return Plan(games, play)


RUN = Experiment("run", _plan, DEFAULT_GAMES, _default_bots)
