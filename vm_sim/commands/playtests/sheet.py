"""Finds the separator, the row of headings and our columns in a file of playtests."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import StringIO
from typing import NamedTuple, TypeVar

from reports.wording.words import listed
from simulator.basics.errors import InputError
from simulator.basics.values import escaped, normal_key, shown
from vm_sim.commands.playtests import cells

SEPARATORS = ";\t,|"
MOST_VALUES_SHOWN = 10
OPEN_QUOTE = "a quote is never closed. Close it, or delete it."
# Words that a heading can do without, as in "Nombre de joueurs" or "Length of the game".
FILLER = re.compile(
    r"\b(of|the|in|no|nr|num|number|count|total|game|play|playing|played"
    r"|de|du|des|d|la|en|n|nb|nbr|nbre|nombre|numero|totale|partie|jeu|joues)\b"
)
HOURS, SECONDS = r"(h|hrs?|hours?|heures?)", r"(s|secs?|seconds|secondes)"
MINUTES = r"minutes?|mins?|mn"
UNIT = rf"( ({MINUTES}|{HOURS}|{SECONDS}|hh? mm( ss)?))"
WINNER = r"(winners?( s)?|winning|gagnante?|vainqueur)"
SEAT = r"(seat|position|place|si.?ge|rang)"
ANY_TIME = r"time|temps|hours|heures"  # a length, or else a time of day
# For each of our columns, its headings, the surest first.
# A dot stands for an accented letter, which a rare encoding may have garbled.
HEADINGS = {
    "minutes": (
        rf"{MINUTES}|(duration|length|dur.{{0,2}}e){UNIT}?|"
        rf"(play(ing)? ?time|time (played|taken)|temps de jeu){UNIT}?|(time|temps){UNIT}",
        ANY_TIME,
    ),
    "hours": (r"h|hrs?|hours?|heures?",),
    "players": (
        r"players?( s)?|joueurs?( s| ses| euses)?|joueuses",
        r"participants|personnes|players? names|noms? joueurs",
    ),
    "turns": (r"turns|tours", r"turn|tour"),
    "winner_seat": (rf"{WINNER} ?{SEAT}|{SEAT} {WINNER}", WINNER),
    "game": (r"(board ?)?game( name| title)?|title|(object|item) ?name|jeux?|nom du jeu|titre",),
    "incomplete": (r"incomplete?|unfinished|abandon(ed|nee?)?|inachevee?|dnf",),
    "finished": (r"(did (we |it )?)?finish(ed)?|completed?|terminee?|finie?",),
    "quantity": (r"quantity|qty",),
    "edition": (r".{0,2}dition",),
    "winner_age": (rf"{WINNER} age|.{{0,2}}ge {WINNER}",),
    "fun": (r"(fun|enjoyment|plaisir)( (from |de )?1 (to |a )?5| (out of |sur )?5)?",),
    "again": (r"(would )?(play )?again|rejouer",),
}
ONE_PLAYER = re.compile(r"(?:(?:name|nom) )?(?:player|joueur|p|j) ?(\d\d?)(?: (?:user)?name| nom)?")

Value = TypeVar("Value")


class Row(NamedTuple):
    line: int
    cells: list[str]
    lines: list[str]  # as they are in the file: a quoted cell may run over several

    def at(self, place: int | None) -> str:
        return "" if place is None or place >= len(self.cells) else self.cells[place]


@dataclass(frozen=True)
class Sheet:
    separator: str
    chosen: Mapping[str, str]  # the headings that --column gives for ours
    headings: Row
    columns: dict[str, int]  # the place of each of our columns that the file has
    rows: list[Row]  # those under the headings that are not blank
    above: list[Row]  # a title, or perhaps games under headings that we do not know

    def cell(self, row: Row, column: str) -> str:
        return row.at(self.columns.get(column))

    def has(self, row: Row, column: str) -> bool:
        return not cells.is_blank(self.cell(row, column))

    def read(self, row: Row, column: str, reader: Callable[..., Value], *limits: object) -> Value:
        cell, heading = self.cell(row, column), shown(self.heading(column))
        if not self.has(row, column):
            raise InputError(f"{heading} is missing. Fill it in, or delete the row.")
        try:
            return reader(cell, *limits)
        except InputError as error:
            raise InputError(f"{heading} is {shown(cell)}, {error}") from None

    def cells(self, column: str) -> list[str]:
        return [cell for row in self.rows if (cell := self.cell(row, column))]

    def heading(self, column: str) -> str:
        return self.cell(self.headings, column)

    @property
    def named_players(self) -> dict[int, str]:
        """Where no column counts them: the player's number, by the place of each name."""
        return {} if "players" in self.columns else _named_players(self.headings)

    def wanted(self, where: Sequence[tuple[str, str]]) -> dict[int, list[str]]:
        """By a column's place, the values of which a row must have one."""
        wanted: dict[int, list[str]] = {}
        for name, value in where:
            places = _places(self.headings, name, {name: name})
            place = places[0] if places else self.columns.get(normal_key(name))
            if place is None:
                raise _no_such_heading("--where", name, self.headings)
            found = dict.fromkeys(row.at(place) for row in self.rows)
            if not any(is_same(cell, value) for cell in found):
                only = listed(map(shown, found), MOST_VALUES_SHOWN) or "nothing"
                fault = f"no row has {shown(value)} in {shown(name)}"
                raise InputError(f"--where: {fault}, only {only}.")
            wanted.setdefault(place, []).append(value)
        return wanted

    def unread_lengths(self) -> list[str]:
        """["hours"], unless that column is a part of the length. A doubtful length is refused."""
        if self.chosen.get("hours"):
            return []
        heading, lengths = self.heading("minutes"), self.cells("minutes")
        is_vague = not self.chosen.get("minutes") and is_headed(heading, ANY_TIME)
        if is_vague and (time := cells.time_of_day(lengths)):
            raise InputError(
                f"{shown(heading)} holds {shown(time)}, which may be a time of day. Name the "
                "column of lengths with --column minutes=HEADING. If it is this one, add "
                f"{option('--column', 'minutes', heading)}."
            )
        if self.minutes_per_unit == 60 and (hours := cells.doubtful_hours(lengths)):
            raise InputError(
                f"{shown(heading)} holds {shown(hours)}, which may be hours and minutes. If so, "
                "write them as 1h30. If they are decimals, add "
                f"{option('--column', 'hours', heading)}."
            )
        has_times = any(re.search(r"\d ?[:hH] ?\d\d", cell) for cell in self.cells("hours"))
        if has_times or not self.cells("hours") or self.heading("hours") == heading:
            return ["hours"]
        parts = ("hours", "minutes")
        pairs = ([cells.number_in(self.cell(row, part)) for part in parts] for row in self.rows)
        if numbers := [(h, m) for h, m in pairs if h is not None and m is not None]:
            # One length may be written in both units.
            if all(not h or (m // 60 == h // 1 and abs(60 * h - m) <= 3) for h, m in numbers):
                return ["hours"]
            fits = all(h in range(cells.MOST_CLOCK_HOURS + 1) and m < 60 for h, m in numbers)
            if fits and is_headed(heading, MINUTES):  # Beside a Duration, it may be a time of day.
                return []
        both, minutes = (option("--column", part, self.heading(part)) for part in parts)
        raise InputError(
            f"{shown(self.heading('hours'))} may be a part of each length. If it is, add {both} "
            f"{minutes}. If not, add only {minutes}."
        )

    @property
    def minutes_per_unit(self) -> float:
        """What a bare number stands for, under a heading such as "Length (hours)"."""
        heading = plain(self.heading("minutes"))
        if "minutes" not in self.columns or re.search(rf"\b{HOURS}$", heading):
            return 60
        return 1 / 60 if re.search(rf"\b{SECONDS}$", heading) else 1

    def refuse_stray_cells(self, row: Row) -> None:
        """A decimal comma between commas shifts each later cell into the wrong column."""
        width = len(self.headings.cells)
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


def is_same(one: str, other: str) -> bool:
    return plain(one).replace(" ", "") == plain(other).replace(" ", "")


def is_headed(heading: str, pattern: str) -> bool:
    name = plain(heading)
    return any(re.fullmatch(pattern, each) for each in (name, plain(FILLER.sub("", name))))


def option(flag: str, name: str, value: str) -> str:
    """As it can be typed in any shell. The punctuation that is dropped counts for nothing."""
    both = "=".join(re.sub(r'["$`\\!%=]', " ", escaped(each)).strip() for each in (name, value))
    return f"{flag} {both}" if re.fullmatch(r"[\w=]+", both) else f'{flag} "{both}"'


def read_sheet(text: str, chosen: Mapping[str, str]) -> Sheet:
    """The headings are the first row that names the length, the players and all of `chosen`."""
    nearest: tuple[Row, str] | None = None
    needed = dict.fromkeys(["hours" if chosen.get("hours") else "minutes", "players"])
    needed |= dict.fromkeys(column for column in chosen if chosen[column])
    for separator in SEPARATORS:
        for row in _rows(text, separator, strict=False):
            missing = [column for column in needed if not _places(row, column, chosen)]
            if "players" in missing and not chosen.get("players") and _named_players(row):
                missing.remove("players")
            if not missing:
                return _sheet_under(row, text, separator, chosen)
            is_near = len(missing) < len(needed)
            if is_near and (nearest is None or len(row.cells) > len(nearest[0].cells)):
                nearest = row, missing[0]
    fix = "Head one column minutes (or durée), and another players (or joueurs), or name yours"
    if nearest is None:
        both = "--column minutes=HEADING --column players=HEADING"
        raise InputError(f"no row has the headings that are needed. {fix}: {both}.")
    row, column = nearest
    if chosen.get(column):
        raise _no_such_heading("--column", chosen[column], row)
    raise InputError(
        f"line {row.line} has no heading for the {column}. {fix}: --column {column}=HEADING."
    )


def _no_such_heading(flag: str, name: str, headings: Row) -> InputError:
    known = ", ".join(shown(cell) for cell in headings.cells if cell)
    return InputError(f"{flag}: line {headings.line} has no heading {shown(name)}, only {known}.")


def _sheet_under(headings: Row, text: str, separator: str, chosen: Mapping[str, str]) -> Sheet:
    others = [row for row in _rows(text, separator, strict=True) if row.cells != headings.cells]
    rows = [row for row in others if row.line > headings.line]
    columns = {}
    for column in HEADINGS:
        places = _places(headings, column, chosen)
        if column not in chosen and (len(places) > 1 or column == "winner_seat"):
            # Of two, one may hold people's names, or only number the games.
            sign = r"^\D" if column == "game" else r"\d"
            likely = [at for at in places if any(re.search(sign, row.at(at)) for row in rows)]
            places = likely or (places if column in ("minutes", "players") else [])
        if len(places) > 1:
            first, second = (headings.cells[place] for place in places[:2])
            fix = f"Say which, as in {option('--column', column, first)}."
            raise InputError(
                f"line {headings.line}: both {shown(first)} and {shown(second)} could be the "
                f"{column}. {'Rename one of them.' if is_same(first, second) else fix}"
            )
        if places:
            columns[column] = places[0]
    length = columns.get("minutes", columns.get("hours", 0))
    for row in [headings, *rows]:  # A later quote may close a stray one, with games in between.
        split = [line.split(separator) for line in row.lines]
        lengths = [each[length] for each in split if len(each) > max(length, 1)]
        if sum(bool(re.match(r'[\s"]*\d', cell)) for cell in lengths) > 1:
            raise InputError(f"line {row.line}: {OPEN_QUOTE}")
    above = [row for row in others if row.line < headings.line]
    return Sheet(separator, chosen, headings, columns, rows, above)


def _places(headings: Row, column: str, chosen: Mapping[str, str]) -> list[int]:
    named = [(place, heading) for place, heading in enumerate(headings.cells) if heading]
    if column in chosen:
        return [at for at, heading in named if chosen[column] and is_same(heading, chosen[column])]
    if column in ("hours", "minutes") and (chosen.get("hours") or chosen.get("minutes")):
        return []  # The user has said where the length is.
    for pattern in HEADINGS[column]:
        if places := [place for place, heading in named if is_headed(heading, pattern)]:
            return places
    return []


def _named_players(headings: Row) -> dict[int, str]:
    found = enumerate(ONE_PLAYER.fullmatch(plain(heading)) for heading in headings.cells)
    numbers = {place: match[1] for place, match in found if match}
    return numbers if len(set(numbers.values())) > 1 else {}


def _rows(text: str, separator: str, strict: bool) -> Iterator[Row]:
    """With `strict`, a quote that is never closed is refused: it would swallow the later games."""
    lines, line = StringIO(text + "\n\n").readlines(), 1
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for written in reader:
            if strict and written and reader.line_num >= len(lines):
                raise csv.Error
            joined = (cell.strip().replace("\n", ", ") for cell in written)
            tidy = [re.sub(r"[\s\u200b\ufeff]+", " ", cell).strip() for cell in joined]
            if any(tidy):
                yield Row(line, tidy, lines[line - 1 : reader.line_num])
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise InputError(f"line {line}: {OPEN_QUOTE}") from None
