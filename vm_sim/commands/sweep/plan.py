"""`sweep`: how does the game move along one or two rules?"""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from math import prod
from typing import Unpack

from reports.measures.metrics import Metric
from reports.measures.settling import curve_is_settled
from reports.measures.variants import MAIN_METRICS, OTHER_HABITS, Arms, VariantsOutcome, arm_for
from simulator.basics.errors import InputError
from simulator.rules.keys import Value
from vm_sim.commands.sweep.options import SweepSettings
from vm_sim.pipeline.experiment import Experiment, Option, Plan, Request
from vm_sim.pipeline.key_ranges import read_values, refuse_repeats
from vm_sim.pipeline.parsing import MAX_POINTS, parse_vary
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
    plan_of_variants,
    texts_in,
    varied,
)

MOST_KEYS = 2
# A larger sweep keeps few metrics, and no histogram of lengths, so as to fit in memory.
MOST_POINTS_IN_FULL = 1_000
FEW_METRICS = ("turns", *MAIN_METRICS, "unfinished")


def sweep(
    vary: Texts | Mapping[str, Iterable[object]] | None = None,
    *,
    metric: Texts | None = None,
    **shared: Unpack[Shared],
) -> Result:
    """Measure the game at each value of one key, or each pair of values of two.

    `metric` names what to measure; `skill` is measured only if named. The other keywords are
    those of `simulate`, and `games` is for each point.

        vm_sim.sweep("players=2..6").tables["sweep"]
        vm_sim.sweep({"prices.card": range(1, 6), "ending": ["launch", "collect"]})
    """
    return run_experiment(SWEEP, shared, {"vary": vary, "metric": metric})


def _read_vary(given: object, _: Request) -> list[tuple[str, list[Value]]]:
    if isinstance(given, Mapping) and given:
        axes = [read_values(key, values) for key, values in given.items()]
    else:
        axes = [parse_vary(text) for text in texts_in(given, "--vary")]
    refuse_repeats(key for key, _ in axes)
    if len(axes) > MOST_KEYS:
        raise InputError(
            f"A sweep varies one key or two, not {len(axes)}. Fix the others with --set, "
            "or see them all with `vm-sim sensitivity`."
        )
    if (points := prod(len(values) for _, values in axes)) > MAX_POINTS:
        raise InputError(
            f"A sweep has at most {MAX_POINTS:,} points, and this one has {points:,}. "
            "Use larger steps."
        )
    return axes


def _count_points(settings: SweepSettings) -> int:
    return prod(len(axis.values) for axis in settings.options.vary)


def _metrics(settings: SweepSettings) -> list[Metric]:
    is_large = _count_points(settings) > MOST_POINTS_IN_FULL
    default = FEW_METRICS if is_large else WITHOUT_SKILL
    metrics = chosen_metrics(settings, settings.options.metric, default)
    for metric in metrics:
        if is_large and "lengths" in metric.needs:
            raise InputError(
                f"{metric.name} takes too much memory for over {MOST_POINTS_IN_FULL:,} points. "
                "Use larger steps, or measure minutes."
            )
    return metrics


def _games(settings: SweepSettings) -> int:
    return settings.games or games_each(_count_points(settings), _metrics(settings))


def _plan(settings: SweepSettings) -> Plan:
    metrics, points = _metrics(settings), settings.options.points
    variants = {name: varied(settings.rules, point) for name, point in points.items()}
    outcome = VariantsOutcome(names_of(metrics))
    opinions = OTHER_HABITS if len(points) <= MOST_POINTS_IN_FULL else ()
    games, still_open = _games(settings), partial(_still_open, metrics, list(points))
    return plan_of_variants(settings, variants, metrics, games, outcome, opinions, still_open)


def _still_open(metrics: list[Metric], points: list[str], arms: Arms) -> Iterator[list[str]]:
    """All points stay on the same deals, or a curve would show their luck."""
    for metric in metrics:
        along = [arm_for(metric, arms, point) for point in points]
        if not curve_is_settled(metric, along):
            yield [played.arm.name for played in along]


SWEEP = Experiment(
    "sweep",
    _plan,
    stops_early=True,
    options={
        "vary": Option(_read_vary, required="sweep needs --vary, such as --vary players=2..6."),
        "metric": METRIC_OPTION,
    },
    second_opinions=True,
)
