"""Real games, drawn on the simulated ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from reports.charts.chart import Chart
from reports.charts.plots import intervals, label_rows, rows_height
from reports.charts.style import BLUE, INK, ORANGE, SOFT
from reports.measures.real_games import Comparison
from reports.measures.totals import Values
from reports.measures.units import counted
from simulator.records.playtests import RealGame
from vm_sim.commands.playtests.fit import SECONDS, Fit

if TYPE_CHECKING:
    from matplotlib.axes import Axes

USUAL = np.array([0.05, 0.95])
SHARE_DRAWN, BARS = 0.998, 36
HILL_HEIGHT, DOT_HEIGHT = 0.78, 0.1  # in rows


def on_the_simulated(games: Sequence[RealGame], minutes: Comparison, footer: str) -> Chart:
    scale, counts = minutes.ratio().value, sorted(minutes.simulated)
    usual = {players: scale * minutes.simulated[players].at(USUAL) for players in counts}
    inside = sum(usual[g.players][0] <= g.minutes <= usual[g.players][1] for g in games)
    return Chart(
        "real_games",
        f"{inside:,} of your {counted(len(games), 'game')} {'lies' if inside == 1 else 'lie'} "
        "where 9 in 10 simulated games do",
        "For each player count, the minutes of simulated games at the fitted pace, as a hill, and "
        "each real game as a dot.",
        footer,
        [partial(_draw_games, games=games, minutes=minutes)],
        [1.2 + 0.9 * max(len(counts), 2)],
    )


def _draw_games(ax: Axes, games: Sequence[RealGame], minutes: Comparison) -> None:
    scale, counts = minutes.ratio().value, sorted(minutes.simulated)
    longest = [scale * float(each.at(SHARE_DRAWN)) for each in minutes.simulated.values()]
    edges = np.linspace(0, 1.04 * max(*longest, *(game.minutes for game in games)), BARS + 1)
    middles, fine = (edges[:-1] + edges[1:]) / 2, np.linspace(0, edges[-1], 10 * BARS)
    for row, players in enumerate(counts):
        lengths, floor = minutes.simulated[players], row + 0.4
        shares = np.diff(lengths.share_over_by(edges / scale))
        hill = floor - HILL_HEIGHT * np.interp(fine, middles, shares) / shares.max()
        low, high = scale * lengths.at(USUAL)
        ax.fill_between(fine, floor, hill, color=BLUE, alpha=0.14, linewidth=0)
        is_usual = ((low <= fine) & (fine <= high)).tolist()
        usual = ax.fill_between(fine, floor, hill, where=is_usual, color=BLUE, alpha=0.3, lw=0)
        ax.plot(fine, hill, color=BLUE, linewidth=1.2)
        real = sorted(game.minutes for game in games if game.players == players)
        heights = floor - DOT_HEIGHT * (1 + _stacked(real, edges[-1] / 60))
        dots = ax.scatter(real, heights, s=42, color=ORANGE, edgecolor=INK, lw=0.8, zorder=3)
    label_rows(ax, [f"{players} players" for players in counts])
    names = ["one of your games", "9 in 10 simulated games, at the fitted pace"]
    ax.legend(
        [dots, usual], names, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0
    )
    ax.spines["left"].set_visible(False)
    ax.set(xlabel="Minutes", xlim=(0, edges[-1]))
    ax.grid(axis="x")


def _stacked(lengths: Sequence[float], width: float) -> Values:
    """For rising lengths, the level at which each dot hides no other. Tall piles are squeezed."""
    levels: list[int] = []
    for place, length in enumerate(lengths):
        taken = {levels[at] for at in range(place) if length - lengths[at] < width}
        levels.append(min(set(range(len(taken) + 1)) - taken))
    return np.array(levels, np.float64) * float(min(1.2, 6 / max(*levels, 1)))


def pace_by_ending(fits: Sequence[Fit], before: float, footer: str) -> Chart:
    labels = [fit.ending + " (in force)" * (fit is fits[0]) for fit in fits]
    draw = partial(
        intervals,
        labels=labels,
        estimates=[fit.pace for fit in fits],
        unit=SECONDS,
        axis_label=f"Seconds a turn. The dashed line is the {before:g} of these rules.",
        reference=before,
        colours=[BLUE, *[SOFT] * (len(fits) - 1)],
    )
    alt = "The fitted pace under each ending, with its 95% interval."
    title = "The pace that each ending would imply for your games"
    return Chart("pace", title, alt, footer, [draw], [rows_height(labels, 0.9)])
