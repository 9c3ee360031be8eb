"""The door: what the user gave is parsed here, once, and becomes a new run's settings."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from simulator.basics.errors import InputError
from simulator.records.arms import Entrant
from simulator.records.record import Settings
from simulator.rules.building import RulesSource, change_rules, explicit_keys, load_rules
from simulator.rules.changes import read_rule_changes
from simulator.rules.model import Rules
from vm_sim.pipeline.command import Experiment, Given, Lineup, OptionsT, Request
from vm_sim.pipeline.lineup import load_bots
from vm_sim.pipeline.options import is_given
from vm_sim.pipeline.parsing import parse_games, parse_seed
from vm_sim.pipeline.people import TRAITS, persons_of, read_trait
from vm_sim.pipeline.shared import changes_in, flag

# A drawn seed is short enough to copy by eye, and survives JSON readers that use floats.
DRAWN_SEEDS = 10**9


def read_request(
    experiment: Experiment[Any], shared: Given, resumed: Settings | None = None
) -> Request:
    """Where no rules are given, changes apply to those of the run that is `resumed`."""
    games = None if shared.get("games") is None else parse_games(shared["games"])
    seed = None if shared.get("seed") is None else parse_seed(shared["seed"])
    bots = _given_bots(experiment, shared)
    source, changes = shared.get("rules"), changes_in(shared)
    if resumed and source is None:
        rules = change_rules(resumed.rules, changes)
    else:
        seated = bots or (resumed.bots if resumed else ())
        rules = rules_for(source, changes, seated if experiment.lineup is Lineup.SEATS else ())
    fixed_seats, keep_games = (
        None if shared.get(name) is None else flag(shared, name)
        for name in ("fixed_seats", "keep_games")
    )
    ages, dexterity = (read_trait(name, shared.get(name)) for name in TRAITS)
    return Request(games, seed, bots, changes, rules, fixed_seats, keep_games, ages, dexterity)


def _given_bots(experiment: Experiment[Any], shared: Given) -> tuple[Entrant, ...]:
    given = experiment.named_bots(shared)
    bots = () if given is None else load_bots(given, experiment.lineup is Lineup.ANY)
    if experiment.lineup is Lineup.ONE and len(bots) > 1:
        raise InputError(f"{experiment.key} takes one bot, not {len(bots)}. Name just one.")
    return bots


def rules_for(
    source: RulesSource, changes: Mapping[str, object], bots: tuple[Entrant, ...]
) -> Rules:
    """A bot for each seat sets the player count, and must agree with one that is given."""
    if len(bots) < 2:
        return load_rules(source, changes)
    if "players" not in changes and "players" not in explicit_keys(source):
        try:
            changes = {**changes, **read_rule_changes({"players": len(bots)}).values}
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


def read_own(experiment: Experiment[Any], given: Given, request: Request) -> dict[str, Any]:
    """Those of the command's own options that were given. Stored ones are as run.json has them."""
    return {
        name: as_stored(value) if option.stored else value
        for name, option in experiment.own.items()
        if is_given(given.get(name))
        for value in [option.read(given[name], request)]
    }


def with_own(experiment: Experiment[OptionsT], stored: Given, read: Given) -> OptionsT:
    """The `stored` options, with those of `read` that are never stored."""
    unstored = {name: value for name, value in read.items() if not experiment.own[name].stored}
    options: Any = experiment.options_from({n: v for n, v in stored.items() if n not in unstored})
    return replace(options, **unstored)  # type: ignore[no-any-return]


def plain_settings(experiment: Experiment[Any], settings: Settings[Any]) -> Settings[Given]:
    """For storage, which knows no command."""
    stored = [name for name, option in experiment.own.items() if option.stored]
    options = {name: as_stored(getattr(settings.options, name)) for name in stored}
    return replace(settings, options=options)


def plain_outcome(outcome: Any) -> Given:
    """Without the fields that have their defaults."""
    defaults = {field.name: field.default for field in fields(outcome)}
    return {name: value for name, value in asdict(outcome).items() if value != defaults[name]}


def steering_library(experiment: Experiment[Any]) -> str:
    """Its name and its installed version, or nothing."""
    if not experiment.steered_by:
        return ""
    from importlib.metadata import version

    return f"{experiment.steered_by} {version(experiment.steered_by)}"


def as_stored(value: object) -> Any:
    return json.loads(json.dumps(value, default=asdict))


def new_settings(
    experiment: Experiment[OptionsT], shared: Given, own: Given | None = None
) -> Settings[OptionsT]:
    request = read_request(experiment, shared)
    options = read_own(experiment, shared, request)
    for name, option in experiment.own.items():
        if name not in options and option.required:
            raise InputError(option.required)
        if option.default is not None and option.stored:
            options.setdefault(name, option.default)
    apart = experiment.lineup is Lineup.ANY
    typed = with_own(experiment, options, options)
    bots = request.bots or load_bots(
        experiment.main_bot(typed)
        if experiment.main_bot
        else experiment.default_bots(request.rules),
        apart,
    )
    settings: Settings[OptionsT] = Settings(
        command=experiment.key,
        rules=request.rules,
        seed=secrets.randbelow(DRAWN_SEEDS) if request.seed is None else request.seed,
        games=request.games,
        bots=bots,
        fixed_seats=bool(request.fixed_seats),
        keep_games=bool(request.keep_games),
        second_opinions=experiment.second_opinions and not request.bots,
        options=typed,
        steered_by=steering_library(experiment),
        ages=request.ages or (),
        dexterity=request.dexterity or (),
    )
    if not apart and len(settings.bots) == 1:
        persons_of(settings, settings.rules.players)  # refuses a wrong count
    if request.games is not None or experiment.stops_early:
        return settings
    default = experiment.default_games
    return replace(settings, games=default(settings) if callable(default) else default)
