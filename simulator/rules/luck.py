"""Random streams: SplitMix64 (Steele, Lea and Flood, 2014), keyed by seed, deal and purpose.

Each purpose has a stream of its own, so two variants of the rules on one seed share their luck.
"""

from simulator.basics.enums import GameEnum
from simulator.basics.structs import Row, Small, Word
from simulator.native import compiled
from simulator.native.bits import WORD_MASK, count, nth, signed, unsigned

GOLDEN_GAMMA = 0x9E37_79B9_7F4A_7C15
FRACTION_BITS = 53
FRACTIONS = 1 << FRACTION_BITS


class Stream:
    state: Word


class Purpose(GameEnum):
    PLACES = 0
    SECRETS = 1
    DECK = 2
    TABLE = 3
    SPINNER = 4
    WHEEL = 5
    BAG = 6
    LAUNCH = 7
    PICKS = 8
    BOT = 9
    DICE = 10
    ROLES = 11


@compiled
def scramble(word: int) -> int:
    # Constants of 2**63 and above compile as unsigned, so the masks keep every step unsigned.
    word = (word ^ word >> 30) * 0xBF58_476D_1CE4_E5B9 & WORD_MASK
    word = (word ^ word >> 27) * 0x94D0_49BB_1331_11EB & WORD_MASK
    return word ^ word >> 31


@compiled
def derive(key: int, number: int) -> int:
    """A new key that shares nothing with those of neighbouring keys or numbers."""
    return scramble(scramble(key + GOLDEN_GAMMA & WORD_MASK) ^ unsigned(number))


@compiled
def start_stream(stream: Stream, deal_key: int, purpose: int, owner: int) -> None:
    stream.state = derive(deal_key, purpose << 32 | owner)


@compiled
def next_word(stream: Stream) -> int:
    stream.state = stream.state + GOLDEN_GAMMA & WORD_MASK
    return scramble(stream.state)


@compiled
def below(stream: Stream, bound: int) -> int:
    """A whole number from 0 to `bound` - 1, for a bound below 2**31."""
    return (next_word(stream) >> 32) * bound >> 32


@compiled
def fraction(stream: Stream) -> float:
    """A number from 0 up to, but never, 1."""
    return below_fractions(stream) / FRACTIONS


@compiled
def below_fractions(stream: Stream) -> int:
    return signed(next_word(stream) >> 64 - FRACTION_BITS)


@compiled
def any_member(stream: Stream, bits: int) -> int:
    return nth(bits, below(stream, count(bits)))


@compiled
def shuffle(stream: Stream, row: Row[Small], length: int) -> None:
    for last in range(length - 1, 0, -1):
        other = below(stream, last + 1)
        row[last], row[other] = row[other], row[last]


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
