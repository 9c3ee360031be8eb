"""The files of a report, as bytes. The caller writes them."""

from collections.abc import Iterator

import pandas as pd

from reports.contents import Report
from reports.output.page import PAGE_FILE, page

WORKBOOK_FILE = "tables.xlsx"
# A spreadsheet runs a cell that starts with one of these.
FORMULA_STARTS = ("=", "+", "-", "@")


def report_files(report: Report, charts: bool, xlsx: bool = False) -> Iterator[tuple[str, bytes]]:
    """Each file's path within the run's folder, and its content."""
    for name, frame in report.tables.items():
        yield f"tables/{name}.csv", _csv(frame)
    if xlsx:
        from reports.output.workbook import workbook

        yield WORKBOOK_FILE, workbook(report)
    for name, text in report.files.items():
        yield name, text.encode()
    yield from report.replay_pages.items()
    if charts:
        for name, chart in report.charts.items():
            yield f"charts/{name}.png", chart.pictures.png
            yield f"charts/{name}.svg", chart.pictures.svg
        yield PAGE_FILE, page(report).encode()


def _csv(frame: pd.DataFrame) -> bytes:
    safe = frame.rename(columns=_defused)
    for name in safe.columns:
        if safe[name].dtype.kind not in "iufb":
            safe[name] = safe[name].astype(object).map(_defused)
    text = safe.to_csv(index=False, lineterminator="\n")
    # Excel reads UTF-8 only after a byte-order mark, which some other readers trip over.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _defused(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
