"""A table as it would be after some steps. A view is read-only, so the changes go beside it."""

from typing import NamedTuple

from simulator.game.board import clamp
from simulator.game.conditions import quantity_of, run_sum
from simulator.game.packed import NO_SUM, PackedRules, PackedStep
from simulator.game.state import View
from simulator.native import compiled, compiled_apart
from simulator.rules.effects import Quantity
from simulator.rules.goods import MAX_THINGS, Thing
from simulator.rules.pieces import MAX_AMOUNT

NO_CHANGES = (0,) * 8  # The oldest of more than these is forgotten.
KEY_BITS = 9  # A change is one number: its size, above a key made of the quantity and the seat.


class Supposed(NamedTuple):
    now: View
    packed: PackedRules
    changes: tuple[int, ...]
    roll: int
    moment: int  # the `When` of the effect that is being judged
    foresight: bool  # Without it, nothing is ever supposed.


@compiled
def as_it_stands(view: View, moment: int, foresight: bool) -> Supposed:
    return Supposed(view, view.packed, NO_CHANGES, view.roll, moment + 0, foresight)


@compiled
def suppose(table: Supposed, seat: int, quantity: int, more: int) -> Supposed:
    changes = table.changes
    if table.foresight and more != 0:
        change = more << KEY_BITS | _key(table, seat, quantity)
        changes = (change,) + changes[:-1]  # noqa: RUF005 - Numba cannot compile a star here
    return Supposed(table.now, table.packed, changes, table.roll, table.moment, table.foresight)


@compiled
def rolled(table: Supposed, roll: int) -> Supposed:
    return Supposed(table.now, table.packed, table.changes, roll, table.moment, table.foresight)


@compiled
def _key(table: Supposed, seat: int, quantity: int) -> int:
    is_shared = quantity < MAX_THINGS and table.packed.goods[quantity].is_shared
    return quantity * 8 + (0 if is_shared else seat)


@compiled
def _change_in(table: Supposed, seat: int, quantity: int) -> int:
    key, more = _key(table, seat, quantity), 0
    for change in table.changes:
        more += (change >> KEY_BITS) * (change % (1 << KEY_BITS) == key)
    return more


@compiled_apart
def _own_quantity(table: Supposed, seat: int, quantity: int) -> int:
    now = quantity_of(table.now, seat, quantity)
    if table.changes[0] == 0:
        return now
    if quantity == Quantity.OBTAINED or quantity == Quantity.PROGRESS:  # the usual progress
        aboard = _change_in(table, seat, Quantity.ABOARD) * (1 + (quantity == Quantity.PROGRESS))
        return now + _change_in(table, seat, Thing.CREW) + aboard
    return now + _change_in(table, seat, quantity)


@compiled_apart
def _quantity(table: Supposed, seat: int, quantity: int) -> int:
    if quantity == Quantity.PROGRESS and table.packed.progress != NO_SUM:
        return run_sum(table, table.packed.progress, seat, seat, table.roll, _own_quantity)
    return _own_quantity(table, seat, quantity)


@compiled
def quantity_in(table: Supposed, seat: int, quantity: int) -> int:
    return _quantity(table, seat, quantity + 0)  # As a plain number, so that it compiles once.


@compiled_apart
def _evaluate(table: Supposed, program: int, you: int, target: int) -> int:
    return run_sum(table, program, you, target, table.roll, quantity_in)


@compiled
def holds_in(table: Supposed, condition: int, you: int, target: int) -> bool:
    return condition == NO_SUM or _evaluate(table, condition, you, target) != 0


@compiled
def amount_in(table: Supposed, step: PackedStep, you: int, target: int) -> int:
    if step.sum == NO_SUM:
        return step.amount
    return clamp(_evaluate(table, step.sum, you, target), 0, MAX_AMOUNT)
