"""`sensitivity`: which rules matter most?"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from reports.measures.metrics import Metric
from reports.wording.rule_changes import IN_FORCE, label
from simulator.basics.errors import InputError
from simulator.records.arms import Arm
from simulator.records.record import Record, Settings
from simulator.rules.keys import KEYS, value_of
from simulator.rules.model import Rules
from vm_sim.experiments.changed_rules import (
    METRIC_OPTION,
    WITHOUT_SKILL,
    Texts,
    arms_for,
    chosen_metrics,
    games_each,
    played_by_name,
    varied,
)
from vm_sim.experiments.key_ranges import is_number, low_and_high, refuse_repeats, spans_in
from vm_sim.options.experiment import Experiment, Option, Plan
from vm_sim.options.parsing import parse_span
from vm_sim.options.shared import Shared
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

SHARE = 0.25  # of a key's value, by which it moves each way
NO_NUMBER = "not a number, so see readings or sweep"
NO_PLAY = "it only turns lengths into minutes"
BOT_PER_SEAT = "--bots names a bot for each seat"
NO_ROOM = "no value next to it, 0 aside, makes legal rules"


def sensitivity(
    vary: Texts | Mapping[str, tuple[float, float] | None] | None = None,
    *,
    metric: Texts | None = None,
    **shared: Unpack[Shared],
) -> Result:
    """Move each numeric key alone, a quarter down and a quarter up, and rank the effects.

    `vary` narrows the keys, and may give their ends. `metric` names what to measure; `skill` is
    measured only if named. The other keywords are those of `simulate`.

        vm_sim.sensitivity(["prices", "launch.chance=0.5..0.9"]).tables["sensitivity"]
    """
    return run_experiment(SENSITIVITY, shared, {"vary": vary, "metric": metric})


def _read_vary(given: object, rules: Rules) -> list[tuple[str, Any, Any]]:
    spans = [parse_span(text) for text in spans_in(given)]
    refuse_repeats(key for key, _, _ in spans)
    for key, _, _ in spans:
        if not is_number(KEYS[key]):
            raise InputError(
                f"{key} has no low and high, as it must be {KEYS[key].allowed}. "
                "Compare its values with `vm-sim sweep`."
            )
    return spans


def _moves(settings: Settings) -> tuple[dict[str, tuple[float, float]], dict[str, str]]:
    """Each key's low and high; and for each key that is skipped, why."""
    asked = settings.options["vary"]
    ends, skipped = {}, {}
    for key, low, high in asked or [(key, None, None) for key in KEYS]:
        if not asked and (why := _left_alone(key, settings)):
            skipped[key] = why
            continue
        if low is None:
            low, high = low_and_high(settings.rules, key, SHARE)
        if low < high:
            ends[key] = low, high
        else:
            skipped[key] = NO_ROOM
    if not ends:
        raise InputError(
            f"Nothing can move: for {', '.join(skipped)}, {NO_ROOM}. "
            "Name other keys, or give the ends, as in --vary KEY=0..1."
        )
    return ends, skipped


def _left_alone(key: str, settings: Settings) -> str:
    if not is_number(KEYS[key]):
        return NO_NUMBER
    if key == "seconds_per_turn":
        return NO_PLAY
    return BOT_PER_SEAT if key == "players" and len(settings.bots) > 1 else ""


def _name(rules: Rules, key: str, value: float) -> str:
    return IN_FORCE if value == value_of(rules, key) else label({key: value})


def _metrics(settings: Settings) -> list[Metric]:
    return chosen_metrics(settings, settings.options["metric"], WITHOUT_SKILL)


def _variants(settings: Settings) -> dict[str, Rules]:
    rules = settings.rules
    moved = {
        _name(rules, key, value): varied(rules, {key: value})
        for key, values in _moves(settings)[0].items()
        for value in values
    }
    return {IN_FORCE: rules} | moved


def _arms(settings: Settings) -> list[Arm]:
    metrics = _metrics(settings)
    variants = _variants(settings).items()
    return [arm for name, rules in variants for arm in arms_for(name, rules, settings, metrics)]


def _games(settings: Settings) -> int:
    return settings.games or games_each(len(_variants(settings)), _metrics(settings))


def _plan(settings: Settings) -> Plan:
    return Plan(len(_arms(settings)) * _games(settings))


def _play(settings: Settings, runner: "Runner") -> Record:
    ends, skipped = _moves(settings)
    notes = {
        "metrics": [metric.name for metric in _metrics(settings)],
        "moves": [
            {"key": key, "ends": [*values], "arms": [_name(settings.rules, key, v) for v in values]}
            for key, values in ends.items()
        ],
        "skipped": skipped,
    }
    return Record(settings, played_by_name(runner, _arms(settings), _games(settings)), notes)


SENSITIVITY = Experiment(
    "sensitivity",
    _plan,
    _play,
    _games,
    options={"vary": Option(_read_vary), "metric": METRIC_OPTION},
)
