"""Reads a designer's notes of real games. Where they could mean two things, the user says which."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median
from typing import Any

from reports.measures.real_games import RealGame
from reports.wording.words import listed
from simulator.basics.errors import InputError
from simulator.basics.user_files import read_text, shown_path
from simulator.basics.values import escaped, normal_key, shown, unquoted
from simulator.rules.pieces import MAX_PLAYERS
from vm_sim.commands.playtests import cells
from vm_sim.commands.playtests.sheet import HEADINGS, Row, Sheet, is_same, option, plain, read_sheet

MOST_GAMES, MOST_TURNS, MOST_LISTED = 1_000, 60_000, 10
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
OUR_TITLE = re.compile(r"(one piece|en route pour|grand ?line)\b")
ABANDONED = rf"{HEADINGS['incomplete'][0]}|not finish(ed)?|(non|pas) (terminee?|finie?)"
CUT_SHORT = re.compile(rf"\b({ABANDONED}|aborted|stopped|gave up|interrompue?|arretee?)\b")
STATISTICS: dict[str, Callable[[list[float]], float]] = {
    r"(grand |sub ?|sous ?)?(totals?|totaux|sums?|somme)": sum,
    r"averages?|avg|means?|moy|moyennes?": mean,
    r"medians?|medianes?": median,
    r"min|mini|minimum|shortest": min,
    r"max|maxi|maximum|longest": max,
}
# As a row's first cell, these need no arithmetic to bear them out. Max may be somebody's name.
SUMMARY = rf"(?!maxi?$)({'|'.join(STATISTICS)}|std? ?dev|ecart type)( generale?| length| time)?"
FIGURES = ("minutes", "hours", "players", "turns", "winner_seat")
NO_GAME = "as a note or a total and no game"

ENJOYMENT: dict[str, Callable[[str], Any]] = {
    "winner_age": lambda cell: cells.number_between(cell, 1, 120),
    "fun": lambda cell: cells.number_between(cell, 1, 5),
    "again": cells.is_yes,
}


@dataclass(frozen=True)
class Playtests:
    file: str  # its name, without the folder
    games: tuple[RealGame, ...]
    notices: tuple[str, ...] = ()  # what was left out of the file, or could be read in two ways

    @property
    def by_edition(self) -> dict[str, list[RealGame]]:
        """Each under the first spelling of its name."""
        names, found = dict[str, str](), dict[str, list[RealGame]]()
        for game in self.games:
            name = game.edition or max(each.edition for each in self.games)
            found.setdefault(names.setdefault(plain(name), name), []).append(game)
        return found


def player_counts(games: Iterable[RealGame]) -> list[int]:
    return sorted({game.players for game in games})


def read_playtests(given: object, column: object = None, where: object = None) -> Playtests:
    """`column` holds texts such as "minutes=Playtime", and `where` such as "game=Grand Line".

    Each may also be one text, or a dict.
    """
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Name a CSV file of playtests, not {shown(given)}.")
    path, chosen = Path(given), dict[str, str]()
    for ours, theirs in _pairs(column, "--column", "OURS=THEIRS, such as minutes=Playtime"):
        if normal_key(ours) not in HEADINGS:
            raise InputError(f"--column: {shown(ours)} must be one of {', '.join(HEADINGS)}.")
        if chosen.setdefault(normal_key(ours), theirs) != theirs:
            raise InputError(f"--column: {shown(ours)} is given twice. Keep only one.")
    wanted = _pairs(where, "--where", 'COLUMN=VALUE, such as "game name=Grand Line"')
    if path.suffix.lower() in SPREADSHEETS:
        raise InputError(f"{shown_path(path)} is a workbook. Save its sheet as CSV, and name that.")
    text = read_text(path, "playtests file")
    try:
        games, notices = _games_in(read_sheet(text, chosen), wanted)
    except InputError as error:
        raise InputError(f"{shown_path(path)}: {error}") from None
    return Playtests(escaped(path.name), tuple(games), tuple(notices))


def as_texts(given: object) -> list[str]:
    if isinstance(given, Mapping):
        return [f"{name}={'' if value is None else value}" for name, value in given.items()]
    texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [unquoted(str(text)) for text in texts]


def _pairs(given: object, flag: str, form: str) -> list[tuple[str, str]]:
    parts = [text.partition("=") for text in as_texts(given or ())]
    if not all(name.strip() and equals for name, equals, _ in parts):
        raise InputError(f"{flag} takes {form}.")
    return [(name.strip(), unquoted(value)) for name, _, value in parts]


def _games_in(sheet: Sheet, where: Sequence[tuple[str, str]]) -> tuple[list[RealGame], list[str]]:
    wanted = sheet.wanted(where)
    reasons = {row.line: _why_left_out(sheet, row, wanted) for row in sheet.rows}
    sheet = replace(sheet, rows=[row for row in sheet.rows if not reasons[row.line]])
    # What the user has picked rows by raises no more doubts.
    settled = [column for column in ("game", "finished") if sheet.columns.get(column) in wanted]
    if "game" not in settled:
        _refuse_other_titles(sheet, wanted)
    unread = {*settled, *sheet.unread_lengths()}
    if any(":" in cell for cell in sheet.cells("finished")):  # It is the time at which it ended.
        unread.add("finished")
    sheet = replace(sheet, columns={c: at for c, at in sheet.columns.items() if c not in unread})
    games, faults = {}, []
    for row in sheet.rows:
        try:
            if _is_finished(sheet, row):
                games[row.line] = _game_in(sheet, row)
            else:
                reasons[row.line] = "as incomplete"
        except InputError as error:
            faults.append(f"line {row.line}: {error}")
    if len(faults) > 1:
        more = [f"and {len(faults) - MOST_LISTED:,} more"] if len(faults) > MOST_LISTED else []
        faults = [f"{len(faults):,} rows cannot be read.", *faults[:MOST_LISTED], *more]
    if faults:
        raise InputError("\n  ".join(faults))
    if len(games) > MOST_GAMES:
        raise InputError(f"it has {len(games):,} games. Keep at most {MOST_GAMES:,}.")
    reasons |= dict.fromkeys(_summaries(sheet, games), NO_GAME)
    for row in sheet.above:
        if sum(any(map(str.isdigit, cell)) for cell in row.cells) > 1:
            reasons[row.line] = "as above the headings"
    left_out = _by_line({line: f"Left out, {why}" for line, why in reasons.items() if why})
    kept = [row for row in sheet.rows if not reasons[row.line]]
    if not kept:
        fix = "there is no game under the headings. Add a row for each real game."
        raise InputError(" ".join([fix, *left_out]))
    sheet = replace(sheet, rows=kept)
    _refuse_unlabelled_summary(sheet, games)
    notices = _how_it_was_read(sheet, wanted)
    for column, reader in ENJOYMENT.items():
        read = dict(games)
        try:
            for row in (row for row in kept if sheet.has(row, column)):
                noted = {column: sheet.read(row, column, reader)}
                read[row.line] = replace(games[row.line], **noted)
            games = read
        except InputError as error:  # It may be on another scale, so no other row is trusted.
            notices.append(f"Line {row.line}: {error} The whole column is left out.")
    return [games[row.line] for row in kept], [*notices, *left_out]


def _why_left_out(sheet: Sheet, row: Row, wanted: Mapping[int, list[str]]) -> str:
    first = next(cell for cell in row.cells if cell)
    is_remark = re.match(r"#(?! ?\d|[A-Z/]{3})", first)  # but not "#3", nor Excel's "#REF!"
    places = [*map(sheet.columns.get, FIGURES), *sheet.named_players]
    if is_remark or not any(map(row.at, places)) or re.fullmatch(SUMMARY, plain(first)):
        return NO_GAME
    if not all(any(is_same(row.at(at), value) for value in wanted[at]) for at in wanted):
        return "by --where"
    if any(re.fullmatch(ABANDONED, plain(cell)) for cell in row.cells):
        return "as incomplete"
    is_untimed = sheet.cell(row, "minutes") == "0" and not sheet.cell(row, "hours").strip("0")
    return "as not timed" if is_untimed else ""


def _is_dated(sheet: Sheet, row: Row) -> bool:
    """Whether it begins with a date, or with a number that is none of a game's figures."""
    return row.at(0)[:1].isdigit() and 0 not in map(sheet.columns.get, [*FIGURES, *ENJOYMENT])


def _statistics_named(sheet: Sheet, row: Row) -> list[Callable[[list[float]], float]]:
    return [
        statistic
        for words, statistic in STATISTICS.items()
        if any(re.search(rf"^\D*\b({words})\b", plain(cell)) for cell in row.cells)
        and not (statistic is max and _is_dated(sheet, row))  # Max played in that game.
    ]


def _summaries(sheet: Sheet, games: Mapping[int, RealGame]) -> list[int]:
    """The lines that name a statistic, and whose length is that statistic of the other games."""
    named = {row.line: _statistics_named(sheet, row) for row in sheet.rows if row.line in games}
    # The word in a remark on one of the games, such as "average fun", makes no summary.
    among = [line for line in named if not named[line]]
    others = [games[line].minutes for line in among]
    return [
        line
        for line in named
        if len(others) > 1
        and not among[0] < line < among[-1]
        and any(abs(statistic(others) - games[line].minutes) <= 0.5 for statistic in named[line])
    ]


def _refuse_unlabelled_summary(sheet: Sheet, games: Mapping[int, RealGame]) -> None:
    """Words in place of a date; or one of the last rows, whose length is a statistic of the rest.

    Any statistic counts if the row stands apart; otherwise only an average of all that it holds.
    """
    dated = [row for row in sheet.rows if _is_dated(sheet, row)]
    for row in sheet.rows if dated[1:] and dated[0] is sheet.rows[0] else ():
        if row.at(0)[:1].isalpha():
            raise InputError(
                f"line {row.line} has {shown(row.at(0))} where the others have a date or a number, "
                "so it may be a summary. If so, delete it. If it is a game, give it one too."
            )
    figures = [*map(sheet.columns.get, [*FIGURES, *ENJOYMENT])]
    labels = [at for at in range(len(sheet.headings.cells)) if at not in figures]
    above = list(sheet.rows)
    while len(above) > 2 and sheet.cell(row := above.pop(), "players")[:1].isdigit():
        game, others = games[row.line], [games[each.line] for each in above]
        lengths = [each.minutes for each in others]
        matched = [each for each in STATISTICS.values() if abs(each(lengths) - game.minutes) <= 0.5]
        if not matched or len(set(lengths)) == 1:
            return
        lacks_label = any(not row.at(at) and all(each.at(at) for each in above) for at in labels)
        is_apart = row.line > above[-1].line + len(above[-1].lines)
        is_mean = mean in matched and abs(mean(g.players for g in others) - game.players) <= 0.5
        if lacks_label or (not any(map(row.at, labels)) and (is_apart or is_mean)):
            raise InputError(
                f"line {row.line} ({game.minutes:g} minutes) looks like an average or another "
                "summary of the games above. If so, delete it. If it is a game, move it to the top."
            )


def _refuse_other_titles(sheet: Sheet, wanted: Mapping[int, list[str]]) -> None:
    """A column of titles is known by its heading, or by ours in it."""
    for place, heading in enumerate(sheet.headings.cells):
        column = (row.at(place) for row in sheet.rows)
        written = [cell for cell in column if not re.fullmatch("|".join(STATISTICS), plain(cell))]
        titles = {plain(cell): cell for cell in written if re.search(r"[^\W\d_]", cell)}
        ours = [titles[title] for title in titles if OUR_TITLE.match(title)]
        has_titles = place == sheet.columns.get("game") or (ours and "game" not in sheet.chosen)
        stems = {re.sub(r"[\d ]", "", title) for title in titles}
        is_numbering = len(stems) == 1 and len(titles) == len(written)  # Test 1, Test 2...
        has_titles = has_titles and place != sheet.columns.get("edition")
        if has_titles and len(titles) > 1 and not is_numbering and place not in wanted:
            likely = ours[0] if ours else Counter(filter(None, written)).most_common(1)[0][0]
            raise InputError(
                f"{shown(heading)} names several games: "
                f"{listed(map(shown, titles.values()), MOST_LISTED)}. Say which is this one, as "
                f"in {option('--where', heading, likely)}. Add --column game= if they all are."
            )


def _is_finished(sheet: Sheet, row: Row) -> bool:
    if sheet.has(row, "incomplete") and sheet.read(row, "incomplete", cells.is_yes):
        return False
    if sheet.cells("finished"):
        return sheet.read(row, "finished", cells.is_yes)
    if note := next((cell for cell in row.cells if CUT_SHORT.search(plain(cell))), None):
        fix = "If so, delete the row. If not, add a column headed finished, with yes or no."
        raise InputError(f"{shown(note)} may mean that the game was cut short. {fix}")
    return True


def _game_in(sheet: Sheet, row: Row) -> RealGame:
    def optional(column: str, most: int) -> int | None:
        is_noted = sheet.has(row, column)
        return sheet.read(row, column, cells.whole_number_in, column, 1, most) if is_noted else None

    sheet.refuse_stray_cells(row)
    if sheet.cell(row, "quantity") not in ("", "1"):
        fix = option("--where", sheet.heading("quantity"), "1")
        raise InputError(f"it is not one play. Give each its own row, or leave it out with {fix}.")
    minutes = _length_in(sheet, row)
    if named := sheet.named_players:
        players = len({named[place] for place in named if cells.is_somebody(row.at(place))})
        if not 2 <= players <= MAX_PLAYERS:
            raise InputError(f"a game has 2 to {MAX_PLAYERS} players, and it names {players}.")
    else:
        players = sheet.read(row, "players", cells.players_in, MAX_PLAYERS)
    turns, winner = optional("turns", MOST_TURNS), optional("winner_seat", players)
    is_one_of_several = len({*map(plain, sheet.cells("edition"))}) > 1
    edition = sheet.read(row, "edition", str) if is_one_of_several else sheet.cell(row, "edition")
    return RealGame(row.line, minutes, players, turns, winner, escaped(edition))


def _length_in(sheet: Sheet, row: Row) -> float:
    # An empty part is nothing, unless other rows write that as 0.
    parts = [c for c in ("hours", "minutes") if sheet.cell(row, c) or "0" in sheet.cells(c)]
    if len(parts) == 2:
        hours = sheet.read(row, "hours", cells.whole_number_in, "hours", 0, 9)
        return sheet.read(row, "minutes", cells.minutes_in, 1, 60 * hours)
    if parts == ["hours"] or "minutes" not in sheet.columns:
        return sheet.read(row, "hours", cells.minutes_in, 60)
    return sheet.read(row, "minutes", cells.minutes_in, sheet.minutes_per_unit)


def _how_it_was_read(sheet: Sheet, wanted: Iterable[int]) -> list[str]:
    used = {at for column, at in sheet.columns.items() if column != "game"}
    used |= {*sheet.named_players, *wanted}
    unused = [name for at, name in enumerate(sheet.headings.cells) if name and at not in used]
    said = [f"Columns left out: {', '.join(map(shown, unused))}."] if unused else []
    if "hours" in sheet.columns and "minutes" in sheet.columns:
        said.append(f"A length is {shown(sheet.heading('hours'))} plus the minutes.")
    unit = sheet.minutes_per_unit
    readings = {r.line: cells.chosen_reading(sheet.cell(r, "minutes"), unit) for r in sheet.rows}
    return [*said, *_by_line(readings)]


def _by_line(remarks: Mapping[int, str]) -> list[str]:
    """Each remark once, with the lines that it is about."""
    said = []
    for remark in dict.fromkeys(filter(None, remarks.values())):
        lines = [str(line) for line in sorted(remarks) if remarks[line] == remark]
        more = f" and {len(lines) - MOST_LISTED:,} more" if len(lines) > MOST_LISTED else ""
        word = "lines" if len(lines) > 1 else "line"
        said.append(f"{remark}: {word} {', '.join(lines[:MOST_LISTED])}{more}.")
    return said
