"""A flow diagram: ribbons as thick as their amounts run into one pool, and out of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from reports.charts.chart import Axes
from reports.charts.plots import SMALL, STRONG, blank_sheet
from reports.charts.style import INK, fitted

# In inches.
LABELS, HEADING, LEADING, GAP, END = 1.5, 0.34, 0.16, 0.05, 0.05
STEPS = np.linspace(0, 1, 24)
EASED = STEPS**2 * (3 - 2 * STEPS)


class Ribbon(NamedTuple):
    words: str
    amount: float
    colour: str
    opacity: float = 0.4

    @property
    def label(self) -> str:
        return fitted(f"{self.words}\u00a0{self.amount:,.1f}", LABELS - 0.03, SMALL)


class FlowDiagram(NamedTuple):
    title: str
    inward: Sequence[Ribbon]
    outward: Sequence[Ribbon]  # as much in all
    thickness: float  # of the pool

    def in_words(self) -> str:
        amounts = (f"{each.words} {each.amount:.1f}" for each in (*self.inward, *self.outward))
        return f"{self.title}: {', '.join(amounts)}."

    def _sizes(self, ribbons: Sequence[Ribbon]) -> tuple[Any, Any]:
        """How thick each is, and the room that it needs with its label."""
        amounts = np.array([ribbon.amount for ribbon in ribbons])
        thick = amounts / amounts.sum() * self.thickness
        lines = np.array([ribbon.label.count("\n") + 1 for ribbon in ribbons])
        return thick, np.maximum(thick, lines * LEADING) + GAP

    def height(self) -> float:
        sides = (self.inward, self.outward)
        return float(HEADING + max(self._sizes(side)[1].sum() for side in sides) + 0.1)

    def draw(self, ax: Axes) -> None:
        from matplotlib.collections import PolyCollection

        width, height = blank_sheet(ax)
        ax.text(0, 0, fitted(self.title, width, bold=True, most_lines=2), va="top", **STRONG)
        centre, middle = width / 2, (height + HEADING - 0.1) / 2
        pool = middle - self.thickness / 2
        shapes = [(_box(centre - END / 2, pool, self.thickness), (INK, 1.0))]
        for ribbons, x, side in ((self.inward, LABELS, -1), (self.outward, width - LABELS, 1)):
            thick, room = self._sizes(ribbons)
            tops = middle - room.sum() / 2 + room.cumsum() - (room + thick) / 2
            pooled, along = pool + thick.cumsum() - thick, x + (centre - x) * STEPS
            for ribbon, top, inner, size in zip(ribbons, tops, pooled, thick, strict=True):
                edge = np.column_stack([along, top + (inner - top) * EASED])
                drawn = max(size, 0.008)
                outline = np.concatenate([edge, edge[::-1] + np.array([0, drawn])])
                shapes.insert(0, (outline, (ribbon.colour, ribbon.opacity)))
                shapes.append((_box(x - END / 2, top, drawn), (ribbon.colour, 1.0)))
                # Line by line, as only a single one keeps its alignment in another typeface.
                lines, align = ribbon.label.split("\n"), "left" if side > 0 else "right"
                for number, line in enumerate(lines):
                    y = top + size / 2 + (number - (len(lines) - 1) / 2) * LEADING
                    ax.text(x + 0.07 * side, y, line, size=SMALL, ha=align, va="center_baseline")
        outlines, colours = zip(*shapes, strict=True)
        ax.add_collection(PolyCollection(outlines, facecolors=colours, linewidths=0), False)


def _box(left: float, top: float, height: float) -> Any:
    return np.array([(0, 0), (END, 0), (END, height), (0, height)]) + np.array([left, top])
