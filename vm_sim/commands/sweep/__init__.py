"""`sweep`: how does the game move along one or two rules?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from reports.measures.changes import Curve, in_step
from reports.measures.findings import Finding
from reports.measures.metrics import Metric
from reports.measures.variants import MAIN_METRICS, OTHER_HABITS, Arms, KeyValues, variant_arm
from simulator.basics.errors import InputError
from simulator.records.record import Settings
from simulator.rules.keys import Value
from vm_sim.pipeline import variants
from vm_sim.pipeline.command import Plan, Result, option
from vm_sim.pipeline.key_ranges import read_values
from vm_sim.pipeline.parsing import MAX_POINTS, parse_vary, refuse_repeats
from vm_sim.pipeline.variants import WITHOUT_SKILL, Texts, chosen_metrics, metric_option, texts_in

MOST_KEYS = 2
# A larger sweep keeps few metrics, and no histogram of lengths, so as to fit in memory.
MOST_POINTS_IN_FULL = 1_000
FEW_METRICS = ("turns", *MAIN_METRICS, "unfinished")


def _read_vary(given: object) -> list[tuple[str, list[Value]]]:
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


@dataclass(frozen=True)
class SweepOptions:
    vary: list[KeyValues] = option(
        "KEY=VALUES",
        "LOW..HIGH, LOW..HIGH:STEP or A,B,C. Give it once for curves, or twice for heatmaps.",
        parse=_read_vary,
        repeats=True,
        required="sweep needs --vary, such as --vary players=2..6.",
    )
    metric: list[str] | None = metric_option()

    @property
    def points(self) -> dict[str, dict[str, Value]]:
        """The changes at each point, by the name of its arm."""
        axes = dict(self.vary)
        points = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
        return {variant_arm(point): point for point in points}


def _plan(settings: Settings[SweepOptions]) -> Plan:
    points = settings.options.points
    is_large = len(points) > MOST_POINTS_IN_FULL
    default = FEW_METRICS if is_large else WITHOUT_SKILL
    metrics = chosen_metrics(settings, settings.options.metric, default)
    for metric in metrics:
        if is_large and "lengths" in metric.needs:
            raise InputError(
                f"{metric.name} takes too much memory for over {MOST_POINTS_IN_FULL:,} points. "
                "Use larger steps, or measure minutes."
            )

    def awaited(metric: Metric, arms: Arms) -> list[Finding]:
        """All points stay on the same deals, or a curve would show their luck."""
        curve = Curve(metric, arms, list(points))
        gap = [curve.gap.finding] if curve.gap else []
        return in_step([*curve.points, *gap], metric, arms, points)

    return variants.plan(settings, points, metrics, awaited, () if is_large else OTHER_HABITS)


SWEEP = variants.command(
    name="sweep",
    place=90,
    help="""How does the game move along one or two rules?

    Examples:
      vm-sim sweep --vary players=2..6
      vm-sim sweep --vary launch.chance=0.5..0.9:0.1 --vary prices.meat=2..6
      vm-sim sweep --vary ending=launch,collect --metric minutes,skill
    """,
    each="point",
    options=SweepOptions,
    plan=_plan,
)


@SWEEP.function
def sweep(vary: Texts | Mapping[str, Iterable[object]] | None = None, **options: Any) -> Result:
    """Measure the game at each value of one key, or each pair of values of two.

    `metric` names what to measure; `skill` is measured only if named. The other keywords are
    those of `simulate`, and `games` is for each point.

        vm_sim.sweep("players=2..6").tables["sweep"]
        vm_sim.sweep({"prices.card": range(1, 6), "ending": ["launch", "collect"]})
    """
    return SWEEP.run({"vary": vary, **options})
