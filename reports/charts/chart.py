"""A chart that is drawn only when asked for, in a frame with its title and footer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from reports.charts.style import SOFT, fitted, fonts_in_use, style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from reports.charts.figure import ChartFigure

# Sizes are in inches, and type in points.
WIDTH = 7.0
MARGIN = 0.12
TITLE_SIZE, FOOTER_SIZE = 13, 9
LINE_SPACING = 1.3


@dataclass(frozen=True, eq=False)
class Chart:
    name: str  # of its PNG file, and in `Report.charts`
    title: str  # states the finding
    alt: str  # what is drawn, for a reader who cannot see it
    footer: str  # see `captions.footer`
    panels: Sequence[Callable[[Axes], object]]  # each draws on the axes that it is given
    # Of each row of panels. One that depends on the fonts is a function; see `plots.rows_height`.
    heights: Sequence[float | Callable[[], float]] = (3.4,)
    width: float = WIDTH

    def figure(self) -> ChartFigure:
        """A new figure, unknown to pyplot."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.text import Text

        from reports.charts.figure import ChartFigure

        room, fonts = self.width - 2 * MARGIN, fonts_in_use()
        with style():
            title = fitted(self.title, room, TITLE_SIZE, bold=True)
            footer = fitted(self.footer, room, FOOTER_SIZE)
            top, bottom = _band(title, TITLE_SIZE), _band(footer, FOOTER_SIZE)
            heights = [height() if callable(height) else height for height in self.heights]
            body = sum(heights)
            height = top + body + bottom
            figure = ChartFigure((self.width, height))
            FigureCanvasAgg(figure)
            left = MARGIN / self.width
            figure.set_layout_engine(
                "constrained", rect=(left, bottom / height, 1 - 2 * left, body / height), h_pad=0.08
            )
            rows = len(heights)
            grid = figure.add_gridspec(rows, -(-len(self.panels) // rows), height_ratios=heights)
            for place, draw in enumerate(self.panels):
                draw(figure.add_subplot(grid[place]))
            top_edge = 1 - MARGIN / height
            figure.text(left, top_edge, title, size=TITLE_SIZE, weight="bold", va="top")
            figure.text(left, MARGIN / height, footer, size=FOOTER_SIZE, color=SOFT, va="bottom")
            if fonts_in_use() != fonts:  # Drawing found that a name needs another font.
                for text in figure.findobj(Text):
                    text.set_fontfamily(fonts_in_use())
        return figure

    @cached_property
    def png(self) -> bytes:
        return self.figure().png()

    def _repr_png_(self) -> bytes:
        """A notebook shows the chart itself."""
        return self.png


def _band(text: str, size: float) -> float:
    return MARGIN + (text.count("\n") + 1) * size * LINE_SPACING / 72
