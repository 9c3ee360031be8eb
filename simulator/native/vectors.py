"""Work on a whole row of small numbers at once.

Compiled, each of these is a few vector instructions: see native/intrinsics.py.
"""

from simulator.basics.structs import Row, Small
from simulator.native.bits import members


def small(number: int) -> int:
    """Promises that a number fits in 16 bits, so that a loop can work on sixteen at a time."""
    return number


def places_at_most(row: Row[Small], bound: int) -> int:
    """The set of places whose number is at most `bound`, which must fit in 16 bits too."""
    return sum(1 << place for place, number in enumerate(row) if number <= bound)


def place_of_least(row: Row[Small], places: int) -> int:
    """Of a set of places, the first with the least number. Numbers run from 0 to 1,000."""
    return min(members(places, 0), key=row.__getitem__)
