"""`bots check`: does this bot work, whatever the rules?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Unpack

from simulator.basics.errors import InputError
from simulator.records.arms import Arm, lineup_arm, one_against
from simulator.records.record import Record
from simulator.records.tallies import Played, Tallies
from simulator.rules.building import change_rules
from simulator.rules.keys import KEYS, Value, value_of
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_PLAYERS
from strategies.loading.code_used import may_follow_hashes
from strategies.loading.entrants import builtin, class_of, is_expert
from vm_sim.commands.check.options import (
    AGAIN,
    STRENGTH,
    CheckOutcome,
    CheckRecord,
    CheckSettings,
)
from vm_sim.pipeline.experiment import Experiment, Lineup, Plan
from vm_sim.pipeline.lineup import GivenBot, named_apart
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import Shared, refuse_options
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

# For each trial, by whether the bot compiles.
DEFAULT_GAMES = {True: 2_000, False: 120}
# Strength is measured on this many times as many.
STRENGTH_TIMES = 20
# For a bot with sets. Two texts come in the same order in all of them one time in 64.
PROCESSES = 6
KEPT = frozenset({"games", "unfinished", "turns", "bot_wins", "bot_seats", "bot_games"})
NO_BOT = "Name the bot to check, as in `vm-sim bots check mine.py`."


def check_bot(bot: GivenBot | None = None, **shared: Unpack[Shared]) -> Result:
    """Play a bot under each ending, reading and player count, and report how it does.

    A bot that raises, or chooses illegally, raises `RunError`. `failed` is true if it plays the
    same deals differently a second time, here or in a new process. `games` is for each trial.
    """
    return run_experiment(CHECK, with_bot(bot, shared))


def with_bot(bot: GivenBot | None, shared: Shared) -> Shared:
    refuse_options(shared, "check_bot", "bots", "fixed_seats", "ages", "dexterity")
    return shared if bot is None else shared | {"bots": [bot]}


def _no_default(rules: Rules) -> list[str]:
    raise InputError(NO_BOT)


def _changes(rules: Rules) -> Iterator[tuple[str, Value]]:
    """Each other ending, reading and player count."""
    values: dict[str, list[Value]] = {
        name: [*key.words] or [False, True]
        for name, key in KEYS.items()
        if name == "ending" or name.startswith("readings.")
    }
    values["players"] = [*range(2, MAX_PLAYERS + 1)]
    for name, options in values.items():
        yield from ((name, value) for value in options if value != value_of(rules, name))


def _trials(settings: CheckSettings) -> tuple[list[Arm], list[str]]:
    """The arms, with the one for strength first, and the changes that make no game."""
    rules = settings.rules
    bot, baseline, random = named_apart(
        [*settings.bots, *map(builtin, ["baseline", "random"])], True
    )
    arms = [
        one_against(STRENGTH, rules, bot, baseline),
        one_against("against random", rules, bot, random),
        lineup_arm("against itself", rules, [bot]),
    ]
    skipped = []
    for key, value in _changes(rules):
        name = f"{key}={str(value).lower()}"
        try:
            arms.append(one_against(name, change_rules(rules, {key: value}), bot, baseline))
        except InputError:
            skipped.append(name)
    return [replace(arm, keep=KEPT) for arm in arms], skipped


def _deals(arm: Arm, games: int) -> int:
    return -(-games // len(arm.seatings)) * len(arm.seatings)


def _plan(settings: CheckSettings) -> Plan:
    arms, skipped = _trials(settings)
    games = settings.games or DEFAULT_GAMES[True]
    in_all = sum(_deals(arm, games) for arm in arms) + _deals(arms[0], games * STRENGTH_TIMES)
    return Plan(in_all, partial(_play, settings, arms, skipped), at_most=settings.games is None)


def _play(
    settings: CheckSettings, arms: list[Arm], skipped: list[str], runner: "Runner"
) -> CheckRecord:
    from strategies.loading.binding import bind

    compiled = is_expert(settings.bots[0]) or bool(bind(settings.bots[0]).functions)
    games = settings.games or DEFAULT_GAMES[compiled]
    first, *others = runner.play(arms, [_deals(arm, games) for arm in arms])
    # With one more tally it is a new request, which the runner plays rather than looks up.
    (again,) = runner.play([replace(first.arm, name=AGAIN, keep=KEPT | {"seat_wins"})], first.deals)
    repeatable = _same(first, again.tallies)
    elsewhere = _same_elsewhere(first) if repeatable else []
    seconds, played = runner.seconds, runner.games_played
    (strength,) = runner.play([first.arm], _deals(first.arm, games * STRENGTH_TIMES))
    seconds, played = runner.seconds - seconds, runner.games_played - played
    outcome = CheckOutcome(
        compiled=compiled,
        repeatable=repeatable and False not in elsewhere,
        tried_elsewhere=None not in elsewhere,
        games_per_second=played / seconds if played else None,
        skipped=skipped,
    )
    return Record(settings, {each.arm.name: each for each in (strength, *others, again)}, outcome)


def _same(played: Played, tallies: Tallies) -> bool:
    return all((played.tallies[name] == tallies[name]).all() for name in KEPT)


def _same_elsewhere(played: Played) -> list[bool | None]:
    """Whether new processes give these tallies too. None if the bot cannot be taken to one."""
    from simulator.running.elsewhere import played_elsewhere
    from strategies.loading.binding import bind

    bot = played.arm.entrants[0]
    if bot.origin == "builtin":
        return []
    answers: list[bool | None] = []
    for hash_seed in range(1, 1 + (PROCESSES if may_follow_hashes(class_of(bot)) else 1)):
        tallies = played_elsewhere(played, bind, hash_seed)
        answers.append(None if tallies is None else _same(played, tallies))
        if not answers[-1]:
            break
    return answers


CHECK = Experiment("check", _plan, default_bots=_no_default, lineup=Lineup.ONE)
