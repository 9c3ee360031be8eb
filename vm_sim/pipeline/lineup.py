"""Who is at the table: the bots that a user names, and the people of --ages and --dexterity."""

import os
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from itertools import count
from pathlib import Path

from reports.measures.units import counted
from simulator.basics.errors import InputError
from simulator.basics.values import shown
from simulator.records import arms
from simulator.records.arms import MAX_ENTRANTS, Arm, Entrant, People, Person
from simulator.records.record import Record, Settings
from simulator.rules.model import Rules
from strategies.bot import Bot
from strategies.loading import entrants
from strategies.loading.bot_files import from_toml_file
from vm_sim.pipeline.parsing import parse_bot, split_bots

GivenBot = str | os.PathLike[str] | Bot | type[Bot]
GivenBots = GivenBot | Iterable[GivenBot]


def load_bots(bots: GivenBots, repeats_apart: bool = False) -> tuple[Entrant, ...]:
    """One entrant for each bot given. A repeat is the same entrant, unless kept apart."""
    given = listed_bots(bots)
    if not 1 <= len(given) <= MAX_ENTRANTS:
        raise InputError(f"Give from 1 to {MAX_ENTRANTS} bots, not {len(given)}.")
    return named_apart(map(load_bot, given), repeats_apart)


def listed_bots(bots: GivenBots) -> list[GivenBot]:
    if isinstance(bots, str):
        return [*split_bots(bots)]
    # A set's order changes from one process to the next, and a dict's values would be dropped.
    if isinstance(bots, Set | Mapping):
        raise InputError(f"Give the bots as a list, in order, not as a {type(bots).__name__}.")
    return [*bots] if isinstance(bots, Iterable) else [bots]


def named_apart(bots: Iterable[Entrant], repeats_apart: bool = False) -> tuple[Entrant, ...]:
    """The bots, with " #2" and so on after a name that another bot already has."""
    bots = list(bots)
    taken = {bot.name for bot in bots}
    named: list[Entrant] = []
    for place, bot in enumerate(bots):
        if bot in bots[:place] and not repeats_apart:
            bot = named[bots.index(bot)]
        elif any(bot.name == earlier.name for earlier in named):
            names = (f"{bot.name} #{number}" for number in count(2))
            bot = replace(bot, name=next(name for name in names if name not in taken))
            taken.add(bot.name)
        named.append(bot)
    return tuple(named)


def load_bot(bot: object) -> Entrant:
    if isinstance(bot, type) and issubclass(bot, Bot):
        return entrants.from_class(bot)
    if isinstance(bot, Bot):
        return entrants.from_instance(bot)
    if not isinstance(bot, str | os.PathLike):
        raise InputError(
            f"{shown(bot)} is no bot. Give a name, a file, or a class that extends vm_sim.Bot."
        )
    if not isinstance(bot, str):
        return _from_file(Path(bot), None)
    source, class_name, parameters = parse_bot(bot)
    is_file = source.lower().endswith((".py", ".toml"))
    loaded = _from_file(Path(source), class_name) if is_file else entrants.builtin(source)
    return entrants.with_parameters(loaded, parameters, typed=True)


def _from_file(path: Path, class_name: str | None) -> Entrant:
    is_toml = path.suffix.lower() == ".toml"
    return from_toml_file(path) if is_toml else entrants.from_python_file(path, class_name)


def descriptions_in(record: Record) -> dict[str, str]:
    """What each bot does, by name: the user's own, then those that the command has added."""
    seated = (bot for played in record.arms.values() for bot in played.arm.entrants)
    added = {bot.name: bot for bot in seated if bot.name == bot.kind}
    given = {bot.name: bot for bot in record.settings.bots}
    return {name: entrants.description_of(bot) for name, bot in (given | added | given).items()}


def persons_of(settings: Settings, count: int) -> tuple[Person, ...]:
    """`count` people, or none if neither option was given. A lone bot's lone value is for all."""
    if not settings.ages and not settings.dexterity:
        return ()

    def each(name: str, values: tuple[float, ...], usual: float) -> tuple[float, ...]:
        if not values or len(values) == len(settings.bots) == 1:
            return (values or (usual,)) * count
        if len(values) != count:
            raise InputError(_miscount(name, len(values), count, settings))
        return values

    ages = each("ages", settings.ages, Person.age)
    return tuple(map(Person, ages, each("dexterity", settings.dexterity, Person.dexterity)))


def _miscount(name: str, given: int, count: int, settings: Settings) -> str:
    has = f"--{name} has {counted(given, 'value')}"
    if len(settings.bots) == 1 and given == settings.rules.players:
        return f"{has}, one for each seat, which cannot be combined with players={count}."
    if settings.command == "compare":
        return f"{has}, but there are {count} bots. Give one for each, in their order."
    if settings.command == "playtests":  # It has no --players.
        return (
            f"{has}. Give one, for everybody; or, if all your games had {given} players, "
            f"add --set players={given}."
        )
    return f"{has}, but there are {count} players. Give one for each, or set --players."


def users_lineup_arm(name: str, rules: Rules, settings: Settings) -> Arm:
    """The user's line-up under these rules, which may have another player count than theirs.

    Each person is one of its bots, and they take every order.
    """
    if len(settings.bots) not in (1, rules.players):
        raise InputError(
            f"--bots names a bot for each of {len(settings.bots)} seats, which cannot be "
            f"combined with players={rules.players}. Name one bot, to fill every seat."
        )
    arm = arms.lineup_arm(name, rules, settings.bots, settings.fixed_seats)
    persons = persons_of(settings, rules.players)
    if not persons:
        return arm
    in_order = tuple(range(len(persons)))
    orders = (in_order,) if settings.fixed_seats else arms.all_seatings(in_order)
    bot_of = arm.seatings[0]
    seatings = tuple(tuple(bot_of[person] for person in order) for order in orders)
    return replace(arm, seatings=seatings, people=People(persons, orders))


def with_people(arm: Arm, settings: Settings) -> Arm:
    """For any other table: every order of the people meets every seating of the bots.

    Values that are one for each seat say nothing of another player count, so that gets none.
    """
    players = arm.rules.players
    if players != settings.rules.players and max(len(settings.ages), len(settings.dexterity)) > 1:
        return arm
    if persons := persons_of(settings, players):
        orders = arms.all_seatings(tuple(range(players)))
        return replace(arm, people=People(persons, orders, len(arm.seatings)))
    return arm


def with_entrants_people(arm: Arm, persons: tuple[Person, ...]) -> Arm:
    """Each entrant is one of `persons`, in however many seats."""
    return replace(arm, people=People(persons, arm.seatings)) if persons else arm
