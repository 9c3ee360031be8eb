"""One look for every chart: its colours, and type that fits any words, a user's too."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
SKY, PURPLE = "#56b4e9", "#cc79a7"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE)
INK, SOFT, FAINT = "#1c2733", "#55616e", "#e4e9ee"
TEXT_SIZE = 10.5
UNBREAKABLE = "\u00a0\u202f"  # spaces, which Python does not count as printable
# DejaVu comes with matplotlib. The rest, where installed, go best with it.
PREFERRED = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Hiragino Sans",
    "Yu Gothic",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Arial Unicode MS",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
)
# What reading a damaged font, or one made of bitmaps, can raise.
UNREADABLE = (OSError, RuntimeError, ValueError)

_others_in_use: dict[str, None] = {}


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


def drawable(text: str) -> str:
    """A character that no font has is written as its code, since empty boxes all look alike."""
    return "".join(
        c
        if (c.isprintable() or c in UNBREAKABLE) and advance(c, False) is not None
        else ascii(c)[1:-1]
        for c in text
    )


def fitted(text: str, inches: float, size: float = TEXT_SIZE, bold: bool = False) -> str:
    """Broken into lines no wider than `inches`: between words, or in a word that is too long."""
    if "\n" in text:
        return "\n".join(fitted(line, inches, size, bold) for line in text.split("\n"))

    def fits(line: str) -> bool:
        return sum(advance(c, bold) or 1 for c in line) * size / 72 <= inches * 0.97

    lines: list[str] = []
    for word in drawable(text).split(" "):
        if lines and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for character in word:
            if not fits(lines[-1] + character):
                # A bot's parameters read best when they stay whole.
                head, colon, tail = lines[-1].rpartition(":")
                lines[-1:] = [head + colon, tail] if head else [lines[-1], ""]
            lines[-1] += character
    return "\n".join(lines)


def fonts_in_use() -> list[str]:
    """The preferred families, then those that some letter has needed so far."""
    return [*_preferred(), *_others_in_use]


@cache
def advance(character: str, bold: bool) -> float | None:
    """The character's width, as a share of the type size. None if no font has it."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    for family in chain(fonts_in_use(), _all_installed()):
        with suppress(*UNREADABLE):
            wanted = FontProperties(family=[family], weight="bold" if bold else "normal")
            font = get_font(findfont(wanted, fallback_to_default=False))
            if font.get_char_index(ord(character)):
                font.set_size(100, 72)
                width = font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
                if family not in _preferred():
                    _others_in_use[family] = None
                return float(width)
    return None


@cache
def _preferred() -> tuple[str, ...]:
    from matplotlib.font_manager import fontManager

    installed = set(fontManager.get_font_names())
    return tuple(family for family in PREFERRED if family in installed)


def _all_installed() -> Iterator[str]:
    """A generator, so that the slow search is made only for a letter that needs it."""
    yield from _families()


@cache
def _families() -> list[str]:
    from matplotlib import get_data_path
    from matplotlib.font_manager import findSystemFonts, fontManager

    # matplotlib lists the system's fonts once, and never sees those that are installed later.
    for file in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(*UNREADABLE):
            fontManager.addfont(file)
    # Its own other fonts are for formulas, and a "last resort" has a mere box for every letter.
    names = {
        font.name
        for font in fontManager.ttflist
        if not font.fname.startswith(get_data_path())
        and "lastresort" not in font.name.lower().replace(" ", "")
    }
    return sorted(names, key=lambda name: ("Sans" not in name, name))
