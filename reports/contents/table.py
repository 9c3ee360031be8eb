"""A table: its DataFrame, and how the page and the terminal write it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple

import pandas as pd

from reports.measures.units import UNDEFINED, Unit
from reports.wording.words import in_words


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

    def columns(self, most_rows: int) -> list[Column]:
        """The first rows as text, with `low` and `high` as one column."""
        frame = self.frame.head(most_rows)
        joined = "low" in frame and "high" in frame
        columns = []
        for name in dict.fromkeys([*self.first, *frame.columns]):
            if name in self.hidden or (joined and name == "high"):
                continue
            units = self.units_of(name)[:most_rows]
            if joined and name == "low":
                ends = zip(units, frame["low"], frame["high"], strict=True)
                cells = [_interval(unit, low, high) for unit, low, high in ends]
                columns.append(Column(self.interval_heading, cells, True))
                continue
            cells = [_cell(unit, value) for unit, value in zip(units, frame[name], strict=True)]
            cells = [in_words(cell) for cell in cells] if name in self.wordy else cells
            heading = self.headings.get(name, in_words(name))
            columns.append(Column(heading, cells, frame[name].dtype.kind in "iuf"))
        return columns

    def units_of(self, column: str) -> Sequence[Unit | None]:
        """One for each row."""
        units = self.units.get("low" if column == "high" and "low" in self.units else column)
        return units if isinstance(units, Sequence) else [units] * len(self.frame)


def _interval(unit: Unit | None, low: Any, high: Any) -> str:
    if pd.isna(low) or pd.isna(high):
        return UNDEFINED
    return unit.interval(low, high) if unit else f"{_cell(None, low)} to {_cell(None, high)}"


def _cell(unit: Unit | None, value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return UNDEFINED
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, Real):
        return str(value)
    if unit:
        return unit.show(float(value))
    return f"{value:,}" if isinstance(value, Integral) else f"{value:,.6g}"
