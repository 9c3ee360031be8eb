"""Every decision of the expert: take the choice after which its chance of winning is highest."""

from math import inf

from simulator.basics.structs import clear, copy_into
from simulator.game.board import move_towards
from simulator.game.choices import BUY_MEAT, SHIP, STOP, Decision
from simulator.game.holdings import move_pawn
from simulator.game.imagining import borrow_box
from simulator.game.legal import each_choice
from simulator.game.state import View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import members
from simulator.native.float_vectors import matrix_at
from strategies.builtin.expert.describing import (
    MOST_MEALS,
    describe_goods,
    describe_place,
    describe_race,
    describe_turn,
    work_out_scales,
)
from strategies.builtin.expert.judging import chance_with, size_up
from strategies.builtin.expert.layout import GOODS, PLACE, RACE, TURN, Amount, Stage
from strategies.builtin.expert.mind import Mind
from strategies.builtin.expert.net import strength, weigh, weigh_shown_hand
from strategies.builtin.expert.trying import worth_of


def choose(mind: Mind, view: View) -> int:
    """If `mind.explains`, it leaves what each choice is worth in `mind.values`."""
    if not mind.knows_rules:
        _read_rules(mind, view)
    if view.decision == Decision.SAIL:
        return _best_goal(mind, view)
    mind.standing = size_up(mind, view, Stage.SPINNING)
    best, most = STOP, -inf
    for choice in each_choice(view):
        stops = view.decision == Decision.PREPARE and (
            choice == STOP or _is_futile(mind, view, choice)
        )
        to_beat = -inf if mind.explains else most
        worth = mind.standing if stops else worth_of(mind, view, choice, to_beat)
        mind.values[choice] = worth
        if worth > most:
            best, most = choice, worth
    return best


@compiled
def _is_futile(mind: Mind, view: View, action: int) -> bool:
    """Meat that the net cannot see would seem to cost a rich player nothing, time after time."""
    return action == BUY_MEAT and view.me.meat * mind.scales.per_meat >= MOST_MEALS


@compiled_apart
def _read_rules(mind: Mind, view: View) -> None:
    borrow_box(mind.game, view)
    work_out_scales(mind.scales, view)
    clear(mind.copies)
    for place in range(view.box.deck_size):
        mind.copies[view.box.deck[place]] += 1
    mind.knows_rules = True


@compiled_apart
def _best_goal(mind: Mind, view: View) -> int:
    """A move changes only the mover's own place, so only its strength is compared."""
    net, inputs, me, pawn = matrix_at(mind.net), mind.inputs, view.me, mind.pawn
    describe_race(inputs, mind.scales, view, view.seat)
    describe_goods(inputs, mind.scales, view, view.seat, Stage.AT_SEA)
    carried = weigh(net, inputs, RACE) + weigh(net, inputs, GOODS)
    carried = carried + weigh_shown_hand(net, view.hand, me.hand_size)
    copy_into(pawn, me)
    best, most = SHIP, -inf
    for goal in members(view.choices, 0):
        x, y, arrived = move_towards(view, me, goal, view.spin)
        landed = arrived and goal != SHIP
        move_pawn(view, pawn, x, y)
        pawn.last_island = goal if landed else me.last_island
        stage = Stage.LANDED + view.known[goal] if landed else Stage.AT_SEA
        describe_place(inputs, mind.scales, view, pawn)
        describe_turn(inputs, view, view.seat, stage, inputs.amounts[Amount.SHOT])
        worth = strength(net, carried + weigh(net, inputs, PLACE) + weigh(net, inputs, TURN))
        mind.values[goal] = worth
        mind.work += 1
        if worth > most:
            best, most = goal, worth
    if mind.explains:
        size_up(mind, view, Stage.SPINNING)  # for the rivals' odds
        for goal in members(view.choices, 0):
            mind.values[goal] = chance_with(mind, mind.values[goal])
    return best
