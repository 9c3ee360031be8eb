"""Finds the separator, the row of headings and our columns in a file of playtests."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from typing import NamedTuple

from simulator.basics.errors import InputError
from simulator.basics.values import shown

SEPARATORS = ";\t,|"
NEEDED = ("minutes", "players")
# Words that a heading can do without, as in "Nombre de joueurs" or "Length of the game".
FILLER = re.compile(
    r"\b(of|the|in|no|nr|num|number|count|total|game|play|playing|played"
    r"|de|du|des|d|la|en|n|nb|nbr|nbre|nombre|numero|totale|partie|jeu|joues)\b"
)
UNIT = r"( (min|mins|mn|minutes?|h|hrs?|hours?|heures?|s|secs?|seconds|secondes|hh? mm( ss)?))?"
WINNER = r"(winners?( s)?|winning|gagnante?|vainqueur)"
SEAT = r"(seat|position|place|si.?ge|rang)"
# For each column: its sure headings, then those that count only if no sure one is there.
# A dot stands for an accented letter, which a rare encoding may have garbled.
HEADINGS = {
    "minutes": (
        rf"minutes?|mins?|mn|(duration|length|dur.{{0,2}}e){UNIT}",
        rf"(time|temps){UNIT}|hours|heures",
    ),
    "players": (r"players?( s)?|joueurs?( s| ses| euses)?|joueuses", r"participants|personnes"),
    "turns": (r"turns|tours", r"turn|tour"),
    "winner_seat": (rf"{WINNER} ?{SEAT}|{SEAT} {WINNER}", WINNER),
}
MINUTES_PER_UNIT = {r"\b(h|hrs?|hours?|heures?)$": 60, r"\b(s|secs?|seconds|secondes)$": 1 / 60}


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    separator: str
    headings: list[str]
    columns: dict[str, int]  # the place of each of our columns that the file has
    rows: list[Row]  # those under the headings that are not blank
    above: list[Row]  # a title, or perhaps games under headings that we do not know

    def cell(self, row: Row, column: str) -> str:
        place = self.columns.get(column, len(row.cells))
        return row.cells[place] if place < len(row.cells) else ""

    def heading(self, column: str) -> str:
        return shown(self.headings[self.columns[column]])

    @property
    def minutes_per_unit(self) -> float:
        """What a bare number stands for, under a heading such as "Length (hours)"."""
        heading = plain(self.headings[self.columns["minutes"]])
        return next(
            (size for unit, size in MINUTES_PER_UNIT.items() if re.search(unit, heading)), 1
        )

    @property
    def notices(self) -> list[str]:
        used = self.columns.values()
        unused = [shown(name) for at, name in enumerate(self.headings) if name and at not in used]
        return [f"Columns left out: {', '.join(unused)}."] if unused else []

    def refuse_stray_cells(self, row: Row) -> None:
        """A decimal comma between commas shifts each later cell into the wrong column."""
        width = len(self.headings)
        if len(row.cells) <= width:
            return
        is_longer = len(row.cells) > min(len(other.cells) for other in self.rows)
        if any(row.cells[width:]) or (self.separator == "," and is_longer):
            raise InputError(
                f"it has {len(row.cells)} cells, under {width} headings. Put quotes around a cell "
                f'that holds the separator, as in "45{self.separator}5", or add a heading.'
            )


def plain(text: str) -> str:
    """In lower case, with no accents, and with single spaces for all punctuation."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text)  # winnerSeat
    letters = unicodedata.normalize("NFKD", spaced).casefold()
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", bare))


def read_sheet(text: str) -> Sheet:
    """The headings are the first row that names both of the needed columns."""
    nearest: tuple[Row, list[str]] | None = None
    for separator in SEPARATORS:
        rows = _rows(text, separator, strict=False)
        for row in rows:
            missing = [column for column in NEEDED if not _places(row.cells, column)]
            if not missing:
                return _sheet_under(row, text, separator)
            if len(missing) == 1 and (nearest is None or len(row.cells) > len(nearest[0].cells)):
                nearest = row, missing
    fix = "Head one column minutes (or durée), and another players (or joueurs)."
    if nearest is None:
        raise InputError(f"no row has the headings that are needed. {fix}")
    raise InputError(f"line {nearest[0].line} has no heading for the {nearest[1][0]}. {fix}")


def _sheet_under(headings: Row, text: str, separator: str) -> Sheet:
    others = [row for row in _rows(text, separator, strict=True) if row.cells != headings.cells]
    rows = [row for row in others if row.line > headings.line]
    above = [row for row in others if row.line < headings.line]
    columns = {}
    for column in HEADINGS:
        places = _places(headings.cells, column)
        if len(places) > 1 or column == "winner_seat":  # These may hold people's names.
            places = [place for place in places if _has_digits(rows, place)] or (
                places if column in NEEDED else []
            )
        if len(places) > 1:
            first, second = (shown(headings.cells[place]) for place in places[:2])
            raise InputError(
                f"line {headings.line}: both {first} and {second} could be the {column}. "
                "Rename one of them."
            )
        if places:
            columns[column] = places[0]
    return Sheet(separator, headings.cells, columns, rows, above)


def _places(headings: list[str], column: str) -> list[int]:
    names = [" ".join(FILLER.sub("", plain(heading)).split()) for heading in headings]
    for pattern in HEADINGS[column]:
        if places := [place for place, name in enumerate(names) if re.fullmatch(pattern, name)]:
            return places
    return []


def _has_digits(rows: list[Row], place: int) -> bool:
    return any(re.search(r"\d", "".join(row.cells[place : place + 1])) for row in rows)


def _rows(text: str, separator: str, strict: bool) -> Iterator[Row]:
    """With `strict`, a quote that is never closed is refused: it would swallow the later games."""
    reader = csv.reader(StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    line, last_line = 1, text.count("\n") + 2
    try:
        for cells in reader:
            if strict and cells and reader.line_num >= last_line:
                raise csv.Error
            tidy = [re.sub(r"[\s\u200b\ufeff]+", " ", cell).strip() for cell in cells]
            if any(tidy):
                yield Row(line, tidy)
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise InputError(f"line {line}: a quote is never closed. Close it.") from None
