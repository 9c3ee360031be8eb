"""Who wins, how long does it take, and where does the money go?"""

from dataclasses import replace

import pandas as pd

from reports.contents import Report, Section, Table
from reports.measures.judging import lengths_mislead
from reports.measures.metrics import feel_metrics
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import fair_share, finished_games
from reports.measures.units import GAP, NUMBER, PERCENT, TENTHS
from reports.wording.captions import footer
from simulator.records.tallies import KEPT_ROUNDS, Played
from vm_sim.commands.run import charts, findings, tables
from vm_sim.commands.run.options import ARM, RunRecord

FIXED_SEATS = (
    "Different players kept their seats, so each one's win rate includes its seat's edge. "
    "Leave out --fixed-seats to tell them apart."
)

Part = tuple[Section, list[str]]  # a section, and its findings


def build(record: RunRecord) -> Report:
    played, credit = record.arms[ARM], footer(record)
    parts = [part(played, credit) for part in (_wins, _length, _economy)]
    if feel_metrics(played):
        parts.append(_feel(played))
    return Report(
        record,
        "Who wins, how long it takes, and where the money goes",
        findings=[sentence for _, sentences in parts for sentence in sentences],
        sections=[*(section for section, _ in parts), _holdings(played, credit), _counts(played)],
        warnings=[FIXED_SEATS] if findings.seats_follow_bots(played) else [],
    )


def _rates(name: str, title: str, frame: pd.DataFrame, caption: str, headline: bool) -> Table:
    units = {"win_rate": PERCENT, "low": PERCENT}
    hidden = (
        "appearances",
        "wins",
        *["age"] * ("age" in frame and bool(frame["age"].isna().all())),
    )
    return Table(name, title, frame, units, caption, hidden=hidden, headline=headline)


def _wins(played: Played, credit: str) -> Part:
    seats, bots, ages = tables.seats(played), tables.bots(played), tables.ages(played)
    found, fair = findings.wins(played, seats, bots, ages), fair_share(played)
    mixed, edge = len(bots) > 1, THRESHOLDS["seat_edge"]
    bots_caption = "" if mixed else "A bot in every seat has no interval: it can only beat itself."
    people = []
    if played.arm.people:
        frame = tables.people(played, played.arm.people.persons)
        people = [_rates("people", "Wins by player", frame, "In the order given.", True)]
    section = Section(
        "Who wins",
        [
            "A win rate is wins over appearances, unfinished games included. A fair share is the "
            f"mean of all players' win rates: {PERCENT.show(fair)}. A seat's edge under "
            f"{GAP.show(edge.watch)} is too small to notice at the table, and one over "
            f"{GAP.show(edge.problem)} matters."
        ],
        [charts.win_rates(found.headline, credit, fair, seats, bots, ages)],
        [
            _rates("seats", "Wins by seat", seats, "Seat 1 plays first.", True),
            _rates("bots", "Wins by bot", bots, bots_caption, mixed and not people),
            _rates(
                "ages", "Wins by age", ages, "Rank 1 is the youngest.", not mixed and not people
            ),
            *people,
        ],
    )
    return section, found.sentences


def _length(played: Played, credit: str) -> Part:
    table = tables.length(played)
    found, finished = findings.length(played, table), finished_games(played)
    left_out = f"{played.games - finished:,} unfinished"
    title = "Length of finished games"
    summary = Table(
        "length",
        f"{title} (leaves out {left_out})" if lengths_mislead(played) else title,
        table,
        dict.fromkeys(table.columns, TENTHS),
        "The interval is for the mean. p95 is the length by which 95% of finished games are over.",
        headline=finished > 0,
    )
    if finished < played.games:
        credit = f"Leaves out {left_out}.\n{credit}"
    chart = charts.length(found.headline, credit, played, table)
    section = Section("How long it takes", charts=[chart], tables=[summary, *_histograms(played)])
    return section, [*findings.unfinished(played), *found.sentences, *findings.won_on_time(played)]


def _histograms(played: Played) -> list[Table]:
    units = {"minutes": TENTHS, "from_minutes": NUMBER, "to_minutes": NUMBER}
    units["share"] = replace(PERCENT, digits=3)
    by_turns = Table(
        "length_histogram",
        "Finished games, by their turns",
        tables.length_histogram(played),
        units,
        "Minutes are what so many turns take at this run's mean pace.",
        folded=True,
    )
    if played.arm.rules.flat_clock:
        return [by_turns]
    title, frame = "Finished games, by their minutes", tables.duration_histogram(played)
    return [by_turns, Table("minutes_histogram", title, frame, units, folded=True)]


def _feel(played: Played) -> Part:
    frame, metrics = tables.feel(played), feel_metrics(played)
    units = [metric.unit for metric in metrics]
    table = Table("feel", "How it feels", frame, {"value": units, "low": units}, wordy=("metric",))
    meanings = [
        f"{metric.label}: {metric.meaning[0].lower()}{metric.meaning[1:]}." for metric in metrics
    ]
    return Section("How it feels", [" ".join(meanings)], tables=[table]), findings.feel(
        played, frame
    )


def _per_game(name: str, title: str, frame: pd.DataFrame, caption: str, folded: bool) -> Table:
    """The figures are means per game. The first column is an ID, which a `name` stands in for."""
    units, first = dict.fromkeys(frame.columns, NUMBER), frame.columns[0]
    table = Table(name, title, frame, units, caption, hidden=("total",), folded=folded)
    if "name" in frame:
        return replace(table, hidden=("total", first), headings={"name": first}, first=("name",))
    return replace(table, wordy=(first,))


def books(economy: pd.DataFrame) -> Table:
    caption = "Sources equal sinks plus what is held at the end. A transfer only changes hands."
    table = _per_game("economy", "Sources and sinks", economy, caption, True)
    shown = {"words": "flow"}
    return replace(table, hidden=("total", "flow"), headings=shown, first=("resource", "words"))


def _economy(played: Played, credit: str) -> Part:
    table = tables.economy(played)
    found = findings.economy(played, table)
    section = Section(
        "Where the money goes",
        charts=[charts.economy(found.headline, credit, table)],
        tables=[
            books(table),
            _per_game("purchases", "Purchases", tables.purchases(played), "", False),
        ],
    )
    return section, found.sentences


def _holdings(played: Played, credit: str) -> Section:
    frame = tables.holdings(played)
    pooled = f" The last row pools all rounds after {KEPT_ROUNDS}." * (len(frame) > KEPT_ROUNDS)
    table = Table(
        "holdings",
        "Holdings by round",
        frame,
        dict.fromkeys(frame.select_dtypes(float).columns, NUMBER),
        f"Means per player. Crew counts tokens in hand and aboard.{pooled}",
        hidden=("and_later",),
        folded=True,
    )
    return Section(
        "Winners and losers",
        ["What winners hold goes with winning, but need not cause it."],
        [charts.holdings(findings.holdings(played, frame), credit, frame)],
        [table],
    )


def _counts(played: Played) -> Section:
    caption = "Means per game, all players together."
    shown = [
        _per_game("card_use", "Cards", tables.card_use(played), caption, False),
        _per_game("wheel", "Faces that the wheel showed", tables.wheel(played), caption, False),
        _per_game(
            "house_rules", "House rules that applied", tables.house_rules(played), caption, False
        ),
        _per_game("events", "Events", tables.events(played), caption, True),
    ]
    return Section("Cards and events", tables=[table for table in shown if len(table.frame)])
