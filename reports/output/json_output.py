"""A report as the one JSON object that --json prints."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reports.contents import Report
from reports.measures.findings import rank
from reports.wording.captions import assumed_keys
from simulator.rules.keys import differences
from simulator.rules.model import Rules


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
