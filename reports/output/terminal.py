"""A report as about one screen of plain text."""

from itertools import zip_longest
from pathlib import Path

from rich.cells import cell_len, chop_cells

from reports.contents import Column, Report, Table
from reports.output.files import WORKBOOK_FILE
from reports.output.page import PAGE_FILE
from reports.wording.captions import facts, line_up
from simulator.basics.values import escaped

MOST_ROWS = 20
NARROWEST, WIDEST = 40, 100
NARROWEST_COLUMN = 10
GUTTER = "  "
BETWEEN_TABLES = 5
VERDICT_INDENT = 11


def summary(
    report: Report, out: Path | None, page: bool, width: int, workbook: bool = False
) -> str:
    """`page` and `workbook` say whether those were written to `out`."""
    width, record = min(max(width, NARROWEST), WIDEST), report.record
    heading = _wrap(f"vm-sim {record.settings.command}: {', '.join(facts(record))}", width)
    if record.settings.bots:
        heading += _wrap(line_up(record.settings.bots), width, "Bots: ")
    tables = [_table(table, width) for table in report.layouts if table.headline]
    blocks = [
        heading,
        _verdicts(report, width),
        *_side_by_side(tables, width),
        [line for finding in report.findings for line in _wrap(finding, width, "- ")],
        [line for caveat in report.caveats for line in _wrap(caveat, width, "! ")],
        _pointers(report, out, page, workbook),
    ]
    return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks if block)


def so_far(report: Report, width: int) -> str:
    """Only the main bot's verdicts or findings, as the whole summary is still to come."""
    width = min(max(width, NARROWEST), WIDEST)
    bots = line_up(report.record.settings.bots)
    lines = _wrap(f"First answer, from {bots} alone. More players are still to be heard.", width)
    lines += _verdicts(report, width, with_figures=False)
    for finding in () if report.verdicts else report.findings:
        lines += _wrap(finding, width, "- ")
    return "\n".join(["", *lines, ""])


def _verdicts(report: Report, width: int, with_figures: bool = True) -> list[str]:
    lines = []
    for verdict in report.worst_first:
        level = verdict.level.upper().ljust(VERDICT_INDENT)
        lines += _wrap(f"{verdict.question} {verdict.sentence}", width, level)
        measured = f"{verdict.measured}; {verdict.finding.threshold}"
        is_told = with_figures and (verdict.level != "fine" or verdict.depends)
        for text in filter(None, [measured, verdict.others]) if is_told else ():
            lines += _wrap(text, width, " " * VERDICT_INDENT)
    return lines


def _pointers(report: Report, out: Path | None, page: bool, workbook: bool) -> list[str]:
    """Never wrapped, so that they can be copied."""
    if out is None:
        return []
    lines = [f"{game.title}: {game.command(out)}" for game in report.notable_games]
    lines += [f"{game.title}: {out / game.file}" for game in report.to_watch]
    lines += [f"File: {out / name}" for name in report.files]
    lines += [f"Workbook: {out / WORKBOOK_FILE}"] if workbook else []
    lines.append(f"Report: {out / PAGE_FILE}" if page else f"Tables: {out / 'tables'}")
    return [escaped(line) for line in lines]


def _wrap(text: str, width: int, lead: str = "") -> list[str]:
    """By the cells that characters take on screen, which `textwrap` does not know."""
    room = width - len(lead)
    lines: list[str] = []
    for word in escaped(text).split(" "):
        if lines and cell_len(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, room) or [""]
    return [(" " * len(lead) if number else lead) + line for number, line in enumerate(lines)]


def _pad(text: str, width: int, right: bool = False) -> str:
    spaces = " " * (width - cell_len(text))
    return spaces + text if right else text + spaces


def _column_widths(columns: list[Column], width: int) -> list[int]:
    """Words give way to figures, the widest column first."""
    widths = [max(cell_len(escaped(cell)) for cell in [c.heading, *c.cells]) for c in columns]
    words = [place for place, column in enumerate(columns) if not column.is_figure]
    while words and _span(widths) > width:
        widest = max(words, key=widths.__getitem__)
        if widths[widest] <= NARROWEST_COLUMN:
            break
        widths[widest] -= 1
    return widths


def _span(widths: list[int]) -> int:
    return sum(widths) + len(GUTTER) * (len(widths) - 1)


def _table(table: Table, width: int) -> list[str]:
    """Columns that do not fit go on below, after the first column again."""
    first, *rest = table.columns(MOST_ROWS)
    parts = [[first]]
    for column in rest:
        if len(parts[-1]) > 1 and _span(_column_widths([*parts[-1], column], width)) > width:
            parts.append([first])
        parts[-1].append(column)
    lines = _wrap(table.title, width) + [line for part in parts for line in _grid(part, width)]
    if (more := len(table.frame) - MOST_ROWS) > 0:
        lines.append(f"... and {more:,} more in tables/{table.name}.csv")
    return lines


def _grid(columns: list[Column], width: int) -> list[str]:
    widths = _column_widths(columns, width)
    lines = []
    for row in zip(*([column.heading, *column.cells] for column in columns), strict=True):
        cells = [_wrap(cell, room) for cell, room in zip(row, widths, strict=True)]
        for parts in zip_longest(*cells, fillvalue=""):
            padded = map(_pad, parts, widths, (column.is_figure for column in columns))
            lines.append(GUTTER.join(padded))
    return lines


def _side_by_side(blocks: list[list[str]], width: int) -> list[list[str]]:
    rows: list[list[str]] = []
    for block in blocks:
        left = max(map(cell_len, rows[-1])) + BETWEEN_TABLES if rows else width
        if left + max(map(cell_len, block)) <= width:
            pairs = zip_longest(rows[-1], block, fillvalue="")
            rows[-1] = [_pad(first, left) + second for first, second in pairs]
        else:
            rows.append(block)
    return rows
