"""The charts of `bots learn`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.style import BLUE, FAINT, INK, ORANGE
from reports.wording.captions import footer
from simulator.records.record import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BAR_WIDTH = 0.4


def _draw_curve(ax: Axes, curve: pd.DataFrame, fair: float) -> None:
    games = curve["games_learned"]
    rate, low, high = (100 * curve[name] for name in ("win_rate", "low", "high"))
    ax.fill_between(games, low, high, color=BLUE, alpha=0.15, linewidth=0, label="95% interval")
    ax.plot(games, rate, color=BLUE, marker="o", label="Expert")
    ax.axhline(100 * fair, color=INK, linestyle="--", label="A fair share")
    ax.set(xlabel="Games learned from", ylabel="Win rate, %", ylim=(0, None))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.locator_params(axis="x", nbins=6, integer=True)
    ax.grid(axis="y", color=FAINT)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)


def curve_chart(record: Record, title: str, curve: pd.DataFrame) -> Chart:
    return Chart(
        "curve",
        title.removesuffix("."),
        "The expert's win rate against champions, by the games that it had learned from.",
        "Alone at a table of champion, on the same deals at each stage.\n"
        + footer(record, int(curve["games"].sum())),
        [partial(_draw_curve, curve=curve, fair=1 / record.settings.rules.players)],
        [3.6],
    )


def _draw_distances(ax: Axes, distances: pd.DataFrame) -> None:
    for bot, colour, side in (("expert", BLUE, -0.5), ("allrounder", ORANGE, 0.5)):
        places = distances["cells"] + side * BAR_WIDTH
        ax.bar(places, 100 * distances[bot], BAR_WIDTH, color=colour, label=bot)
    ax.set(xlabel="Cells from the ship", ylabel="Share of launches, %")
    ax.locator_params(axis="x", integer=True)
    ax.grid(axis="y", color=FAINT)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def distance_chart(record: Record, title: str, distances: pd.DataFrame, launches: int) -> Chart:
    _, about_run = footer(record).split(" · ", 1)  # Its count of games is not this chart's.
    return Chart(
        "launch_distances",
        title.removesuffix("."),
        "The share of each bot's launches that were made from each distance.",
        f"From the {launches:,} launches of the first games at each table.\n{about_run}",
        [partial(_draw_distances, distances=distances)],
        [3.4],
    )
