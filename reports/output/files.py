"""A report for other programs: the bytes of its files, and the JSON that --json prints."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reports.contents import Report
from reports.measures.findings import rank
from reports.output.page import PAGE_FILE, page
from reports.wording.captions import assumed_keys
from simulator.rules.keys import differences
from simulator.rules.model import Rules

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


def as_json(report: Report, out: Path | None, seconds: Mapping[str, float]) -> str:
    settings = report.record.settings
    content = {
        "command": settings.command,
        "seed": settings.seed,
        "games": report.games,
        "unfinished": report.unfinished,
        "out": None if out is None else str(out),
        "seconds": dict(seconds),
        "findings": list(report.findings),
        "verdicts": [
            {"question": v.question, **v.as_row(), "opinion": v.opinion, "others": v.others}
            for v in sorted(report.verdicts, key=lambda each: rank(each.level))
        ],
        "caveats": report.caveats,
        "assumed": assumed_keys(settings.rules),
        "changed": differences(Rules(), settings.rules),
        "replays": [asdict(game) for game in report.notable_games],
        "tables": {name: frame.to_dict("records") for name, frame in report.tables.items()},
    }
    return json.dumps(_plain(content), allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if value is pd.NA or (isinstance(value, float) and not isfinite(value)):
        return None
    return value
