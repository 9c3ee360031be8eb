"""Small sets (choices, islands, crew tokens) held as the bits of an integer.

The functions without `@compiled` become single machine instructions: see native/intrinsics.py.
"""

from collections.abc import Iterable
from functools import lru_cache

from simulator.basics.structs import Row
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


def either(condition: bool, if_true: int, if_false: int) -> int:
    """For a condition that the processor cannot predict: both are worked out, with no branch."""
    return if_true if condition else if_false


def members(bits: int, start: int) -> Iterable[int]:
    """The members from `start` upward, then those below it."""
    return [*_members(bits, start)]


@lru_cache(maxsize=4096)
def _members(bits: int, start: int) -> list[int]:
    found = [number for number in range(bits.bit_length()) if bits >> number & 1]
    return sorted(found, key=lambda number: number < start)


def long_members(first_word: int, further_words: Row[int]) -> Iterable[int]:
    """The members of a set that goes on for several words of 64, lowest first."""
    words = enumerate((first_word, *further_words))
    return [64 * place + member for place, word in words if word for member in members(word, 0)]


@compiled
def first_from(bits: int, start: int) -> int:
    """The first of `members(bits, start)`: for seats, the next one clockwise."""
    onward = bits >> start << start
    return first(onward if onward else bits)


@compiled
def all_below(number: int) -> int:
    return (1 << number) - 1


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
