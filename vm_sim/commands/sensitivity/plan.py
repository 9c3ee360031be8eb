"""`sensitivity`: which rules matter most?"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Unpack

from reports.measures.metrics import Metric
from reports.measures.variants import (
    IN_FORCE,
    MAIN_METRICS,
    OTHER_HABITS,
    Arms,
    skill_arm,
    variant_arm,
)
from simulator.basics.errors import InputError
from simulator.rules.changes import find_key
from simulator.rules.keys import Value, is_clock, key_named, keys_of, value_of
from simulator.rules.model import Rules
from vm_sim.commands.sensitivity.options import (
    Move,
    SensitivityOutcome,
    SensitivitySettings,
    Span,
)
from vm_sim.pipeline.experiment import Experiment, Option, Plan, Request
from vm_sim.pipeline.key_ranges import is_number, low_and_high, refuse_repeats, spans_in
from vm_sim.pipeline.parsing import parse_span
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import Shared
from vm_sim.pipeline.steps import run_experiment
from vm_sim.pipeline.variants import (
    METRIC_OPTION,
    WITHOUT_SKILL,
    Texts,
    chosen_metrics,
    games_each,
    names_of,
    open_changes,
    plan_of_variants,
    varied,
)

SHARE = 0.25  # of a key's value, by which it moves each way
# Of the least noticeable difference. Keys are ranked here; `diff` looks closer at any one.
NARROW = 1 / 3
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


def _read_vary(given: object, request: Request) -> list[tuple[str, Value | None, Value | None]]:
    spans = [parse_span(text) for text in spans_in(given, request.rules)]
    keys = [span[0] for span in spans]
    refuse_repeats(keys)
    for key in (find_key(name, request.rules) for name in keys):
        if not is_number(key):
            raise InputError(
                f"{key.name} has no low and high, as it must be {key.allowed}. "
                "Compare its values with `vm-sim sweep`."
            )
    return spans


def _moves(settings: SensitivitySettings) -> tuple[list[Move], dict[str, str]]:
    """The keys that move; and for each key that is skipped, why."""
    asked = settings.options.vary
    moves, skipped = [], {}
    # An edition's names and steps are not worth listing as skipped.
    keys = [name for name, key in keys_of(settings.rules).items() if key.rule or is_number(key)]
    for key, low, high in asked or map(Span, keys):
        if not asked and (why := _left_alone(key, settings)):
            skipped[key] = why
            continue
        if low is None or high is None:
            low, high = low_and_high(settings.rules, key, SHARE)
        if low < high:
            arms = _arm(settings.rules, key, low), _arm(settings.rules, key, high)
            moves.append(Move(key, (low, high), arms))
        else:
            skipped[key] = NO_ROOM
    if not moves:
        raise InputError(
            f"Nothing can move: for {', '.join(skipped)}, {NO_ROOM}. "
            "Name other keys, or give the ends, as in --vary KEY=0..1."
        )
    return moves, skipped


def _left_alone(key: str, settings: SensitivitySettings) -> str:
    if not is_number(key_named(key)):
        return NO_NUMBER
    if is_clock(key):
        return NO_PLAY
    return BOT_PER_SEAT if key == "players" and len(settings.bots) > 1 else ""


def _arm(rules: Rules, key: str, value: float) -> str:
    return IN_FORCE if value == value_of(rules, key) else variant_arm({key: value})


def _metrics(settings: SensitivitySettings) -> list[Metric]:
    return chosen_metrics(settings, settings.options.metric, WITHOUT_SKILL)


def _games(settings: SensitivitySettings) -> int:
    if settings.games:
        return settings.games
    moves, _ = _moves(settings)
    variants = {IN_FORCE, *(arm for move in moves for arm in move.arms)}
    return games_each(len(variants), _metrics(settings))


def _plan(settings: SensitivitySettings) -> Plan:
    metrics, (moves, skipped) = _metrics(settings), _moves(settings)
    variants = {IN_FORCE: settings.rules} | {
        arm: varied(settings.rules, {move.key: end})
        for move in moves
        for end, arm in zip(move.ends, move.arms, strict=True)
    }
    outcome = SensitivityOutcome(names_of(metrics), moves, skipped)
    # Only the metrics that the findings speak of are waited for.
    shown = [metric for metric in metrics if settings.options.metric or metric.name in MAIN_METRICS]
    games, still_open = _games(settings), partial(_still_open, shown, moves)
    return plan_of_variants(settings, variants, metrics, games, outcome, OTHER_HABITS, still_open)


def _still_open(metrics: list[Metric], moves: list[Move], arms: Arms) -> Iterator[list[str]]:
    """A key's low and high stay on the same deals. So keys with an end in force go on together."""
    tied = [arm for move in moves if IN_FORCE in move.arms for arm in move.arms]
    for move in moves:
        for names in open_changes(arms, metrics, *move.arms, share=NARROW):
            is_skill = names[0] != move.arms[0]
            others = tied if IN_FORCE in move.arms else []
            yield [*names, *(map(skill_arm, others) if is_skill else others)]


SENSITIVITY = Experiment(
    "sensitivity",
    _plan,
    stops_early=True,
    options={"vary": Option(_read_vary), "metric": METRIC_OPTION},
    second_opinions=True,
)
