"""Pieces that charts are made of. Each draws on the axes that it is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import inf, isfinite
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from reports.charts.chart import Chart
from reports.charts.style import BLUE, FAINT, INK, SOFT, TEXT_SIZE, fitted
from reports.measures.statistics import Estimate
from reports.measures.units import Unit

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LABEL_WIDTH = 2.4  # inches
LINE_HEIGHT = TEXT_SIZE * 1.25 / 72
MOST_WRITTEN_CELLS = 10  # along a heatmap's side
MOST_TICKS = 16


def rows_height(labels: Sequence[str], extra: float = 0.75) -> Callable[[], float]:
    """The height of a panel with a row for each label. `extra` is for its axis and title."""

    def height() -> float:
        lines = max((fitted(label, LABEL_WIDTH).count("\n") + 1 for label in labels), default=1)
        return extra + max(len(labels), 1) * (lines * LINE_HEIGHT + 0.08)

    return height


def label_rows(ax: Axes, labels: Sequence[str]) -> None:
    """Row 0 is at the top."""
    wrapped = [fitted(label, LABEL_WIDTH) for label in labels]
    ax.set_yticks(range(len(labels)), wrapped, parse_math=False)
    ax.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0, pad=7)


def _write_beside(ax: Axes, figures: Sequence[str]) -> None:
    for row, figure in enumerate(figures):
        ax.text(1.02, row, figure, va="center_baseline", transform=ax.get_yaxis_transform())


def say_nothing_to_draw(ax: Axes, why: str) -> None:
    ax.set_axis_off()
    ax.text(0.5, 0.5, why, ha="center", va="center", color=SOFT, transform=ax.transAxes)


def empty_chart(name: str, title: str, alt: str, footer: str, why: str) -> Chart:
    return Chart(name, title, alt, footer, [partial(say_nothing_to_draw, why=why)], [1.0])


def intervals(
    ax: Axes,
    labels: Sequence[str],
    estimates: Sequence[Estimate],
    unit: Unit,
    axis_label: str = "",
    reference: float | None = None,
    band: tuple[float, float] | None = None,
    colours: str | Sequence[str] = BLUE,
) -> None:
    """A dot and its interval in each row. `reference` is a dashed line; `band` is shaded."""
    values, lows, highs = np.array(estimates, float).reshape(-1, 3).T * unit.scale
    rows = np.arange(len(labels))
    if band is not None:
        ax.axvspan(band[0] * unit.scale, band[1] * unit.scale, color=FAINT, linewidth=0)
    if reference is not None:
        ax.axvline(reference * unit.scale, color=SOFT, linestyle="--", linewidth=1)
    ax.hlines(rows, lows, highs, colors=colours, linewidth=2)
    ax.scatter(values, rows, s=30, c=colours, zorder=3, clip_on=False)
    label_rows(ax, labels)
    _write_beside(ax, [unit.number(estimate.value) for estimate in estimates])
    ax.spines["left"].set_visible(False)
    ax.grid(axis="y", linestyle=":", color="#c4ccd4")
    ax.locator_params(axis="x", nbins=6)
    ax.set_xlabel(axis_label)


def bars(
    ax: Axes,
    labels: Sequence[str],
    values: Sequence[float],
    unit: Unit,
    axis_label: str = "",
    colours: str | Sequence[str] = BLUE,
) -> None:
    ax.barh(range(len(labels)), np.array(values, float) * unit.scale, height=0.7, color=colours)
    label_rows(ax, labels)
    _write_beside(ax, [unit.number(value) for value in values])
    if not any(values):
        ax.set_xlim(0, 1)
    ax.locator_params(axis="x", nbins=6)
    ax.grid(axis="x")
    ax.set_xlabel(axis_label)


def heatmap(
    ax: Axes,
    values: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    unit: Unit,
    scale_label: str,
    centre: float | None = None,
    least_span: float = 0,
    most_span: float = inf,
    most_written: int = MOST_WRITTEN_CELLS,
) -> None:
    """Row 0 is at the top, and NaN is blank. With a `centre`, blue is above it and red below.

    The colours cover at least `least_span`, so that mere luck does not look like a pattern, and
    at most `most_span`, so that one outlier does not wash the rest out.
    """
    cells = np.asarray(values, float)
    known = cells[np.isfinite(cells)]
    if not known.size:
        say_nothing_to_draw(ax, "Nothing was measured")
        return
    least, most = known.min(), known.max()
    if centre is not None:
        reach = np.abs(known - centre).max()
        least, most = centre - reach, centre + reach
    spare = (min(max(most - least, least_span), most_span) - (most - least)) / 2
    least, most = least - spare, most + spare
    if least == most:
        least, most = least - 1 / unit.scale, most + 1 / unit.scale
    image = ax.imshow(
        cells * unit.scale,
        cmap="cividis" if centre is None else "RdBu",
        vmin=least * unit.scale,
        vmax=most * unit.scale,
        aspect="auto",
        interpolation="nearest",
    )
    ax.figure.colorbar(image, ax=ax, label=scale_label, extend="both" if spare < 0 else "neither")
    for axis, labels in ((ax.yaxis, rows), (ax.xaxis, columns)):
        places = range(0, len(labels), -(-len(labels) // MOST_TICKS))
        axis.set_ticks(places, [fitted(labels[n], LABEL_WIDTH) for n in places], parse_math=False)
    if sum(len(label.get_text()) + 1 for label in ax.get_xticklabels()) > 40:
        ax.tick_params(axis="x", labelrotation=90)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if max(cells.shape) > most_written:
        return
    for (row, column), value in np.ndenumerate(cells):
        if isfinite(value):
            red, green, blue, _ = image.cmap(image.norm(value * unit.scale))
            ink = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else INK
            ax.text(column, row, unit.number(value), ha="center", va="center", color=ink, size=9)
