"""How long a game takes, where its minutes go, and how many games never end."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import isclose, nan, sqrt
from typing import Any

import numpy as np
import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import Bars, bar_table, empty_chart, legend
from reports.charts.style import INK, MEASURED, REFERENCE
from reports.contents import Headline, Section, Table
from reports.measures import totals
from reports.measures.findings import lengths_mislead, metric_finding, unfinished_games, worst
from reports.measures.metrics import METRICS
from reports.measures.statistics import measure, wilson
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import Samples, Values, finished_games, ratio, total
from reports.measures.units import MINUTES, NUMBER, PERCENT, TENTHS, TURNS, counted
from reports.wording.captions import timing, too_few_to
from reports.wording.words import capital, listed
from simulator.records.tallies import ACTIVITIES, LONGEST, MILESTONES, Played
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
WHERE = "Where the minutes go"
ONLY_IN_EDITIONS = ("dice", "choosing")
FIRSTS = {"token": "First token", "launcher": "Launcher", "hit": "First hit"}
CAPTION = "The interval is for the mean. p95 is the length by which 95% of finished games are over."


def section(played: Played, footer: str) -> Section:
    table, finished = summary(played), finished_games(played)
    if lengths_mislead(played):
        left_out = f"leaves out {played.games - finished:,} unfinished"
        table = replace(table, title=f"{table.title} ({left_out})")
    return Section(
        "How long it takes",
        charts=[chart(played, footer)],
        tables=[replace(table, headline=finished > 0), *_histograms(played)],
        findings=[*_unfinished(played), *_said(played)[1], *_won_on_time(played)],
        headlines=[_headline(played)],
    )


def _headline(played: Played) -> Headline:
    names = ("minutes", "minutes_p95", "unfinished")
    mean, long, unfinished = (metric_finding(name, played, THRESHOLDS) for name in names)
    if unfinished.is_flagged or not finished_games(played):
        words = f"of games have no winner after {_limit(played)}."
        return Headline("Length", unfinished.value, words, unfinished.verdict)
    said = [f"The time goes on {most}."] if (most := largest_shares(played)) else []
    if long.estimate.has_interval:
        said.append(f"{long_games(played).capitalize()}.")
    figure = replace(MINUTES, digits=0).show(mean.estimate.value)
    return Headline("Length", figure, " ".join(said), worst([mean, long]).verdict)


def _limit(played: Played) -> str:
    return counted(played.arm.rules.limits.rounds, "round")


def summary(played: Played) -> Table:
    spreads = {
        "turns": _spread_of_turns(played),
        "rounds": _spread_of_turns(played, 1 / played.arm.rules.players),
        "minutes": _spread_of_minutes(played),
    }
    rows = [{"unit": u, "mean": measure(METRICS[u], played), **spreads[u]} for u in spreads]
    units = dict.fromkeys(spreads["turns"], TENTHS)
    return Table.of("length", "Length of finished games", rows, TENTHS, CAPTION, units=units)


def _spread_of_turns(played: Played, scale: float = 1) -> dict[str, float]:
    games = finished_games(played)
    turns, squares = total(played, "turns"), total(played, "turns_squared")
    found = {"sd": sqrt((games * squares - turns**2) / (games * (games - 1))) if games > 1 else nan}
    so_far = played.tallies["lengths"].sum(axis=0).cumsum()
    for name, percent in PERCENTILES.items():
        rank = -(-games * percent // 100)
        found[name] = float(np.searchsorted(so_far, rank)) if games else nan
    return {name: value * scale for name, value in found.items()}


def _spread_of_minutes(played: Played) -> dict[str, float]:
    """The longest game is known exactly, and the others to the width of a bin."""
    rules, finished = played.arm.rules, finished_games(played)
    if rules.flat_clock or not finished:
        return _spread_of_turns(played, rules.seconds_per_turn / 60)
    longest = float(totals.in_minutes(rules, played.tallies[LONGEST])[0])
    edges, games = totals.minutes_histogram(played)
    middles = (edges[:-1] + edges[1:]) / 2
    squares = games @ (middles - games @ middles / finished) ** 2
    found = {"sd": sqrt(squares / (finished - 1)) if finished > 1 else nan}
    for name, percent in PERCENTILES.items():
        # Among a few games, a high percentile is the longest one itself.
        is_last = finished * (100 - percent) < 100
        within = longest if is_last else totals.minutes_within(Samples(played), percent / 100)[0]
        found[name] = min(float(within), longest)
    return found


def _histograms(played: Played) -> Iterator[Table]:
    def table(name: str, by: str, games: Values, columns: dict[str, Any], caption: str) -> Table:
        shares = ratio(games, finished_games(played))
        frame = pd.DataFrame(columns).assign(games=games.astype(np.int64), share=shares)
        units = {"minutes": TENTHS, "from_minutes": NUMBER, "to_minutes": NUMBER}
        units["share"] = replace(PERCENT, digits=3)
        frame = frame[games > 0].reset_index(drop=True)
        return Table(name, f"Games by {by}", frame, units, caption, folded=True)

    counts = played.tallies["lengths"].sum(axis=0)
    turns = np.arange(len(counts))
    columns = {"turns": turns, "minutes": turns * minutes_a_turn(played)}
    at_pace = "Minutes are what so many turns take at this run's mean pace."
    yield table("length_histogram", "turns", counts, columns, at_pace)
    if not played.arm.rules.flat_clock:
        edges, games = totals.minutes_histogram(played)
        bins = {"from_minutes": edges[:-1], "to_minutes": edges[1:]}
        yield table("minutes_histogram", "minutes", games, bins, "")


def _said(played: Played) -> tuple[str, list[str]]:
    """A chart's title, and the sentences."""
    if lack := too_few_to(played, "tell how long a game lasts"):
        return lack, []
    turns, minutes = (measure(METRICS[unit], played) for unit in ("turns", "minutes"))
    averages = f"{'A game that finishes' if lengths_mislead(played) else 'A game'} averages"
    mean = MINUTES.with_interval(*minutes)
    sentence = f"{averages} {mean} {timing(played.arm.rules)}, over {TURNS.show(turns.value)}."
    if finished_games(played) < METRICS["minutes_p95"].fewest_games:
        return f"{averages} {MINUTES.interval(minutes.low, minutes.high)}", [sentence]
    long = long_games(played)
    headline = f"{averages} {MINUTES.show(minutes.value)}, and {long}"
    return headline, [f"{sentence} {long.capitalize()}."]


def long_games(played: Played, p95: float | None = None) -> str:
    """`p95` is in minutes. By default it is that of `summary`."""
    minutes = _spread_of_minutes(played)
    long = minutes["p95"] if p95 is None else p95
    is_passed = long < minutes["max"] and not isclose(long, minutes["max"])
    return f"{'one in twenty runs' if is_passed else 'none ran'} past {MINUTES.show(long)}"


def _unfinished(played: Played) -> Iterator[str]:
    if count := unfinished_games(played):
        share = PERCENT.with_interval(*measure(METRICS["unfinished"], played))
        games = counted(played.games, "game")
        yield f"{count:,} of {games}, {share}, had no winner after {_limit(played)}."


def _won_on_time(played: Played) -> Iterator[str]:
    if played.arm.rules.time_up == TimeUp.LEADER:
        count, games = total(played, "events.wins_on_time"), counted(played.games, "game")
        share = PERCENT.with_interval(*wilson(count, played.games))
        yield f"{count:,} of {games}, {share}, went to the leader after {_limit(played)}."


def chart(played: Played, footer: str) -> Chart:
    title, _ = _said(played)
    alt = "A histogram of the minutes that finished games take, with three percentiles marked."
    if left_out := unfinished_games(played):
        footer = f"Leaves out {left_out:,} unfinished.\n{footer}"
    if not finished_games(played):
        return empty_chart("length", title, alt, footer, "No lengths to draw")
    footer = f"One game in twenty is shorter than Short, and one longer than Long.\n{footer}"
    return Chart("length", title, alt, footer, [partial(_draw, played=played)], [3.1])


def _draw(ax: Axes, played: Played) -> None:
    minutes = _spread_of_minutes(played)
    edges, shares = totals.even_bars(played, min(minutes["max"], 1.25 * minutes["p99"]), MOST_BARS)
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
        {"side": side, "metric": name, "value": measure(METRICS[name], played)}
        for name in ("minutes", "minutes_p95")
        for side, played in sides.items()
    ]
    table = Table.of("lengths", "Length of finished games", rows, MINUTES, folded=True)
    return Section("How long it takes", charts=[_overlaid_chart(sides, footer)], tables=[table])


def _overlaid_chart(sides: Mapping[str, Played], footer: str) -> Chart:
    alt = "Two histograms of the minutes that finished games take, overlaid, with their means."
    before, after = sides.values()
    if not finished_games(before) and not finished_games(after):
        return empty_chart("lengths", "No game finished", alt, footer, "No lengths to draw")
    title = "Games finish under only one of the two sets of rules"
    if finished_games(before) and finished_games(after):
        games = "Finished games" if any(map(lengths_mislead, (before, after))) else "These games"
        was, now = (measure(METRICS["minutes"], played).value for played in (before, after))
        title = f"{games} average {MINUTES.show(now)}, against {was:,.1f} before"
    return Chart("lengths", title, alt, footer, [partial(_draw_overlaid, sides=sides)], [3.0])


def _draw_overlaid(ax: Axes, sides: Mapping[str, Played]) -> None:
    for (side, played), colour in zip(sides.items(), (REFERENCE, MEASURED), strict=True):
        if not finished_games(played):
            ax.plot([], [], color=colour, label=f"{side}: no game finished")
            continue
        last = totals.minutes_within(Samples(played), SHARE_DRAWN)[0]
        edges, shares = totals.even_bars(played, last, MOST_OVERLAID_BARS)
        heights = 100 * shares / (edges[1] - edges[0])
        mean = measure(METRICS["minutes"], played).value
        words = f"{side}: mean {MINUTES.show(mean)}"
        if lengths_mislead(played):
            words += f", {PERCENT.show(1 - finished_games(played) / played.games)} unfinished"
        ax.stairs(heights, edges, fill=True, color=colour, alpha=0.25, linewidth=0)
        ax.stairs(heights, edges, color=colour, linewidth=1.6, label=words)
        ax.axvline(mean, color=colour, linestyle="--", linewidth=1.1)
    legend(ax)
    ax.set(xlabel="Minutes", ylabel="% of games, per minute")
    ax.set_xlim(left=0)


def has_activities(played: Played) -> bool:
    return "time.sailing" in played.tallies and not played.arm.rules.flat_clock


def minutes_by_activity(played: Played) -> dict[str, float]:
    """They sum to the mean length of a finished game."""
    spent = {name: total(played, f"time.{name}") for name in ACTIVITIES}
    scale = float(ratio(totals.mean_minutes(Samples(played))[0], sum(spent.values()) or 1))
    used = (name for name in spent if spent[name] or name not in ONLY_IN_EDITIONS)
    return {name: spent[name] * scale for name in used}


def largest_shares(played: Played) -> str:
    """As in "sailing (41%) and exploring (25%)". Empty if that is not known."""
    minutes = pd.Series(minutes_by_activity(played) if has_activities(played) else {}, dtype=float)
    shares = (minutes[minutes > 0] / minutes.sum()).nlargest(2)
    return listed(f"{name} ({share:.0%})" for name, share in shares.items())


def minutes_a_turn(played: Played) -> float:
    whole = Samples(played)
    return float(ratio(totals.mean_minutes(whole), ratio(whole["turns"], whole.finished))[0])


def _milestones(played: Played) -> Iterator[tuple[str, float, float, float]]:
    for name in MILESTONES:
        reached = total(played, f"firsts.{name}.players")
        turn = float(ratio(total(played, f"firsts.{name}.turns"), reached))
        share = reached / played.games / played.arm.rules.players
        yield name, share, turn, turn * minutes_a_turn(played)


def by_activity(played: Played, footer: str) -> Section:
    if not has_activities(played):
        return Section(WHERE)
    spent = pd.DataFrame(minutes_by_activity(played).items(), columns=["activity", "minutes"])
    firsts = pd.DataFrame(_milestones(played), columns=["milestone", "share", "turn", "minutes"])
    units = {"minutes": TENTHS, "turn": TENTHS, "share": PERCENT}
    clock = f"Minutes in a finished game, {timing(played.arm.rules)}."
    means = "The share of players who get there, and their mean turn, all players' turns counted."
    tables = [
        Table("time", WHERE, spent, units, f"{clock} They sum to its mean length."),
        Table("milestones", "First token, launcher and hit", firsts, units, means),
    ]
    if too_few_to(played, "") or not (most := largest_shares(played)):
        return Section(WHERE, tables=tables)
    spent = spent[spent["minutes"] > 0].sort_values("minutes", ascending=False)
    firsts = firsts[firsts["share"] > 0]
    reached = [f"{FIRSTS[str(each.milestone)]} ({each.share:.0%})" for each in firsts.itertuples()]
    until = [*firsts["minutes"], spent["minutes"].sum()]
    bars = [
        Bars("Minutes spent", [*spent["minutes"]], TENTHS, rows=[*map(capital, spent["activity"])]),
        Bars("Minutes until", until, TENTHS, rows=[*reached, "Game over"]),
    ]
    title = f"The time goes on {most}"
    key = f"{clock} In brackets: the players who ever get that far, timed at the mean pace."
    chart = bar_table("time", title, f"{key}\n{footer}", [], bars, across=1)
    waits = [
        f"A player's first {last.milestone} comes after about {last.minutes:.0f} minutes."
        for last in firsts.nlargest(1, "minutes").itertuples()
    ]
    return Section(WHERE, charts=[chart], tables=tables, findings=[" ".join([f"{title}.", *waits])])
