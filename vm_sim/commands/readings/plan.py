"""`readings`: which findings survive if our assumptions are wrong?"""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import TYPE_CHECKING, Unpack

from reports.measures.judging import lengths_mislead
from reports.measures.metrics import WINS_ONLY, Metric
from reports.measures.settling import is_settled
from reports.measures.variants import IN_FORCE, OTHER_HABITS, Arms, most_wins, skill_arm
from simulator.records.arms import Arm
from simulator.records.record import Record
from simulator.rules.building import change_rules
from simulator.rules.keys import KEYS, Value, is_assumed, keys_of, value_of
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_AMOUNT
from simulator.running.early_stopping import play_until_settled
from simulator.running.schedules import balanced_table
from strategies.builtin import STYLE_NAMES
from strategies.loading.entrants import builtin
from vm_sim.commands.readings.options import (
    PICKING,
    Reading,
    ReadingsOutcome,
    ReadingsRecord,
    ReadingsSettings,
    styles_arm,
)
from vm_sim.pipeline.experiment import Experiment, Plan
from vm_sim.pipeline.key_ranges import low_and_high
from vm_sim.pipeline.opinions import second_opinions
from vm_sim.pipeline.people import with_people
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import Shared
from vm_sim.pipeline.steps import run_experiment
from vm_sim.pipeline.thresholds import GivenThresholds, threshold_option
from vm_sim.pipeline.variants import (
    arms_for,
    chosen_metrics,
    names_of,
    played_in_full,
    with_later_games,
)

if TYPE_CHECKING:
    from simulator.running.runner import Runner

DEFAULT_GAMES = 50_000
# The champion is slow, and its edge is large enough to show in fewer games.
SKILL_GAMES_DIVISOR = 4
METRICS = ("first_seat_edge", "youngest_edge", "minutes", "unfinished", "skill")
THRESHOLD_NAMES = ("seat_edge", "age_edge", "minutes", "unfinished", "bot_edge", "skill")
STYLE_TALLIES = WINS_ONLY | {"bot_seats"}

SHARE = 0.5  # of an assumed number, by which it moves each way
MAIN_NUMBERS = (
    *("start_berrys", "start_meat", "seconds_per_turn", "board.size", "islands.kuro"),
    *("deck.steal_crew", "deck.recruit", "wheel.berrys", "wheel.cards", "wheel.flag", "wheel.kuro"),
    *("launch.meat", "launch.per_turn", "launch.chance", "launch.falloff"),
)


def readings(*, threshold: GivenThresholds | None = None, **shared: Unpack[Shared]) -> Result:
    """Replay the main findings with each assumption changed alone, and say which of them hold.

    Confirmed and designed keys are left alone. `threshold` moves the audit's lines, as in
    {"minutes": 60}. The other keywords are those of `simulate`.

        vm_sim.readings(rules="my-box.toml").tables["questions"]
    """
    return run_experiment(READINGS, shared, {"threshold": threshold})


def _other_values(rules: Rules, name: str) -> list[Value]:
    key, value = KEYS[name], value_of(rules, name)
    if key.words:
        return [*key.words]
    if key.kind is bool:
        return [not value]
    if isinstance(value, list):
        scales = (1 - SHARE, 1 + SHARE)
        return [[min(ceil(face * scale), MAX_AMOUNT) for face in value] for scale in scales]
    return [*low_and_high(rules, name, SHARE)] if name in MAIN_NUMBERS else []


def _readings(rules: Rules) -> Iterator[Reading]:
    for key in keys_of(rules):
        for value in _other_values(rules, key) if is_assumed(rules, key) else ():
            if value != value_of(rules, key):
                yield Reading(key, value)


def _sized_arms(
    settings: ReadingsSettings, readings: list[Reading], metrics: list[Metric]
) -> list[tuple[Arm, int]]:
    """Each arm with its deals. The first is the mixed table that picks the best style."""
    games = settings.games or DEFAULT_GAMES
    styles = [builtin(name) for name in STYLE_NAMES]

    def mixed(name: str, rules: Rules) -> tuple[Arm, int]:
        arm = replace(balanced_table(name, rules, styles), keep=STYLE_TALLIES)
        arm = with_people(arm, settings)
        return arm, -(-games // arm.games_per_deal)

    others = {each.arm: change_rules(settings.rules, {each.key: each.value}) for each in readings}
    sized = [mixed(PICKING, settings.rules)]
    for name, rules in ({IN_FORCE: settings.rules} | others).items():
        for arm in arms_for(name, rules, settings, metrics):
            divisor = SKILL_GAMES_DIVISOR if arm.name == skill_arm(name) else 1
            sized.append((arm, -(-games // divisor)))
        sized.append(mixed(styles_arm(name), rules))
    return sized


def _plan(settings: ReadingsSettings) -> Plan:
    readings, metrics = [*_readings(settings.rules)], chosen_metrics(settings, None, METRICS)
    sized = _sized_arms(settings, readings, metrics)

    def play(runner: "Runner") -> ReadingsRecord:
        (picking, picking_deals), *rest = sized
        # The best style is picked on other games than it is judged on, so luck cannot flatter it.
        (picked,) = runner.play([picking], picking_deals, stage="picking")
        outcome = ReadingsOutcome(names_of(metrics), most_wins(picked), readings)
        # The rules in force say what each finding is, so they are played in full.
        own = [each for each in rest if each[0].name in _arms_of(IN_FORCE).values()]
        in_force, others = played_in_full(runner, own), [each for each in rest if each not in own]

        def record(arms: Arms) -> ReadingsRecord:
            return Record(settings, {**in_force, **arms, PICKING: picked}, outcome)

        still_open = None if settings.games else lambda arms: _still_open(record(arms))
        return record(play_until_settled(runner, others, still_open))

    plan = with_later_games(play, sized, second_opinions(settings, sized, OTHER_HABITS))
    return replace(plan, at_most=not settings.games)


def _arms_of(reading: str) -> dict[str, str]:
    """By the finding that rests on each. The other findings rest on the user's line-up."""
    return {"": reading, "skill": skill_arm(reading), "best_strategy": styles_arm(reading)}


def _still_open(record: ReadingsRecord) -> Iterator[list[str]]:
    from vm_sim.commands.readings.claims import claims

    for claim in claims(record, [each.arm for each in record.outcome.variants]):
        for reading in claim.readings("undecided") if claim.is_made else ():
            name = _arms_of(reading).get(claim.name, reading)
            found, lines = claim.estimates[reading], (claim.least, claim.most)
            is_hopeless = claim.name != "unfinished" and lengths_mislead(record.arms[name])
            if not is_hopeless and not is_settled(found, lines, claim.noticeable):
                yield [name]


READINGS = Experiment(
    "readings",
    _plan,
    stops_early=True,
    options={"threshold": threshold_option(THRESHOLD_NAMES)},
    second_opinions=True,
)
