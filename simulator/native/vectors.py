"""Work on a whole row of small numbers at once.

Compiled, each of these is a few vector instructions: see native/intrinsics.py.
"""

from typing import Annotated

from simulator.basics.structs import Row, Size, Small, allocate
from simulator.native.bits import members

WIDTH = 16  # a loop over so many places becomes a few vector instructions


class Costs:
    of: Annotated[Row[float], Size(2 * WIDTH)]


def new_costs() -> Costs:
    """Room for a cost in each place. Compiled, it is on the stack, and is not cleared."""
    return allocate(Costs)


def cheapest(costs: Costs, places: int) -> int:
    """Of a set of places that is not empty, the first with the least cost."""
    return min(members(places, 0), key=costs.of.__getitem__)


def small(number: int) -> int:
    """Promises that a number fits in 16 bits, so that a loop can work on sixteen at a time."""
    return number


def places_at_most(row: Row[Small], bound: int) -> int:
    """The set of places whose number is at most `bound`, which must fit in 16 bits too."""
    return sum(1 << place for place, number in enumerate(row) if number <= bound)


def place_of_least(row: Row[Small], places: int) -> int:
    """Of a set of places, the first with the least number. Numbers run from 0 to 1,000."""
    return min(members(places, 0), key=row.__getitem__)
