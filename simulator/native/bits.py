"""Small sets (choices, islands, crew tokens) held as the bits of an integer.

The functions without `@compiled` become single machine instructions: see native/intrinsics.py.
"""

from collections.abc import Iterable

from simulator.native import compiled

WORD_MASK = 0xFFFF_FFFF_FFFF_FFFF


def unsigned(number: int) -> int:
    """The number as an unsigned word: compiled code must not mix signed with unsigned."""
    return number & WORD_MASK


def signed(word: int) -> int:
    """A word below 2**63 as an ordinary number."""
    return word


def count(bits: int) -> int:
    return bits.bit_count()


def first(bits: int) -> int:
    """The lowest member of a set that is not empty."""
    return (bits & -bits).bit_length() - 1


def members(bits: int, start: int) -> Iterable[int]:
    """The members from `start` upward, then those below it."""
    found = [number for number in range(bits.bit_length()) if bits >> number & 1]
    return sorted(found, key=lambda number: number < start) if start else found


@compiled
def only(number: int) -> int:
    return 1 << number


@compiled
def only_if(number: int, condition: bool) -> int:
    return int(condition) << number


@compiled
def has(bits: int, number: int) -> bool:
    return bits >> number & 1 != 0


@compiled
def nth(bits: int, index: int) -> int:
    for _ in range(index):
        bits ^= bits & -bits
    return first(bits)
