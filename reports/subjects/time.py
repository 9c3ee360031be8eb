"""Where the minutes go, and how soon a player gets going."""

import pandas as pd

from reports.charts.plots import Bars, bar_table
from reports.contents import Section, Table
from reports.measures.totals import Samples, mean_minutes, ratio, total
from reports.measures.units import PERCENT, TENTHS
from reports.wording.captions import timing, too_few_to
from reports.wording.words import capital, listed
from simulator.records.tallies import ACTIVITIES, MILESTONES, Played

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


def minutes_a_turn(played: Played) -> float:
    whole = Samples(played)
    return float(ratio(mean_minutes(whole), ratio(whole["turns"], whole.finished))[0])


def _milestones(played: Played) -> pd.DataFrame:
    rows, pace, players = [], minutes_a_turn(played), played.arm.rules.players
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
    return Section(TITLE, charts=[chart], tables=tables, findings=[" ".join([f"{title}.", *waits])])
