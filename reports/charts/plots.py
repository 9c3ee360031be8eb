"""Pieces that charts are made of. Each draws on the axes that it is given."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf, isfinite
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reports.charts.chart import MARGIN, WIDTH, Axes, Chart
from reports.charts.style import FAINT, FINE_ZONE, INK, MEASURED, SOFT, TEXT_SIZE, fitted, width_of
from reports.measures.statistics import Estimate
from reports.measures.units import Unit

LABEL_WIDTH, NAME_WIDTH = 1.8, 1.4  # inches
SMALL, SMALLEST, BAR_POINTS = 10, 7, 10.5
STRONG: dict[str, Any] = {"color": INK, "weight": "bold"}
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


def legend(ax: Axes, *entries: Any) -> None:
    """Above the panel, in as many columns as fit. `entries` are handles and labels, if any."""
    from matplotlib.transforms import blended_transform_factory

    handles, labels = entries or ax.get_legend_handles_labels()
    labels = [fitted(label, WIDTH - 1) for label in labels]
    columns = int((WIDTH - 2 * MARGIN) / (max(map(width_of, labels), default=0) + 0.5))
    # From the figure's left edge, and the panel's top.
    anchor = blended_transform_factory(ax.figure.dpi_scale_trans, ax.transAxes)
    look: dict[str, Any] = {"handlelength": 1.4, "handletextpad": 0.5, "columnspacing": 1}
    look |= {"bbox_to_anchor": (MARGIN, 1), "bbox_transform": anchor, "borderaxespad": 0}
    ax.legend(handles, labels, loc="lower left", ncols=max(columns, 1), **look)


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
    colours: str | Sequence[str] = MEASURED,
) -> None:
    """A dot and its interval in each row. `reference` is a dashed line; `band` is what is fine."""
    values, lows, highs = np.array(estimates, float).reshape(-1, 3).T * unit.scale
    rows = np.arange(len(labels))
    if band is not None:
        ax.axvspan(band[0] * unit.scale, band[1] * unit.scale, color=FINE_ZONE, linewidth=0)
    if reference is not None:
        ax.axvline(reference * unit.scale, color=SOFT, linestyle="--", linewidth=1)
    ax.hlines(rows, lows, highs, colors=colours, linewidth=2)
    ax.scatter(values, rows, s=30, c=colours, zorder=3, clip_on=False)
    label_rows(ax, labels)
    for row, figure in enumerate(unit.number(estimate.value) for estimate in estimates):
        ax.text(1.03, row, figure, va="center_baseline", transform=ax.get_yaxis_transform())
    ax.spines["left"].set_visible(False)
    ax.grid(axis="y", color=FAINT, linewidth=0.6)
    ax.locator_params(axis="x", nbins=4)
    ax.set_xlabel(axis_label)


def blank_sheet(ax: Axes) -> tuple[float, float]:
    """No axis, and places are in inches from the top left. Gives the width and the height."""
    width, height = (side / ax.figure.dpi for side in ax.bbox.size)
    ax.set_axis_off()
    ax.set(xlim=(0, width), ylim=(height, 0))
    return width, height


class Bars(NamedTuple):
    """One figure, for each row of a `bar_table`."""

    title: str
    values: Sequence[float]
    unit: Unit
    stands_out: bool = False
    rows: Sequence[str] = ()  # its own, in a table that is one figure across


def bar_table(
    name: str,
    title: str,
    footer: str,
    rows: Sequence[str],
    figures: Sequence[Bars],
    colours: str | Sequence[str] = MEASURED,
    across: int = 3,
    one_scale: bool = False,
) -> Chart:
    """A few bars under the title of each figure, with the rows' names at the left."""
    bands = [figures[start : start + across] for start in range(0, len(figures), across)]

    def names_in(band: Sequence[Bars]) -> list[str]:
        room = NAME_WIDTH if across > 1 else LABEL_WIDTH
        return [fitted(row, room, SMALL, most_lines=2) for row in band[0].rows or rows]

    @cache
    def columns() -> tuple[float, float]:
        """Where they begin, and the width of one."""
        left = max(width_of(each, SMALL) for band in bands for each in names_in(band)) + 0.08
        return left, (WIDTH - 2 * MARGIN - left) / len(bands[0])

    def layout(band: Sequence[Bars]) -> tuple[list[str], NDArray[Any]]:
        """Its titles, and the edges of its rows."""
        titles = [fitted(each.title, columns()[1] - 0.02, SMALL, each.stands_out) for each in band]
        heading = max(each.count("\n") for each in titles) + 1.75
        lines = [heading, *(each.count("\n") + 1.2 for each in names_in(band))]
        return titles, np.cumsum(lines) * LINE_HEIGHT

    def height() -> float:
        return float(sum(layout(band)[1][-1] for band in bands) + 0.15)

    def draw(ax: Axes) -> None:
        blank_sheet(ax)
        (left, room), top = columns(), 0.0
        write = partial(ax.text, size=SMALL, va="center_baseline")
        for band in bands:
            titles, edges = layout(band)
            middles = top + (edges[:-1] + edges[1:]) / 2
            for y, row in zip(middles, names_in(band), strict=True):
                write(0, y, row, va="center" if "\n" in row else "center_baseline")
            for column, (each, words) in enumerate(zip(band, titles, strict=True)):
                x, look = left + column * room, STRONG if each.stands_out else {"color": SOFT}
                write(x, top + edges[0] - 0.03, words, va="bottom", **look)
                shares = [other for other in figures if other.unit.suffix == "%"]
                scaled = figures if one_scale else shares if each in shares else [each]
                most = max(np.nan_to_num(other.values).max() for other in scaled) or 1
                shown = [other.unit.show(value) for other in scaled for value in other.values]
                longest = room - max(width_of(text, SMALL) for text in shown) - 0.1
                tips = x + np.nan_to_num(each.values).clip(0) / most * longest
                is_faded = any(other.stands_out for other in figures) and not each.stands_out
                ax.hlines(middles, x, tips, colours, lw=BAR_POINTS, alpha=0.5 if is_faded else 1)
                for y, tip, value in zip(middles, tips, each.values, strict=True):
                    write(tip + 0.04, y, each.unit.show(value))
            top += edges[-1]

    def in_words(each: Bars) -> str:
        pairs = zip(each.rows or rows, map(each.unit.show, each.values), strict=True)
        return f"{each.title}: {', '.join(map(' '.join, pairs))}."

    return Chart(name, title, f"Bars. {' '.join(map(in_words, figures))}", footer, [draw], [height])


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
    """Row 0 is at the top, and NaN is blank. With a `centre`, blue is above it and grey below.

    The colours cover at least `least_span`, so that mere luck does not look like a pattern, and
    at most `most_span`, so that one outlier does not wash the rest out.
    """
    from matplotlib.colors import LinearSegmentedColormap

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
    shades = [FAINT, MEASURED] if centre is None else [SOFT, "#f6f8fa", MEASURED]
    image = ax.imshow(
        cells * unit.scale,
        cmap=LinearSegmentedColormap.from_list("", shades),
        vmin=least * unit.scale,
        vmax=most * unit.scale,
        aspect="auto",
        interpolation="nearest",
    )
    for axis, labels in ((ax.yaxis, rows), (ax.xaxis, columns)):
        places = range(0, len(labels), -(-len(labels) // MOST_TICKS))
        axis.set_ticks(places, [fitted(labels[n], LABEL_WIDTH) for n in places], parse_math=False)
    if sum(len(label.get_text()) + 1 for label in ax.get_xticklabels()) > 24:
        ax.tick_params(axis="x", labelrotation=90)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    names = max(width_of(label.get_text()) for label in ax.get_yticklabels())
    room = (ax.bbox.width / ax.figure.dpi - names - 0.4) / cells.shape[1]
    size = min(SMALL, 0.9 * room / max(width_of(unit.number(value), 1) for value in known))
    if max(cells.shape) > most_written or size < SMALLEST:
        scale, extend = ax.inset_axes((1.03, 0, 0.04, 1)), "both" if spare < 0 else "neither"
        ax.figure.colorbar(image, scale, label=scale_label, extend=extend)
        return
    ax.set_title(scale_label)
    for (row, column), value in np.ndenumerate(cells):
        if isfinite(value):
            red, green, blue, _ = image.cmap(image.norm(value * unit.scale))
            ink = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else INK
            words = unit.number(value)
            ax.text(column, row, words, ha="center", va="center", color=ink, size=size)
