from collections import Counter
from itertools import combinations, permutations

import pytest

from simulator.rules.model import Rules
from simulator.running.schedules import balanced_seatings, balanced_table
from strategies.loading.entrants import builtin

SHAPES = [(bots, seats) for seats in range(2, 7) for bots in range(2, 17)]
SHAPES += [(30, 3), (97, 6), (100, 2), (100, 3), (100, 4)]


def neighbours(seatings):
    return Counter(
        (table[seat - 1], table[seat]) for table in seatings for seat in range(len(table))
    )


@pytest.mark.parametrize(("bots", "seats"), SHAPES)
def test_seats_and_meetings_are_equal_and_rotations_come_together(bots, seats):
    seatings = balanced_seatings(bots, seats)
    places = Counter(place for table in seatings for place in enumerate(table))
    assert len(places) == bots * seats and len(set(places.values())) == 1
    meetings = Counter(pair for table in seatings for pair in combinations(sorted(table), 2))
    assert len({meetings[pair] for pair in combinations(range(bots), 2)}) == 1
    assert {len(set(table)) for table in seatings} == {min(bots, seats)}
    for start in range(0, len(seatings), seats):
        table = seatings[start]
        assert sorted(seatings[start : start + seats]) == sorted(
            table[shift:] + table[:shift] for shift in range(seats)
        )
    assert len(seatings) <= max(8_000, 2 * bots * bots * seats)


@pytest.mark.parametrize(("bots", "seats"), SHAPES)
def test_each_bot_follows_each_other_about_equally_often(bots, seats):
    counts = neighbours(balanced_seatings(bots, seats))
    follows = [counts[pair] // seats for pair in permutations(range(bots), 2)]
    is_exact = bots <= 6 or bots in (7, 11, 13, 97)
    assert min(follows) > 0 and max(follows) - min(follows) <= (0 if is_exact else 3)


def test_fewer_bots_than_seats_repeat_in_turn():
    assert set(balanced_seatings(2, 4)) == {(0, 1, 0, 1), (1, 0, 1, 0)}
    assert (0, 1, 2, 0) in balanced_seatings(3, 4)


@pytest.mark.parametrize(("bots", "rotations"), [(2, 2), (3, 4), (4, 4), (5, 4)])
def test_a_deal_is_played_once_in_each_distinct_rotation(bots, rotations):
    arm = balanced_table("table", Rules(), [builtin("baseline")] * bots)
    assert arm.games_per_deal == rotations
    assert len(arm.seatings) == len(set(arm.seatings))
    assert set(arm.seatings) == set(balanced_seatings(bots, 4))
