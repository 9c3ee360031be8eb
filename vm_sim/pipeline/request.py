"""What the user gave becomes a new run's settings."""

import secrets
from dataclasses import replace
from typing import Any

from simulator.basics.errors import InputError
from simulator.records.arms import Arm, Entrant
from simulator.records.record import Settings
from simulator.rules.building import RulesSource, change_rules, explicit_values, load_rules
from simulator.rules.changes import read_rule_changes
from simulator.rules.model import Rules
from strategies.builtin import COMPETENT, DEFAULT_LINEUP
from vm_sim.pipeline.command import Experiment, Given, Lineup, Request
from vm_sim.pipeline.lineup import load_bots, persons_of, users_lineup_arm
from vm_sim.pipeline.options import Shared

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
    known = bots or (resumed.bots if resumed else ())
    seated = known if experiment.lineup is Lineup.SEATS else ()
    return Request(bots, shared.changes, rules_for(shared.rules, shared.changes, seated), given)


def rules_for(source: RulesSource, changes: Given, bots: tuple[Entrant, ...]) -> Rules:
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


def new_settings(experiment: Experiment[Any], given: Given, shared: Shared) -> Settings[Any]:
    request = read_request(experiment, given, shared)
    read = experiment.read_own(request)
    for name, option in experiment.own.items():
        if name not in read and option.required:
            raise InputError(option.required)
        if option.default is not None and option.stored:
            read.setdefault(name, option.default)
    options, apart = experiment.options_from(read, read), experiment.lineup is Lineup.ANY
    default_bots = experiment.default_bots or (lambda *_: [COMPETENT])
    bots = request.bots or load_bots(default_bots(request.rules, options), apart)
    settings: Settings[Any] = replace(
        _settings(experiment.key, shared, request.rules, bots),
        games=shared.games or experiment.default_games,
        options=options,
        second_opinions=experiment.second_opinions and not request.bots,
        steered_by=experiment.steering_library,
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
