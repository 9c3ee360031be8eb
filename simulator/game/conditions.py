"""Quantities, sums and conditions, and whom an effect targets. These read only what lies open."""

from collections.abc import Callable
from typing import Any, TypeVar

from simulator.basics.structs import new_stack
from simulator.game.board import cells_from_ship, clamp
from simulator.game.packed import NO_EFFECT, NO_SUM, PackedEffect, PackedStep
from simulator.game.state import Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, has, members, only, only_if
from simulator.rules.effects import FIRST_ROLE, Opcode, Quantity, Target
from simulator.rules.goods import MAX_THINGS, UNLIMITED, Thing
from simulator.rules.pieces import LARGEST_RESULT, MAX_AMOUNT

Table = TypeVar("Table", bound=Any)  # a view, or one that a bot supposes: both have `packed`


@compiled
def obtained(player: Player) -> int:
    return player.in_hand | player.aboard


@compiled
def round_number(table: View) -> int:
    return max(table.turn - 1, 0) // len(table.players) + 1


@compiled
def held(player: Player, thing: int) -> int:
    """The things that the rulebook speaks of have fields, and all others share a row."""
    if thing == Thing.BERRYS:
        return player.berrys
    if thing == Thing.MEAT:
        return player.meat
    if thing == Thing.CARDS:
        return player.hand_size
    if thing == Thing.CREW:
        return count(player.in_hand)
    if thing == Thing.LAUNCHER:
        return int(player.launcher)
    if thing == Thing.STORM:
        return int(player.storm)
    if thing == Thing.CURRENT:
        return int(player.current)
    if thing == Thing.AIM:
        return player.aim
    return player.wind if thing == Thing.WIND else player.goods[thing]


@compiled
def _own_quantity(table: View, seat: int, quantity: int) -> int:
    """Any that progress may be made of."""
    player = table.players[seat]
    if quantity < MAX_THINGS:
        return held(player, quantity)
    if quantity == Quantity.ABOARD:
        return count(player.aboard)
    if quantity == Quantity.OBTAINED:
        return count(obtained(player))
    if quantity == Quantity.SEAT:
        return seat + 1
    if quantity == Quantity.AGE_RANK:
        return player.age_rank
    if quantity == Quantity.ROUND:
        return round_number(table)
    if quantity == Quantity.PLAYERS:
        return len(table.players)
    if quantity == Quantity.DISTANCE:
        return cells_from_ship(table, player.x, player.y)
    if Quantity.HAS_ZORO <= quantity <= Quantity.HAS_ROBIN:
        return int(has(obtained(player), quantity - Quantity.HAS_ZORO))
    if quantity == Quantity.ROLL:
        return table.roll
    if quantity >= FIRST_ROLE:
        return int(player.role == quantity - FIRST_ROLE)
    raise NotImplementedError("a quantity has no case")


@compiled
def quantity_of(table: View, seat: int, quantity: int) -> int:
    if quantity == Quantity.PROGRESS:
        return progress(table, seat)
    if quantity == Quantity.BEHIND:
        return _behind(table, seat)
    return _own_quantity(table, seat, quantity)


@compiled
def progress(table: View, seat: int) -> int:
    """Who has most is ahead."""
    if table.packed.progress == NO_SUM:
        return table.players[seat].crew_progress
    return _own_progress(table, seat)


@compiled_apart
def _own_progress(table: View, seat: int) -> int:
    return run_sum(table, table.packed.progress, seat, seat, table.roll, _own_quantity)


@compiled_apart
def _behind(table: View, seat: int) -> int:
    own = most = progress(table, seat)
    for other in range(len(table.players)):
        most = max(most, progress(table, other))
    return most - own


@compiled
def compares(value: int, relation: int, number: int) -> bool:
    return has(relation, int(value >= number) + int(value > number))


@compiled
def _operate(opcode: int, left: int, right: int) -> int:
    if opcode <= Opcode.AT_LEAST:
        return int(compares(left, opcode, right))
    if opcode == Opcode.AND:
        return int((left != 0) & (right != 0))
    if opcode == Opcode.OR:
        return int((left != 0) | (right != 0))
    if opcode == Opcode.ADD:
        return left + right
    if opcode == Opcode.SUBTRACT:
        return left - right
    if opcode == Opcode.MULTIPLY:
        return left * right
    if opcode == Opcode.DIVIDE:
        return left // right if right else 0
    if opcode == Opcode.MIN:
        return min(left, right)
    if opcode == Opcode.MAX:
        return max(left, right)
    raise NotImplementedError("an opcode has no case")


@compiled
def run_sum(
    table: Table, at: int, you: int, target: int, roll: int, read: Callable[[Table, int, int], int]
) -> int:
    """Compiled code cannot recurse, so it is told how to `read` a quantity."""
    programs, passes = table.packed.programs, True
    if programs[at].opcode > Opcode.AT_LEAST:  # Only plain comparisons begin otherwise.
        return _run_postfix(table, at, you, target, roll, read)
    while programs[at].opcode != Opcode.END:  # To stop at the first that fails is slower.
        test, variable, at = programs[at], programs[at + 1], at + 2
        seat = you if variable.opcode == Opcode.YOURS else target
        value = roll if variable.operand == Quantity.ROLL else read(table, seat, variable.operand)
        passes &= compares(value, test.opcode, test.operand)
    return int(passes)


@compiled_apart
def _run_postfix(
    table: Table, at: int, you: int, target: int, roll: int, read: Callable[[Table, int, int], int]
) -> int:
    programs, below, depth, top = table.packed.programs, new_stack(), 0, 0
    while programs[at].opcode != Opcode.END:
        opcode, value = programs[at].opcode, programs[at].operand
        at += 1
        if opcode == Opcode.SWAP:
            value, below[depth - 1] = below[depth - 1], top
        elif opcode < Opcode.SWAP:
            depth -= 1
            value = _operate(opcode, below[depth], top)
        else:
            below[depth] = top
            depth += 1
            if opcode != Opcode.NUMBER:
                seat = you if opcode == Opcode.YOURS else target
                value = roll if value == Quantity.ROLL else read(table, seat, value)
        top = clamp(value, -LARGEST_RESULT, LARGEST_RESULT)
    return top


@compiled_apart
def evaluate(table: View, program: int, you: int, target: int, roll: int) -> int:
    """`roll` is the table's, or one that a bot supposes."""
    return run_sum(table, program, you, target, roll, quantity_of)


@compiled
def meets(table: View, condition: int, you: int, target: int) -> bool:
    return condition == NO_SUM or evaluate(table, condition, you, target, table.roll) != 0


@compiled
def step_amount(table: View, step: PackedStep, you: int, target: int, roll: int) -> int:
    if step.sum == NO_SUM:
        return step.amount
    return clamp(evaluate(table, step.sum, you, target, roll), 0, MAX_AMOUNT)


@compiled
def options_open(table: View, step: PackedStep, you: int, target: int) -> int:
    """The set of the places, in a step, of the options whose `if` holds."""
    places = 0
    for place in range(step.option_count):
        option = step.options[place]
        condition = NO_SUM if option == NO_EFFECT else table.packed.effects[option].condition
        places |= only_if(place, meets(table, condition, you, target))
    return places


@compiled_apart
def targets_of(table: View, effect: PackedEffect, you: int) -> int:
    """The set of an effect's targets. For `chosen`, of those that can be chosen."""
    passing = 0
    for seat in range(len(table.players)):
        passing |= only_if(seat, seat != you and meets(table, effect.target_condition, you, seat))
    if effect.target == Target.ATTACKER:  # Only the mover attacks.
        return passing & only(table.active)
    if passing == 0 or effect.target == Target.CHOSEN or effect.target == Target.OTHERS:
        return passing
    best, most = you, -UNLIMITED
    for seat in members(passing, you):
        claim = _claim(table, seat, effect.target)
        best, most = (seat, claim) if claim > most else (best, most)
    return only(best)


@compiled
def _claim(table: View, seat: int, target: int) -> int:
    """The more, the better a player fits this kind of target."""
    player = table.players[seat]
    if target == Target.LEADER:
        return progress(table, seat)
    if target == Target.LAST:
        return -progress(table, seat)
    if target == Target.RICHEST:
        return player.berrys
    if target == Target.POOREST:
        return -player.berrys
    if target == Target.NEXT:
        return 0
    raise NotImplementedError("a target has no case")
