"""`bots learn`: how does a strong player play these rules?"""

import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Unpack

from simulator.basics.user_files import shown_path
from simulator.basics.values import as_bool
from simulator.records.arms import Arm, lineup_arm, one_against
from simulator.records.record import Record
from simulator.rules.keys import spelt
from strategies.builtin import COMPETENT, EXPERT
from strategies.builtin.expert.training import read_effort
from strategies.loading.bot_files import toml_text
from strategies.loading.entrants import builtin
from vm_sim.commands.learn.options import (
    EXPERTS,
    USUAL,
    LearnOutcome,
    LearnRecord,
    LearnSettings,
)
from vm_sim.pipeline.experiment import Experiment, Lineup, Option, Plan
from vm_sim.pipeline.new_files import free_path, write_new
from vm_sim.pipeline.result import Result, record_of
from vm_sim.pipeline.shared import Shared, refuse_options
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

log = logging.getLogger("vm_sim")

DEFAULT_GAMES = 10_000
OPPONENTS = ("baseline", COMPETENT, "champion")
# Launches are watched a decision at a time, which is slow, so only in the first games.
MOST_WATCHED_GAMES, MOST_WATCHED_DECISIONS = 500, 200_000
SAVED_NAME = "saved expert"


def learn_bot(
    *,
    effort: float | None = None,
    from_nothing: bool | None = None,
    save: str | PathLike[str] | None = None,
    **shared: Unpack[Shared],
) -> Result:
    """Let `expert` learn the rules, and report how strong it is and how it plays.

    The keywords are the options of `vm-sim bots learn`; `games` is for each table at which it is
    measured afterwards. `save` writes the net as a TOML bot.

        result = vm_sim.learn_bot(set={"prices.launcher": 12}, seed=1)
        result.tables["strength"]
    """
    return learn(save, {"effort": effort, "from_nothing": from_nothing}, shared)


def learn(
    save: object, own: Mapping[str, object], shared: Shared, always_store: bool = False
) -> Result:
    refuse_options(shared, "learn_bot", "bots", "fixed_seats")
    path = None if save is None else free_path(save, [".toml"])
    result = run_experiment(LEARN, shared, own, always_store)
    if path:
        record: LearnRecord = record_of(result)
        expert = replace(record.arms[EXPERTS].arm.entrants[0], name=SAVED_NAME)
        write_new(path, toml_text(expert, path.parent, _heading(record)))
        log.info(f"Saved the bot as {shown_path(path)}.")
    return result


def _heading(record: LearnRecord) -> str:
    options, net = record.settings.options, record.arms[EXPERTS].arm.entrants[0].net
    assert net is not None
    command = "vm-sim bots learn" + " --from-nothing" * options.from_nothing
    command += f" --effort {options.effort:g}" if options.effort else ""
    changes = [f"  {key} = {spelt(value)}" for key, value in net.rules.items()]
    rules = "the printed rules" + (", with:" if changes else ".")
    return "\n".join([f"Learned by `{command}`, under {rules}", *changes])


def _plan(settings: LearnSettings) -> Plan:
    # One more opponent sits down if the exam found a harder table than these.
    games = (len(OPPONENTS) + 3) * (settings.games or DEFAULT_GAMES)
    return Plan(games, partial(_play, settings), at_most=True)


def _play(settings: LearnSettings, runner: "Runner") -> LearnRecord:
    rules, options, games = settings.rules, settings.options, settings.games or DEFAULT_GAMES
    assert runner.coach is not None
    net = runner.coach.train(rules, options.effort, options.from_nothing)
    expert = replace(builtin(EXPERT), net=net)
    opponents = dict.fromkeys([*OPPONENTS, *([net.exam.rival] if net.exam else [])])
    against = [one_against(f"against {name}", rules, expert, builtin(name)) for name in opponents]
    tables = [lineup_arm(EXPERTS, rules, [expert]), lineup_arm(USUAL, rules, [builtin(COMPETENT)])]
    played = runner.play([*against, *tables], games)
    launches = {arm.name: _launches(arm, settings.seed, games) for arm in tables}
    outcome = LearnOutcome([arm.name for arm in against], launches)
    return Record(settings, {each.arm.name: each for each in played}, outcome)


def _launches(arm: Arm, seed: int, games: int) -> list[int]:
    from simulator.engine.chunks import launches_by_distance
    from strategies.loading.binding import bind

    watched = min(games, MOST_WATCHED_GAMES)
    return launches_by_distance(arm, seed, watched, MOST_WATCHED_DECISIONS, bind)


LEARN = Experiment(
    "learn",
    _plan,
    DEFAULT_GAMES,
    default_bots=lambda _: [EXPERT],
    lineup=Lineup.ONE,
    options={
        "effort": Option(lambda given, _: read_effort(given, "--effort")),
        "from_nothing": Option(lambda given, _: as_bool(given, "--from-nothing", False)),
    },
)
