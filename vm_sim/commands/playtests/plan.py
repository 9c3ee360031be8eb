"""`playtests`: do the simulated games resemble the ones that I have played?"""

from contextlib import suppress
from dataclasses import asdict, replace
from os import PathLike
from typing import TYPE_CHECKING, Unpack

from simulator.basics.errors import InputError
from simulator.records.arms import Arm
from simulator.records.record import Record
from simulator.rules.model import Ending
from vm_sim.commands.playtests.log import read_playtests
from vm_sim.commands.playtests.options import (
    PlaytestsOutcome,
    PlaytestsRecord,
    PlaytestsSettings,
    arm_name,
)
from vm_sim.pipeline.experiment import Experiment, Option, Plan, users_lineup_arm
from vm_sim.pipeline.opinions import second_opinions
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import Shared, refuse_options
from vm_sim.pipeline.steps import run_experiment
from vm_sim.pipeline.variants import played_by_name, varied

if TYPE_CHECKING:
    from simulator.running.runner import Runner

DEFAULT_GAMES = 20_000
KEPT = frozenset(["games", "unfinished", "turns", "lengths", "durations", "seat_wins"])


def playtests(file: str | PathLike[str] | None = None, **shared: Unpack[Shared]) -> Result:
    """Fit your table's pace to real games, and check that the simulated ones resemble them.

    `file` is a CSV with a row for each real game: minutes, players, and perhaps turns and
    winner_seat. The other keywords are those of `simulate`, but for players, which the file gives.

        vm_sim.playtests("playtests.csv", seed=1).tables["pace"]
    """
    refuse_options(shared, "playtests", "players")
    return run_experiment(PLAYTESTS, shared, {"file": file})


def _arms(settings: PlaytestsSettings, ending: str) -> list[Arm]:
    arms = []
    for players in settings.options.file.player_counts:
        rules = varied(settings.rules, {"ending": ending, "players": players})
        arm = users_lineup_arm(arm_name(ending, players), rules, settings)
        arms.append(replace(arm, keep=KEPT))
    return arms


def _plan(settings: PlaytestsSettings) -> Plan:
    if not any(settings.rules.clock.model_dump().values()):
        raise InputError("Every clock. key is 0, so a game takes no time. Give one some seconds.")
    games, in_force = settings.games or DEFAULT_GAMES, _spelt(settings.rules.ending)
    by_ending = {in_force: _arms(settings, in_force)}
    for ending in map(_spelt, Ending):
        with suppress(InputError):  # These rules may make no game under another ending.
            by_ending.setdefault(ending, _arms(settings, ending))
    # The expert would have to learn each player count, and few real tables play as it does.
    by_children = second_opinions(
        settings, [(arm, games) for arm in by_ending[in_force]], ["child"]
    )
    arms = [*(arm for arms in by_ending.values() for arm in arms), *(arm for arm, _ in by_children)]

    def play(runner: "Runner") -> PlaytestsRecord:
        played = played_by_name(runner, arms, games)
        return Record(settings, played, PlaytestsOutcome(list(by_ending)))

    return Plan(games * len(arms), play)


def _spelt(ending: Ending) -> str:
    return ending.key.replace("_", "-")


PLAYTESTS = Experiment(
    "playtests",
    _plan,
    DEFAULT_GAMES,
    options={
        "file": Option(
            lambda given, _: asdict(read_playtests(given)),
            required="Name a CSV file with a row for each real game, as in `vm-sim playtests "
            "playtests.csv`. It needs the columns minutes and players.",
            changed="that file of games is not the one that the run began with, or has been "
            "edited. To use it, leave out --resume, and choose another --out.",
        )
    },
    second_opinions=True,
)
