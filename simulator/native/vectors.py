"""Work on many numbers at once, such as one for each island.

Compiled, each function is a few vector instructions: see native/vector_intrinsics.py.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.basics.structs import Row, Small
from simulator.native.bits import members

WIDTH = 16

# WIDTH numbers. `+ - * / ==` work place by place, and a plain number counts for every place.
# Compiled, whole numbers have only 16 bits.
Vector = NDArray[Any]


def part_of(row: Row[Small], start: int) -> Vector:
    return np.array([*row][start : start + WIDTH])


def set_part(row: Row[Small], start: int, vector: Vector) -> None:
    for place, number in enumerate(vector.tolist(), start):
        row[place] = number


def counting_from(start: int) -> Vector:
    return np.arange(start, start + WIDTH)


def among(places: int) -> Vector:
    """True in each place of this set."""
    return np.array([places >> place & 1 for place in range(WIDTH)], bool)


def where(condition: Vector, if_true: Vector | float, if_false: Vector | float) -> Vector:
    return np.where(condition, if_true, if_false)


def greater(vector: Vector, other: Vector | float) -> Vector:
    return np.maximum(vector, other)


def lesser(vector: Vector, other: Vector | float) -> Vector:
    return np.minimum(vector, other)


def cheapest(costs: Vector) -> tuple[int, float]:
    """The first place with the least cost, and that cost."""
    return int(costs.argmin()), float(costs.min())


def places_at_most(row: Row[Small], bound: int) -> int:
    """The set of places whose number is at most `bound`, which must fit in 16 bits too."""
    return sum(1 << place for place, number in enumerate(row) if number <= bound)


def place_of_least(row: Row[Small], places: int) -> int:
    """Of a set of places, the first with the least number. Numbers run from 0 to 1,000."""
    return min(members(places, 0), key=row.__getitem__)
