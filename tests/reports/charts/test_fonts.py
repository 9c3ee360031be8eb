"""A name is drawn in whichever installed font has its letters."""

import os
import subprocess
import sys

import matplotlib.font_manager  # noqa: F401 - its stored list of fonts must not get the test's own
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

LETTER = "\U00010000"  # of Linear B, which none of the preferred fonts has
SCRIPT = f"""
import warnings
from reports.charts.chart import Chart
from reports.charts.style import fitted

def draw(axes):
    axes.set_yticks([0, 1], ["plain", fitted({LETTER!a}, 2)])

warnings.filterwarnings("error", "Glyph")
figure = Chart("name", "Title", "", "", [draw]).figure()
figure.png()
print(ascii(figure.axes[0].get_yticklabels()[1].get_text()))
"""


def save_font(path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 700))
    pen.lineTo((800, 0))
    pen.closePath()
    glyph, names = pen.glyph(), [".notdef", "letter"]
    font = FontBuilder(1000)
    font.setupGlyphOrder(names)
    font.setupCharacterMap({ord(LETTER): "letter"})
    font.setupGlyf(dict.fromkeys(names, glyph))
    font.setupHorizontalMetrics(dict.fromkeys(names, (900, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Knossos", "styleName": "Regular", "psName": "Knossos"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lists its fonts in the registry")
@pytest.mark.versions
def test_a_font_that_was_installed_after_matplotlib_is_found(tmp_path):
    (tmp_path / "fonts").mkdir()
    save_font(tmp_path / "fonts/knossos.ttf")
    (tmp_path / "fonts/damaged.ttf").write_text("no font")
    env = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    drawn = subprocess.check_output([sys.executable, "-c", SCRIPT], env=env, text=True)
    assert drawn.strip() == ascii(LETTER)
