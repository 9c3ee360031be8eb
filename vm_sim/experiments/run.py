"""`run`: who wins, how long does it take, and where does the money go?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from simulator.records.record import Record, Settings
from simulator.rules.model import Rules
from strategies.builtin import DEFAULT_LINEUP
from vm_sim.options.experiment import Experiment, Plan, users_lineup_arm
from vm_sim.options.shared import Shared
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

ARM = "run"
DEFAULT_GAMES = 100_000


def simulate(**shared: Unpack[Shared]) -> Result:
    """Play many games, and report who wins, how long it takes and where the money goes.

    Each option of `vm-sim run` is a keyword: games (100,000), players, bots, fixed_seats, rules
    (a file or a dict), set (a dict of keys), seed, workers, cluster, out, resume, force,
    keep_games and charts. Without `out`, nothing is written.

        result = vm_sim.simulate(games=100_000, bots="baseline", seed=1)
        result.tables["seats"]
    """
    return run_experiment(RUN, shared)


def _default_bots(rules: Rules) -> Sequence[str]:
    return DEFAULT_LINEUP[: rules.players]


def _plan(settings: Settings) -> Plan:
    return Plan(settings.games or DEFAULT_GAMES)


def _play(settings: Settings, runner: "Runner") -> Record:
    arm = users_lineup_arm(ARM, settings.rules, settings)
    (played,) = runner.play([arm], _plan(settings).games)
    notes = {"replays": runner.worth_replaying(arm)} if settings.keep_games else {}
    return Record(settings, {ARM: played}, notes)


RUN = Experiment("run", _plan, _play, DEFAULT_GAMES, _default_bots)
