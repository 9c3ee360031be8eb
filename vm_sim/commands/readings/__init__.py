"""`readings`: which findings survive if our assumptions are wrong?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, NamedTuple

from reports.measures.findings import open_arms
from reports.measures.metrics import WINS_ONLY, Metric
from reports.measures.variants import IN_FORCE, Arms, VariantsOutcome, most_wins, variant_arm
from simulator.basics.errors import InputError
from simulator.records.record import Record, Settings
from simulator.rules.building import change_rules
from simulator.rules.keys import KEYS, Value, is_assumed, keys_of, value_of
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_AMOUNT
from simulator.running.early_stopping import Sized, play_until_settled
from simulator.running.runner import Runner
from simulator.running.schedules import balanced_table
from strategies.builtin import STYLE_NAMES
from strategies.loading.entrants import builtin
from vm_sim.commands.readings.claims import claims, styles_arm
from vm_sim.pipeline import variants
from vm_sim.pipeline.command import Plan, Result
from vm_sim.pipeline.key_ranges import low_and_high
from vm_sim.pipeline.lineup import with_people
from vm_sim.pipeline.thresholds import threshold_field

DEFAULT_GAMES = 50_000
# The champion is slow, and its edge is large enough to show in fewer games.
SKILL_GAMES_DIVISOR = 4
METRICS = ("first_seat_edge", "youngest_edge", "minutes", "unfinished", "skill")
THRESHOLD_NAMES = ("seat_edge", "age_edge", "minutes", "unfinished", "bot_edge", "skill")
PICKING = "picking-the-best-style"  # the arm
PACE = "seconds_per_turn"
STYLE_TALLIES = WINS_ONLY | {"bot_seats"}

SHARE = 0.5  # of an assumed number, by which it moves each way
MAIN_NUMBERS = (
    *("start_berrys", "start_meat", "seconds_per_turn", "board.size", "islands.kuro"),
    *("deck.steal_crew", "deck.recruit", "wheel.berrys", "wheel.cards", "wheel.flag", "wheel.kuro"),
    *("launch.meat", "launch.per_turn", "launch.chance", "launch.falloff"),
)


class Reading(NamedTuple):
    key: str
    value: Value

    @property
    def arm(self) -> str:
        return variant_arm({self.key: self.value})


@dataclass(frozen=True)
class ReadingsOptions:
    threshold: dict[str, float] = threshold_field(THRESHOLD_NAMES)


@dataclass(frozen=True)
class ReadingsOutcome(VariantsOutcome):
    best_style: int  # its place among the entrants of each arm of styles
    variants: list[Reading]


ReadingsRecord = Record[ReadingsOptions, ReadingsOutcome]


def _other_values(rules: Rules, name: str) -> list[Value]:
    key, value = KEYS[name], value_of(rules, name)
    if key.words:
        return [*key.readings]
    if key.kind is bool:
        return [not value]
    if isinstance(value, list):
        scales = (1 - SHARE, 1 + SHARE)
        return [[min(ceil(face * scale), MAX_AMOUNT) for face in value] for scale in scales]
    return [*low_and_high(rules, name, SHARE)] if name in MAIN_NUMBERS else []


def _readings(rules: Rules) -> Iterator[tuple[Reading, Rules]]:
    for key in (key for key in keys_of(rules) if is_assumed(rules, key)):
        for value in _other_values(rules, key):
            with suppress(InputError):  # An edition's steps may make no game under another reading.
                if value != value_of(rules, key):
                    yield Reading(key, value), change_rules(rules, {key: value})


def _mixed_table(name: str, rules: Rules, settings: Settings) -> Sized:
    styles = [builtin(style) for style in STYLE_NAMES]
    arm = with_people(replace(balanced_table(name, rules, styles), keep=STYLE_TALLIES), settings)
    return arm, -(-(settings.games or DEFAULT_GAMES) // arm.games_per_deal)


def _sized(name: str, rules: Rules, settings: Settings, metrics: list[Metric]) -> list[Sized]:
    """The arms of one reading."""
    games = settings.games or DEFAULT_GAMES
    lineup, skill = variants.arms_for(name, rules, settings, metrics)
    styles = _mixed_table(styles_arm(name), rules, settings)
    return [(lineup, games), (skill, -(-games // SKILL_GAMES_DIVISOR)), styles]


def _plan(settings: Settings[ReadingsOptions]) -> Plan:
    metrics, tried = variants.chosen_metrics(settings, None, METRICS), [*_readings(settings.rules)]
    picking = _mixed_table(PICKING, settings.rules, settings)
    own = _sized(IN_FORCE, settings.rules, settings, metrics)
    # The pace of a turn changes no game, so `claims` can do without those arms.
    new = [(each, rules) for each, rules in tried if settings.games or each.key != PACE]
    others = [arm for each, rules in new for arm in _sized(each.arm, rules, settings, metrics)]

    def play(runner: Runner) -> ReadingsRecord:
        # The best style is picked on other games than it is judged on, so luck cannot flatter it.
        (picked,) = runner.play([picking[0]], picking[1], stage="picking")
        names, readings = [metric.name for metric in metrics], [reading for reading, _ in tried]
        outcome = ReadingsOutcome(names, most_wins(picked), readings)
        # The rules in force say what each finding is, so they are played in full.
        in_force = play_until_settled(runner, own, None)

        def record(arms: Arms) -> ReadingsRecord:
            return Record(settings, {**in_force, **arms, PICKING: picked}, outcome)

        def still_open(arms: Arms) -> Iterator[tuple[str, ...]]:
            made = (claim for claim in claims(record(arms)) if claim.is_made)
            undecided = ((claim, name) for claim in made for name in claim.readings("undecided"))
            return open_arms(claim.findings[name] for claim, name in undecided if name in arms)

        return record(play_until_settled(runner, others, None if settings.games else still_open))

    return variants.with_opinions(settings, play, [picking, *own, *others])


READINGS = variants.command(
    name="readings",
    place=110,
    help="""Which findings survive if our assumptions are wrong?

    Replays the main findings with each assumption changed alone, and ends with what to check
    against a real copy of the game. Keys that --rules lists as confirmed are left alone.

    Examples:
      vm-sim readings
      vm-sim readings --rules my-box.toml --threshold minutes=60
    """,
    each="table of each reading",
    most="50k",
    options=ReadingsOptions,
    outcome=ReadingsOutcome,
    plan=_plan,
)


@READINGS.function
def readings(**options: Any) -> Result:
    """Replay the main findings with each assumption changed alone, and say which of them hold.

    Confirmed and designed keys are left alone. `threshold` moves the audit's lines, as in
    {"minutes": 60}. The other keywords are those of `simulate`.

        vm_sim.readings(rules="my-box.toml").tables["questions"]
    """
    return READINGS.run(options)
