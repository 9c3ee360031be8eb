"""One look for every chart."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from reports.charts.fonts import fonts_in_use

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
SKY, PURPLE = "#56b4e9", "#cc79a7"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE)
INK, SOFT, FAINT = "#1c2733", "#55616e", "#e4e9ee"
TEXT_SIZE = 10.5


@contextmanager
def style() -> Iterator[None]:
    """Starts from matplotlib's defaults, so that a user's own settings change no chart."""
    import matplotlib.style

    ours = {
        "font.family": fonts_in_use(),
        "font.size": TEXT_SIZE,
        "text.parse_math": False,  # a "$" in a bot's name is a dollar
        "text.color": INK,
        "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": SOFT,
        "axes.labelcolor": INK,
        "axes.titlesize": TEXT_SIZE,
        "axes.titleweight": "bold",
        "axes.titlelocation": "left",
        "axes.titley": 1.0,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "xtick.color": SOFT,
        "ytick.color": SOFT,
        "ytick.labelcolor": INK,
        "xtick.labelcolor": INK,
        "grid.color": FAINT,
        "legend.frameon": False,
    }
    # A fallback font seldom has a bold face, which matplotlib would report at every run.
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with matplotlib.style.context(["default", ours]):
            yield
    finally:
        log.setLevel(level)
