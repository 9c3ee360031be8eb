"""The race to win: what winners and losers hold as the rounds go by."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import empty_chart
from reports.charts.style import BLUE, ORANGE
from reports.contents import Section, Table
from reports.measures.totals import (
    finished_games,
    ratio,
)
from reports.measures.units import NUMBER
from reports.wording.captions import LEAST_SHARE_PLAYING, too_few_to
from reports.wording.words import capital
from simulator.records.tallies import KEPT_ROUNDS, Played, Tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HOLDINGS = ("berrys", "meat", "cards", "crew")


def section(played: Played, footer: str) -> Section:
    frame = _holdings(played)
    caption = "Means per player. Crew counts tokens in hand and aboard."
    pooled = f" The last row pools all rounds after {KEPT_ROUNDS}."
    table = Table(
        "holdings",
        "Holdings by round",
        frame,
        dict.fromkeys(frame.select_dtypes(float).columns, NUMBER),
        caption + pooled if len(frame) > KEPT_ROUNDS else caption,
        hidden=("and_later",),
        folded=True,
    )
    return Section(
        "Winners and losers",
        ["What winners hold goes with winning, but need not cause it."],
        [_chart(_headline(played, frame), footer, frame)],
        [table],
    )


def _holdings(played: Played) -> pd.DataFrame:
    """Means per player after each round. The last row may pool all rounds after KEPT_ROUNDS."""
    games = played.tallies["rounds.games"]
    rounds = np.arange(1, len(games) + 1)
    columns: dict[str, Tally] = {"round": rounds, "games": games.astype(np.int64)}
    for name in HOLDINGS:
        for side, players in (("winners", 1), ("losers", played.arm.rules.players - 1)):
            held = played.tallies[f"rounds.{side}.{name}"]
            columns[f"{side}_{name}"] = ratio(held, games * players)
    return pd.DataFrame(columns).assign(and_later=rounds > KEPT_ROUNDS)


def _headline(played: Played, table: pd.DataFrame) -> str:
    if too_few := too_few_to(played, "compare winners with losers"):
        return too_few
    # The rounds that at least half of the games outlast.
    usual = table[(2 * table["games"] >= finished_games(played)) & ~table["and_later"]]
    if usual.empty:
        return "Most games end in their first round"
    row = usual.iloc[(len(usual) - 1) // 2]
    return (
        f"After round {row['round']} of these games, the winner-to-be has "
        f"{row['winners_crew']:.1f} crew and each loser {row['losers_crew']:.1f}"
    )


def _chart(title: str, footer: str, table: pd.DataFrame) -> Chart:
    alt = "Berrys, meat, cards and crew after each round, for winners beside losers."
    if table.empty:
        return empty_chart("holdings", title, alt, footer, "No finished game outlasted a round")
    common = table["games"] >= LEAST_SHARE_PLAYING * table["games"].iloc[0]
    shown = table[common & ~table["and_later"]]
    return Chart(
        "holdings",
        title,
        alt,
        f"Each round covers the finished games that went on after it.\n{footer}",
        [partial(_draw, holding=holding, table=shown) for holding in HOLDINGS],
        [2.2, 2.2],
    )


def _draw(ax: Axes, holding: str, table: pd.DataFrame) -> None:
    marker = "o" if len(table) < 10 else ""
    for side, colour, dashes in (("winners", BLUE, "-"), ("losers", ORANGE, "--")):
        held = table[f"{side}_{holding}"]
        ax.plot(
            table["round"], held, dashes, color=colour, marker=marker, label=side, clip_on=False
        )
    most = table[[f"winners_{holding}", f"losers_{holding}"]].max().max()
    ax.set(title=f"{capital(holding)} per player", xlabel="After round")
    ax.set(xlim=(0, len(table) + 1), ylim=(0, 1.1 * most or 1))
    ax.locator_params(axis="x", integer=True, nbins=6)
    ax.locator_params(axis="y", nbins=4)
    ax.grid(axis="y")
    if holding == HOLDINGS[0]:
        ax.legend()
