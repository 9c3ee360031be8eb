"""Fits words, a user's too, into a chart."""

from reports.charts.fonts import advance
from reports.charts.style import TEXT_SIZE

UNBREAKABLE = "\u00a0\u202f"  # spaces, which Python does not count as printable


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
