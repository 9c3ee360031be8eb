"""How names and lists are written in a sentence. Light to import."""

from collections.abc import Iterable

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
