"""A metric along one key, as a curve, or along two, as a heatmap."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from reports.charts.chart import Chart
from reports.charts.plots import heatmap, intervals, rows_height, say_nothing_to_draw
from reports.charts.style import BLUE, SOFT, VERMILION
from reports.measures.metrics import Metric
from reports.measures.statistics import Estimate
from reports.measures.variants import written
from simulator.rules.keys import Value, key_named, value_of
from simulator.rules.model import Rules

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_DOTS = 40


class Axis(NamedTuple):
    key: str
    values: list[Value]

    @property
    def labels(self) -> list[str]:
        return [written(value) for value in self.values]


def sweep_chart(
    metric: Metric,
    title: str,
    footer: str,
    axes: Sequence[Axis],
    estimates: Sequence[Estimate],
    flagged: Sequence[bool],
    rules: Rules,
) -> Chart:
    along = " and ".join(axis.key for axis in axes)
    figures: dict[str, Any] = {"metric": metric, "estimates": estimates, "flagged": flagged}
    if len(axes) == 2:
        shape, key, mark = "a heatmap", "The table has each cell's interval.", "Crossed"
        draw, height = partial(draw_heatmap, axes=axes, **figures), lambda: 3.8
    elif key_named(axes[0].key).kind in (int, float):
        shape, key, mark = (
            "a curve",
            "Band: 95% intervals. A dashed line marks the rules in force.",
            "Crossed",
        )
        draw, height = partial(draw_curve, axis=axes[0], rules=rules, **figures), lambda: 2.8
    else:
        shape, key, mark = "a dot for each value", "Bars: 95% intervals.", "Red"
        draw, height = partial(draw_dots, axis=axes[0], **figures), rows_height(axes[0].labels, 1)
    if any(flagged):
        key += f" {mark}: over 1% of games are unfinished, so the figure misleads."
    if not any(np.isfinite(found.value) for found in estimates):
        draw, height = partial(say_nothing_to_draw, why="Nothing was measured"), lambda: 1.0
    alt = f"{metric.label} along {along}, as {shape}. {key}"
    return Chart(metric.name, title, alt, f"{key}\n{footer}", [draw], [height])


def _roomy(metric: Metric, limits: tuple[float, float]) -> tuple[float, float]:
    """Never so close up that a change too small to notice looks large."""
    spare = max(_least_span(metric) * metric.unit.scale - (limits[1] - limits[0]), 0) / 2
    return limits[0] - spare, limits[1] + spare


def _least_span(metric: Metric) -> float:
    return 2 * metric.matters


def draw_curve(
    ax: Axes,
    axis: Axis,
    rules: Rules,
    metric: Metric,
    estimates: Sequence[Estimate],
    flagged: Sequence[bool],
) -> None:
    order = np.argsort(np.array(axis.values, float))
    places, crossed = np.array(axis.values, float)[order], np.array(flagged)[order]
    values, lows, highs = np.array(estimates, float)[order].T * metric.unit.scale
    ax.fill_between(places, lows, highs, color=BLUE, alpha=0.2, linewidth=0)
    ax.plot(places, values, color=BLUE, marker="o" if len(places) <= MOST_DOTS else "", ms=4)
    ax.plot(places[crossed], values[crossed], "x", color=VERMILION, ms=10, mew=2)
    if places[0] <= (now := cast(float, value_of(rules, axis.key))) <= places[-1]:
        ax.axvline(now, color=SOFT, linestyle="--", linewidth=1)
    ax.update_datalim([(places[0], 0), (places[-1], 0)], updatey=False)
    ax.autoscale_view()
    ax.set(xlabel=axis.key, ylabel=metric.unit.name, ylim=_roomy(metric, ax.get_ylim()))
    ax.locator_params(axis="x", integer=key_named(axis.key).kind is int, nbins=8)
    ax.locator_params(axis="y", nbins=5)
    ax.grid(axis="y")


def draw_dots(
    ax: Axes, axis: Axis, metric: Metric, estimates: Sequence[Estimate], flagged: Sequence[bool]
) -> None:
    colours = [VERMILION if flag else BLUE for flag in flagged]
    intervals(ax, axis.labels, estimates, metric.unit, metric.unit.name, colours=colours)
    ax.set(title=axis.key, xlim=_roomy(metric, ax.get_xlim()))


def draw_heatmap(
    ax: Axes,
    axes: Sequence[Axis],
    metric: Metric,
    estimates: Sequence[Estimate],
    flagged: Sequence[bool],
) -> None:
    """The first key runs across."""
    across, down = axes
    shape = (len(across.values), len(down.values))
    cells = np.array([found.value for found in estimates]).reshape(shape).T
    unit = metric.unit
    heatmap(ax, cells, down.labels, across.labels, unit, unit.name, least_span=_least_span(metric))
    columns, rows = np.nonzero(np.array(flagged).reshape(shape))
    size = min(40, (120 / max(shape)) ** 2)
    ax.scatter(columns + 0.35, rows - 0.3, size, VERMILION, marker="x")
    ax.set(xlabel=across.key, ylabel=down.key)
