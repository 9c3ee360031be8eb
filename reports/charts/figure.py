"""Importing this module imports matplotlib."""

from io import BytesIO

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from reports.charts.style import style

DOTS_PER_INCH = 150


class ChartFigure(Figure):
    """A notebook shows a plain Figure as a picture only once pyplot has drawn something."""

    def png(self) -> bytes:
        """As `savefig` would give it, but that draws everything twice to lay it out."""
        content, dpi = BytesIO(), self.dpi
        try:
            self.set_dpi(DOTS_PER_INCH)
            with style():
                FigureCanvasAgg(self).print_png(content)  # type: ignore[no-untyped-call]
        finally:
            self.set_dpi(dpi)
        return content.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()
