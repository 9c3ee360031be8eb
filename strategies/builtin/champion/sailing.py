"""The champion looks one move ahead: to the next shot, and to the next island."""

from math import inf

from simulator.game.board import move_towards, steps_to_island
from simulator.game.choices import SHIP
from simulator.game.state import View
from simulator.native import compiled
from simulator.native.bits import count, members
from simulator.native.vectors import small
from simulator.rules.limits import MAX_ISLANDS
from strategies.builtin.champion.outlook import is_set, shot
from strategies.builtin.champion.weights import Weights
from strategies.builtin.tactics import is_armed, launches_matter, secret_worth

NEAR = 6  # steps within which an island counts as company
OUT_OF_REACH = 1 << 10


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
            worth += landing + bot.recall * secret_worth(view.known[goal])
        if launches_matter(view):
            worth += shots_from(bot, view, x, y, set_to_launch)
        best, most = (goal, worth) if worth > most else (best, most)
    return best


@compiled
def onward(bot: Weights, view: View, x: int, y: int, barred: int) -> float:
    gap, company, current = small(OUT_OF_REACH), small(0), view.me.current
    for island in range(MAX_ISLANDS):
        is_out = (small(island) == small(barred)) | (small(island) >= small(view.island_count))
        steps = small(steps_to_island(view, island, x, y, current) + is_out * OUT_OF_REACH)
        gap = min(gap, steps)
        company = small(company + max(small(NEAR - steps), small(0)))
    return bot.gap * max(gap, 1) + bot.company * company / NEAR


@compiled
def shots_from(bot: Weights, view: View, x: int, y: int, set_to_launch: bool) -> float:
    return (
        (bot.here + bot.here_set * set_to_launch) * shot(view, x, y, 0)
        + (bot.ahead + bot.ahead_set * set_to_launch) * shot(view, x, y, 1)
        + (bot.beyond + bot.beyond_set * set_to_launch) * shot(view, x, y, 2)
        + bot.far_beyond * shot(view, x, y, 3)
    ) / 2
