"""The board in characters, for a terminal of 80 columns."""

from collections.abc import Callable
from itertools import product

from simulator.game.state import View
from simulator.narration.words import COLUMNS, cell_name

CELL_COLUMNS = 3
# Across a grid: its cells, the ship's lane on either side, the row's number and an indent.
MOST_CELLS = COLUMNS // CELL_COLUMNS - 4

Cell = tuple[int, int]


def draw_map(table: View) -> list[str]:
    """The board as a grid, or as a list of islands where a grid would be too wide."""
    if scale_of(table) > 1:
        corners = enumerate(island_corners(table), 1)
        places = ", ".join(f"{island} at {cell_name(*corner)}" for island, corner in corners)
        return [f"  The islands' top-left cells (x,y): {places}."]
    key = "  S is the start island, V the ship. A cell is (x,y): x across, y down."
    return ["", *draw_grid(table, board_marks(table)), key]


def island_corners(table: View) -> list[Cell]:
    return [(table.island_x[at], table.island_y[at]) for at in range(table.island_count)]


def scale_of(table: View) -> int:
    """How many cells, each way, one mark must stand for if the board is to fit."""
    return -(-table.rules.board.size // MOST_CELLS)


def board_marks(table: View) -> dict[Cell, str]:
    """Sea, the start island (S), the ship (V) and each island's number, by `place_of`."""
    board = table.rules.board
    start = board.size // 2 - board.start_size // 2
    squares = [(".", (0, 0), board.size), ("S", (start, start), board.start_size)]
    squares += [("V", (table.ship_x, table.ship_y), 1)]
    squares += [(str(at + 1), xy, board.island_size) for at, xy in enumerate(island_corners(table))]
    return {
        place_of(table, x, y): mark
        for mark, (left, top), size in squares
        for x, y in product(range(left, left + size), range(top, top + size))
    }


def place_of(table: View, x: int, y: int) -> Cell:
    """Where a cell is on the grid: at the first cell of those that share its mark."""
    size, scale = table.rules.board.size, scale_of(table)
    x, y = (line - line % scale if 0 <= line < size else line for line in (x, y))
    return x, y


def draw_grid(table: View, marks: dict[Cell, str], styled: Callable[[str], str] = str) -> list[str]:
    size = table.rules.board.size
    lines = [-1, *range(0, size, scale_of(table)), size]

    def cell(mark: str, style: Callable[[str], str] = str) -> str:
        return " " * (CELL_COLUMNS - len(mark)) + style(mark)

    rows = [[cell(""), *(cell(str(x)) for x in lines)]]
    rows += [[cell(str(y)), *(cell(marks.get((x, y), ""), styled) for x in lines)] for y in lines]
    return ["  " + "".join(row).rstrip() for row in rows]
