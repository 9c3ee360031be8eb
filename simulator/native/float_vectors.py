"""Arithmetic on WIDTH single-precision numbers at once, for the expert's net.

Compiled, each function is a few vector instructions: see native/vector_intrinsics.py.
Each step is rounded on its own and sums have a fixed order, so every processor gives the same bits.
"""

from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from simulator.basics.structs import Row, Single, Size, ctype_of, fields_of

WIDTH = 32

Vector = NDArray[np.float32]  # they add and multiply, place by place
StoredVector = Annotated[Row[Single], Size(WIDTH)]
MOST_ROWS = 1024


class Matrix:
    """It lies in a NumPy array, and has only as many rows as that has."""

    rows: Annotated[Row[Row[Single]], Size(MOST_ROWS, WIDTH)]


def matrix_at(address: int) -> Matrix:
    return cast(Matrix, ctype_of(fields_of(Matrix)).from_address(address))


def load(row: StoredVector) -> Vector:
    return np.frombuffer(cast(Any, row), np.float32).copy()


def store(row: StoredVector, vector: Vector) -> None:
    np.frombuffer(cast(Any, row), np.float32)[:] = vector


def spread(number: float) -> Vector:
    """The number in every place."""
    return np.full(WIDTH, number, np.float32)


def by_sign(vector: Vector, if_positive: Vector, otherwise: Vector) -> Vector:
    return np.where(vector > 0, if_positive, otherwise)


def total(vector: Vector) -> float:
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])
