"""The tables and charts that several questions use."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import isfinite
from typing import TYPE_CHECKING, Any

from reports.charts.chart import Chart
from reports.charts.plots import intervals, rows_height, say_nothing_to_draw
from reports.measures.statistics import Estimate
from reports.measures.units import Unit
from reports.wording.words import in_words
from simulator.rules.effect_tables import FACES
from simulator.rules.effects import Effect
from vm_sim.commands.audit.checks import Check

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from reports.contents import Table

NOT_MEASURED = "not measured"
AT_ONCE = "95% interval, all at once"


def face_in_words(face: Effect) -> str:
    is_named = face.name != FACES.usual_name(face.id)
    return f"the wheel's {face.name if is_named else in_words(face.id)} face"


def table(name: str, title: str, rows: Iterable[Mapping[str, object]], **layout: Any) -> Table:
    """`layout` holds the other fields of Table."""
    import pandas as pd

    from reports.contents import Table

    return Table(name, title, pd.DataFrame(list(rows)), **layout)


def checks_table(name: str, title: str, checks: Sequence[Check]) -> Table:
    rows = [
        {"figure": check.figure, "verdict": check.level, **check.estimate._asdict()}
        | {"threshold": str(check.threshold)}
        for check in checks
    ]
    units = dict.fromkeys(("value", "low"), tuple(check.unit for check in checks))
    caption = " ".join(f"{check.figure}: {check.threshold}." for check in checks)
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
