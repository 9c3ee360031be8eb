"""The net: from one player's inputs to that player's strength, and back again to learn.

A player's chance of winning is its odds, e to the power of its strength, over the sum of all.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simulator.basics.errors import InputError
from simulator.basics.structs import CACHE_LINE, allocate
from simulator.game.determinize import kinds_in
from simulator.game.state import Hand
from simulator.native import compiled
from simulator.native.bits import members
from simulator.native.float_vectors import (
    WIDTH,
    Matrix,
    StoredVector,
    Vector,
    by_sign,
    load,
    spread,
    store,
    total,
)
from simulator.records.nets import Net
from simulator.rules.luck import Stream, fraction
from strategies.builtin.expert import features
from strategies.builtin.expert.features import OUTPUT, ROWS, SOME, SQUARED, Amount, Inputs

LEAK = 0.1  # the slope of a hidden unit below zero
SQUARE_SCALE = 0.125  # lets the squares' weights learn at the pace of the others
STRONGEST = 30.0
# What so many copies of one card count for: the first matters most.
COPIES = (0.0, 1.0, 1.6, 2.0, 2.3, 2.5, 2.65, 2.75)


Weights = NDArray[np.float32]

# Its first lines say how to make it again.
SHIPPED = Path(__file__).with_name("printed.toml")
FIRST_SPREAD, FIRST_OUTPUT = 0.5, 0.25
ROW_BYTES = WIDTH * np.float32().nbytes
OF_EDITIONS = (Amount.AIM, Amount.WIND, Amount.LATE_LEAD)


@compiled
def weigh(net: Matrix, inputs: Inputs, part: features.Part) -> Vector:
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
def weigh_turn(net: Matrix, inputs: Inputs) -> Vector:
    sums = weigh(net, inputs, features.TURN)
    for place in range(inputs.extra_count):
        sums = sums + load(net.rows[inputs.extras[place].row]) * spread(inputs.extras[place].amount)
    return sums


@compiled
def worth_of_copies(copies: int) -> float:
    return COPIES[min(copies, len(COPIES) - 1)]


@compiled
def weigh_shown_hand(net: Matrix, hand: Hand, size: int) -> Vector:
    sums = load(net.rows[features.SHOWN_HAND + min(size, SOME - 1)])
    for card in members(kinds_in(hand), 0):
        sums = sums + load(net.rows[features.CARD + card]) * spread(worth_of_copies(hand[card]))
    return sums


@compiled
def weigh_hidden_hand(net: Matrix, size: int) -> Vector:
    return load(net.rows[features.HIDDEN_HAND + min(size, SOME - 1)])


@compiled
def slopes(sums: Vector) -> Vector:
    return by_sign(sums, spread(1.0), spread(LEAK))


@compiled
def strength(net: Matrix, sums: Vector, bucket: int) -> float:
    units, linear = sums * slopes(sums), load(net.rows[OUTPUT]) + load(net.rows[bucket])
    return total(units * (linear + units * (load(net.rows[SQUARED]) * spread(SQUARE_SCALE))))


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
def backprop_output(
    gradient: Matrix, net: Matrix, sums: Vector, bucket: int, error: float
) -> Vector:
    """Add the output's part of an error to the gradient. Gives the hidden units' parts."""
    scaled, passed = sums * slopes(sums) * spread(SQUARE_SCALE), slopes(sums) * spread(error)
    add_to(gradient.rows[OUTPUT], sums * passed)
    add_to(gradient.rows[bucket], sums * passed)
    add_to(gradient.rows[SQUARED], sums * passed * scaled)
    linear = load(net.rows[OUTPUT]) + load(net.rows[bucket])
    errors: Vector = (linear + (scaled + scaled) * load(net.rows[SQUARED])) * passed
    return errors


@compiled
def backprop_inputs(gradient: Matrix, inputs: Inputs, errors: Vector) -> None:
    for amount in range(features.AMOUNTS):
        add_to(gradient.rows[amount], errors * spread(inputs.amounts[amount]))
    for which in range(features.PICKS):
        add_to(gradient.rows[inputs.picks[which]], errors)
    for place in range(inputs.extra_count):
        extra = inputs.extras[place]
        add_to(gradient.rows[extra.row], errors * spread(extra.amount))


@compiled
def backprop_shown_hand(gradient: Matrix, hand: Hand, size: int, errors: Vector) -> None:
    add_to(gradient.rows[features.SHOWN_HAND + min(size, SOME - 1)], errors)
    for card in members(kinds_in(hand), 0):
        add_to(gradient.rows[features.CARD + card], errors * spread(worth_of_copies(hand[card])))


@compiled
def backprop_hidden_hand(gradient: Matrix, size: int, errors: Vector) -> None:
    add_to(gradient.rows[features.HIDDEN_HAND + min(size, SOME - 1)], errors)


def weights_of(net: Net) -> Weights:
    """A row for each input, and a column for each hidden unit."""
    rows = {features.FIRST_LAYOUT: OUTPUT + 1, features.LAYOUT: ROWS}.get(net.layout)
    if rows is None or len(net.weights) != rows * ROW_BYTES:
        raise InputError(
            "This expert's net was learned by another version of vm-sim, and cannot play in this "
            "one. Use that version, or learn afresh with `vm-sim bots learn`."
        )
    stored = np.frombuffer(net.weights, "<f4").reshape(rows, WIDTH)
    return np.pad(stored, ((0, ROWS - rows), (0, 0)))


def initial_weights(seed: int) -> Weights:
    """Just enough is random to tell the hidden units apart.

    The rest is zero, so that an input which only other rules bring starts with no effect.
    """
    luck, weights = allocate(Stream), np.zeros((ROWS, WIDTH), np.float32)
    luck.state = seed
    for row in (amount for amount in Amount if amount not in OF_EDITIONS):
        weights[row] = [FIRST_SPREAD * (fraction(luck) - 0.5) for _ in range(WIDTH)]
    weights[OUTPUT] = [FIRST_OUTPUT, -FIRST_OUTPUT] * (WIDTH // 2)
    return weights


def aligned(weights: Weights) -> Weights:
    """A copy for compiled code, which reads fastest from the start of a cache line."""
    room = np.empty(weights.nbytes + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    copy = room[start : start + weights.nbytes].view(np.float32).reshape(weights.shape)
    copy[:] = weights
    return copy
