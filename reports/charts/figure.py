"""Importing this module imports matplotlib."""

from io import BytesIO

from matplotlib.figure import Figure

from reports.charts.style import style

DOTS_PER_INCH = 150


class ChartFigure(Figure):
    """A notebook shows a plain Figure as a picture only once pyplot has drawn something."""

    def png(self) -> bytes:
        content = BytesIO()
        with style():
            self.savefig(content, format="png", dpi=DOTS_PER_INCH)
        return content.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()
