"""`run`: who wins, how long does it take, and where does the money go?

Its help is the first that anybody asks for, so all that is slow to import waits until it is used.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from reports.wording.replays import NotableGame
from simulator.basics.errors import InputError
from simulator.records.record import Record, Settings
from vm_sim.pipeline.command import Experiment, PageMaker, Plan, Result
from vm_sim.pipeline.options import BOTS_HELP, EXPERT_HELP, option

if TYPE_CHECKING:
    from simulator.rules.model import Rules
    from simulator.running.runner import Runner

ARM = "run"
DEFAULT_GAMES = 100_000


@dataclass(frozen=True)
class RunOptions:
    replays: bool = option(
        help="Also write pages that play a typical game, the longest and the greatest comeback.",
        default=False,
        stored=False,
    )
    expert: bool = option(help=EXPERT_HELP, default=True, stored=False)


@dataclass(frozen=True)
class RunOutcome:
    replays: tuple[NotableGame, ...] = ()  # known only if the games were kept


RunRecord = Record[RunOptions, RunOutcome]


def _plan(settings: Settings[RunOptions]) -> Plan:
    from vm_sim.pipeline.lineup import users_lineup_arm

    arm, games = users_lineup_arm(ARM, settings.rules, settings), settings.games or DEFAULT_GAMES
    # That slows play, and in the printed game nearly every gain is of use.
    arm = replace(arm, counts_gains=bool(arm.rules.edition or arm.rules.tables or arm.people))

    def play(runner: "Runner") -> RunRecord:
        (played,) = runner.play([arm], games)
        replays = tuple(NotableGame(**game) for game in runner.worth_replaying(arm))
        return Record(settings, {ARM: played}, RunOutcome(replays))

    return Plan(games, play)


def _replay_maker(options: RunOptions) -> PageMaker | None:
    if not options.replays and not options.expert:
        raise InputError("--no-expert is about replay pages. Add --replays, or leave it out.")

    def make_pages(record: Record) -> dict[str, bytes]:
        from vm_sim.commands.replay.page import pages_of_run

        return pages_of_run(record, options.expert)

    return make_pages if options.replays else None


def _default_lineup(rules: "Rules", _: object) -> list[str]:
    from strategies.builtin import DEFAULT_LINEUP

    return [*DEFAULT_LINEUP[: rules.players]]


RUN = Experiment(
    name="run",
    place=10,
    help="""Who wins, how long does it take, and where does the money go?

    Examples:
      vm-sim --games 100000
      vm-sim run --bots baseline --players 3 --set prices.card=2 --seed 1
    """,
    summary="Who wins, how long does it take, where does the money go?",
    shared_help={
        "games": "Games to play, such as 250000, 100k or 1e6. Default: 100k.",
        "bots": f"{BOTS_HELP} Default: a different one in each seat.",
    },
    options=RunOptions,
    outcome=RunOutcome,
    plan=_plan,
    default_games=DEFAULT_GAMES,
    default_bots=_default_lineup,
    replay_maker=_replay_maker,
)


@RUN.function
def simulate(**options: Any) -> Result:
    """Play many games, and report who wins, how long it takes and where the money goes.

    Each option of `vm-sim run` is a keyword: games (100,000), players, bots, fixed_seats, ages,
    dexterity, rules (a file or a dict), set (a dict of keys), seed, workers, cluster, out, resume,
    force, keep_games, charts and xlsx. Without `out`, nothing is written.
    `replays=True` also writes pages of three games worth watching; `expert` is as in `replay`.

        result = vm_sim.simulate(games=100_000, bots="baseline", seed=1)
        result.tables["seats"]
    """
    return RUN.run(options)
