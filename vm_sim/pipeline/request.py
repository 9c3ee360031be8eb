"""What the user gave becomes a new run's settings; and settings become plain JSON."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from simulator.basics.errors import InputError
from simulator.records.arms import Arm, Entrant
from simulator.records.record import Settings
from simulator.rules.building import RulesSource, change_rules, explicit_values, load_rules
from simulator.rules.changes import read_rule_changes
from simulator.rules.model import Rules
from strategies.builtin import DEFAULT_LINEUP
from vm_sim.pipeline.command import Experiment, Given, Lineup, Request
from vm_sim.pipeline.lineup import load_bots, persons_of, users_lineup_arm
from vm_sim.pipeline.options import OptionsT, Shared, is_given

# A drawn seed is short enough to copy by eye, and survives JSON readers that use floats.
DRAWN_SEEDS = 10**9
RUN = "run"  # the command that plays one line-up, and its only arm


def read_request(
    experiment: Experiment[Any], given: Given, shared: Shared, resumed: Settings | None = None
) -> Request:
    """Where no rules are given, changes apply to those of the run that is `resumed`."""
    named = experiment.named_bots(given)
    bots = () if named is None else load_bots(named, experiment.lineup is Lineup.ANY)
    if experiment.lineup is Lineup.ONE and len(bots) > 1:
        raise InputError(f"{experiment.key} takes one bot, not {len(bots)}. Name just one.")
    if resumed and shared.rules is None:
        return Request(bots, shared.changes, change_rules(resumed.rules, shared.changes), given)
    seated = bots or (resumed.bots if resumed else ())
    rules = rules_for(
        shared.rules, shared.changes, seated if experiment.lineup is Lineup.SEATS else ()
    )
    return Request(bots, shared.changes, rules, given)


def rules_for(
    source: RulesSource, changes: Mapping[str, object], bots: tuple[Entrant, ...]
) -> Rules:
    """A bot for each seat sets the player count, and must agree with one that is given."""
    if len(bots) < 2:
        return load_rules(source, changes)
    if "players" not in changes and "players" not in explicit_values(source):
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
    read = {}
    for name, option in experiment.own.items():
        if is_given(value := given.get(name)):
            value = option.read(value, request) if option.read else option.parsed(name, value)
            read[name] = as_stored(value) if option.stored else value
    return read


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


def steering_library(experiment: Experiment[Any]) -> str:
    """Its name and its installed version, or nothing."""
    if not experiment.steered_by:
        return ""
    from importlib.metadata import version

    return f"{experiment.steered_by} {version(experiment.steered_by)}"


def as_stored(value: object) -> Any:
    return json.loads(json.dumps(value, default=asdict))


def new_settings(
    experiment: Experiment[OptionsT], given: Given, shared: Shared
) -> Settings[OptionsT]:
    request = read_request(experiment, given, shared)
    read = read_own(experiment, given, request)
    for name, option in experiment.own.items():
        if name not in read and option.required:
            raise InputError(option.required)
        if option.default is not None and option.stored:
            read.setdefault(name, option.default)
    options, apart = with_own(experiment, read, read), experiment.lineup is Lineup.ANY
    main_bot, default_bots = experiment.main_bot, experiment.default_bots
    bots = request.bots or load_bots(
        main_bot(options) if main_bot else default_bots(request.rules), apart
    )
    settings: Settings[Any] = replace(
        _settings(experiment.key, shared, request.rules, bots),
        games=shared.games or experiment.default_games,
        options=options,
        second_opinions=experiment.second_opinions and not request.bots,
        steered_by=steering_library(experiment),
    )
    if not apart and len(bots) == 1:
        persons_of(settings, settings.rules.players)  # refuses a wrong count
    return settings


def _settings(command: str, shared: Shared, rules: Rules, bots: tuple[Entrant, ...]) -> Settings:
    return Settings(
        command=command,
        rules=rules,
        seed=secrets.randbelow(DRAWN_SEEDS) if shared.seed is None else shared.seed,
        games=shared.games,
        bots=bots,
        fixed_seats=bool(shared.fixed_seats),
        keep_games=bool(shared.keep_games),
        ages=shared.ages or (),
        dexterity=shared.dexterity or (),
    )


def described_arm(shared: Shared) -> tuple[Arm, int]:
    """The arm and the seed that `run` would play with these options."""
    bots = () if shared.bots is None else load_bots(shared.bots)
    rules = rules_for(shared.rules, shared.changes, bots)
    settings = _settings(RUN, shared, rules, bots or load_bots(DEFAULT_LINEUP[: rules.players]))
    return users_lineup_arm(RUN, rules, settings), settings.seed
