"""Rules 3, 9 and 11: berths, distances and moves. These read only what lies open."""

from simulator.game.choices import SHIP
from simulator.game.state import Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import all_below, either, members, only, only_if
from simulator.native.vectors import (
    WIDTH,
    Vector,
    greater,
    lesser,
    part_of,
    places_at_most,
    set_part,
)
from simulator.rules.model import PathReading
from simulator.rules.pieces import BERTHS, MAX_BOARD_SIZE

# Clockwise from up.
HEADINGS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
FARTHEST = 2 * MAX_BOARD_SIZE  # wind can make a spin of any size


@compiled
def clamp(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)


@compiled
def berth_cell(table: View, berth: int) -> tuple[int, int]:
    return table.packed.berth_x[berth], table.packed.berth_y[berth]


@compiled
def moor(table: View, berth: int) -> None:
    table.berth = berth
    table.ship_x, table.ship_y = berth_cell(table, berth)


@compiled
def move_ship(table: View, berths: int) -> None:
    moor(table, (table.berth + berths) % BERTHS)


@compiled
def cells_from_ship(table: View, x: int, y: int) -> int:
    return max(abs(table.ship_x - x), abs(table.ship_y - y))


@compiled
def steps_between(dx: int, dy: int, current: bool) -> int:
    return max(abs(dx), abs(dy)) + min(abs(dx), abs(dy)) * current


@compiled
def goal_cell(table: View, goal: int, x: int, y: int) -> tuple[int, int]:
    """The cell of an island nearest to (x, y), or the board's cell nearest to the ship."""
    board = table.rules.board
    if goal == SHIP:
        return clamp(table.ship_x, 0, board.size - 1), clamp(table.ship_y, 0, board.size - 1)
    return nearest_cell(table, goal, x, y)


@compiled
def nearest_cell(table: View, island: int, x: int, y: int) -> tuple[int, int]:
    left, top = table.island_x[island], table.island_y[island]
    reach = table.rules.board.island_size - 1
    return clamp(x, left, left + reach), clamp(y, top, top + reach)


@compiled
def nearest_cells(table: View, start: int, x: int, y: int) -> tuple[Vector, Vector]:
    """As `nearest_cell`, for a vector of islands from `start` on."""
    left, top = part_of(table.island_x, start), part_of(table.island_y, start)
    reach = table.rules.board.island_size - 1
    return lesser(greater(left, x), left + reach), lesser(greater(top, y), top + reach)


@compiled
def cells_between(dx: Vector, dy: Vector) -> Vector:
    """As the crow flies."""
    return greater(greater(dx, 0 - dx), greater(dy, 0 - dy))


@compiled
def steps_to_islands(table: View, dx: Vector, dy: Vector, current: bool) -> Vector:
    """To the nearest cells of islands whose top-left cells lie this far off."""
    reach = table.rules.board.island_size - 1
    dx, dy = greater(greater(dx, -reach - dx), 0), greater(greater(dy, -reach - dy), 0)
    steps: Vector = greater(dx, dy) + lesser(dx, dy) * current
    return steps


@compiled
def steps_to_goal(table: View, goal: int, x: int, y: int, current: bool) -> int:
    goal_x, goal_y = goal_cell(table, goal, x, y)
    return steps_between(goal_x - x, goal_y - y, current)


@compiled
def measure(table: View, player: Player) -> None:
    """Work out a player's distances. The verbs of holdings.py call it when they change."""
    _measure_from(table, player, 0)
    if table.island_count > WIDTH:
        _measure_from(table, player, WIDTH)


@compiled
def _measure_from(table: View, player: Player, start: int) -> None:
    dx, dy = part_of(table.island_x, start) - player.x, part_of(table.island_y, start) - player.y
    set_part(player.distances, start, steps_to_islands(table, dx, dy, player.current))


@compiled
def only_island(island: int) -> int:
    """The set of one island, which is empty for NO_ISLAND."""
    return only(island + 1) >> 1


@compiled
def islands_open_to(table: View, player: Player) -> int:
    """Rule 10, as a set of islands."""
    barred = table.occupied | only_island(player.last_island)
    return all_below(table.island_count) & ~barred


@compiled
def move_towards(table: View, player: Player, goal: int, spin: int) -> tuple[int, int, bool]:
    """The cell where a move ends, and whether that is the goal."""
    if table.rules.readings.path == PathReading.STRAIGHT:
        return straight_move(table, player, goal, spin)
    goal_x, goal_y = goal_cell(table, goal, player.x, player.y)
    dx, dy = goal_x - player.x, goal_y - player.y
    steps = steps_between(dx, dy, player.current) if goal == SHIP else player.distances[goal]
    left = steps - spin
    if left <= 0:
        return goal_x, goal_y, True
    across = steps_across_a_current(dx, dy, left)
    across, down = either(player.current, across, spin), either(player.current, spin - across, spin)
    return player.x + clamp(dx, -across, across), player.y + clamp(dy, -down, down), False


@compiled
def steps_across_a_current(dx: int, dy: int, left: int) -> int:
    """The steps along x in a move that falls `left` short.

    Shortening the larger gap, step after step, evens the two out as far as the spin allows.
    """
    return abs(dx) - min(abs(dx), max(left // 2, left - abs(dy)))


@compiled_apart
def straight_move(table: View, player: Player, goal: int, spin: int) -> tuple[int, int, bool]:
    size = table.rules.board.size
    best_x, best_y = player.x, player.y
    least = steps_to_goal(table, goal, best_x, best_y, player.current)
    for steps in range(1, min(spin, size) + 1):
        for heading in range(0, len(HEADINGS), 2 if player.current else 1):
            dx, dy = HEADINGS[heading]
            x, y = player.x + steps * dx, player.y + steps * dy
            if 0 <= x < size and 0 <= y < size:
                left = steps_to_goal(table, goal, x, y, player.current)
                if left < least:
                    best_x, best_y, least = x, y, left
    return best_x, best_y, least == 0


@compiled
def islands_in_reach(table: View, player: Player, spin: int) -> int:
    """The set of open islands that this spin lands on."""
    islands = islands_open_to(table, player) & places_at_most(player.distances, min(spin, FARTHEST))
    if table.rules.readings.path == PathReading.STRAIGHT:
        for island in members(islands, 0):
            islands ^= only_if(island, not straight_move(table, player, island, spin)[2])
    return islands
