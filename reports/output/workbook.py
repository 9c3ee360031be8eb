"""A report as one workbook: a sheet of findings and assumptions, then a sheet for each table."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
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


def workbook(report: Report) -> bytes:
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": WRITTEN_ON})
        _write_summary(_Sheet(book, FIRST_SHEET), report)
        for table in {table.name: table for table in report.layouts}.values():
            _write_table(_Sheet(book, table.name), table)
    return content.getvalue()


class _Sheet:
    def __init__(self, book: Workbook, name: str) -> None:
        self.cells = book.add_worksheet(name)
        self.look = cache(lambda **look: book.add_format(look))

    def text(self, row: int, column: int, text: str, look: dict[str, Any]) -> None:
        """With the quote prefix, "=1+1" stays text even after its cell has been edited."""
        text = text.encode(errors="backslashreplace").decode()
        style = self.look(**look, quote_prefix=True)
        if not text:
            self.cells.write_blank(row, column, None, style)
        elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for XML.
            self.cells.write_rich_string(row, column, text[:1], self.look(**look), text[1:], style)
        else:
            self.cells.write_string(row, column, text, style)


def _summary(report: Report) -> dict[str, list[tuple[str, str]]]:
    """The lines of the first sheet under each heading: a label, and a sentence."""
    settings, verdicts = report.record.settings, report.worst_first
    rules = settings.rules
    run = ", ".join([*facts(report.record), ending_mark(rules)])
    return {
        "The run": [(f"vm-sim {settings.command}", run), ("Bots", line_up(settings.bots))],
        "Verdicts": [(v.level, f"{v.question} {v.sentence} {v.measured}.") for v in verdicts],
        "Findings": [("", finding) for finding in report.findings],
        "Before you trust the figures": [("", said) for said in [*report.caveats, INTERVALS]],
        "The other sheets": [(table.name, _about(table)) for table in report.layouts],
        "Rules that are assumed or changed": [
            (f"{rule.key} = {rule.value}", f"{rule.standing.capitalize()}. {rule.about}.")
            for rule in rules_in_force(rules)
            if rule.standing not in ("stated", "confirmed")
        ],
        "Also assumed": [(f"Rule {rule}", text) for rule, text in unkeyed_assumptions(rules)],
    }


def _about(table: Table) -> str:
    stop = "" if table.title.endswith((".", "?")) else "."
    return f"{table.title}{stop} {table.caption}".strip()


def _write_summary(sheet: _Sheet, report: Report) -> None:
    sheet.cells.hide_gridlines(2)
    sheet.cells.set_column(0, 0, LABEL_WIDTH)
    sheet.cells.set_column(1, 1, SENTENCE_WIDTH)
    sheet.cells.set_landscape()
    sheet.cells.fit_to_pages(1, 0)
    sheet.text(0, 0, report.title, TITLE)
    row = 0
    for heading, lines in _summary(report).items():
        top = row + 2
        for row, (label, sentence) in enumerate([(heading, ""), *lines] if lines else [], top):
            for column, text in enumerate((label, sentence)):
                sheet.text(row, column, text, HEADING if row == top else PROSE)
            needed = max(cell_len(label) / LABEL_WIDTH, cell_len(sentence) / SENTENCE_WIDTH, 1)
            sheet.cells.set_row(row, ceil(needed) * LINE_HEIGHT + 1)


def _write_table(sheet: _Sheet, table: Table) -> None:
    frame, extra_digits = table.frame, _digits_to_part(table)
    sheet.cells.freeze_panes(1, 0)
    sheet.cells.autofilter(0, 0, len(frame), max(len(frame.columns) - 1, 0))
    for column, name in enumerate(frame.columns):
        values = frame[name].tolist()
        sheet.text(0, column, name, HEADING)
        sheet.cells.set_column(column, column, _width(name, values))
        for row, (value, unit) in enumerate(zip(values, table.units_of(name), strict=True), 1):
            if isinstance(value, bool | np.bool_):
                sheet.cells.write_boolean(row, column, bool(value))
            elif isinstance(value, Real):
                if isfinite(value):
                    look = sheet.look(num_format=_number_format(unit, value, extra_digits))
                    sheet.cells.write_number(row, column, value, look)
            elif value is not None and value is not pd.NA:
                sheet.text(row, column, str(value), {})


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
    needed = [u.digits_to_part(low, high) for u, low, high in ends if u and pd.notna(high - low)]
    return ceil(np.median(needed)) if needed else 0


def _width(heading: str, values: Sequence[object]) -> int:
    """Wide enough for the filter's button, and that no number shows as ####."""
    shown = [f"{each:,.0f}.0000" if isinstance(each, int | float) else str(each) for each in values]
    widest = max([cell_len(heading) + 3, *map(cell_len, shown)])
    return min(max(widest + 1, NARROWEST_COLUMN), WIDEST_COLUMN)
