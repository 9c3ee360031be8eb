"""The options that all commands share, and how they become a new run's settings."""

import json
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, TypedDict

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import as_bool, as_int, shown
from simulator.records.arms import Entrant
from simulator.records.record import Settings
from simulator.rules.changes import RuleChanges, read_rule_changes
from simulator.rules.files import RulesSource, explicit_keys, load_rules
from simulator.rules.model import Rules
from vm_sim.options.experiment import Experiment, Lineup
from vm_sim.options.lineup import GivenBot, load_bots
from vm_sim.options.parsing import parse_games, parse_seed, parse_settings

MAX_WORKERS = 1_024
# A drawn seed is short enough to copy by eye, and survives JSON readers that use floats.
DRAWN_SEEDS = 10**9

Changes = Mapping[str, object] | Iterable[str] | str


class Shared(TypedDict, total=False):
    """The keywords of every function that plays games. None stands for "not given"."""

    games: int | float | str | None
    players: int | str | None
    bots: GivenBot | Iterable[GivenBot] | None
    fixed_seats: bool | None
    rules: RulesSource
    set: Changes | None
    seed: int | str | None
    workers: int | str | None
    cluster: str | None
    out: str | PathLike[str] | None
    resume: bool
    force: bool
    keep_games: bool | None
    charts: bool


def refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in given:
        if name not in known:
            fix = did_you_mean(name, known) or f" The options are: {', '.join(known)}."
            raise InputError(f"There is no option called {name}.{fix}")


def refuse_options(shared: Shared, function: str, *names: str) -> None:
    """For shared options that mean nothing to one command."""
    for name in names:
        if shared.get(name) not in (None, False):
            raise InputError(f"{function} takes no {name}=. Leave it out.")


def dashed(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def flag(shared: Shared, name: str, default: bool = False) -> bool:
    value = shared.get(name)
    return default if value is None else as_bool(value, name)


def read_workers(shared: Shared) -> int | None:
    if shared.get("workers") is None:
        return None
    workers = as_int(shared["workers"], "--workers", typed=True)
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers must be from 1 to {MAX_WORKERS:,}, not {workers}.")
    return workers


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


def changes_in(shared: Shared) -> dict[str, object]:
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


def given_bots(experiment: Experiment, shared: Shared) -> tuple[Entrant, ...]:
    """The bots that the user named, if any."""
    given = shared.get("bots")
    bots = () if given is None else load_bots(given, experiment.lineup is Lineup.ANY)
    if experiment.lineup is Lineup.ONE and len(bots) > 1:
        raise InputError(f"{experiment.command} takes one bot, not {len(bots)}. Name just one.")
    return bots


def rules_for(experiment: Experiment, shared: Shared, bots: tuple[Entrant, ...]) -> Rules:
    """A bot for each seat sets the player count, and must agree with one that is given."""
    source, changes = shared.get("rules"), changes_in(shared)
    if experiment.lineup is not Lineup.SEATS or len(bots) < 2:
        return load_rules(source, changes)
    if "players" not in changes and "players" not in explicit_keys(source):
        try:
            changes |= read_rule_changes({"players": len(bots)}).values
        except InputError as error:
            raise InputError(
                f"--bots names {len(bots)} bots, one for each seat, but {error} "
                "`vm-sim compare` takes any number."
            ) from None
    rules = load_rules(source, changes)
    if rules.players != len(bots):
        raise InputError(
            f"--bots names {len(bots)} bots, one for each seat, but players is {rules.players}. "
            f"Name one bot or {rules.players}, or set players to {len(bots)}."
        )
    return rules


def given_options(experiment: Experiment, own: Mapping[str, Any], rules: Rules) -> dict[str, Any]:
    """The command's own options, if given, just as they come back from run.json."""
    return {
        name: json.loads(json.dumps(experiment.options[name].read(value, rules)))
        for name, value in own.items()
        if value is not None and not (isinstance(value, tuple) and not value)
    }


def new_settings(experiment: Experiment, shared: Shared, own: Mapping[str, Any]) -> Settings:
    games, seed = shared.get("games"), shared.get("seed")
    games = None if games is None else parse_games(games)
    seed = secrets.randbelow(DRAWN_SEEDS) if seed is None else parse_seed(seed)
    bots = given_bots(experiment, shared)
    rules = rules_for(experiment, shared, bots)
    options = given_options(experiment, own, rules)
    for name, option in experiment.options.items():
        if name not in options and option.required:
            raise InputError(option.required)
        options.setdefault(name, json.loads(json.dumps(option.default)))
    settings = Settings(
        command=experiment.command,
        rules=rules,
        seed=seed,
        games=games,
        bots=bots or load_bots(experiment.default_bots(rules), experiment.lineup is Lineup.ANY),
        fixed_seats=flag(shared, "fixed_seats"),
        keep_games=flag(shared, "keep_games"),
        options=options,
    )
    if games is not None:
        return settings
    default = experiment.default_games
    return replace(settings, games=default(settings) if callable(default) else default)
