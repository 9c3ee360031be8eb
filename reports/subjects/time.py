"""Where the minutes go, and how soon a player gets going."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import bars, rows_height
from reports.charts.style import MEASURED, REFERENCE
from reports.contents import Section, Table
from reports.measures.metrics import METRICS
from reports.measures.totals import Samples, mean_minutes, ratio, total
from reports.measures.units import PERCENT, TENTHS
from reports.wording.captions import timing, too_few_to
from reports.wording.words import capital, listed
from simulator.records.tallies import ACTIVITIES, MILESTONES, Played

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TITLE = "Where the minutes go"
ONLY_IN_EDITIONS = ("dice", "choosing")
FIRSTS = {"token": "First token", "launcher": "Launcher", "hit": "First hit"}


def is_tallied(played: Played) -> bool:
    return "time.sailing" in played.tallies and not played.arm.rules.flat_clock


def minutes_by_activity(played: Played) -> dict[str, float]:
    """They sum to the mean length of a finished game."""
    spent = {name: total(played, f"time.{name}") for name in ACTIVITIES}
    scale = float(ratio(mean_minutes(Samples(played))[0], sum(spent.values()) or 1))
    used = (name for name in spent if spent[name] or name not in ONLY_IN_EDITIONS)
    return {name: spent[name] * scale for name in used}


def largest_shares(played: Played) -> str:
    """As in "sailing (41%) and exploring (25%)". Empty if that is not known."""
    minutes = pd.Series(minutes_by_activity(played) if is_tallied(played) else {}, dtype=float)
    shares = (minutes[minutes > 0] / minutes.sum()).nlargest(2)
    return listed(f"{name} ({share:.0%})" for name, share in shares.items())


def _milestones(played: Played) -> pd.DataFrame:
    whole, players = Samples(played), played.arm.rules.players
    pace = ratio(mean_minutes(whole), METRICS["turns"].formula(whole))[0]
    rows = []
    for name in MILESTONES:
        reached = total(played, f"firsts.{name}.players")
        turn = float(ratio(total(played, f"firsts.{name}.turns"), reached))
        rows.append((name, reached / played.games / players, turn, turn * pace))
    return pd.DataFrame(rows, columns=["milestone", "share", "turn", "minutes"])


def section(played: Played, footer: str) -> Section:
    if not is_tallied(played):
        return Section(TITLE)
    spent = pd.DataFrame(minutes_by_activity(played).items(), columns=["activity", "minutes"])
    firsts = _milestones(played)
    units = {"minutes": TENTHS, "turn": TENTHS, "share": PERCENT}
    clock = f"Minutes in a finished game, {timing(played.arm.rules)}."
    means = "The share of players who get there, and their mean turn, all players' turns counted."
    tables = [
        Table("time", TITLE, spent, units, f"{clock} They sum to its mean length."),
        Table("milestones", "First token, launcher and hit", firsts, units, means),
    ]
    if too_few_to(played, "") or not (most := largest_shares(played)):
        return Section(TITLE, tables=tables)
    spent = spent[spent["minutes"] > 0].sort_values("minutes", ascending=False)
    length, firsts = spent["minutes"].sum(), firsts[firsts["share"] > 0]
    reached = [f"{FIRSTS[each.milestone]} ({each.share:.0%})" for each in firsts.itertuples()]
    groups = {
        "Minutes spent on": dict(
            zip(map(capital, spent["activity"]), spent["minutes"], strict=True)
        ),
        "Minutes until": dict(zip(reached, firsts["minutes"], strict=True)) | {"The end": length},
    }
    alt = " ".join(
        f"{title}: {', '.join(f'{name} {value:.1f}' for name, value in rows.items())}."
        for title, rows in groups.items()
    )
    key = f"{clock} In brackets: the players who ever get that far, timed at the mean pace."
    chart = Chart(
        "time",
        f"The time goes on {most}",
        f"Bars. {alt}",
        f"{key}\n{footer}",
        [partial(_draw, title=title, rows=rows) for title, rows in groups.items()],
        [rows_height([*rows], extra=0.4) for rows in groups.values()],
    )
    last = firsts.nlargest(1, "minutes").itertuples()
    wait = [
        f"A player's first {n.milestone} comes after about {n.minutes:.0f} minutes." for n in last
    ]
    said = " ".join([f"{chart.title}.", *wait])
    return Section(TITLE, charts=[chart], tables=tables, findings=[said])


def _draw(ax: Axes, title: str, rows: dict[str, float]) -> None:
    colours = [REFERENCE if name == "The end" else MEASURED for name in rows]
    bars(ax, [*rows], [*rows.values()], TENTHS, colours=colours)
    ax.set(title=title, xticks=[])
    ax.spines[:].set_visible(False)
