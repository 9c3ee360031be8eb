"""The sentences, tables and charts that several questions use."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from math import isfinite
from typing import TYPE_CHECKING, Any

from reports.charts.chart import Chart
from reports.charts.plots import intervals, rows_height, say_nothing_to_draw
from reports.measures.findings import Finding, rank
from reports.measures.statistics import Estimate
from reports.measures.units import POINTS, Unit
from reports.wording.words import in_words, listed
from simulator.rules.effect_tables import FACES
from simulator.rules.effects import Effect

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from reports.contents import Table

NOT_MEASURED = "not measured"
AT_ONCE = "95% interval, all at once"


def face_in_words(face: Effect) -> str:
    is_named = face.name != FACES.usual_name(face.id)
    return f"the wheel's {face.name if is_named else in_words(face.id)} face"


def flagged_faults(*faults: tuple[Finding, str]) -> str:
    """The sentence of each flagged finding, so that the worst does not hide the others."""
    worst_first = sorted(faults, key=lambda fault: rank(fault[0].verdict))
    return " ".join(sentence for finding, sentence in worst_first if finding.is_flagged)


def table(name: str, title: str, rows: Iterable[Mapping[str, object]], **layout: Any) -> Table:
    """`layout` holds the other fields of Table."""
    import pandas as pd

    from reports.contents import Table

    return Table(name, title, pd.DataFrame(list(rows)), **layout)


def estimates_table(
    name: str,
    title: str,
    key: str,
    rows: Mapping[Any, Estimate],
    unit: Unit | Sequence[Unit],
    heading: str = "value",
    verdicts: Mapping[Any, str] | None = None,
    **layout: Any,
) -> Table:
    """One estimate a row, with its label in the column `key`. Verdicts rest on wider intervals."""
    cells = [{key: label, **estimate._asdict()} for label, estimate in rows.items()]
    if verdicts:
        cells = [row | {"verdict": verdicts[row[key]]} for row in cells]
        layout["interval_heading"] = AT_ONCE
    units = {"value": unit, "low": unit}
    return table(name, title, cells, units=units, headings={"value": heading}, **layout)


def findings_table(
    name: str, title: str, findings: Sequence[Finding], unjudged: Sequence[Finding] = ()
) -> Table:
    rows = [
        {"figure": finding.figure, "verdict": finding.verdict, **finding.estimate._asdict()}
        | {"threshold": str(finding.threshold)}
        for finding in findings
    ]
    rows += [
        {"figure": f.figure, "verdict": "not judged", **f.estimate._asdict()} for f in unjudged
    ]
    units = dict.fromkeys(("value", "low"), tuple(f.unit for f in (*findings, *unjudged)))
    by_line = groupby(findings, lambda finding: finding.threshold)
    caption = " ".join(f"{listed(f.figure for f in same)}: {line}." for line, same in by_line)
    return table(name, title, rows, units=units, caption=caption, hidden=("threshold",))


def draw_dots(
    ax: Axes, rows: Mapping[str, Estimate], unit: Unit, axis_label: str, **marks: Any
) -> None:
    """`marks` are the reference, band and colours of `plots.intervals`."""
    if not any(isfinite(estimate.value) for estimate in rows.values()):
        say_nothing_to_draw(ax, "Nothing was measured")
        return
    intervals(ax, list(rows), list(rows.values()), unit, axis_label, **marks)


def dots(
    name: str,
    title: str,
    footer: str,
    rows: Mapping[str, Estimate],
    unit: Unit,
    axis_label: str,
    **marks: Any,
) -> Chart:
    """A chart of one figure in each row, as a dot on its interval."""
    figures = "; ".join(f"{label} {unit.number(row.value)}" for label, row in rows.items())
    draw = partial(draw_dots, rows=rows, unit=unit, axis_label=axis_label, **marks)
    return Chart(name, title, f"{axis_label}: {figures}.", footer, [draw], [rows_height([*rows])])


def edges_chart(name: str, title: str, footer: str, findings: Sequence[Finding]) -> Chart:
    """Of findings that share one threshold, on both sides of a fair share."""
    rows, watch = {each.figure: each.estimate for each in findings}, findings[0].threshold.lines[0]
    footer, axis = f"Shaded: fine. Bars: {AT_ONCE}.\n{footer}", "Wins over a fair share, points"
    return dots(name, title, footer, rows, POINTS, axis, reference=0, band=(-watch, watch))
