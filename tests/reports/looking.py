"""Checks a drawn chart as an eye would."""

from itertools import combinations
from unittest.mock import patch

from matplotlib.text import Text


def written(figure):
    """Each text that is drawn, and its box."""
    drawn = {}
    with patch.object(Text, "draw", lambda text, _: drawn.setdefault(id(text), text)):
        figure.draw_without_rendering()
    shown = [text for text in drawn.values() if text.get_visible() and text.get_text()]
    return [(text.get_text(), text.get_window_extent()) for text in shown]


def flaws(figure):
    """The texts that are cut off, and the pairs that overlap."""
    texts, frame = written(figure), figure.bbox.padded(1)
    cut = [
        text for text, box in texts if not (frame.contains(*box.min) and frame.contains(*box.max))
    ]
    return cut + [
        (first, second)
        for (first, one), (second, other) in combinations(texts, 2)
        if one.padded(-1).overlaps(other)
    ]
