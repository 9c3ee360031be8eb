"""Rule 4: laying the islands, at random or where `board.places` puts them."""

import re
from collections.abc import Iterable
from itertools import combinations, islice

from simulator.basics.errors import InputError
from simulator.basics.structs import Row
from simulator.basics.values import as_int, shown, unquoted
from simulator.native import compiled, compiled_apart
from simulator.native.bits import WORD_MASK, count, nth, signed, unsigned
from simulator.rules.luck import Stream, below
from simulator.rules.model import Board
from simulator.rules.pieces import MAX_BOARD_SIZE, MAX_ISLANDS


@compiled_apart
def try_layout(
    board: Board, islands: int, luck: Stream, free: Row[int], xs: Row[int], ys: Row[int]
) -> bool:
    """Lay each island uniformly among the free places. False at a dead end."""
    span = board.size - board.island_size + 1
    if span < 1:
        return False
    for y in range(span):
        free[y] = columns(0, span - 1)
    start = board.size // 2 - board.start_size // 2
    places = span * span - keep_clear(board, free, start, start, board.start_size)
    for island in range(islands):
        if places == 0:
            return False
        place, y = below(luck, places), 0
        while place >= count(free[y]):
            place -= count(free[y])
            y += 1
        x = nth(signed(free[y]), place)
        xs[island], ys[island] = x, y
        places -= keep_clear(board, free, x, y, board.island_size)
    return True


@compiled
def keep_clear(board: Board, free: Row[int], x: int, y: int, size: int) -> int:
    """Remove the places too near a square of `size` at (x, y). Gives how many were free."""
    last = board.size - board.island_size
    before, after = board.island_size + board.gap - 1, size + board.gap - 1
    near = columns(max(x - before, 0), min(x + after, last))
    removed = 0
    for row in range(max(y - before, 0), min(y + after, last) + 1):
        removed += count(free[row] & near)
        free[row] &= ~near
    return removed


@compiled
def columns(first: int, last: int) -> int:
    return unsigned(WORD_MASK << first) & WORD_MASK >> 63 - last


_CELL = r"[\[(] ?([0-9]+) ?, ?([0-9]+) ?[\])]"
_EXAMPLE = "For example: [[0, 0], [4, 1]]"


def read_places(value: object) -> list[list[int]]:
    if isinstance(value, str):
        text = " ".join(unquoted(value).split())
        if re.fullmatch(r"[\[\](),; ]*", re.sub(_CELL, "", text)):
            value = re.findall(_CELL, text)
    cells = [_items(cell, 3) for cell in _items(value, MAX_ISLANDS + 1)]
    if len(cells) > MAX_ISLANDS:
        raise InputError(f"board.places lists more than the limit of {MAX_ISLANDS} islands.")
    if any(len(cell) != 2 for cell in cells):
        raise InputError(f"Each of board.places must be two numbers, [x, y]. {_EXAMPLE}")
    places = [[as_int(number, "Each x and y of board.places") for number in cell] for cell in cells]
    for place in places:
        if not all(0 <= number < MAX_BOARD_SIZE for number in place):
            raise InputError(f"board.places: {place} is off the board, whose first cell is [0, 0].")
    return places


def _items(value: object, most: int) -> list[object]:
    is_single = isinstance(value, str | bytes | dict) or getattr(value, "ndim", 1) == 0
    if is_single or not isinstance(value, Iterable):
        raise InputError(f"board.places must list cells as [x, y], not {shown(value)}. {_EXAMPLE}")
    return list(islice(value, most))


def check_places(board: Board, islands: int) -> None:
    places, side = [list(place) for place in board.places], board.island_size
    if len(places) != islands:
        raise InputError(
            f"board.places lists {len(places)}, but the islands.* keys add up to {islands}. "
            "Give one place for each island."
        )
    start = board.size // 2 - board.start_size // 2
    for place in places:
        if max(place) + side > board.size:
            raise InputError(
                f"board.places: the island at {place} sticks out of the board. With board.size = "
                f"{board.size} and board.island_size = {side}, x and y go from 0 to "
                f"{board.size - side}."
            )
        if all(start - side < number < start + board.start_size for number in place):
            raise InputError(
                f"board.places: the island at {place} overlaps the start island, which covers "
                f"{start} to {start + board.start_size - 1} each way. Move it."
            )
    for first, second in combinations(places, 2):
        if all(abs(a - b) < side for a, b in zip(first, second, strict=True)):
            raise InputError(
                f"board.places: the islands at {first} and {second} overlap, as each is "
                f"{side} by {side} cells. Move one of them."
            )
