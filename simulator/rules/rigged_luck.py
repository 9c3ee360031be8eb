"""Luck for imagined games, in which a player walks through each way that a draw can fall."""

from simulator.native import compiled
from simulator.native.bits import WORD_MASK, unsigned
from simulator.rules.luck import GOLDEN_GAMMA

LAST_PLACE = (1 << 53) - 1
# These undo the multiplications of `luck.scramble`.
UNDO_FIRST = pow(0xBF58_476D_1CE4_E5B9, -1, 1 << 64)
UNDO_SECOND = pow(0x94D0_49BB_1331_11EB, -1, 1 << 64)


@compiled
def rigged(place: float) -> int:
    """The state of a stream whose next draw falls at this place in its range, from 0 to 1."""
    word = unsigned(int(place * LAST_PLACE) << 11)
    word = (word ^ word >> 31 ^ word >> 62) * unsigned(UNDO_SECOND) & WORD_MASK
    word = (word ^ word >> 27 ^ word >> 54) * unsigned(UNDO_FIRST) & WORD_MASK
    return (word ^ word >> 30 ^ word >> 60) - GOLDEN_GAMMA & WORD_MASK


@compiled
def draws_since(earlier: int, state: int) -> int:
    """0, 1, or 2 for any more."""
    gap = state - earlier & WORD_MASK
    return 0 if gap == unsigned(0) else 1 if gap == GOLDEN_GAMMA else 2
