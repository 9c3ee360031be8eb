"""A chart that is drawn only when asked for, in a frame with its title and footer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from reports.charts.style import SOFT, fitted, style

if TYPE_CHECKING:
    import matplotlib.axes

    from reports.charts.figure import ChartFigure

# Named without importing matplotlib, which --no-charts never needs.
Axes: TypeAlias = "matplotlib.axes.Axes"

# Sizes are in inches, and type in points. So narrow a chart is still readable on a phone.
WIDTH = 4.6
MARGIN = 0.1
TITLE_SIZE, FOOTER_SIZE = 12, 8
LINE_SPACING = 1.3
MOST_LINES = 8  # of a paragraph in a title or a footer


class Pictures(NamedTuple):
    png: bytes
    svg: bytes
    bare_svg: bytes  # without the title and the footer, which a page sets as text


@dataclass(frozen=True, eq=False)
class Chart:
    name: str  # of its files, and in `Report.charts`
    title: str  # states the finding
    alt: str  # what is drawn, for a reader who cannot see it
    footer: str  # see `captions.footer`
    panels: Sequence[Callable[[Axes], object]]  # each draws on the axes that it is given
    # Of each row of panels. One that depends on the fonts is a function; see `plots.rows_height`.
    heights: Sequence[float | Callable[[], float]] = (3.0,)
    width: float = WIDTH

    @style()
    def figure(self) -> ChartFigure:
        """A new figure, unknown to pyplot."""
        from reports.charts.figure import ChartFigure

        room = self.width - 2 * MARGIN
        title = fitted(self.title, room, TITLE_SIZE, bold=True, most_lines=MOST_LINES)
        footer = fitted(self.footer, room, FOOTER_SIZE, most_lines=MOST_LINES)
        top = MARGIN + len(title.split("\n")) * TITLE_SIZE * LINE_SPACING / 72
        bottom = MARGIN + len(footer.split("\n")) * FOOTER_SIZE * LINE_SPACING / 72
        heights = [height() if callable(height) else height for height in self.heights]
        height = top + sum(heights) + bottom
        figure = ChartFigure((self.width, height))
        left, edge = MARGIN / self.width, MARGIN / height
        figure.text(left, 1 - edge, title, size=TITLE_SIZE, weight="bold", va="top")
        figure.text(left, edge, footer, size=FOOTER_SIZE, color=SOFT, va="bottom")
        figure.draw_panels(self.panels, heights, (MARGIN, bottom, room, sum(heights)))
        return figure

    @cached_property
    @style()
    def pictures(self) -> Pictures:
        figure = self.figure()
        return Pictures(figure.png(), *figure.svgs())
