"""`readings`: which findings survive if our assumptions are wrong?"""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import TYPE_CHECKING, Unpack

from reports.measures.metrics import WINS_ONLY, Metric
from reports.wording.rule_changes import IN_FORCE, label, most_wins, skill_arm, styles_arm
from simulator.records.arms import Arm
from simulator.records.record import Record, Settings
from simulator.rules.building import change_rules
from simulator.rules.keys import KEYS, Value, is_assumed, value_of
from simulator.rules.limits import MAX_AMOUNT
from simulator.rules.model import Rules
from simulator.running.schedules import balanced_table
from strategies.builtin import STYLE_NAMES
from strategies.loading.entrants import builtin
from vm_sim.experiments.changed_rules import arms_for, chosen_metrics, played_by_name
from vm_sim.experiments.key_ranges import low_and_high
from vm_sim.options.experiment import Experiment, Plan
from vm_sim.options.shared import Shared
from vm_sim.options.thresholds import GivenThresholds, threshold_option
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

DEFAULT_GAMES = 50_000
# The champion is slow, and its edge is large enough to show in fewer games.
SKILL_GAMES_DIVISOR = 4
METRICS = ("first_seat_edge", "youngest_edge", "minutes", "unfinished", "skill")
THRESHOLD_NAMES = ("seat_edge", "age_edge", "minutes", "unfinished", "bot_edge", "skill")
STYLE_TALLIES = WINS_ONLY | {"bot_seats"}
PICKING = "picking-the-best-style"

SHARE = 0.5  # of an assumed number, by which it moves each way
MAIN_NUMBERS = (
    *("start_berrys", "start_meat", "seconds_per_turn", "board.size", "islands.kuro"),
    *("deck.steal_crew", "deck.recruit", "wheel.berrys", "wheel.cards", "wheel.flag", "wheel.kuro"),
    *("launch.meat", "launch.per_turn", "launch.chance", "launch.falloff"),
)


def readings(*, threshold: GivenThresholds | None = None, **shared: Unpack[Shared]) -> Result:
    """Replay the main findings with each assumption changed alone, and say which of them hold.

    Confirmed keys are left alone. `threshold` moves the audit's lines, as in {"minutes": 60}.
    The other keywords are those of `simulate`.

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


def _variants(rules: Rules) -> Iterator[tuple[str, Value, Rules]]:
    for key in KEYS:
        for value in _other_values(rules, key) if is_assumed(rules, key) else ():
            if value != value_of(rules, key):
                yield key, value, change_rules(rules, {key: value})


def _metrics(settings: Settings) -> list[Metric]:
    return chosen_metrics(settings, None, METRICS)


def _sized_arms(settings: Settings) -> list[tuple[Arm, int]]:
    """Each arm with its deals. The first is the mixed table that picks the best style."""
    games, metrics = settings.games or DEFAULT_GAMES, _metrics(settings)
    styles = [builtin(name) for name in STYLE_NAMES]

    def mixed(name: str, rules: Rules) -> tuple[Arm, int]:
        arm = replace(balanced_table(name, rules, styles), keep=STYLE_TALLIES)
        return arm, -(-games // arm.games_per_deal)

    others = {label({key: value}): rules for key, value, rules in _variants(settings.rules)}
    sized = [mixed(PICKING, settings.rules)]
    for name, rules in ({IN_FORCE: settings.rules} | others).items():
        for arm in arms_for(name, rules, settings, metrics):
            divisor = SKILL_GAMES_DIVISOR if arm.name == skill_arm(name) else 1
            sized.append((arm, -(-games // divisor)))
        sized.append(mixed(styles_arm(name), rules))
    return sized


def _plan(settings: Settings) -> Plan:
    return Plan(sum(deals * arm.games_per_deal for arm, deals in _sized_arms(settings)))


def _play(settings: Settings, runner: "Runner") -> Record:
    (picking, picking_deals), *sized = _sized_arms(settings)
    # The best style is picked on other games than it is judged on, so luck cannot flatter it.
    (picked,) = runner.play([picking], picking_deals, stage="picking")
    arms = played_by_name(runner, [arm for arm, _ in sized], [deals for _, deals in sized])
    notes = {
        "metrics": [metric.name for metric in _metrics(settings)],
        "best_style": most_wins(picked),
        "variants": [[key, value] for key, value, _ in _variants(settings.rules)],
    }
    return Record(settings, arms | {PICKING: picked}, notes)


READINGS = Experiment(
    "readings",
    _plan,
    _play,
    DEFAULT_GAMES,
    options={"threshold": threshold_option(THRESHOLD_NAMES)},
)
