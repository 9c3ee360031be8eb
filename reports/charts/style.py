"""One look for every chart: its colours, and type that fits any words, a user's too."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import cycle
from typing import Any

# Each colour has one meaning on every chart and page, and never carries it alone.
FINE, PROBLEM, UNDECIDED = "#12855f", "#c23b14", "#8d99a6"
FINE_ZONE = "#e0f2e9"  # the only shade: where a figure is fine
MEASURED = "#1d6fa5"  # a figure that is not judged
REFERENCE = "#a9b4bf"  # what it is set against: the rules before, or the losers
BOT_COLOURS = ("#7048b8", "#16a5c4", "#d9559b", "#8c613c", "#8f9a1c", "#27364b")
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
# They only join or tint emoji.
EMOJI_MODIFIERS = re.compile("[\u200d\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
# What reading a damaged font, or one made of bitmaps, can raise.
UNREADABLE = (OSError, RuntimeError, ValueError)

_others_in_use: dict[str, None] = {}


def bot_colours(names: Iterable[str]) -> dict[str, str]:
    """`names` are in the order of the line-up, so that no result changes a bot's colour."""
    return dict(zip(dict.fromkeys(names), cycle(BOT_COLOURS)))


def side_colours(sides: int) -> list[str]:
    """The first of several sets of rules is what the others are set against."""
    return [REFERENCE, *(MEASURED for _ in range(1, sides))] if sides > 1 else [MEASURED]


@contextmanager
def style() -> Iterator[None]:
    """Starts from matplotlib's defaults, so that a user's own settings change no chart."""
    from matplotlib import rc_context, rcParams, rcParamsDefault

    # Only those that were changed, as matplotlib takes long to check each one.
    usual = {k: v for k, v in rcParamsDefault.items() if k != "backend" and rcParams[k] != v}
    ours: dict[Any, Any] = {
        "font.family": fonts_in_use(),
        "font.size": TEXT_SIZE,
        "text.parse_math": False,  # a "$" in a bot's name is a dollar
        "text.hinting": "no_hinting",  # which takes long, and matters only for small type
        "text.color": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": REFERENCE,
        "axes.labelcolor": SOFT,
        "xaxis.labellocation": "right",
        "axes.titlesize": TEXT_SIZE,
        "axes.titleweight": "bold",
        "axes.titlelocation": "left",
        "axes.titley": 1.0,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "xtick.color": REFERENCE,
        "ytick.color": REFERENCE,
        "ytick.labelcolor": INK,
        "xtick.labelcolor": SOFT,
        "grid.color": FAINT,
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "vm-sim",  # or equal charts would differ in their IDs
    }
    # A fallback font seldom has a bold face, which matplotlib would report at every run.
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        with rc_context(usual | ours):
            yield
    finally:
        log.setLevel(level)


def _drawable(character: str) -> str:
    """Empty boxes all look alike. So an emoji that no font has is named, and a letter numbered."""
    is_visible = character.isprintable() or character in UNBREAKABLE
    if is_visible and advance(character, False) is not None:
        return character
    if unicodedata.category(character) == "So":
        return f"({unicodedata.name(character).lower()})"
    return ascii(character)[1:-1]


def width_of(text: str, size: float = TEXT_SIZE, bold: bool = False) -> float:
    """Of its longest line, in inches."""
    return max(sum(advance(c, bold) or 1 for c in line) for line in text.split("\n")) * size / 72


def fitted(
    text: str, inches: float, size: float = TEXT_SIZE, bold: bool = False, most_lines: int = 3
) -> str:
    """Broken into lines no wider than `inches`: between words, or in a word that is too long.

    A paragraph of over `most_lines` loses its middle, as names often differ only at the end.
    """
    if "\n" in text:
        return "\n".join(fitted(line, inches, size, bold, most_lines) for line in text.split("\n"))

    def fits(line: str) -> bool:
        return width_of(line, size, bold) <= inches * 0.97

    lines: list[str] = []
    for word in "".join(map(_drawable, EMOJI_MODIFIERS.sub("", text))).split(" "):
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
    if len(lines) > most_lines:
        lines[most_lines - 2 : -1] = [f"{lines[most_lines - 2][:-2]}…"]
    return "\n".join(lines)


def fonts_in_use() -> list[str]:
    """The preferred families, then those that some letter has needed so far."""
    return [*_preferred(), *_others_in_use]


@cache
def advance(character: str, bold: bool) -> float | None:
    """The character's width, as a share of the type size. None if no font has it."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    for family in _families():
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


def _families() -> Iterator[str]:
    """The slow search for the rest is made only for a letter that needs it."""
    yield from fonts_in_use()
    yield from _installed()


@cache
def _installed() -> list[str]:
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
