"""What every command's report is made of. The page, the terminal and JSON all read this."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple

from reports.charts.chart import Chart
from reports.measures.findings import Finding, rank
from reports.measures.statistics import Estimate
from reports.measures.thresholds import Level
from reports.measures.units import UNDEFINED, Unit
from reports.measures.variants import DEPENDS
from reports.wording.captions import caveats, games_played, games_unfinished
from reports.wording.replays import GameToWatch, NotableGame
from reports.wording.words import in_words
from simulator.records.record import Record
from simulator.rules.wording import Catalogue
from simulator.rules.wording.rulebook import Changes

if TYPE_CHECKING:  # The audit's questions import this module before its options are checked.
    import pandas as pd


class Column(NamedTuple):
    heading: str
    cells: list[str]
    is_figure: bool  # set flush right, and never broken


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # of its CSV file, and in `Report.tables`
    title: str
    frame: pd.DataFrame
    # By column: one unit, or one for each row. That of `low` serves `high` too.
    units: Mapping[str, Unit | Sequence[Unit]] = field(default_factory=dict)
    caption: str = ""
    headings: Mapping[str, str] = field(default_factory=dict)  # where the column's name won't do
    hidden: tuple[str, ...] = ()  # columns that are only for files and scripts
    folded: bool = False  # on the page, closed until it is clicked
    headline: bool = False  # also printed in the terminal
    wordy: tuple[str, ...] = ()  # columns of names that are shown in words: see `in_words`
    interval_heading: str = "95% interval"
    first: tuple[str, ...] = ()  # columns that are shown before the rest
    greatest_first: str = ""  # a column by which rows are sorted when they are shown

    @staticmethod
    def of(
        name: str,
        title: str,
        rows: Iterable[Mapping[str, object]],
        unit: Unit | Sequence[Unit] = (),
        caption: str = "",
        **layout: Any,
    ) -> Table:
        """An `Estimate` in a row, which is in `unit`, fills its column and `low` and `high`."""
        import pandas as pd

        units, records = dict(layout.pop("units", {})), list[dict[str, object]]()
        for row in rows:
            records.append({})
            for column, cell in row.items():
                records[-1][column] = cell
                if isinstance(cell, Estimate):
                    records[-1] |= {column: cell.value, "low": cell.low, "high": cell.high}
                    units |= {column: unit, "low": unit}
        return Table(name, title, pd.DataFrame(records), units, caption, **layout)

    def columns(self, most_rows: int) -> list[Column]:
        """The first rows as text, with `low` and `high` as one column."""
        frame = self.frame.head(most_rows)
        if self.greatest_first:
            frame = frame.sort_values(self.greatest_first, ascending=False, kind="stable")
        joined = "low" in frame and "high" in frame
        columns = []
        for name in dict.fromkeys([*self.first, *frame.columns]):
            if name in self.hidden or (joined and name == "high"):
                continue
            units, known = self.units_of(name)[:most_rows], frame[name].notna()
            if joined and name == "low":
                cells = [*map(_interval, units, frame["low"], frame["high"])]
                heading, known = self.interval_heading, known & frame["high"].notna()
            else:
                cells = [*map(_cell, units, frame[name])]
                heading = self.headings.get(name, in_words(name))
            cells = [*map(in_words, cells)] if name in self.wordy else cells
            cells = [cell if ok else UNDEFINED for cell, ok in zip(cells, known, strict=True)]
            is_figure = frame[name].dtype.kind in "iuf" or (joined and name == "low")
            columns.append(Column(heading, cells, is_figure))
        return columns

    def units_of(self, column: str) -> Sequence[Unit | None]:
        """One for each row."""
        units = self.units.get("low" if column == "high" and "low" in self.units else column)
        return units if isinstance(units, Sequence) else [units] * len(self.frame)


def _interval(unit: Unit | None, low: Any, high: Any) -> str:
    return unit.interval(low, high) if unit else f"{_cell(None, low)} to {_cell(None, high)}"


def _cell(unit: Unit | None, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, Real):
        return str(value)
    if unit:
        return unit.show(float(value))
    return f"{value:,}" if isinstance(value, Integral) else f"{value:,.6g}"


class Cell(NamedTuple):
    text: str
    note: str = ""  # in smaller type
    mark: str = ""  # "better" or "worse"


class Grid(NamedTuple):
    title: str
    headings: Sequence[Cell]
    rows: Sequence[tuple[str, Sequence[Cell]]]


class Shift(NamedTuple):
    """A figure in the printed game, and in an edition."""

    what: str
    was: str
    now: str


class Chapter(NamedTuple):
    """All that is said of one edition."""

    name: str
    pitch: str  # the designer's own
    cards: Sequence[tuple[str, str, str]]  # each one's name, colour and drawing
    length: str
    other_lengths: str  # at the other levels
    verdict: str  # `better` and `worse` in one line
    changes: Changes
    notes: Sequence[str]  # on the words in those changes
    better: Sequence[Shift]
    worse: Sequence[Shift]
    unsure: Sequence[Shift]  # what might be worse
    unsettled: str  # what looks harmless, on too few games


class Topic(NamedTuple):
    title: str
    text: str
    charts: Sequence[Chart]


@dataclass(frozen=True)
class Brief:
    """A page for somebody who has never heard of vm-sim. All its words are in one language."""

    say: Catalogue
    title: str
    opening: str
    glance: Grid
    key: str  # to `glance`
    cautions: Sequence[str]
    start: Changes  # how the rules that the editions are set against depart from the printed game
    chapters: Sequence[Chapter]
    topics: Sequence[Topic]
    assumed: Sequence[str]
    method: Sequence[str]
    figures: Sequence[Grid]


@dataclass(frozen=True)
class Verdict:
    question: str
    finding: Finding
    sentence: str
    section: str = ""  # the title of the section that holds the evidence
    opinion: str = ""  # whether other kinds of player agree: see `subjects.opinions.standing`
    others: str = ""  # what they show, in a sentence or two

    @property
    def level(self) -> Level:
        return self.finding.verdict

    @property
    def depends(self) -> bool:
        return self.opinion == DEPENDS

    @property
    def measured(self) -> str:
        return f"{self.finding.figure}: {self.finding.unit.with_interval(*self.finding.estimate)}"

    def as_row(self) -> dict[str, object]:
        finding = self.finding
        row = {"verdict": self.level, "figure": finding.figure, **finding.estimate._asdict()}
        return row | {"threshold": str(finding.threshold), "sentence": self.sentence}


class Headline(NamedTuple):
    """One figure of a page's first screen."""

    topic: str
    figure: str  # in large type
    words: str
    level: Level | None = None  # None if it is not judged


@dataclass(frozen=True)
class Section:
    title: str
    text: Sequence[str] = ()  # paragraphs
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    bots: str = ""  # whose games this rests on, such as "baseline in every seat"
    findings: Sequence[str] = ()  # for the command to put among its own
    headlines: Sequence[Headline] = ()  # for `Report.glance`

    def joined(self, other: Section, title: str = "") -> Section:
        parts = ("text", "charts", "tables", "findings", "headlines")
        both: dict[str, Any] = {n: [*getattr(self, n), *getattr(other, n)] for n in parts}
        return replace(self, title=title or self.title, **both)


@dataclass(frozen=True, eq=False)
class Report:
    record: Record = field(repr=False)
    title: str
    findings: Sequence[str]
    sections: Sequence[Section] = field(repr=False)
    verdicts: Sequence[Verdict] = field(default=(), repr=False)
    warnings: Sequence[str] = ()  # the command's own; see `caveats`
    files: Mapping[str, str] = field(default_factory=dict, repr=False)  # more text files, by name
    replay_pages: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # by file name
    worth_watching: Sequence[GameToWatch] = field(default=(), repr=False)
    notable_games: Sequence[NotableGame] = field(default=(), repr=False)
    takes_ages: bool = True  # whether a caveat may advise --ages
    failed: bool = False  # for `audit --strict`
    brief: Brief | None = field(default=None, repr=False)  # takes the place of the usual page
    glance: bool = False  # whether the page opens with headlines, and leaves findings to sections
    # What each does, by name. The pipeline fills it in, and keeps the order of any names given.
    bots: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def layouts(self) -> list[Table]:
        return [table for section in self.sections for table in section.tables]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {table.name: table.frame for table in self.layouts}

    @property
    def charts(self) -> dict[str, Chart]:
        return {chart.name: chart for section in self.sections for chart in section.charts}

    @property
    def games(self) -> int:
        return games_played(self.record)

    @property
    def unfinished(self) -> int:
        return games_unfinished(self.record)

    @property
    def to_watch(self) -> list[GameToWatch]:
        """The games that have a replay page."""
        return [game for game in self.worth_watching if game.file in self.replay_pages]

    @property
    def worst_first(self) -> list[Verdict]:
        return sorted(self.verdicts, key=lambda each: (rank(each.level), -each.finding.severity))

    @property
    def caveats(self) -> list[str]:
        """What a reader must know before trusting the figures. Every output shows these."""
        return [*self.warnings, *caveats(self.record, self.takes_ages)]
