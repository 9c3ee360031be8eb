"""Who wins: by seat, by bot, by age and by person."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from math import nan
from typing import TYPE_CHECKING

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import intervals, rows_height
from reports.contents import Section, Table
from reports.measures.findings import Finding
from reports.measures.judging import lengths_mislead, too_few
from reports.measures.metrics import METRICS
from reports.measures.statistics import (
    CONFIDENCE,
    Estimate,
    bonferroni,
    bot_win_rate,
    jackknife,
    measure,
    wilson,
)
from reports.measures.thresholds import THRESHOLDS, Level
from reports.measures.totals import (
    Samples,
    Values,
    bot_rates,
    fair_share,
    finished_games,
)
from reports.measures.units import GAP, PERCENT
from reports.wording.captions import too_few_to
from reports.wording.words import beside_a_fair_share
from simulator.records.arms import Person
from simulator.records.tallies import Played

if TYPE_CHECKING:
    from matplotlib.axes import Axes

AT_THE_TABLE: dict[Level, str] = {
    "fine": "too small to notice at the table",
    "undecided": "it takes more games to tell whether that matters",
    "watch": "enough to notice over many games",
    "problem": "large enough to matter at the table",
}
RATE_COLUMNS = ["win_rate", "low", "high"]
RATE_UNITS = {"win_rate": PERCENT, "low": PERCENT}
# An axis spans at least this much each side of a fair share, so that a small edge looks small.
LEAST_REACH = 0.04

Said = tuple[str, list[str]]  # a headline that is short enough for a chart's title, and sentences


def section(played: Played, footer: str) -> Section:
    seats, ages = _places(played, "seat", "seat_wins"), _places(played, "age_rank", "age_wins")
    bots, people = by_bot(played), played.arm.people
    fair, mixed, edge = fair_share(played), len(bots) > 1, THRESHOLDS["seat_edge"]
    headline, sentences = _said(played, seats, bots, ages)
    between = [f"Age rank {rank}" for rank in ages["age_rank"][1:-1]]
    groups = {"By bot": (bots["bot"].tolist(), bots)} if mixed else {}
    groups["By seat"] = [f"Seat {seat}" for seat in seats["seat"]], seats
    groups["By age"] = ["Youngest", *between, "Oldest"], ages
    alt = f"Win rates {', '.join(groups).lower()}, each as a dot."
    bots_caption = "" if mixed else "A bot in every seat has no interval: it can only beat itself."
    tables = [
        _table("seats", "Wins by seat", seats, "Seat 1 plays first.", True),
        _table("bots", "Wins by bot", bots, bots_caption, mixed and not people),
        _table("ages", "Wins by age", ages, "Rank 1 is the youngest.", not mixed and not people),
    ]
    if people:
        frame = _by_person(played, people.persons)
        tables.append(_table("people", "Wins by player", frame, "In the order given.", True))
    text = (
        "A win rate is wins over appearances, unfinished games included. A fair share is the "
        f"mean of all players' win rates: {PERCENT.show(fair)}. A seat's edge under "
        f"{GAP.show(edge.watch)} is too small to notice at the table, and one over "
        f"{GAP.show(edge.problem)} matters."
    )
    chart = rates_chart("win_rates", headline, alt, footer, fair, groups)
    return Section("Who wins", [text], [chart], tables, findings=sentences)


def _table(name: str, title: str, frame: pd.DataFrame, caption: str, headline: bool) -> Table:
    unknown = ("age",) if "age" in frame and frame["age"].isna().all() else ()
    hidden = ("appearances", "wins", *unknown)
    return Table(name, title, frame, RATE_UNITS, caption, hidden=hidden, headline=headline)


def _places(played: Played, column: str, tally: str) -> pd.DataFrame:
    rows = [
        (place, played.games, wins, *wilson(wins, played.games))
        for place, wins in enumerate(played.tallies[tally].sum(axis=0).tolist(), 1)
    ]
    return pd.DataFrame(rows, columns=[column, "appearances", "wins", *RATE_COLUMNS])


def _by_person(played: Played, persons: Sequence[Person]) -> pd.DataFrame:
    """In the order of the line-up. An age that was not given is undefined."""
    frame, entrants = _places(played, "player", "person_wins"), played.arm.entrants
    frame.insert(1, "bot", [entrants[entrant].name for entrant in played.arm.seatings[0]])
    frame.insert(2, "age", [person.age or nan for person in persons])
    frame.insert(3, "dexterity", [person.dexterity for person in persons])
    return frame


def by_bot(played: Played, confidence: float = CONFIDENCE) -> pd.DataFrame:
    """In the order of the entrants."""
    seated, wins = (played.tallies[name].sum(axis=0).tolist() for name in ("bot_seats", "bot_wins"))
    rows = [
        (bot.name, seated[place], wins[place], *bot_win_rate(played, place, confidence))
        for place, bot in enumerate(played.arm.entrants)
    ]
    return pd.DataFrame(rows, columns=["bot", "appearances", "wins", *RATE_COLUMNS])


def _rate(table: pd.DataFrame, row: int) -> Estimate:
    return Estimate(*table[RATE_COLUMNS].iloc[row])


def rates_chart(
    name: str,
    title: str,
    alt: str,
    footer: str,
    fair: float,
    groups: Mapping[str, tuple[Sequence[str], pd.DataFrame]],
) -> Chart:
    """`groups` has each panel's labels and win rates, by its title. All share one axis."""
    rates, last = pd.concat(table[RATE_COLUMNS] for _, table in groups.values()), list(groups)[-1]
    least = min(rates.min().min(), fair - LEAST_REACH) - 0.01
    most = max(rates.max().max(), fair + LEAST_REACH) + 0.01

    def draw(ax: Axes, group: str) -> None:
        labels, table = groups[group]
        estimates = [_rate(table, row) for row in range(len(table))]
        intervals(ax, labels, estimates, PERCENT, "Win rate, %" if group == last else "", fair)
        ax.set(title=group, xlim=(100 * max(least, 0), 100 * min(most, 1)))

    has_bars = groups[last][1]["low"].notna().all()
    bars = "Bars: 95% intervals." if has_bars else "Too few games for intervals."
    key = f"Dashed line: a fair share, {PERCENT.show(fair)}. {bars}"
    panels = [partial(draw, group=group) for group in groups]
    heights = [rows_height(labels, extra=0.65) for labels, _ in groups.values()]
    return Chart(name, title, f"{alt} {key}", f"{key}\n{footer}", panels, heights)


def seats_follow_bots(played: Played) -> bool:
    """Different players kept their seats, so a seat's wins cannot be told from its player's."""
    arm = played.arm
    people_differ = bool(arm.people and len(set(arm.people.persons)) > 1)
    return (len(arm.entrants) > 1 or people_differ) and len(arm.seatings) == 1


def _said(played: Played, seats: pd.DataFrame, bots: pd.DataFrame, ages: pd.DataFrame) -> Said:
    if lack := too_few_to(played, "judge who wins"):
        return lack, [f"{lack}."] if finished_games(played) else []
    parts = [_about_bots(played, bots)] if len(bots) > 1 else []
    headlines, sentences = zip(*parts, _about_seats(played, seats), strict=True)
    youngest = _edge("The youngest", _rate(ages, 0), played, "age_edge")
    return "\n".join(headlines), [*chain(*sentences), youngest]


def _edge(who: str, rate: Estimate, played: Played, threshold: str) -> str:
    edge, lines = rate.shifted(-fair_share(played)), THRESHOLDS[threshold]
    verdict = Finding.of(edge, lines).verdict
    # Unfinished games shrink every edge, which must not pass for fairness.
    if_all_finished = Finding.of(edge.scaled(played.games / finished_games(played)), lines)
    if lengths_mislead(played) and if_all_finished.verdict != verdict:
        words = "too many games are unfinished to judge that"
    else:
        words = AT_THE_TABLE["undecided" if too_few(played) else verdict]
    beside = beside_a_fair_share(edge.value, "over", "under")
    return f"{who} wins {PERCENT.with_interval(*rate)}, {beside}: {words}."


def _about_seats(played: Played, seats: pd.DataFrame) -> Said:
    if seats_follow_bots(played):
        why = "There is no verdict on seats, as different players kept their seats."
        return "Seats were fixed, so seat and player cannot be told apart", [why]
    first, fair = _rate(seats, 0), fair_share(played)
    sentences = [_edge("Seat 1", first, played, "seat_edge")]
    gap = Finding.of(measure(METRICS["seat_spread"], played), THRESHOLDS["seat_spread"])
    if gap.is_flagged and not too_few(played):
        sentences.append(
            f"The best seat wins {GAP.with_interval(*gap.estimate)} more than the worst: "
            f"{AT_THE_TABLE[gap.verdict]}."
        )
    is_luck = first.low <= fair <= first.high
    beside = "within luck of a fair share" if is_luck else f"where {PERCENT.show(fair)} is fair"
    return f"Seat 1 wins {PERCENT.show(first.value)}, {beside}", sentences


def _about_bots(played: Played, bots: pd.DataFrame) -> Said:
    first, *others = bots["win_rate"].sort_values(ascending=False, kind="stable").index
    best, rate = bots["bot"][first], _rate(bots, first)
    if not all(_is_ahead(played, first, other) for other in others):
        second = f"{bots['bot'][others[0]]} {PERCENT.with_interval(*_rate(bots, others[0]))}"
        unclear = "No bot is clearly the best"
        return unclear, [f"{unclear}: {best} wins {PERCENT.with_interval(*rate)}, and {second}."]
    where = " in these fixed seats" if seats_follow_bots(played) else ""
    sentence = _edge(f"The best bot{where}, {best},", rate, played, "bot_edge")
    return f"{best} wins most{where}, {PERCENT.show(rate.value)}", [sentence]


def _is_ahead(played: Played, best: int, other: int) -> bool:
    def lead(samples: Samples) -> Values:
        rates = bot_rates(samples)
        return rates[:, best] - rates[:, other]

    # Any bot might have come first by luck.
    confidence = bonferroni(len(played.arm.entrants) - 1)
    return jackknife(lead, played, confidence=confidence).low > 0
