"""`sensitivity`: which rules matter most?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from reports.measures.changes import Change, in_step
from reports.measures.findings import Finding
from reports.measures.metrics import Metric
from reports.measures.variants import IN_FORCE, MAIN_METRICS, Arms, VariantsOutcome, variant_arm
from simulator.basics.errors import InputError
from simulator.records.record import Settings
from simulator.rules.changes import find_key
from simulator.rules.keys import Value, is_clock, key_named, keys_of, value_of
from vm_sim.pipeline import variants
from vm_sim.pipeline.command import Plan, Request, Result, option
from vm_sim.pipeline.key_ranges import is_number, low_and_high, spans_in
from vm_sim.pipeline.parsing import parse_span, refuse_repeats
from vm_sim.pipeline.variants import Texts, chosen_metrics, metric_option

SHARE = 0.25  # of a key's value, by which it moves each way
# Of the least noticeable difference. Keys are ranked here; `diff` looks closer at any one.
NARROW = 1 / 3
NO_ROOM = "no value next to it, 0 aside, makes legal rules"

Number = int | float  # a whole number stays one, as keys are shown as they are written
Span = tuple[str, Number | None, Number | None]  # a key, and its ends if the user gives them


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


@dataclass(frozen=True)
class SensitivityOptions:
    vary: list[Span] | None = option(
        "KEY[=LOW..HIGH]",
        "Move only this key, or a group such as deck. It can be repeated.",
        read=_read_vary,
        repeats=True,
    )
    metric: list[str] | None = metric_option()


@dataclass(frozen=True)
class Move:
    key: str
    ends: tuple[Number, Number]  # its low and high
    arms: tuple[str, str]  # at each end


@dataclass(frozen=True)
class SensitivityOutcome(VariantsOutcome):
    moves: list[Move]
    skipped: dict[str, str]  # why, by key


def _moves(settings: Settings[SensitivityOptions]) -> tuple[list[Move], dict[str, str]]:
    """The keys that move; and for each key that is skipped, why."""
    asked, rules, moves, skipped = settings.options.vary, settings.rules, [], {}
    # An edition's names and steps are not worth listing as skipped.
    keys = [name for name, key in keys_of(rules).items() if key.rule or is_number(key)]
    for key, low, high in asked or [(key, None, None) for key in keys]:
        if not asked and (why := _left_alone(key, settings)):
            skipped[key] = why
            continue
        if low is None or high is None:
            low, high = low_and_high(rules, key, SHARE)
        if low < high:
            now = value_of(rules, key)
            at_low, at_high = (variant_arm({} if n == now else {key: n}) for n in (low, high))
            moves.append(Move(key, (low, high), (at_low, at_high)))
        else:
            skipped[key] = NO_ROOM
    if not moves:
        raise InputError(
            f"Nothing can move: for {', '.join(skipped)}, {NO_ROOM}. "
            "Name other keys, or give the ends, as in --vary KEY=0..1."
        )
    return moves, skipped


def _left_alone(key: str, settings: Settings) -> str:
    if not is_number(key_named(key)):
        return "not a number, so see readings or sweep"
    if is_clock(key):
        return "it only turns lengths into minutes"
    return "--bots names a bot for each seat" if key == "players" and len(settings.bots) > 1 else ""


def _plan(settings: Settings[SensitivityOptions]) -> Plan:
    metrics = chosen_metrics(settings, settings.options.metric)
    moves, skipped = _moves(settings)
    ends = {arm: {m.key: end} for m in moves for arm, end in zip(m.arms, m.ends, strict=True)}
    tied = [arm for move in moves if IN_FORCE in move.arms for arm in move.arms]

    def awaited(metric: Metric, arms: Arms) -> Iterator[Finding]:
        """A key's ends stay on the same deals. So keys with an end in force go on together."""
        # Only the metrics that the findings speak of are waited for.
        for move in moves if settings.options.metric or metric.name in MAIN_METRICS else ():
            change = Change(metric, arms, *move.arms, share=NARROW)
            together = tied if IN_FORCE in move.arms else move.arms
            yield from in_step([change.finding], metric, arms, together)

    outcome = partial(SensitivityOutcome, moves=moves, skipped=skipped)
    return variants.plan(settings, {IN_FORCE: {}, **ends}, metrics, awaited, outcome=outcome)


SENSITIVITY = variants.command(
    name="sensitivity",
    place=100,
    help="""Which rules matter most?

    Each numeric key moves alone, a quarter down and a quarter up, as far as the rules stay legal.

    Examples:
      vm-sim sensitivity
      vm-sim sensitivity --vary deck --vary launch.chance=0.5..0.9
    """,
    each="low and high",
    options=SensitivityOptions,
    outcome=SensitivityOutcome,
    plan=_plan,
)


@SENSITIVITY.function
def sensitivity(
    vary: Texts | Mapping[str, tuple[float, float] | None] | None = None, **options: Any
) -> Result:
    """Move each numeric key alone, a quarter down and a quarter up, and rank the effects.

    `vary` narrows the keys, and may give their ends. `metric` names what to measure; `skill` is
    measured only if named. The other keywords are those of `simulate`.

        vm_sim.sensitivity(["prices", "launch.chance=0.5..0.9"]).tables["sensitivity"]
    """
    return SENSITIVITY.run({"vary": vary, **options})
