"""Reads a designer's notes of real games, as people keep them. Nothing is guessed in silence."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from simulator.basics.errors import InputError
from simulator.basics.user_files import read_text, shown_path
from simulator.basics.values import escaped, shown
from simulator.records.playtests import Playtests, RealGame
from simulator.rules.pieces import MAX_PLAYERS
from vm_sim.commands.playtests.cells import chosen_reading, is_blank, minutes_in, whole_number_in
from vm_sim.commands.playtests.sheet import NEEDED, Row, Sheet, plain, read_sheet

MOST_GAMES = 1_000
MOST_TURNS = 60_000
MOST_LISTED = 10
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
SUMMARY = re.compile(
    r"((grand|sub|sous) ?)?(totals?|totaux|sum|somme|average|avg|mean|moyennes?|mediane?)"
    r"( general| generale)?"
)

Value = TypeVar("Value")


def read_playtests(given: object) -> Playtests:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Name a CSV file of playtests, not {shown(given)}.")
    path = Path(given)
    if path.suffix.lower() in SPREADSHEETS:
        raise InputError(f"{shown_path(path)} is a workbook. Save its sheet as CSV, and name that.")
    text = read_text(path, "playtests file")
    try:
        games, notices = _games_in(read_sheet(text))
    except InputError as error:
        raise InputError(f"{shown_path(path)}: {error}") from None
    return Playtests(escaped(path.name), tuple(games), tuple(notices))


def _games_in(sheet: Sheet) -> tuple[list[RealGame], list[str]]:
    games, faults, passed_over = [], [], []
    for row in sheet.rows:
        if _is_no_game(sheet, row):
            passed_over.append(row.line)
            continue
        try:
            games.append(_game_in(sheet, row))
        except InputError as error:
            faults.append(f"line {row.line}: {error}")
    if faults:
        raise InputError(_all_faults(faults))
    if not games:
        raise InputError("there is no game under the headings. Add a row for each real game.")
    if len(games) > MOST_GAMES:
        raise InputError(f"it has {len(games):,} games. Keep at most {MOST_GAMES:,}.")
    notices = [*sheet.notices, *_reading_notices(sheet, {game.line for game in games})]
    if passed_over:
        notices.append(f"Left out, as a note or a total and no game: {_lines(passed_over)}.")
    if above := [row.line for row in sheet.above if _may_be_a_game(row)]:
        notices.append(f"Left out, as above the headings: {_lines(above)}.")
    return games, notices


def _may_be_a_game(row: Row) -> bool:
    return sum(any(map(str.isdigit, cell)) for cell in row.cells) >= len(NEEDED)


def _is_no_game(sheet: Sheet, row: Row) -> bool:
    first = next(cell for cell in row.cells if cell)
    is_remark = re.match(r"#(?! ?\d|[A-Z/]{3})", first)  # but not "#3", nor Excel's "#REF!"
    is_empty = not any(sheet.cell(row, column) for column in sheet.columns)
    return bool(is_remark or is_empty or SUMMARY.fullmatch(plain(first)))


def _game_in(sheet: Sheet, row: Row) -> RealGame:
    def read(column: str, reader: Callable[[str], Value]) -> Value:
        cell = sheet.cell(row, column)
        if is_blank(cell):
            raise InputError(f"{sheet.heading(column)} is missing. Fill it in, or delete the row.")
        try:
            return reader(cell)
        except InputError as error:
            raise InputError(f"{sheet.heading(column)} is {shown(cell)}, {error}") from None

    def optional(column: str, most: int) -> int | None:
        if is_blank(sheet.cell(row, column)):
            return None
        return read(column, lambda cell: whole_number_in(cell, column, 1, most))

    sheet.refuse_stray_cells(row)
    minutes = read("minutes", lambda cell: minutes_in(cell, sheet.minutes_per_unit))
    players = read("players", lambda cell: whole_number_in(cell, "players", 2, MAX_PLAYERS))
    turns, winner = optional("turns", MOST_TURNS), optional("winner_seat", players)
    return RealGame(row.line, minutes, players, turns, winner)


def _reading_notices(sheet: Sheet, lines_of_games: set[int]) -> list[str]:
    read_as: dict[str, list[int]] = {}
    for row in sheet.rows:
        reading = chosen_reading(sheet.cell(row, "minutes"), sheet.minutes_per_unit)
        if reading and row.line in lines_of_games:
            read_as.setdefault(reading, []).append(row.line)
    return [f"{reading}: {_lines(lines)}." for reading, lines in read_as.items()]


def _lines(numbers: Iterable[int]) -> str:
    words = [str(number) for number in numbers]
    more = f" and {len(words) - MOST_LISTED:,} more" * (len(words) > MOST_LISTED)
    return f"line{'s' * (len(words) > 1)} {', '.join(words[:MOST_LISTED])}{more}"


def _all_faults(faults: list[str]) -> str:
    if len(faults) == 1:
        return faults[0]
    more = [f"and {len(faults) - MOST_LISTED:,} more"] * (len(faults) > MOST_LISTED)
    return "\n  ".join([f"{len(faults):,} rows cannot be read.", *faults[:MOST_LISTED], *more])
