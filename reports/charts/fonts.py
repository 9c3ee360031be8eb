"""Finds, for each letter, an installed font that has it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain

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
