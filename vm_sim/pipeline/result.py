"""What the API's functions return."""

import html
import shutil
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simulator.records.record import Record
from vm_sim.pipeline.options import Shared
from vm_sim.pipeline.terminal import emit

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from reports.contents import Report
    from simulator.storage.folder import Folder

REPR_WIDTH = 100


class Text(str):
    """A string that a notebook shows as it would be printed."""

    def __repr__(self) -> str:
        return str(self)


class Charts(Mapping[str, "Figure"]):
    """Draws each chart when it is first asked for."""

    def __init__(self, report: "Report") -> None:
        self._charts = report.charts
        self._figures: dict[str, Figure] = {}

    def __getitem__(self, name: str) -> "Figure":
        if name not in self._figures:
            self._figures[name] = self._charts[name].figure()
        return self._figures[name]

    def __contains__(self, name: object) -> bool:
        return name in self._charts

    def __iter__(self) -> Iterator[str]:
        return iter(self._charts)

    def __len__(self) -> int:
        return len(self._charts)

    def __repr__(self) -> str:
        return f"<charts: {', '.join(self)}>"


class Result:
    """A command's answer. A notebook shows it as the report's page."""

    def __init__(
        self, report: "Report", out: Path | None, charts: bool, seconds: dict[str, float]
    ) -> None:
        self._report, self._has_charts, self._has_workbook = report, charts, False
        self.tables: dict[str, DataFrame] = report.tables
        self.charts: Mapping[str, Figure] = Charts(report) if charts else {}
        self.findings: list[str] = list(report.findings)
        self.caveats: list[str] = report.caveats  # what to know before trusting the figures
        self.seed: int = report.record.settings.seed
        self.games: int = report.games
        self.unfinished: int = report.unfinished
        self.failed: bool = report.failed  # whether a check found a problem
        self.out = out
        self.seconds = seconds

    def summary(self, width: int = REPR_WIDTH) -> str:
        """The screen that the command line prints."""
        from reports.output.terminal import summary

        return Text(summary(self._report, self.out, self._has_charts, width, self._has_workbook))

    def to_json(self) -> str:
        """What `--json` prints."""
        from reports.output.files import as_json

        return as_json(self._report, self.out, self.seconds)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str | None:
        if not self._has_charts:
            return None
        from reports.output.page import page

        # In a frame, the page's styles and the notebook's leave each other alone. Without a
        # base of its own, a link to a section would load the notebook into the frame.
        framed = page(self._report).replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            f'<iframe title="{html.escape(self._report.title)}" '
            'style="width: 100%; height: 45em; border: 0; background: white" '
            f'srcdoc="{html.escape(framed)}"></iframe>'
        )


def record_of(result: Result) -> Record[Any, Any]:
    """What was played. It is for our own commands, and no part of the API."""
    return result._report.record


def first_answer(report: "Report") -> str:
    """What the games so far say, for somebody who is waiting for the rest."""
    from reports.output.terminal import so_far

    return so_far(report, shutil.get_terminal_size().columns)


def written(
    report: "Report",
    folder: "Folder | None",
    shared: Shared,
    began: float,
    playing_seconds: float = 0.0,
    cores: int = 1,
    drop_others: bool = True,
) -> Result:
    """Write the report in the folder, if there is one. `began` is from `time.perf_counter`."""
    from reports.charts.parallel import draw_ahead
    from reports.output.files import WORKBOOK_FILE, report_files

    charts, xlsx = shared.charts, shared.xlsx
    if folder:
        draw_ahead([*report.charts.values()] if charts else [], cores)
        xlsx = xlsx or folder.has_written(WORKBOOK_FILE)  # or it would go stale
        folder.write_report(report_files(report, charts, xlsx), drop_others)
    seconds = {"simulate": playing_seconds, "total": time.perf_counter() - began}
    result = Result(report, folder.path if folder else None, charts, seconds)
    result._has_workbook = xlsx
    return result


def show(result: Result, as_json: bool) -> None:
    emit(result.to_json() if as_json else result.summary(shutil.get_terminal_size().columns))
