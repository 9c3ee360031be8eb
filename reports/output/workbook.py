"""A report as one workbook: a sheet of findings and assumptions, then a sheet for each table."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from io import BytesIO
from math import ceil, isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from rich.cells import cell_len
from xlsxwriter import Workbook

from reports.contents import Report, Table
from reports.measures.units import Unit
from reports.output.page import rules_in_force
from reports.wording.captions import ending_mark, facts, line_up
from simulator.rules.assumptions import unkeyed_assumptions

FIRST_SHEET = "Summary"
WRITTEN_ON = datetime(2000, 1, 1, tzinfo=UTC)  # so that equal results give equal bytes
# Sizes are in characters, and a line's height in points.
LABEL_WIDTH, SENTENCE_WIDTH = 34, 100
NARROWEST_COLUMN, WIDEST_COLUMN = 12, 60
LINE_HEIGHT = 15
SEA = "#0b3c5d"

TITLE = {"bold": True, "font_size": 16, "font_color": SEA}
HEADING = {"bold": True, "font_color": "white", "bg_color": SEA}
PROSE = {"text_wrap": True, "valign": "top"}
INTERVALS = (
    "low and high bound a 95% interval. It covers the luck of the games played, not a wrong "
    "assumption, nor people playing unlike these bots. An empty cell is undefined."
)

Line = tuple[str, str]  # a label, and a sentence


def workbook(report: Report) -> bytes:
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": WRITTEN_ON})
        writer = _Writer(book)
        writer.summary(report)
        for table in {table.name: table for table in report.layouts}.values():
            writer.table(table)
    return content.getvalue()


def _summary(report: Report) -> Iterator[tuple[str, list[Line]]]:
    """The parts of the first sheet, each under its heading."""
    settings = report.record.settings
    run = ", ".join([*facts(report.record), ending_mark(settings.rules)])
    yield "The run", [(f"vm-sim {settings.command}", run), ("Bots", line_up(settings.bots))]
    verdicts: list[Line] = [
        (verdict.level, f"{verdict.question} {verdict.sentence} {verdict.measured}.")
        for verdict in report.worst_first
    ]
    yield "Verdicts", verdicts
    yield "Findings", [("", finding) for finding in report.findings]
    yield "Before you trust the figures", [("", said) for said in [*report.caveats, INTERVALS]]
    sheets = [(table.name, _about(table)) for table in report.layouts]
    yield "The other sheets", sheets
    unvouched = [
        (f"{rule.key} = {rule.value}", f"{rule.standing.capitalize()}. {rule.about}.")
        for rule in rules_in_force(settings.rules)
        if rule.standing not in ("stated", "confirmed")
    ]
    yield "Rules that are assumed or changed", unvouched
    unkeyed = unkeyed_assumptions(settings.rules)
    yield "Also assumed", [(f"Rule {rule}", text) for rule, text in unkeyed]


def _about(table: Table) -> str:
    stop = "" if table.title.endswith((".", "?")) else "."
    return f"{table.title}{stop} {table.caption}".strip()


def _number_format(unit: Unit | None, value: Real, extra_digits: int) -> str:
    """Excel shows a format with its reader's own decimal and thousands marks."""
    if unit is None or (isinstance(value, Integral) and unit.scale == 1):
        return "#,##0" if isinstance(value, Integral) else "General"
    digits = unit.digits + extra_digits
    plain = f"#,##{0:.{digits}f}{'%' if unit.scale == 100 else ''}"
    return f"+{plain};-{plain};{plain}" if unit.signed else plain


def _digits_to_part(table: Table) -> int:
    """The extra digits at which a typical interval's ends read differently."""
    frame = table.frame
    if "low" not in frame or "high" not in frame:
        return 0
    ends = zip(table.units_of("low"), frame["low"], frame["high"], strict=True)
    needed = [
        unit.digits_to_part(low, high) for unit, low, high in ends if unit and pd.notna(high - low)
    ]
    return ceil(np.median(needed)) if needed else 0


class _Writer:
    def __init__(self, book: Workbook) -> None:
        self._book = book
        self._formats: dict[str, Any] = {}

    def summary(self, report: Report) -> None:
        sheet = self._book.add_worksheet(FIRST_SHEET)
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, LABEL_WIDTH)
        sheet.set_column(1, 1, SENTENCE_WIDTH)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        self._text(sheet, 0, 0, report.title, TITLE)
        row = 0
        for heading, lines in _summary(report):
            if not lines:
                continue
            row += 2
            self._line(sheet, row, (heading, ""), HEADING)
            for line in lines:
                row += 1
                self._line(sheet, row, line, PROSE)

    def table(self, table: Table) -> None:
        sheet, frame = self._book.add_worksheet(table.name), table.frame
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(frame), max(len(frame.columns) - 1, 0))
        extra_digits = _digits_to_part(table)
        for column, name in enumerate(frame.columns):
            values = frame[name].tolist()
            self._text(sheet, 0, column, name, HEADING)
            units = table.units_of(name)
            for row, (value, unit) in enumerate(zip(values, units, strict=True), 1):
                self._cell(sheet, row, column, value, unit, extra_digits)
            sheet.set_column(column, column, _width(name, values))

    def _line(self, sheet: Any, row: int, line: Line, look: dict[str, Any]) -> None:
        for column, text in enumerate(line):
            self._text(sheet, row, column, text, look)
        label, sentence = map(cell_len, line)
        lines = ceil(max(label / LABEL_WIDTH, sentence / SENTENCE_WIDTH, 1))
        sheet.set_row(row, lines * LINE_HEIGHT + 1)

    def _cell(
        self, sheet: Any, row: int, column: int, value: Any, unit: Unit | None, extra_digits: int
    ) -> None:
        if isinstance(value, bool | np.bool_):
            sheet.write_boolean(row, column, bool(value))
        elif isinstance(value, Real):
            if isfinite(value):
                look = {"num_format": _number_format(unit, value, extra_digits)}
                sheet.write_number(row, column, value, self._format(look))
        elif value is not None and value is not pd.NA:
            self._text(sheet, row, column, str(value), {})

    def _text(self, sheet: Any, row: int, column: int, text: str, look: dict[str, Any]) -> None:
        """With the quote prefix, "=1+1" stays text even after its cell has been edited."""
        text = text.encode(errors="backslashreplace").decode()
        style = self._format(look | {"quote_prefix": True})
        if not text:
            sheet.write_blank(row, column, None, style)
        elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for XML.
            sheet.write_rich_string(row, column, text[:1], self._format(look), text[1:], style)
        else:
            sheet.write_string(row, column, text, style)

    def _format(self, look: dict[str, Any]) -> Any:
        if repr(look) not in self._formats:
            self._formats[repr(look)] = self._book.add_format(look)
        return self._formats[repr(look)]


def _width(heading: str, values: Sequence[object]) -> int:
    """Wide enough for the filter's button, and that no number shows as ####."""
    shown = [
        f"{value:,.0f}.0000" if isinstance(value, int | float) else str(value) for value in values
    ]
    widest = max([cell_len(heading) + 3, *map(cell_len, shown)])
    return min(max(widest + 1, NARROWEST_COLUMN), WIDEST_COLUMN)
