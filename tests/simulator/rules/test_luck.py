from collections import Counter
from itertools import permutations, product

from simulator.basics.structs import allocate
from simulator.rules.luck import (
    Purpose,
    Stream,
    any_member,
    below,
    derive,
    next_word,
    shuffle,
    start_stream,
)
from tests.simulator.game.scene import assert_shares, evenly


def stream_at(state):
    stream = allocate(Stream)
    stream.state = state
    return stream


def test_words_are_the_published_outputs_of_splitmix64():
    stream = stream_at(1234567)
    assert [next_word(stream) for _ in range(5)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
        4593380528125082431,
        16408922859458223821,
    ]


def test_neighbouring_seeds_share_no_deals():
    keys = {derive(seed, deal) for seed, deal in product(range(60), repeat=2)}
    assert len(keys) == 60 * 60


def test_every_purpose_and_seat_has_a_stream_of_its_own():
    stream, words = stream_at(0), Counter()
    for deal, purpose, seat in product(range(3), Purpose, range(6)):
        start_stream(stream, derive(1, deal), purpose, seat)
        words.update(next_word(stream) for _ in range(20))
    assert max(words.values()) == 1


def test_below_is_uniform():
    stream = stream_at(1)
    assert_shares((below(stream, 7) for _ in range(7000)), evenly(range(7)))


def test_any_member_is_uniform():
    stream = stream_at(2)
    assert_shares((any_member(stream, 1 << 32 | 0b101) for _ in range(3000)), evenly([0, 2, 32]))


def test_shuffle_gives_every_order_equally_and_leaves_the_rest():
    stream, orders = stream_at(3), []
    for _ in range(6000):
        row = [0, 1, 2, 3]
        shuffle(stream, row, 3)
        orders.append(tuple(row))
    assert_shares(orders, evenly((*order, 3) for order in permutations(range(3))))
