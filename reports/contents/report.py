"""What every command's report is made of. The page, the terminal and JSON all read this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from reports.charts.chart import Chart
from reports.contents.brief import Brief
from reports.contents.table import Table
from reports.measures.statistics import Estimate
from reports.measures.thresholds import WORST_FIRST, Level
from reports.measures.units import Unit
from reports.wording.captions import caveats, games_played, games_unfinished
from reports.wording.games_to_watch import GameToWatch, games_to_watch
from reports.wording.opinions import DEPENDS
from simulator.records.record import Record


@dataclass(frozen=True)
class Verdict:
    question: str
    level: Level
    figure: str  # what was measured, such as "First seat's edge"
    estimate: Estimate
    unit: Unit
    threshold: str  # as `str(Threshold)` writes it
    sentence: str
    section: str = ""  # the title of the section that holds the evidence
    opinion: str = ""  # whether other kinds of player agree: see `wording.opinions.standing`
    others: str = ""  # what they show, in a sentence or two

    @property
    def depends(self) -> bool:
        return self.opinion == DEPENDS

    @property
    def measured(self) -> str:
        return f"{self.figure}: {self.unit.with_interval(*self.estimate)}"


@dataclass(frozen=True)
class Section:
    title: str
    text: Sequence[str] = ()  # paragraphs
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    bots: str = ""  # whose games this rests on, such as "baseline in every seat"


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
    failed: bool = False  # for `audit --strict`
    brief: Brief | None = field(default=None, repr=False)  # takes the place of the usual page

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
        return [game for game in games_to_watch(self.record) if game.file in self.replay_pages]

    @property
    def worst_first(self) -> list[Verdict]:
        return sorted(self.verdicts, key=lambda verdict: WORST_FIRST.index(verdict.level))

    @property
    def caveats(self) -> list[str]:
        """What a reader must know before trusting the figures. Every output shows these."""
        return [*self.warnings, *caveats(self.record)]
