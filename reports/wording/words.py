"""How names, lists and commands are written in a sentence. Light to import."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from reports.measures.units import GAP

MOST_NAMED = 4  # in a list that may be of any length


def in_words(name: str) -> str:
    """A name as a sentence spells it: steal_berrys as steal Berrys."""
    return name.replace("_", " ").replace("berrys", "Berrys").replace("kuro", "Kuro")


def capital(name: str) -> str:
    words = in_words(name)
    return words[:1].upper() + words[1:]


def listed(words: Iterable[str], most: int | None = None, between: str = ", ") -> str:
    """As in "a, b and c". Past `most`, the rest are only counted."""
    words = list(words)
    if most is not None and len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [between.join(words[:-1]), *words[-1:]]))


def beside_a_fair_share(edge: float, over: str = "more than", under: str = "less than") -> str:
    """As in "1.2 points more than a fair share"."""
    if GAP.show(abs(edge)) == GAP.show(0):
        return "just about a fair share"
    return f"{GAP.show(abs(edge))} {over if edge > 0 else under} a fair share"


def command_line(*words: str | Path) -> str:
    """`vm-sim` with these arguments, quoted for the user's shell."""
    quoted = quoted_for_cmd if os.name == "nt" else shlex.quote
    # A path that starts with a dash would be taken for an option.
    safe = (f".{os.sep}{w}" if isinstance(w, Path) and str(w)[0] == "-" else str(w) for w in words)
    return " ".join(["vm-sim", *map(quoted, safe)])


def quoted_for_cmd(word: str) -> str:
    """`subprocess.list2cmdline` quotes only spaces, but the shell also acts on & | ^ < > and %."""
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    word = re.sub(r'\\+(?=["%]|\Z)', lambda run: 2 * run[0], word)  # These come before a quote.
    return '"' + word.replace('"', '""').replace("%", '"^%"') + '"'
