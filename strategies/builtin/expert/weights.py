"""The net's weights as a NumPy array: a row for each input, and a column for each hidden unit."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simulator.basics.errors import InputError
from simulator.basics.structs import allocate
from simulator.native.float_vectors import WIDTH
from simulator.records.nets import Net
from simulator.rules.luck import Stream, fraction
from strategies.builtin.expert.layout import LAYOUT, OUTPUT, ROWS, Amount

Weights = NDArray[np.float32]

SHIPPED = Path(__file__).with_name("printed.toml")
FIRST_SPREAD, FIRST_OUTPUT = 0.5, 0.25
CACHE_LINE = 64
OF_EDITIONS = (Amount.AIM, Amount.WIND, Amount.LATE_LEAD)


def weights_of(net: Net) -> Weights:
    """Read-only."""
    if net.layout != LAYOUT or len(net.weights) != ROWS * WIDTH * np.float32().nbytes:
        raise InputError(
            "This expert's net was learned by another version of vm-sim, and cannot play in this "
            "one. Use that version, or learn afresh with `vm-sim bots learn`."
        )
    return np.frombuffer(net.weights, "<f4").reshape(ROWS, WIDTH)


def fresh_weights(seed: int) -> Weights:
    """Just enough is random to tell the hidden units apart.

    The rest is zero, so that an input which only other rules bring starts with no effect.
    """
    luck, weights = allocate(Stream), np.zeros((ROWS, WIDTH), np.float32)
    luck.state = seed
    for row in (amount for amount in Amount if amount not in OF_EDITIONS):
        weights[row] = [FIRST_SPREAD * (fraction(luck) - 0.5) for _ in range(WIDTH)]
    weights[OUTPUT] = [FIRST_OUTPUT, -FIRST_OUTPUT] * (WIDTH // 2)
    return weights


def placed(weights: Weights) -> Weights:
    """A copy for compiled code, which reads fastest from the start of a cache line."""
    room = np.empty(weights.nbytes + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    copy = room[start : start + weights.nbytes].view(np.float32).reshape(weights.shape)
    copy[:] = weights
    return copy
