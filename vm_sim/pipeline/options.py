"""How an option is declared, once for the command line, Python and the stored settings; and the
options that commands share. It is light to import, as `vm-sim run --help` waits for it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, fields
from decimal import Decimal
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

from simulator.basics import values
from simulator.basics.errors import InputError
from simulator.basics.values import as_bool, as_count, as_float, shown, ungrouped, unquoted

if TYPE_CHECKING:
    from simulator.rules.building import RulesSource
    from vm_sim.pipeline.command import Request

OptionsT = TypeVar("OptionsT")
Given = Mapping[str, Any]  # options by name, as they were typed or passed
Changes = Mapping[str, object] | Iterable[str] | str
Traits = tuple[float, ...]  # a number for each player

MAX_GAMES, MAX_SEED, MAX_WORKERS = 10**12, 2**64 - 1, 1_024
MULTIPLES = {"k": 10**3, "m": 10**6}
BOTS_HELP = (
    "One bot for every seat, or one for each seat: NAME, NAME:PARAMETER=VALUE, FILE.py or "
    "FILE.toml. `vm-sim bots` lists the names."
)
EXPERT_HELP = "Leave the chances and advice out of a replay page: they need expert to learn."


@dataclass(frozen=True)
class Option:
    # As `parse`, for an option of an Experiment that depends on the rules or the bots.
    read: Callable[[Any, Request], Any] | None = None
    # Also stands for the option in a stored run that lacks it, so it must say what that run did.
    default: Any = None
    # If the option must be given, the message for when it is not. Resuming never needs it.
    required: str = ""
    # Where a value is too large to quote, the message for resuming with another one.
    changed: str = ""
    help: str = ""
    # What its value is called. With none it is a switch: --no-NAME, if its default is True.
    metavar: str = ""
    repeats: bool = False  # The command line then gives a tuple of texts.
    argument: bool = False  # whether it is typed by position, with no --name
    stored: bool = True  # False if it decides no result, or if the bots that it names are stored
    in_python: bool = True  # whether it is a keyword too
    # Checks what was typed or passed, and returns it spelt in one way only.
    parse: Callable[[Any], Any] | None = None

    def flag(self, name: str) -> str:
        return dashed(f"no_{name}" if self.default is True else name)

    def parsed(self, name: str, given: object) -> Any:
        if self.parse:
            return self.parse(given)
        return given if self.metavar else as_bool(given, name)


def option(metavar: str = "", help: str = "", **details: Any) -> Any:
    """A field of a command's options. `details` are those of `Option`."""
    declared = Option(metavar=metavar, help=help, **details)
    if declared.required:
        return field(kw_only=True, metadata={"option": declared})
    return field(default_factory=lambda: copy(declared.default), metadata={"option": declared})


def declared_in(options: type) -> dict[str, Option]:
    return {each.name: each.metadata["option"] for each in fields(options)}


def is_given(value: object) -> bool:
    """What is not given is never read. The command line gives an empty tuple for no repeats."""
    return value is not None and not (isinstance(value, tuple) and not value)


def parse_options(options: type[OptionsT], given: Given) -> OptionsT:
    """Those of `given` that are fields of `options`. The others are left alone."""
    parsed = {}
    for name, each in declared_in(options).items():
        if is_given(given.get(name)):
            parsed[name] = each.parsed(name, given[name])
        elif each.required:
            raise InputError(each.required)
    return options(**parsed)


def dashed(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def read_changes(given: Changes | None, option: str = "--set") -> dict[str, object]:
    """Keys and values from a dict, or from texts such as "prices.card=2"."""
    from simulator.rules.changes import read_rule_changes
    from vm_sim.pipeline.parsing import parse_settings

    if given is None:
        return {}
    if isinstance(given, Mapping):
        read = read_rule_changes(given)
        confirmed = {} if read.confirmed is None else {"confirmed": read.confirmed}
        return {**read.values, **confirmed}
    if not isinstance(given, Iterable):
        raise InputError(f'{option} takes a dict, such as {{"players": 3}}, not {shown(given)}.')
    return {**parse_settings([given] if isinstance(given, str) else given, option)}


def parse_games(given: object) -> int:
    wanted = "a whole number from 1 to 10^12, such as 100000, 100k, 2M or 1e6"
    text = unquoted(given) if isinstance(given, str) else ""
    games: Decimal | int
    if re.fullmatch(r"[0-9][0-9_.,]{0,30} ?[kKmM]", text):
        games = values.as_decimal(text[:-1], "--games", True, wanted) * MULTIPLES[text[-1].lower()]
    else:
        values.as_decimal(ungrouped(given), "--games", True, wanted)  # for its fuller message
        games = values.as_int(ungrouped(given), "--games", typed=True)
    if not 1 <= games <= MAX_GAMES or games != int(games):
        raise InputError(f"--games must be {wanted}, not {shown(given)}.")
    return int(games)


def parse_seed(given: object) -> int:
    seed = as_count(given, "--seed", 0, MAX_SEED)
    if isinstance(given, float) and seed >= 2**53:
        raise InputError("--seed has lost digits, as any float this large does. Give an int.")
    return seed


def _parse_players(given: object) -> object:
    from simulator.rules.changes import RuleChanges

    changes = RuleChanges()
    changes.add("players", given, typed=True)
    return changes.values["players"]


def _parse_decision_limit(given: object) -> float:
    """Seconds, which may be infinite."""
    seconds = as_float(given, "--decision-limit", typed=True)
    if seconds and seconds < 1:
        raise InputError(
            f"--decision-limit must be 1 second or more, or 0 for none, not {seconds:g}."
        )
    return seconds or math.inf


def _parse_each_player(name: str, least: int, most: int, example: str, given: object) -> Traits:
    """From text with commas, a list or a single number."""
    if isinstance(given, str):
        given = unquoted(given).strip().removeprefix("[").removesuffix("]").split(",")
        values.refuse_split_numbers(given)
    items = [*given] if isinstance(given, Iterable) else [given]
    fix = f"Give a number from {least} to {most} for each player, as in --{name} {example}."
    if not items or isinstance(given, Set | Mapping | bytes):
        raise InputError(f"--{name} cannot be {shown(given)}. {fix}")

    def number_in(item: object) -> float:
        with suppress(InputError):
            if least <= (number := as_float(item, name, typed=True)) <= most:
                return number
        raise InputError(f"--{name} cannot hold {shown(item)}. {fix}")

    return tuple(map(number_in, items))


@dataclass(frozen=True)
class Shared:
    """Where a default is None, a run that is resumed keeps what it had."""

    games: int | None = option("N", "Games to play, such as 2500, 100k or 1e6.", parse=parse_games)
    bots: Any = option("A,B,...", f"{BOTS_HELP} Default: one competent bot in every seat.")
    players: int | None = option("N", "Short for --set players=N.", parse=_parse_players)
    fixed_seats: bool | None = option(help="Keep each bot in its seat, in the order given.")
    ages: Traits | None = option(
        "A,B,...",
        "Each player's age. Default: the order is drawn by lot.",
        parse=partial(_parse_each_player, "ages", 1, 120, "6,9,35,38"),
    )
    dexterity: Traits | None = option(
        "A,B,...",
        "What each player's hit chance is multiplied by.",
        parse=partial(_parse_each_player, "dexterity", 0, 10, "0.6,0.8,1,1"),
    )
    rules: RulesSource = option("FILE", "A TOML file of rules; `vm-sim rules` prints one.")
    set: dict[str, object] = option(
        "KEY=VALUE",
        "Change a rule. It can be repeated.",
        parse=read_changes,
        default={},
        repeats=True,
    )
    seed: int | None = option(
        "N", "The same seed gives the same games. Default: drawn by lot.", parse=parse_seed
    )
    workers: int | None = option(
        "N",
        "Threads to play on. Default: all usable cores.",
        parse=lambda given: as_count(given, "--workers", 1, MAX_WORKERS),
    )
    cluster: str | None = option("ADDRESS", "Play on a Dask scheduler, or on `local` processes.")
    decision_limit: float = option(
        "SECONDS",
        "Stop a bot stuck for so long. Default: 60; 0 is never.",
        parse=_parse_decision_limit,
        default=60.0,
    )
    out: str | PathLike[str] | None = option(
        "DIR", "Where results go. Default: a new folder in vm-sim-out/."
    )
    resume: bool = option(help="Finish the run in --out, or give it more --games.", default=False)
    force: bool = option(help="Replace vm-sim's own files in --out.", default=False)
    keep_games: bool | None = option(help="Also store a row for each game, as Parquet.")
    charts: bool = option(help="Write tables only: no charts, and no page.", default=True)
    xlsx: bool = option(help="Also write tables.xlsx, with a sheet for each table.", default=False)
    json: bool = option(help="Print nothing but one JSON object.", default=False, in_python=False)

    @property
    def changes(self) -> dict[str, object]:
        """What --set and --players say."""
        if self.players is None:
            return self.set
        if self.set.get("players", self.players) != self.players:
            raise InputError(
                f"--players {self.players} contradicts --set players={self.set['players']}. "
                "Keep one."
            )
        return self.set | {"players": self.players}


SHARED = declared_in(Shared)
# Those that bear on one game, as against a run of many.
OF_ONE_GAME = (
    *("rules", "set", "players", "seed", "bots", "fixed_seats"),
    *("ages", "dexterity", "decision_limit"),
)
