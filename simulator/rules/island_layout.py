"""Rule 4: laying the islands. Each row of free places is a set of columns."""

from simulator.basics.structs import Row
from simulator.native import compiled, compiled_apart
from simulator.native.bits import WORD_MASK, count, nth, signed, unsigned
from simulator.rules.luck import Stream, below
from simulator.rules.model import Board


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
