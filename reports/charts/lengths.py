"""The lengths of games under two sets of rules, overlaid."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from reports.charts.chart import Chart
from reports.charts.plots import say_nothing_to_draw
from reports.charts.style import BLUE, ORANGE
from reports.measures.judging import lengths_mislead
from reports.measures.lengths import even_bars, mean_minutes, minutes_within
from reports.measures.totals import Samples, finished_games
from reports.measures.units import MINUTES, PERCENT
from simulator.records.tallies import Played

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_BARS = 50
SHARE_DRAWN = 0.998


def _mean(played: Played) -> float:
    return float(mean_minutes(Samples(played))[0])


def draw_lengths(ax: Axes, sides: Mapping[str, Played]) -> None:
    for (side, played), colour in zip(sides.items(), (ORANGE, BLUE), strict=True):
        if not finished_games(played):
            ax.plot([], [], color=colour, label=f"{side}: no game finished")
            continue
        last = minutes_within(Samples(played), SHARE_DRAWN)[0]
        edges, shares = even_bars(played, last, MOST_BARS)
        heights = 100 * shares / (edges[1] - edges[0])
        words = f"{side}: mean {MINUTES.show(_mean(played))}"
        if lengths_mislead(played):
            words += f", {PERCENT.show(1 - finished_games(played) / played.games)} unfinished"
        ax.stairs(heights, edges, fill=True, color=colour, alpha=0.25, linewidth=0)
        ax.stairs(heights, edges, color=colour, linewidth=1.6, label=words)
        ax.axvline(_mean(played), color=colour, linestyle="--", linewidth=1.1)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    ax.set(xlabel="Minutes", ylabel="% of finished games, per minute")
    ax.set_xlim(left=0)


def overlaid_lengths(sides: Mapping[str, Played], footer: str) -> Chart:
    """`sides` has the earlier rules, then the later, under the names that the legend shows."""
    alt = "Two histograms of the minutes that finished games take, overlaid, with their means."
    before, after = sides.values()
    if not finished_games(before) and not finished_games(after):
        nothing = partial(say_nothing_to_draw, why="No lengths to draw")
        return Chart("lengths", "No game finished", alt, footer, [nothing], [1.0])
    if finished_games(before) and finished_games(after):
        games = "Finished games" if any(map(lengths_mislead, (before, after))) else "These games"
        title = f"{games} average {MINUTES.show(_mean(after))}, against {_mean(before):,.1f} before"
    else:
        title = "Games finish under only one of the two sets of rules"
    return Chart("lengths", title, alt, footer, [partial(draw_lengths, sides=sides)], [3.6])
