"""The champion looks one move ahead: to the next shot, and to the next island."""

from math import inf

from simulator.game.board import move_towards, steps_to_goal
from simulator.game.choices import SHIP
from simulator.game.state import View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, members
from strategies.builtin.champion.outlook import is_set, shot
from strategies.builtin.champion.weights import Weights
from strategies.builtin.tactics import SECRET_WORTH, is_armed, launches_matter

NEAR = 6  # steps within which an island counts as company


@compiled
def best_goal(bot: Weights, view: View) -> int:
    me, set_to_launch, armed = view.me, is_set(view), is_armed(view, view.me)
    bot._waited = (bot._waited + 1) * armed
    bot._hoarded = (bot._hoarded + 1) * (set_to_launch and not armed)
    landing = bot.land + bot.land_laden * count(me.in_hand) + bot.land_set * set_to_launch
    best, most = SHIP, -inf
    for goal in members(view.choices, 0):
        x, y, arrived = move_towards(view, me, goal, view.spin)
        landed = arrived and goal != SHIP
        worth = onward(bot, view, x, y, goal if landed else me.last_island)
        if landed:
            worth += landing + bot.recall * SECRET_WORTH[view.known[goal]]
        if launches_matter(view):
            worth += shots_from(bot, view, x, y, set_to_launch)
        best, most = (goal, worth) if worth > most else (best, most)
    return best


@compiled_apart
def onward(bot: Weights, view: View, x: int, y: int, barred: int) -> float:
    gap, company, current = 1 << 20, 0, view.me.current
    for island in range(view.island_count):
        # The % changes nothing, but shows the compiler that the goal is not the ship.
        steps = steps_to_goal(view, island % SHIP, x, y, current) + (island == barred) * (1 << 10)
        gap = min(gap, steps)
        company += max(NEAR - steps, 0)
    return bot.gap * max(gap, 1) + bot.company * company / NEAR


@compiled
def shots_from(bot: Weights, view: View, x: int, y: int, set_to_launch: bool) -> float:
    return (
        (bot.here + bot.here_set * set_to_launch) * shot(view, x, y, 0)
        + (bot.ahead + bot.ahead_set * set_to_launch) * shot(view, x, y, 1)
        + (bot.beyond + bot.beyond_set * set_to_launch) * shot(view, x, y, 2)
        + bot.far_beyond * shot(view, x, y, 3)
    ) / 2
