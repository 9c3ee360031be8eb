"""Lays out a chart's panels, and saves it. Importing this module imports matplotlib."""

import re
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any, cast
from zlib import Z_RLE

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from reports.charts.style import fitted, fonts_in_use

DOTS_PER_INCH = 180
GAP = 0.07  # inches, round each panel
# DejaVu is wider than these, so the words fit in whichever a reader has.
TYPEFACES = b'text{font-family:-apple-system,"Segoe UI",Roboto,Arial,sans-serif!important}'
SIZE = re.compile(rb'height="[\d.]+pt" viewBox="[^"]+"')


class ChartFigure(Figure):
    """A notebook shows a plain Figure as a picture only once pyplot has drawn something."""

    def __init__(self, figsize: tuple[float, float]) -> None:
        super().__init__(figsize, DOTS_PER_INCH)
        FigureCanvasAgg(self)

    def draw_panels(
        self,
        panels: Sequence[Callable[[Axes], object]],
        heights: Sequence[float],
        body: tuple[float, float, float, float],
    ) -> None:
        """`body` is the left, bottom, width and height of the room for them, in inches.

        Each is measured once, where matplotlib's layout engines would double the time of drawing.
        """
        self._body = Bbox.from_bounds(*body)
        across = -(-len(panels) // len(heights))
        width, tops = self._body.width / across, self._body.y1 - np.cumsum([0, *heights])
        cells = []
        for place, draw in enumerate(panels):
            row, column = divmod(place, across)
            left = self._body.x0 + column * width
            right = left + width - (2 * GAP if column < across - 1 else 0)
            cells.append(np.array([left, tops[row + 1] + GAP, right, tops[row] - GAP]))
            draw(self.add_axes(self._as_shares(cells[-1]).bounds))
        if fonts_in_use() != rcParams["font.family"]:  # A name has needed another font.
            for text in self.findobj(Text):
                text.set_fontfamily(fonts_in_use())
        margins = [self._margins(ax) for ax in self.axes]
        for place, (ax, cell) in enumerate(zip(self.axes, cells, strict=True)):
            left, _, right, _ = np.abs(margins[place % across :: across]).max(axis=0)
            margin = [left, margins[place][1], -right, margins[place][3]]
            inner = cell + margin
            ax.set_position(self._as_shares(inner))
            ax.set_title(ax.get_title("left"), x=-left / (inner[2] - inner[0]))
            for axis in (ax.xaxis, ax.yaxis):
                if not axis.get_label_text():  # Or else each drawing works out where it goes.
                    axis.set_label_coords(0, 0)

    def _as_shares(self, inches: Any) -> Bbox:
        return Bbox(inches.reshape(2, 2) / self.get_size_inches())

    def _margins(self, ax: Axes) -> Any:
        """How far each side must move in, in inches, to make room for the words round it."""
        if not (ax.axison or ax.get_title("left")):
            return np.zeros(4)
        room = ax.bbox.width / self.dpi
        ax.set_title(fitted(ax.get_title("left"), room, bold=True))
        ax.set_xlabel(fitted(ax.get_xlabel(), 0.85 * room))
        whole = ax.get_tightbbox(for_layout_only=True) or ax.bbox
        return np.subtract(ax.bbox.extents, whole.extents) / self.dpi

    def png(self) -> bytes:
        """As `savefig` would give it, but sooner."""
        content, fast = BytesIO(), {"compress_level": 1, "compress_type": Z_RLE}
        cast(Any, self.canvas).print_png(content, pil_kwargs=fast)
        return content.getvalue()

    def svgs(self) -> tuple[bytes, bytes]:
        """The whole, and the same cropped to the panels. It is then no longer fit for `png`."""
        content, height = BytesIO(), self.get_figheight()
        cast(Any, FigureCanvasSVG(self)).print_svg(content, metadata={"Date": None})
        whole = content.getvalue().replace(b"</style>", TYPEFACES + b"</style>", 1)
        view = 72 * np.array([height - self._body.y1, self.get_figwidth(), self._body.height])
        size = 'height="{2:g}pt" viewBox="0 {0:g} {1:g} {2:g}"'.format(*view)
        return whole, SIZE.sub(size.encode(), whole, 1)

    def _repr_png_(self) -> bytes:
        return self.png()
