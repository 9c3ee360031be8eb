"""Reasoning that several built-in bots share."""

from simulator.game.choices import BUY_LAUNCHER, BUY_MEAT
from simulator.game.conditions import obtained
from simulator.game.launch import is_ready
from simulator.game.state import Player, View
from simulator.native import compiled
from simulator.native.bits import first, members
from simulator.native.vectors import Vector, where
from simulator.rules.pieces import Secret
from strategies.appraisal import NOTHING
from strategies.bot import most_plentiful


@compiled
def secrets_worth(secrets: Vector) -> Vector:
    """How welcome each is, against an island that has not been turned."""
    goods = where(secrets == Secret.UNKNOWN, 0, 1)
    return where(secrets == Secret.CARDS, 2, where(secrets == Secret.KURO, -3, goods)) / 2


@compiled
def gear_wanted(view: View, me: Player) -> int:
    """The purchase still needed for a launch, or NOTHING."""
    if not me.launcher:
        return BUY_LAUNCHER
    return BUY_MEAT if me.meat < view.rules.launch.meat else NOTHING


@compiled
def cost_of_launching(view: View, player: Player) -> int:
    """The Berrys that a player must still spend before a launch."""
    prices, meat = view.rules.prices, max(view.rules.launch.meat - player.meat, 0)
    return prices.launcher * (not player.launcher) + prices.meat * meat


@compiled
def is_armed(view: View, player: Player) -> bool:
    """Whether a player could launch in its next turn, with what lies open."""
    return is_ready(view, player) and cost_of_launching(view, player) <= player.berrys


@compiled
def seats_clockwise(view: View, seat: int) -> int:
    """How far round the table a seat is. Ties go clockwise, so that no seat is picked on."""
    return seat - view.seat + (len(view.players) if seat < view.seat else 0)


@compiled
def scarcest(view: View, tokens: int) -> int:
    """Of a set of tokens, the one that is hardest to draw again."""
    best = first(tokens)
    for token in members(tokens, 0):
        best = token if view.bag[token] < view.bag[best] else best
    return best


@compiled
def cheapest_loss(view: View) -> int:
    """A token that Kuro cannot use, if there is one; and the easiest to draw again."""
    useless = view.choices & obtained(view.players[view.rival])
    return most_plentiful(view, useless or view.choices)
