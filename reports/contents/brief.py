"""A page for somebody who has never heard of vm-sim. All its words are in one language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reports.charts.chart import Chart
from simulator.rules.wording import Catalogue
from simulator.rules.wording.rulebook import Changes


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
    chart: Chart


@dataclass(frozen=True)
class Brief:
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
