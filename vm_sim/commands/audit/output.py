"""The sentences, tables and charts that several questions use."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby
from math import isfinite
from typing import Any

from reports.charts.chart import Axes, Chart
from reports.charts.plots import intervals, rows_height, say_nothing_to_draw
from reports.contents import Table
from reports.measures.findings import Finding, rank
from reports.measures.statistics import Estimate
from reports.measures.units import POINTS, Unit
from reports.wording.words import in_words, listed
from simulator.rules.effect_tables import FACES
from simulator.rules.effects import Effect

NOT_MEASURED = "not measured"
AT_ONCE = "95% interval, all at once"

Rows = Mapping[str, Estimate]  # by their labels


def face_in_words(face: Effect) -> str:
    is_named = face.name != FACES.usual_name(face.id)
    return f"the wheel's {face.name if is_named else in_words(face.id)} face"


def flagged_faults(*faults: tuple[Finding, str]) -> str:
    """The sentence of each flagged finding, so that the worst does not hide the others."""
    worst_first = sorted(faults, key=lambda fault: rank(fault[0].verdict))
    return " ".join(sentence for finding, sentence in worst_first if finding.is_flagged)


def findings_table(
    name: str, title: str, findings: Sequence[Finding], unjudged: Sequence[Finding] = ()
) -> Table:
    rows = [
        {"figure": f.figure, "verdict": f.verdict, "value": f.estimate}
        | {"threshold": str(f.threshold)}
        for f in findings
    ]
    rows += [{"figure": f.figure, "verdict": "not judged", "value": f.estimate} for f in unjudged]
    units = [each.unit for each in (*findings, *unjudged)]
    by_line = groupby(findings, lambda finding: finding.threshold)
    caption = " ".join(f"{listed(f.figure for f in same)}: {line}." for line, same in by_line)
    return Table.of(name, title, rows, units, caption, hidden=("threshold",))


def draw_dots(ax: Axes, rows: Rows, unit: Unit, axis: str, **marks: Any) -> None:
    """`marks` are the reference, band and colours of `plots.intervals`."""
    if any(isfinite(estimate.value) for estimate in rows.values()):
        intervals(ax, list(rows), list(rows.values()), unit, axis, **marks)
    else:
        say_nothing_to_draw(ax, "Nothing was measured")


def dots(
    name: str, title: str, footer: str, rows: Rows, unit: Unit, axis: str, **marks: Any
) -> Chart:
    """A chart of one figure in each row, as a dot on its interval."""
    figures = "; ".join(f"{label} {unit.number(row.value)}" for label, row in rows.items())
    draw = partial(draw_dots, rows=rows, unit=unit, axis=axis, **marks)
    return Chart(name, title, f"{axis}: {figures}.", footer, [draw], [rows_height([*rows])])


def edges_chart(name: str, title: str, footer: str, findings: Sequence[Finding]) -> Chart:
    """Of findings that share one threshold, on both sides of a fair share."""
    rows, watch = {each.figure: each.estimate for each in findings}, findings[0].threshold.lines[0]
    footer, axis = f"Shaded: fine. Bars: {AT_ONCE}.\n{footer}", "Wins over a fair share, points"
    return dots(name, title, footer, rows, POINTS, axis, reference=0, band=(-watch, watch))
