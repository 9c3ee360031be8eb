"""How long a game takes, and how many never end."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from math import isclose, nan, sqrt
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reports.charts.chart import Axes, Chart
from reports.charts.plots import empty_chart, legend
from reports.charts.style import INK, MEASURED, REFERENCE
from reports.contents import Headline, Section, Table
from reports.measures.findings import metric_finding, worst
from reports.measures.judging import lengths_mislead
from reports.measures.metrics import METRICS
from reports.measures.statistics import (
    measure,
    wilson,
)
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import (
    Samples,
    even_bars,
    finished_games,
    in_minutes,
    mean_minutes,
    minutes_histogram,
    minutes_within,
    ratio,
    total,
)
from reports.measures.units import MINUTES, NUMBER, PERCENT, TENTHS, TURNS, counted
from reports.subjects.time import largest_shares
from reports.wording.captions import timing, too_few_to
from simulator.records.tallies import LONGEST, Played
from simulator.rules.model import TimeUp

PERCENTILES = {"p5": 5, "p50": 50, "p95": 95, "p99": 99, "max": 100}
# Each line's words, their alignment, and its height. They stay apart however close the lines are.
MARKED = {
    "p5": ("Short ", ("right", "top"), 1.0),
    "p50": ("Usual ", ("center", "bottom"), 1.08),
    "p95": ("Long ", ("left", "top"), 1.0),
}
MOST_BARS, MOST_OVERLAID_BARS = 60, 50
SHARE_DRAWN = 0.998


def section(played: Played, footer: str) -> Section:
    table, finished = summary(played), finished_games(played)
    left_out = f"{played.games - finished:,} unfinished"
    if lengths_mislead(played):
        table = replace(table, title=f"{table.title} (leaves out {left_out})")
    if finished < played.games:
        footer = f"Leaves out {left_out}.\n{footer}"
    _, sentences = _said(played, table.frame)
    return Section(
        "How long it takes",
        charts=[chart(played, table.frame, footer)],
        tables=[replace(table, headline=finished > 0), *_histograms(played)],
        findings=[*_unfinished(played), *sentences, *_won_on_time(played)],
        headlines=[_headline(played, table.frame)],
    )


def _headline(played: Played, table: pd.DataFrame) -> Headline:
    mean, long, unfinished = (
        metric_finding(name, played, THRESHOLDS)
        for name in ("minutes", "minutes_p95", "unfinished")
    )
    if unfinished.is_flagged or not finished_games(played):
        words = f"of games have no winner after {counted(played.arm.rules.limits.rounds, 'round')}."
        return Headline("Length", unfinished.value, words, unfinished.verdict)
    said = [f"The time goes on {most}."] if (most := largest_shares(played)) else []
    if long.estimate.has_interval:
        minutes = table[table["unit"] == "minutes"].iloc[0]
        said.append(f"{long_games(minutes['p95'], minutes['max']).capitalize()}.")
    figure = replace(MINUTES, digits=0).show(mean.estimate.value)
    return Headline("Length", figure, " ".join(said), worst([mean, long]).verdict)


def summary(played: Played) -> Table:
    rules, in_turns = played.arm.rules, _spread_of_turns(played)

    def scaled(factor: float) -> dict[str, float]:
        return {name: value * factor for name, value in in_turns.items()}

    flat = scaled(rules.seconds_per_turn / 60)
    spreads = {
        "turns": in_turns,
        "rounds": scaled(1 / rules.players),
        "minutes": flat if rules.flat_clock else _spread_of_minutes(played),
    }
    frame = pd.DataFrame(
        {"unit": unit}
        | dict(zip(("mean", "low", "high"), measure(METRICS[unit], played), strict=True))
        | spread
        for unit, spread in spreads.items()
    )
    caption = (
        "The interval is for the mean. p95 is the length by which 95% of finished games are over."
    )
    return Table(
        "length", "Length of finished games", frame, dict.fromkeys(frame.columns, TENTHS), caption
    )


def _spread_of_turns(played: Played) -> dict[str, float]:
    games = finished_games(played)
    turns, squares = total(played, "turns"), total(played, "turns_squared")
    found = {"sd": sqrt((games * squares - turns**2) / (games * (games - 1))) if games > 1 else nan}
    so_far = played.tallies["lengths"].sum(axis=0).cumsum()
    for name, percent in PERCENTILES.items():
        rank = -(-games * percent // 100)
        found[name] = float(np.searchsorted(so_far, rank)) if games else nan
    return found


def _spread_of_minutes(played: Played) -> dict[str, float]:
    """The longest game is known exactly, and the others to the width of a bin."""
    if not (finished := finished_games(played)):
        return dict.fromkeys(["sd", *PERCENTILES], nan)
    longest = float(in_minutes(played.arm.rules, played.tallies[LONGEST])[0])
    edges, games = minutes_histogram(played)
    middles = (edges[:-1] + edges[1:]) / 2
    squares = games @ (middles - games @ middles / finished) ** 2
    found = {"sd": sqrt(squares / (finished - 1)) if finished > 1 else nan}
    for name, percent in PERCENTILES.items():
        # Among a few games, a high percentile is the longest one itself.
        is_last = finished * (100 - percent) < 100
        within = longest if is_last else minutes_within(Samples(played), percent / 100)[0]
        found[name] = min(float(within), longest)
    return found


def _histograms(played: Played) -> list[Table]:
    def table(
        by: str, name: str, games: NDArray[Any], columns: dict[str, Any], caption: str
    ) -> Table:
        shares = ratio(games, finished_games(played))
        frame = pd.DataFrame(columns).assign(games=games.astype(np.int64), share=shares)
        units = {"minutes": TENTHS, "from_minutes": NUMBER, "to_minutes": NUMBER}
        units["share"] = replace(PERCENT, digits=3)
        frame = frame[games > 0].reset_index(drop=True)
        return Table(name, f"Games by {by}", frame, units, caption, folded=True)

    counts, whole = played.tallies["lengths"].sum(axis=0), Samples(played)
    turns = np.arange(len(counts))
    minutes = turns * ratio(mean_minutes(whole), METRICS["turns"].formula(whole))[0]
    at_pace = "Minutes are what so many turns take at this run's mean pace."
    tables = [
        table("turns", "length_histogram", counts, {"turns": turns, "minutes": minutes}, at_pace)
    ]
    if not played.arm.rules.flat_clock:
        edges, games = minutes_histogram(played)
        bins = {"from_minutes": edges[:-1], "to_minutes": edges[1:]}
        tables.append(table("minutes", "minutes_histogram", games, bins, ""))
    return tables


def _said(played: Played, table: pd.DataFrame) -> tuple[str, list[str]]:
    """A chart's title, and the sentences."""
    if lack := too_few_to(played, "tell how long a game lasts"):
        return lack, []
    turns, minutes = (table[table["unit"] == unit].iloc[0] for unit in ("turns", "minutes"))
    averages = f"{'A game that finishes' if lengths_mislead(played) else 'A game'} averages"
    mean = MINUTES.with_interval(minutes["mean"], minutes["low"], minutes["high"])
    sentence = f"{averages} {mean} {timing(played.arm.rules)}, over {TURNS.show(turns['mean'])}."
    if finished_games(played) < METRICS["minutes_p95"].fewest_games:
        return f"{averages} {MINUTES.interval(minutes['low'], minutes['high'])}", [sentence]
    long = long_games(minutes["p95"], minutes["max"])
    headline = f"{averages} {MINUTES.show(minutes['mean'])}, and {long}"
    return headline, [f"{sentence} {long.capitalize()}."]


def long_games(p95: float, longest: float) -> str:
    """Both are in minutes."""
    is_passed = p95 < longest and not isclose(p95, longest)
    return f"{'one in twenty runs' if is_passed else 'none ran'} past {MINUTES.show(p95)}"


def _unfinished(played: Played) -> list[str]:
    count = played.games - finished_games(played)
    if not count:
        return []
    share = PERCENT.with_interval(*measure(METRICS["unfinished"], played))
    return [
        f"{count:,} of {counted(played.games, 'game')}, {share}, had no winner after "
        f"{counted(played.arm.rules.limits.rounds, 'round')}."
    ]


def _won_on_time(played: Played) -> list[str]:
    rules = played.arm.rules
    if rules.time_up != TimeUp.LEADER:
        return []
    games = total(played, "events.wins_on_time")
    return [
        f"{games:,} of {counted(played.games, 'game')}, "
        f"{PERCENT.with_interval(*wilson(games, played.games))}, went to the leader after "
        f"{counted(rules.limits.rounds, 'round')}."
    ]


def chart(played: Played, table: pd.DataFrame, footer: str) -> Chart:
    """`table` is the frame of `summary`."""
    title, _ = _said(played, table)
    alt = "A histogram of the minutes that finished games take, with three percentiles marked."
    if not finished_games(played):
        return empty_chart("length", title, alt, footer, "No lengths to draw")
    footer = f"One game in twenty is shorter than Short, and one longer than Long.\n{footer}"
    return Chart("length", title, alt, footer, [partial(_draw, played=played, table=table)], [3.1])


def _draw(ax: Axes, played: Played, table: pd.DataFrame) -> None:
    minutes = table[table["unit"] == "minutes"].iloc[0]
    edges, shares = even_bars(played, min(minutes["max"], 1.25 * minutes["p99"]), MOST_BARS)
    ax.stairs(100 * shares, edges, fill=True, color=MEASURED, alpha=0.8)
    top = 100 * shares.max()
    for column, (words, side, height) in MARKED.items():
        x = minutes[column]
        ax.plot([x, x], [0, height * top], color=INK, linewidth=0.8)
        ax.text(x, height * top, f"\u00a0{words}{x:,.0f}\u00a0", ha=side[0], va=side[1])
    ax.set(xlim=(0, None), ylim=(0, 1.2 * top), yticks=[])
    ax.spines["left"].set_visible(False)
    ax.locator_params(axis="x", nbins=5)
    ax.set_xlabel(f"Minutes, {timing(played.arm.rules)} (longest: {minutes['max']:,.0f})")


def overlaid(sides: Mapping[str, Played], footer: str) -> Section:
    """`sides` has the earlier rules, then the later, under the names that the legend shows."""
    rows = [
        (side, name, *measure(METRICS[name], played))
        for name in ("minutes", "minutes_p95")
        for side, played in sides.items()
    ]
    frame = pd.DataFrame(rows, columns=["side", "metric", "value", "low", "high"])
    units = dict.fromkeys(frame.columns, MINUTES)
    table = Table("lengths", "Length of finished games", frame, units, folded=True)
    return Section("How long it takes", charts=[_overlaid_chart(sides, footer)], tables=[table])


def _overlaid_chart(sides: Mapping[str, Played], footer: str) -> Chart:
    alt = "Two histograms of the minutes that finished games take, overlaid, with their means."
    before, after = sides.values()
    if not finished_games(before) and not finished_games(after):
        return empty_chart("lengths", "No game finished", alt, footer, "No lengths to draw")
    if finished_games(before) and finished_games(after):
        games = "Finished games" if any(map(lengths_mislead, (before, after))) else "These games"
        title = f"{games} average {MINUTES.show(_mean(after))}, against {_mean(before):,.1f} before"
    else:
        title = "Games finish under only one of the two sets of rules"
    return Chart("lengths", title, alt, footer, [partial(_draw_overlaid, sides=sides)], [3.0])


def _mean(played: Played) -> float:
    return float(mean_minutes(Samples(played))[0])


def _draw_overlaid(ax: Axes, sides: Mapping[str, Played]) -> None:
    for (side, played), colour in zip(sides.items(), (REFERENCE, MEASURED), strict=True):
        if not finished_games(played):
            ax.plot([], [], color=colour, label=f"{side}: no game finished")
            continue
        last = minutes_within(Samples(played), SHARE_DRAWN)[0]
        edges, shares = even_bars(played, last, MOST_OVERLAID_BARS)
        heights = 100 * shares / (edges[1] - edges[0])
        words = f"{side}: mean {MINUTES.show(_mean(played))}"
        if lengths_mislead(played):
            words += f", {PERCENT.show(1 - finished_games(played) / played.games)} unfinished"
        ax.stairs(heights, edges, fill=True, color=colour, alpha=0.25, linewidth=0)
        ax.stairs(heights, edges, color=colour, linewidth=1.6, label=words)
        ax.axvline(_mean(played), color=colour, linestyle="--", linewidth=1.1)
    legend(ax)
    ax.set(xlabel="Minutes", ylabel="% of games, per minute")
    ax.set_xlim(left=0)
