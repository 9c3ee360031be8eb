"""A PDF with our font, shapes and ruler, in which text keeps to its box. Lengths are in mm."""

from collections.abc import Iterable
from io import BytesIO
from math import inf
from typing import Any

from fpdf import FPDF, ViewerPreferences
from fpdf.text_region import TextColumns
from matplotlib import get_data_path
from matplotlib.colors import to_hex, to_rgb
from matplotlib.font_manager import FontProperties, findfont

from reports.charts.style import INK, SOFT, fitted, fonts_in_use, width_of
from reports.output.kit.contents import SEA, shapes
from reports.output.kit.rules_sheet import Paragraph
from simulator.rules.wording import Catalogue

FONT, INCH, POINT, LINE_SPACING = "DejaVu Sans", 25.4, 25.4 / 72, 1.22
SMALLEST_TYPE = 7  # in points
MARGIN, RULER = 13, 100
UNDER_A_HEADING = 9  # room for two lines
# The font's style, size and colour.
TYPE = {"heading": ("B", 12, SEA), "name": ("B", 9, INK), "plain": ("", 9, INK)}
TYPE |= {"assumed": ("I", 9, "#8a4b00")}

Box = tuple[float, float, float, float]  # left, top, width and height


def pale(colour: str, strength: float = 0.16) -> str:
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


class Columns(TextColumns):
    def _render_column_lines(self, text_lines: list[Any], top: float, bottom: float) -> float:
        """Ends the column above a heading that would be parted from its text, as fpdf would not."""
        y = top
        for line, paragraph, is_first, is_last in text_lines:
            above = paragraph.top_margin * is_first  # Only a heading has one.
            if above and top < y < bottom < y + above + line.height + UNDER_A_HEADING:
                bottom = y
            y += above + line.height + paragraph.bottom_margin * is_last
        return super()._render_column_lines(text_lines, top, bottom)


class Document(FPDF):
    def __init__(self, paper: str, title: str, say: Catalogue) -> None:
        super().__init__(format=paper)
        self.name, self.say, self.lacks_letters = title, say, False
        for style, file in (("", ""), ("B", "-Bold"), ("I", "-Oblique")):
            self.add_font(FONT, style, f"{get_data_path()}/fonts/ttf/DejaVuSans{file}.ttf")
        self.set_font(FONT)
        self.set_margin(MARGIN)
        self.set_auto_page_break(False)
        self.c_margin = 0
        self.set_title(title)
        self.set_lang(say.code)
        self.viewer_preferences = ViewerPreferences(print_scaling="None")

    def drawable(self, text: str) -> str:
        """Borrows the fonts that its letters need, as the charts do."""
        written, text = text, fitted(text, inf)
        self.lacks_letters |= text.count("\\") > written.count("\\")
        if not {*map(ord, text.replace("\n", ""))} <= self.fonts[FONT.lower()].cmap.keys():  # type: ignore[union-attr]
            for family in fonts_in_use():
                if family.lower() not in self.fonts:
                    self.add_font(family, fname=str(findfont(FontProperties([family]))))
            self.set_fallback_fonts(fonts_in_use()[1:], exact_match=False)
        return text

    def footer(self) -> None:
        """Up the left edge, as nine cards fill the height of a Letter page."""
        top = self.h - MARGIN - RULER
        with self.local_context(draw_color=SOFT, line_width=0.2):
            self.line(5.5, top, 5.5, top + RULER)
            for at in range(0, RULER + 1, 10):
                self.line(5.5, top + at, 7.5, top + at)
        with self.rotation(90, 5, top - 3):
            said = self.say("kit.ruler", n=self.page, name=self.name)
            self.label(said, (5, top - 3, top - MARGIN, 3.5), 7, SOFT, align="L")

    def box(self, box: Box, fill: str | None, line: str | None = None, radius: float = 0) -> None:
        with self.local_context(fill_color=fill, draw_color=line, line_width=0.25):
            style = "D" if fill is None else "DF" if line else "F"
            self.rect(*box, style=style, round_corners=bool(radius), corner_radius=radius)

    def picture(self, name: str, x: float, y: float, size: float, colour: str = SEA) -> None:
        """Centred on x and y."""
        shape = shapes()[name].replace("currentColor", colour)
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">{shape}</svg>'
        self.image(BytesIO(svg.encode()), x - size / 2, y - size / 2, size, size)

    def label(
        self,
        text: str,
        box: Box,
        size: float,
        colour: str = INK,
        bold: bool = False,
        align: str = "C",
    ) -> bool:
        """Shrinks the text until it fits. False if some of it must still be left out."""
        (x, y, width, height), text = box, self.drawable(text)
        while True:
            lines = fitted(text, width / INCH, size, bold, most_lines=len(text) + 3).split("\n")
            room = max(int(height / (size * POINT * LINE_SPACING)), 1)
            splits_words = width_of(text.replace(" ", "\n"), size, bold) > 0.97 * width / INCH
            if size <= SMALLEST_TYPE or (len(lines) <= room and not splits_words):
                break
            size -= 0.5
        shown = lines if len(lines) <= room else [*lines[: room - 1], f"{lines[room - 1][:-2]}…"]
        step = size * POINT * LINE_SPACING
        with self.local_context(
            text_color=colour, font_style="B" if bold else "", font_size_pt=size
        ):
            for row, line in enumerate(shown):
                self.set_xy(x, y + (height - step * len(shown)) / 2 + row * step)
                self.cell(width, step, line, align=align)
        return shown is lines

    def flow(self, paragraphs: Iterable[Paragraph], top: float) -> None:
        """In two columns, from `top` on, and over as many pages as it takes."""
        self.set_xy(MARGIN, top)
        self.set_auto_page_break(True, MARGIN)
        columns = Columns(self, ncols=2, gutter=7, line_height=1.25, balance=True, wrapmode="WORD")
        with columns:
            for runs in paragraphs:
                above = 2.5 if runs[0][0] == "heading" else 0
                with columns.paragraph(top_margin=above, bottom_margin=1.2) as paragraph:
                    for kind, text in runs:
                        style, size, colour = TYPE[kind]
                        self.set_font(FONT, style, size)
                        self.set_text_color(colour)
                        paragraph.write(self.drawable(text))
        self.set_auto_page_break(False)
