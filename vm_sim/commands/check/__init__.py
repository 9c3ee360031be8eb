"""`bots check`: does this bot work, whatever the rules?"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from simulator.basics.errors import InputError
from simulator.records.arms import Arm, lineup_arm, one_against
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played, Tallies
from simulator.rules.building import change_rules
from simulator.rules.keys import KEYS, value_of
from simulator.rules.pieces import MAX_PLAYERS
from simulator.running.determinism import played_in_new_process
from simulator.running.runner import Runner
from strategies.loading.binding import bind
from strategies.loading.checks import may_follow_hashes
from strategies.loading.entrants import builtin, class_of, is_expert
from vm_sim.pipeline.command import Experiment, Lineup, Plan, Result, option, shared_but
from vm_sim.pipeline.lineup import GivenBot, named_apart

# For each trial, by whether the bot compiles.
DEFAULT_GAMES = {True: 2_000, False: 120}
# Strength is measured on this many times as many.
STRENGTH_TIMES = 20
# For a bot with sets. Two texts come in the same order in all of them one time in 64.
PROCESSES = 6
KEPT = frozenset({"games", "unfinished", "turns", "bot_wins", "bot_seats", "bot_games"})
OPPONENTS = ("baseline", "random")
STRENGTH = "your rules"
AGAIN = "again"  # the first deals of STRENGTH, played a second time


@dataclass(frozen=True)
class CheckOptions:
    bot: object = option("[BOT]", argument=True, stored=False)


@dataclass(frozen=True)
class CheckOutcome:
    compiled: bool
    repeatable: bool
    games_per_second: float | None  # None if every game was found stored
    skipped: list[str]  # the trials that make no game with these rules
    tried_elsewhere: bool = False  # whether `repeatable` covers other processes


CheckRecord = Record[CheckOptions, CheckOutcome]


def _ask_for_a_bot(*_: object) -> list[str]:
    raise InputError("Name the bot to check, as in `vm-sim bots check mine.py`.")


def _deals(arm: Arm, games: int) -> int:
    return -(-games // len(arm.seatings)) * len(arm.seatings)


def _plan(settings: Settings) -> Plan:
    rules, skipped = settings.rules, []
    bot, baseline, random = named_apart([*settings.bots, *map(builtin, OPPONENTS)], True)
    arms = [
        one_against(STRENGTH, rules, bot, baseline),
        one_against("against random", rules, bot, random),
        lineup_arm("against itself", rules, [bot]),
    ]
    keys = [name for name in KEYS if name == "ending" or name.startswith("readings.")]
    changes = [(key, value) for key in keys for value in KEYS[key].readings or (False, True)]
    for key, value in [*changes, *(("players", count) for count in range(2, MAX_PLAYERS + 1))]:
        if value == value_of(rules, key):
            continue
        name = f"{key}={str(value).lower()}"
        try:
            arms.append(one_against(name, change_rules(rules, {key: value}), bot, baseline))
        except InputError:
            skipped.append(name)
    arms, games = [replace(arm, keep=KEPT) for arm in arms], settings.games or DEFAULT_GAMES[True]
    in_all = sum(_deals(arm, games) for arm in arms) + _deals(arms[0], games * STRENGTH_TIMES)
    return Plan(in_all, partial(_play, settings, arms, skipped), at_most=settings.games is None)


def _play(settings: Settings, arms: list[Arm], skipped: list[str], runner: Runner) -> Record:
    compiled = is_expert(settings.bots[0]) or bool(bind(settings.bots[0]).functions)
    games = settings.games or DEFAULT_GAMES[compiled]
    first, *others = runner.play(arms, [_deals(arm, games) for arm in arms])
    # With one more tally it is a new request, which the runner plays rather than looks up.
    (again,) = runner.play([replace(first.arm, name=AGAIN, keep=KEPT | {"seat_wins"})], first.deals)
    repeatable: bool | None = _same(first, again.tallies)
    if repeatable and settings.bots[0].origin != "builtin":
        repeatable = _same_in_new_processes(first)
    seconds, played = runner.seconds, runner.games_played
    (strength,) = runner.play([first.arm], _deals(first.arm, games * STRENGTH_TIMES))
    seconds, played = runner.seconds - seconds, runner.games_played - played
    speed, was_tried = played / seconds if played else None, repeatable is not None
    outcome = CheckOutcome(compiled, repeatable is not False, speed, skipped, was_tried)
    return Record(settings, {each.arm.name: each for each in (strength, *others, again)}, outcome)


def _same(played: Played, tallies: Tallies) -> bool:
    return all((played.tallies[name] == tallies[name]).all() for name in KEPT)


def _same_in_new_processes(played: Played) -> bool | None:
    """Whether new processes give these tallies too. None if the bot cannot be taken to one."""
    bot = played.arm.entrants[0]
    for number in range(PROCESSES if may_follow_hashes(class_of(bot)) else 1):
        if (tallies := played_in_new_process(played, bind, number + 1)) is None:
            return None
        if not _same(played, tallies):
            return False
    return True


CHECK = Experiment(
    name="bots check",
    place=53,
    summary="Play a bot under varied rules, and report.",
    help="""Play BOT under each ending, reading and player count, and report how it does.

    The exit status is 1 if it raises, chooses illegally or is not repeatable.

    Example:
      vm-sim bots check mine.py
    """,
    options=CheckOptions,
    outcome=CheckOutcome,
    plan=_plan,
    shared=shared_but("bots", "fixed_seats", "ages", "dexterity"),
    shared_help={
        "games": "Games for each trial. Default: 2000, or 120 for a bot that cannot be compiled."
    },
    lineup=Lineup.ONE,
    named_bots=lambda given: None if given.get("bot") is None else [given["bot"]],
    default_bots=_ask_for_a_bot,
    fails=lambda result, _: result.failed,
)


@CHECK.function
def check_bot(bot: GivenBot | None = None, **options: Any) -> Result:
    """Play a bot under each ending, reading and player count, and report how it does.

    A bot that raises, or chooses illegally, raises `RunError`. `failed` is true if it plays the
    same deals differently a second time, here or in a new process. `games` is for each trial.
    """
    return CHECK.run({"bot": bot, **options})
