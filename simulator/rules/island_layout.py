"""Rule 4: laying the islands, at random or where `board.places` puts them."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from simulator.basics.errors import InputError
from simulator.basics.structs import Row
from simulator.native import compiled, compiled_apart
from simulator.native.bits import WORD_MASK, count, nth, signed, unsigned
from simulator.rules.keys import PLACES, RuleError
from simulator.rules.luck import Stream, below
from simulator.rules.model import Board
from simulator.rules.pieces import MAX_BOARD_SIZE

# At least 1 trial layout in 100 must succeed.
LAYOUT_TRIALS = 500
LAYOUTS_NEEDED = LAYOUT_TRIALS // 100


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


def check_board(board: Board, islands: int) -> None:
    for name, side in (("start_size", board.start_size), ("island_size", board.island_size)):
        if side > board.size:
            raise InputError(
                f"board.{name} = {side} does not fit on a board of board.size = {board.size}. "
                "Make the island smaller, or the board larger."
            )
    for fault in _misplaced(board, islands) if board.places else ():
        raise RuleError(PLACES, fault)
    if not board.places and not _can_be_laid(board, islands):
        raise InputError(
            f"{islands} islands can hardly be laid with board.size = {board.size}, "
            f"board.island_size = {board.island_size}, board.start_size = {board.start_size} and "
            f"board.gap = {board.gap}: fewer than 1 in 100 trial layouts succeed. "
            "Use a larger board, a smaller gap, or fewer or smaller islands."
        )


@cache
def _can_be_laid(board: Board, islands: int) -> bool:
    luck = Stream()
    luck.state = 0
    free, xs, ys = [0] * MAX_BOARD_SIZE, [0] * islands, [0] * islands
    laid = 0
    for _ in range(LAYOUT_TRIALS):
        laid += try_layout(board, islands, luck, free, xs, ys)
        if laid == LAYOUTS_NEEDED:
            return True
    return False


def _misplaced(board: Board, islands: int) -> Iterator[str]:
    places, side = [list(place) for place in board.places], board.island_size
    if len(places) != islands:
        yield (
            f"board.places lists {len(places)}, but the islands.* keys add up to {islands}. "
            "Give one place for each island."
        )
    start = board.size // 2 - board.start_size // 2
    for place in places:
        if max(place) + side > board.size:
            yield (
                f"board.places: the island at {place} sticks out of the board. With board.size = "
                f"{board.size} and board.island_size = {side}, x and y go from 0 to "
                f"{board.size - side}."
            )
        if all(start - side < number < start + board.start_size for number in place):
            yield (
                f"board.places: the island at {place} overlaps the start island, which covers "
                f"{start} to {start + board.start_size - 1} each way. Move it."
            )
    for first, second in combinations(places, 2):
        if all(abs(a - b) < side for a, b in zip(first, second, strict=True)):
            yield (
                f"board.places: the islands at {first} and {second} overlap, as each is "
                f"{side} by {side} cells. Move one of them."
            )
