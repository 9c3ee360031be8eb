"""The net: from one player's inputs to that player's strength, and back again to learn.

A player's chance of winning is its odds, e to the power of its strength, over the sum of all.
"""

from typing import Annotated

from simulator.basics.structs import Row, Single, Size, Small
from simulator.game.imagining import kinds_in
from simulator.game.state import Hand
from simulator.native import compiled
from simulator.native.bits import members
from simulator.native.float_vectors import (
    Matrix,
    StoredVector,
    Vector,
    by_sign,
    load,
    spread,
    store,
    total,
)
from strategies.builtin.expert.layout import (
    AMOUNTS,
    CARD,
    FIRST_ROW,
    HIDDEN_HAND,
    OUTPUT,
    PICKS,
    SHOWN_HAND,
    SOME,
    Part,
)

LEAK = 0.1  # the slope of a hidden unit below zero
STRONGEST = 30.0
# What so many copies of one card count for: the first matters most.
COPIES = (0.0, 1.0, 1.6, 2.0, 2.3, 2.5, 2.65, 2.75)


class Inputs:
    """All that the net is told of one player, but for its cards."""

    amounts: Annotated[Row[Single], Size(AMOUNTS)]
    picks: Annotated[Row[Small], Size(PICKS)]  # each is the number of a row


@compiled
def pick(inputs: Inputs, which: int, choice: int) -> None:
    inputs.picks[which] = FIRST_ROW[which] + choice


@compiled
def weigh(net: Matrix, inputs: Inputs, part: Part) -> Vector:
    """What the hidden units get from one part of the inputs."""
    first_amount, amounts_end, first_pick, picks_end = part
    scaled = load(net.rows[first_amount]) * spread(inputs.amounts[first_amount])
    for amount in range(first_amount + 1, amounts_end):
        scaled = scaled + load(net.rows[amount]) * spread(inputs.amounts[amount])
    picked = load(net.rows[inputs.picks[first_pick]])
    for which in range(first_pick + 1, picks_end):
        picked = picked + load(net.rows[inputs.picks[which]])
    return scaled + picked


@compiled
def worth_of_copies(copies: int) -> float:
    return COPIES[min(copies, len(COPIES) - 1)]


@compiled
def weigh_shown_hand(net: Matrix, hand: Hand, size: int) -> Vector:
    sums = load(net.rows[SHOWN_HAND + min(size, SOME - 1)])
    for card in members(kinds_in(hand), 0):
        sums = sums + load(net.rows[CARD + card]) * spread(worth_of_copies(hand[card]))
    return sums


@compiled
def weigh_hidden_hand(net: Matrix, size: int) -> Vector:
    return load(net.rows[HIDDEN_HAND + min(size, SOME - 1)])


@compiled
def slopes(sums: Vector) -> Vector:
    return by_sign(sums, spread(1.0), spread(LEAK))


@compiled
def strength(net: Matrix, sums: Vector) -> float:
    return total(sums * slopes(sums) * load(net.rows[OUTPUT]))


@compiled
def odds_of(strength: float) -> float:
    """e to that power, closely. A library's exp may differ in its last bit between machines."""
    small = min(max(strength, -STRONGEST), STRONGEST) * (1 / 32)
    odds = (1 + small) + small * small * (1 / 2 + small * (1 / 6))
    for _ in range(5):
        odds *= odds
    return odds


@compiled
def add_to(row: StoredVector, vector: Vector) -> None:
    store(row, load(row) + vector)


@compiled
def blame_output(gradient: Matrix, net: Matrix, sums: Vector, error: float) -> Vector:
    """Add the output's part of an error to the gradient. Gives the hidden units' parts."""
    passed = slopes(sums) * spread(error)
    add_to(gradient.rows[OUTPUT], sums * passed)
    return load(net.rows[OUTPUT]) * passed


@compiled
def blame_inputs(gradient: Matrix, inputs: Inputs, errors: Vector) -> None:
    for amount in range(AMOUNTS):
        add_to(gradient.rows[amount], errors * spread(inputs.amounts[amount]))
    for which in range(PICKS):
        add_to(gradient.rows[inputs.picks[which]], errors)


@compiled
def blame_shown_hand(gradient: Matrix, hand: Hand, size: int, errors: Vector) -> None:
    add_to(gradient.rows[SHOWN_HAND + min(size, SOME - 1)], errors)
    for card in members(kinds_in(hand), 0):
        add_to(gradient.rows[CARD + card], errors * spread(worth_of_copies(hand[card])))


@compiled
def blame_hidden_hand(gradient: Matrix, size: int, errors: Vector) -> None:
    add_to(gradient.rows[HIDDEN_HAND + min(size, SOME - 1)], errors)
