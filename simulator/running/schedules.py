"""Who sits where, when any number of bots share a table."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, permutations
from math import comb, log, perm
from random import Random

from simulator.records.arms import Arm, Entrant, Seating, rotations
from simulator.rules.model import Rules

# Up to this many seatings, all of them are played.
MOST_ORDERS = 720
MOST_PATTERNS = 130
# The search for tables sometimes takes a step backwards of about this size, so as not to get stuck.
TEMPERATURE, COOLING_STEPS, COOLEST = 2.0, 300, 8
LOOSE = 3  # One table in this many follows no stride.
ORDERING_PASSES = 3


@cache
def balanced_seatings(bots: int, seats: int) -> tuple[Seating, ...]:
    """Each run of `seats` seatings is one table in every rotation.

    All bots have each seat equally often, and all pairs meet equally often. Each bot follows each
    other equally often, or nearly so where there are many bots and their number is not prime.
    With fewer bots than seats, they repeat in turn.
    """
    if perm(bots, min(bots, seats)) <= MOST_ORDERS:
        tables = _every_table(bots, seats)
    else:
        tables = [
            tuple((bot + shift) % bots for bot in pattern)
            for pattern in _neighbours_evened(_patterns(bots, seats), bots)
            for shift in range(bots)
        ]
    return tuple(seating for table in tables for seating in rotations(table))


def balanced_table(name: str, rules: Rules, bots: Sequence[Entrant]) -> Arm:
    """Each deal is played once in every distinct rotation: A B A B has only two."""
    seatings = balanced_seatings(len(bots), rules.players)
    distinct = len(set(seatings[: rules.players]))
    kept = tuple(each for place, each in enumerate(seatings) if place % rules.players < distinct)
    return Arm(name, rules, tuple(bots), kept, games_per_deal=distinct)


def _every_table(bots: int, seats: int) -> list[Seating]:
    orders = permutations(range(bots), min(bots, seats))
    tables = (tuple(order[seat % len(order)] for seat in range(seats)) for order in orders)
    return list(dict.fromkeys(min(rotations(table)) for table in tables))


def _patterns(bots: int, seats: int) -> list[Seating]:
    """Tables in which every difference between two bots' numbers comes equally often.

    Shifted round all the bots, they make every pair meet equally often (a difference family).
    """
    strides = [tuple(seat * stride % bots for seat in range(seats)) for stride in range(1, bots)]
    if seats == 2 or all(bots % factor for factor in range(2, seats)):
        return strides
    if comb(bots - 1, seats - 1) <= MOST_PATTERNS:
        return [(0, *others) for others in combinations(range(1, bots), seats - 1)]
    # By parity, three seats can need twice as many tables.
    copies = 2 if seats == 3 and bots % 4 == 2 else 1
    return _searched_patterns(bots, seats, copies)


def _searched_patterns(bots: int, seats: int, copies: int) -> list[Seating]:
    """Anneals. Most tables are an even stride and one free bot, which comes last.

    To slide that bot by the stride changes just one difference, so the search can end exactly.
    """
    luck = Random(0)  # Only `random()` gives the same numbers in every version of Python.
    excess = [0] + [-copies * seats * (seats - 1)] * (bots - 1)

    def below(bound: int) -> int:
        return int(luck.random() * bound)

    def any_table(loose: bool) -> Seating:
        while True:
            stride = below(bots)
            table = [below(bots) if loose else seat * stride % bots for seat in range(seats - 1)]
            if len({*table, free := below(bots)}) == seats:
                return (*table, free)

    def count(table: Seating, times: int) -> int:
        return _add(excess, (one - other for one, other in permutations(table, 2)), times)

    def changed(table: Seating, loose: bool) -> Seating:
        move = below(3)
        if move == 0:
            return any_table(loose)
        if loose:
            return (*table[1:], below(bots))
        slid = table[-1] + table[1] * (1, -1)[below(2)]
        return (*table[:-1], slid % bots if move == 1 else below(bots))

    tables = [any_table(place % LOOSE == 0) for place in range(copies * (bots - 1))]
    for table in tables:
        count(table, 1)
    step = 0
    while any(excess):
        step += 1
        temperature = TEMPERATURE / (1 + step / (COOLING_STEPS * bots) % COOLEST)
        old = tables[place := below(len(tables))]
        new = changed(old, place % LOOSE == 0)
        if len(set(new)) < seats:
            continue
        if count(old, -1) + count(new, 1) <= -temperature * log(1 - luck.random()):
            tables[place] = new
        else:
            count(new, -1)
            count(old, 1)
    return tables


def _neighbours_evened(patterns: Sequence[Seating], bots: int) -> list[Seating]:
    """Reorders each table, so that every clockwise step comes about equally often."""
    steps = [0] * bots

    def count(table: Seating, times: int) -> int:
        return _add(steps, (bot - table[seat - 1] for seat, bot in enumerate(table)), times)

    def cost(table: Seating) -> int:
        change = count(table, 1)
        count(table, -1)
        return change

    tables = list(patterns)
    for table in tables:
        count(table, 1)
    for place in [*range(len(tables))] * ORDERING_PASSES:
        first, *rest = tables[place]
        count(tables[place], -1)
        tables[place] = min(((first, *order) for order in permutations(rest)), key=cost)
        count(tables[place], 1)
    return tables


def _add(counts: list[int], differences: Iterable[int], times: int) -> int:
    """Add 1 or -1 at each difference, and give the change in the sum of the squared counts.

    A negative index wraps round, just as the bots' numbers do.
    """
    change = 0
    for difference in differences:
        change += 2 * times * counts[difference] + 1
        counts[difference] += times
    return change
