"""The charts of `compare`, drawn from its tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from reports.charts.chart import WIDTH, Chart
from reports.charts.plots import MOST_TICKS, heatmap, intervals, rows_height
from reports.measures.statistics import Estimate
from reports.measures.units import PERCENT, counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The axis spans at least this much each side of a fair share, so that a small edge looks small.
LEAST_REACH = 0.04
# Past this, the heatmap's colours get no deeper.
MOST_REACH = 0.12
MOST_WITH_TENTHS = 7
WIDE = 9.0  # inches, for more bots than that


def ranking(title: str, footer: str, table: pd.DataFrame, fair: float) -> Chart:
    names, rates = table["bot"].tolist(), table[["win_rate", "low", "high"]]
    least = min(rates.min().min(), fair - LEAST_REACH) - 0.01
    most = max(rates.max().max(), fair + LEAST_REACH) + 0.01

    def draw(ax: Axes) -> None:
        estimates = [Estimate(*row) for row in rates.to_numpy()]
        intervals(ax, names, estimates, PERCENT, "Win rate, %", reference=fair)
        ax.set_xlim(100 * max(least, 0), 100 * min(most, 1))

    bars = "Bars: 95% intervals." if table["low"].notna().all() else "Too few games for intervals."
    key = f"Dashed line: a fair share, {PERCENT.show(fair)}. {bars}"
    alt = f"Each bot's win rate as a dot, best first. {key}"
    return Chart("ranking", title, alt, f"{key}\n{footer}", [draw], [rows_height(names)])


def alone(footer: str, table: pd.DataFrame, names: Sequence[str], players: int) -> Chart:
    """Columns go by the rows' numbers, as long names would leave the cells no room."""
    rates = table.pivot_table(index="bot", columns="table_of", values="win_rate")
    cells = rates.reindex(index=[*names], columns=[*names]).to_numpy()
    numbers = [str(place) for place in range(1, len(names) + 1)]
    rows = [f"{name} ({number})" for number, name in zip(numbers, names, strict=True)]
    unit = PERCENT if len(names) <= MOST_WITH_TENTHS else replace(PERCENT, digits=0)
    noise = ((table["high"] - table["low"]) / 2).max()

    def draw(ax: Axes) -> None:
        spans = 2 * max(LEAST_REACH, 2 * noise), 2 * MOST_REACH
        heatmap(ax, cells, rows, numbers, unit, "Win rate, %", 1 / players, *spans, MOST_TICKS)
        ax.tick_params(axis="x", labelrotation=0)
        ax.set(xlabel="At a table of bot number")

    key = f"Blue is above an even share, {PERCENT.show(1 / players)}, and red below. Each cell is "
    key += counted(int(table["games"].iloc[0]), "game")
    key += f", good to ±{100 * noise:.1f} points." if pd.notna(noise) else ": too few to trust."
    return Chart(
        "heatmap",
        "How each bot does alone, at a table of each other bot",
        f"A grid of win rates, with a row for the lone bot and a column for its opponents. {key}",
        f"{key}\n{footer}",
        [draw],
        [rows_height(rows[:: -(-len(rows) // MOST_TICKS)], extra=1.6)],
        WIDTH if len(names) <= MOST_WITH_TENTHS else WIDE,
    )
