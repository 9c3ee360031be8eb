"""The options that all commands share, as they are given."""

import math
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, TypedDict

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import as_bool, as_float, as_int, shown
from simulator.engine.bot_interface import DECISION_SECONDS
from simulator.rules.building import RulesSource
from simulator.rules.changes import RuleChanges, read_rule_changes
from vm_sim.pipeline.lineup import GivenBot
from vm_sim.pipeline.parsing import parse_settings

MAX_WORKERS = 1_024

Changes = Mapping[str, object] | Iterable[str] | str


class Shared(TypedDict, total=False):
    """The keywords of every function that plays games. None stands for "not given"."""

    games: int | float | str | None
    players: int | str | None
    bots: GivenBot | Iterable[GivenBot] | None
    fixed_seats: bool | None
    ages: Iterable[float] | float | str | None
    dexterity: Iterable[float] | float | str | None
    rules: RulesSource
    set: Changes | None
    seed: int | str | None
    workers: int | str | None
    cluster: str | None
    decision_limit: float | str | None
    out: str | PathLike[str] | None
    resume: bool
    force: bool
    keep_games: bool | None
    charts: bool
    xlsx: bool | None


def refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in given:
        if name not in known:
            fix = did_you_mean(name, known) or f" The options are: {', '.join(known)}."
            raise InputError(f"There is no option called {name}.{fix}")


def refuse_options(shared: Mapping[str, Any], function: str, *names: str) -> None:
    """For shared options that mean nothing to one command."""
    for name in names:
        if shared.get(name) is not None and shared.get(name) is not False:
            raise InputError(f"{function} takes no {name}=. Leave it out.")


def dashed(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def flag(shared: Mapping[str, Any], name: str, default: bool = False) -> bool:
    value = shared.get(name)
    return default if value is None else as_bool(value, name)


def read_workers(shared: Mapping[str, Any]) -> int | None:
    if shared.get("workers") is None:
        return None
    workers = as_int(shared["workers"], "--workers", typed=True)
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers must be from 1 to {MAX_WORKERS:,}, not {workers}.")
    return workers


def read_decision_limit(shared: Mapping[str, Any]) -> float:
    """Seconds, which may be infinite."""
    if shared.get("decision_limit") is None:
        return DECISION_SECONDS
    seconds = as_float(shared["decision_limit"], "--decision-limit", typed=True)
    if seconds and seconds < 1:
        raise InputError(
            f"--decision-limit must be 1 second or more, or 0 for none, not {seconds:g}."
        )
    return seconds or math.inf


def read_changes(given: Changes | None, option: str = "--set") -> dict[str, object]:
    """Keys and values from a dict, or from texts such as "prices.card=2"."""
    if given is None:
        return {}
    if isinstance(given, Mapping):
        read = read_rule_changes(given)
        confirmed = {} if read.confirmed is None else {"confirmed": read.confirmed}
        return {**read.values, **confirmed}
    if not isinstance(given, Iterable):
        raise InputError(f'{option} takes a dict, such as {{"players": 3}}, not {shown(given)}.')
    return {**parse_settings([given] if isinstance(given, str) else given, option)}


def changes_in(shared: Mapping[str, Any]) -> dict[str, object]:
    """What --set and --players say."""
    changes = read_changes(shared.get("set"))
    if shared.get("players") is not None:
        players = RuleChanges()
        players.add("players", shared["players"], typed=True)
        count = players.values["players"]
        if changes.setdefault("players", count) != count:
            raise InputError(
                f"--players {count} contradicts --set players={changes['players']}. Keep one."
            )
    return changes
