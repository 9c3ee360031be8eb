"""How the champion sizes up a position."""

from simulator.game.board import berth_cell, cells_between, steps_between
from simulator.game.conditions import obtained
from simulator.game.launch import hit_chance_at, hit_chances_at, is_ready
from simulator.game.state import View
from simulator.native import compiled
from simulator.native.vectors import Vector
from simulator.rules.model import Ending
from simulator.rules.pieces import BERTHS, Card
from strategies.builtin.appraisal import is_designed
from strategies.builtin.tactics import cost_of_launching

# Puts a chance on the scale of the weights.
CHANCE_SCALE = 4.0


@compiled
def shot(view: View, x: int, y: int, berths_on: int) -> float:
    """The scaled chance of a hit from a cell, after the ship has moved on."""
    ship_x, ship_y = berth_cell(view, (view.berth + berths_on) % BERTHS)
    return CHANCE_SCALE * hit_chance_at(view, steps_between(ship_x - x, ship_y - y, False))


@compiled
def shots(view: View, x: Vector, y: Vector, berths_on: int) -> Vector:
    """As `shot`, from many cells."""
    ship_x, ship_y = berth_cell(view, (view.berth + berths_on) % BERTHS)
    return CHANCE_SCALE * hit_chances_at(view, cells_between(ship_x - x, ship_y - y))


@compiled
def crew_cards(view: View) -> int:
    """The printed cards in hand that could give a token."""
    lacking = obtained(view.me) != view.box.whole_crew
    recruits = view.hand[Card.RECRUIT] * (not is_designed(view, Card.RECRUIT))
    thefts = view.hand[Card.STEAL_CREW] * (not is_designed(view, Card.STEAL_CREW))
    return (recruits + thefts) * lacking


@compiled
def is_set(view: View) -> bool:
    """As `is_armed`, but counting the cards in hand."""
    me = view.me
    by_card = view.rules.ending == Ending.LAUNCH and crew_cards(view) > 0
    return (by_card or is_ready(view, me)) and cost_of_launching(view, me) <= me.berrys
