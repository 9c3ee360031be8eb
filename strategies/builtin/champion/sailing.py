"""The champion looks one move ahead: to the next shot, and to the next island.

It weighs many goals at once. Each island has its place in a vector, and the ship the next.
"""

from math import inf

from simulator.game.board import move_towards, steps_to_islands
from simulator.game.choices import SHIP
from simulator.game.state import View
from simulator.native import compiled
from simulator.native.bits import all_below, count, members, only, only_if
from simulator.native.vectors import (
    WIDTH,
    Vector,
    among,
    cheapest,
    counting_from,
    greater,
    lesser,
    part_of,
    where,
)
from simulator.rules.limits import MAX_ISLANDS
from strategies.builtin.champion.outlook import is_set, shots
from strategies.builtin.champion.weights import Weights
from strategies.builtin.tactics import is_armed, launches_matter, secrets_worth

NEAR = 6  # steps within which an island counts as company
OUT_OF_REACH = 1 << 10


@compiled
def best_goal(bot: Weights, view: View) -> int:
    me, set_to_launch, armed = view.me, is_set(view), is_armed(view, view.me)
    bot._waited = (bot._waited + 1) * armed
    bot._hoarded = (bot._hoarded + 1) * (set_to_launch and not armed)
    landing = bot.land + bot.land_laden * count(me.in_hand) + bot.land_set * set_to_launch
    ship = view.island_count
    goals = view.choices & all_below(ship) | only(ship)
    best, least = ship, inf
    for start in range(0, ship + 1, WIDTH):
        x, y, landed = moves(view, goals >> start & all_below(WIDTH), start)
        worth = onward(bot, view, x, y, where(landed, counting_from(start), me.last_island))
        secrets = secrets_worth(part_of(view.known, start % MAX_ISLANDS))
        worth = where(landed, worth + (landing + bot.recall * secrets), worth)
        if launches_matter(view):
            worth += shots_from(bot, view, x, y, set_to_launch)
        place, cost = cheapest(where(among(goals >> start), 0 - worth, inf))
        best, least = (start + place, cost) if cost < least else (best, least)
    return SHIP if best == ship else best


@compiled
def moves(view: View, places: int, start: int) -> tuple[Vector, Vector, Vector]:
    """For a set of goals, counted from `start`: where each move ends, and whether it lands."""
    xs = ys = counting = counting_from(0)
    landed = 0
    for place in members(places, 0):
        goal = SHIP if start + place == view.island_count else start + place
        x, y, arrived = move_towards(view, view.me, goal, view.spin)
        xs, ys = where(counting == place, x, xs), where(counting == place, y, ys)
        landed |= only_if(place, arrived & (goal != SHIP))
    return xs, ys, among(landed)


@compiled
def onward(bot: Weights, view: View, x: Vector, y: Vector, barred: Vector) -> Vector:
    company = x * 0
    gap = company + OUT_OF_REACH
    for island in range(view.island_count):
        dx, dy = view.island_x[island] - x, view.island_y[island] - y
        steps = where(
            barred == island, OUT_OF_REACH, steps_to_islands(view, dx, dy, view.me.current)
        )
        gap = lesser(gap, steps)
        company += greater(NEAR - steps, 0)
    worth: Vector = bot.gap * greater(gap, 1) + bot.company * company / NEAR
    return worth


@compiled
def shots_from(bot: Weights, view: View, x: Vector, y: Vector, set_to_launch: bool) -> Vector:
    return (
        (bot.here + bot.here_set * set_to_launch) * shots(view, x, y, 0)
        + (bot.ahead + bot.ahead_set * set_to_launch) * shots(view, x, y, 1)
        + (bot.beyond + bot.beyond_set * set_to_launch) * shots(view, x, y, 2)
        + bot.far_beyond * shots(view, x, y, 3)
    ) / 2
