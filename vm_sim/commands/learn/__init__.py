"""`bots learn`: how does a strong player play these rules?"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from simulator.engine.chunks import launches_by_distance
from simulator.records.arms import lineup_arm, one_against
from simulator.records.record import Record, Settings
from simulator.rules.keys import spelt
from simulator.running.runner import Runner
from strategies.builtin import COMPETENT, EXPERT
from strategies.builtin.expert.training import read_effort
from strategies.loading.binding import bind
from strategies.loading.bot_files import toml_text
from strategies.loading.entrants import builtin
from vm_sim.commands.bots import save_bot, save_option
from vm_sim.pipeline.command import Experiment, Lineup, Plan, Result, option, shared_but
from vm_sim.pipeline.variants import played_by_name

DEFAULT_GAMES = 10_000
OPPONENTS = ("baseline", COMPETENT, "champion")
# Launches are watched a decision at a time, which is slow, so only in the first games.
MOST_WATCHED_GAMES, MOST_WATCHED_DECISIONS = 500, 200_000
EXPERTS, USUAL = "experts", "allrounders"  # the arms in which one bot fills the table


@dataclass(frozen=True)
class LearnOptions:
    effort: float | None = option(
        "TIMES",
        "Learn for so many times as long as `--bots expert` does.",
        parse=lambda given: read_effort(given, "--effort"),
    )
    from_nothing: bool = option(
        help="Do not start from what it knows of the printed game.", default=False
    )
    save: Path | None = save_option("Also write what it learned as this new TOML bot.")


@dataclass(frozen=True)
class LearnOutcome:
    against: list[str]  # the arms of a lone expert
    # For EXPERTS and USUAL, the launches made from 0, 1, 2... cells from the ship, in some games.
    launches: dict[str, list[int]]


LearnRecord = Record[LearnOptions, LearnOutcome]


def _plan(settings: Settings[LearnOptions]) -> Plan:
    rules, options, games = settings.rules, settings.options, settings.games or DEFAULT_GAMES

    def play(runner: Runner) -> LearnRecord:
        assert runner.trainer is not None
        net = runner.trainer.train(rules, options.effort, options.from_nothing)
        expert, usual = replace(builtin(EXPERT), net=net), builtin(COMPETENT)
        rivals = dict.fromkeys([*OPPONENTS, *([net.exam.rival] if net.exam else [])])
        against = [one_against(f"against {name}", rules, expert, builtin(name)) for name in rivals]
        tables = [lineup_arm(EXPERTS, rules, [expert]), lineup_arm(USUAL, rules, [usual])]
        played = played_by_name(runner, [*against, *tables], games)
        watched = settings.seed, min(games, MOST_WATCHED_GAMES), MOST_WATCHED_DECISIONS
        launches = {arm.name: launches_by_distance(arm, *watched, bind) for arm in tables}
        return Record(settings, played, LearnOutcome([arm.name for arm in against], launches))

    # One more opponent sits down if the exam found a harder table than these.
    return Plan((len(OPPONENTS) + 3) * games, play, at_most=True)


def _save(record: LearnRecord) -> None:
    options, expert = record.settings.options, record.arms[EXPERTS].arm.entrants[0]
    if not (options.save and expert.net):
        return
    command = "vm-sim bots learn --from-nothing" if options.from_nothing else "vm-sim bots learn"
    command += f" --effort {options.effort:g}" if options.effort else ""
    changes = "".join(f"\n  {key} = {spelt(value)}" for key, value in expert.net.rules.items())
    heading = f"Learned by `{command}`, under the printed rules{', with:' if changes else '.'}"
    saved = replace(expert, name="saved expert")
    save_bot(options.save, toml_text(saved, options.save.parent, heading + changes))


LEARN = Experiment(
    name="bots learn",
    place=55,
    summary="Let the expert learn the rules, and report.",
    help="""Let the expert learn the rules, and report how strong it is and how it plays.

    Examples:
      vm-sim bots learn --set prices.launcher=12
      vm-sim bots learn --rules my-box.toml --effort 10 --save master.toml
    """,
    options=LearnOptions,
    outcome=LearnOutcome,
    plan=_plan,
    shared=shared_but("bots", "fixed_seats"),
    shared_help={"games": "Games at each table at which it is measured afterwards. Default: 10k."},
    default_games=DEFAULT_GAMES,
    lineup=Lineup.ONE,
    default_bots=lambda *_: [EXPERT],
    afterwards=_save,
)


@LEARN.function
def learn_bot(**options: Any) -> Result:
    """Let `expert` learn the rules, and report how strong it is and how it plays.

    The keywords are the options of `vm-sim bots learn`; `games` is for each table at which it is
    measured afterwards. `save` writes the net as a TOML bot.

        result = vm_sim.learn_bot(set={"prices.launcher": 12}, seed=1)
        result.tables["strength"]
    """
    return LEARN.run(options)
