"""The keys that the tuner may move, and the values that each may take."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import ceil, floor, log10
from typing import cast

from simulator.basics.errors import InputError
from simulator.basics.values import unquoted
from simulator.rules.changes import find_key
from simulator.rules.effect_tables import EFFECT_GROUPS, FIELDS
from simulator.rules.keys import KEYS, Key, Value, is_clock, key_named, keys_of, value_of
from simulator.rules.model import Rules
from vm_sim.pipeline.key_ranges import is_number, spans_in, tidy
from vm_sim.pipeline.parsing import parse_span, parse_vary, refuse_repeats

USUAL_KEYS = tuple(key for key in KEYS if key.startswith(("prices.", "rewards.", "start_")))
# A whole number with no range may double, or else rise this far. The box must hold the pieces.
USUAL_REACH = 2
REACH_BY_THING = {"berry": 5, "meat": 3, "aim": 50}
HANDICAP_TIMES = 8  # as far, for what only some players get, and only at the start
MOST_CARDS_DRAWN = 4
LEAST_CARD_PRICE = 2  # At 1, a card pays for the next.
FEWEST_STEPS = 10  # in a range of decimals
ZERO_COUNTS_AS = 5  # in the cost of a move
# What moving a key at all costs, beside the share of its value by which it moves.
COST_OF_A_MOVE = 0.5

# For each dimension, the index of its value.
Candidate = tuple[int, ...]


@dataclass(frozen=True)
class Dimension:
    key: str
    values: Sequence[Value]  # numbers are in order
    now: Value

    @property
    def is_ordered(self) -> bool:
        return is_number(key_named(self.key))

    @property
    def start(self) -> int:
        """The index of the value nearest the one in force."""
        return min(range(len(self.values)), key=self.cost)

    def cost(self, index: int) -> float:
        value = self.values[index]
        if value == self.now:
            return 0
        if not self.is_ordered:
            return COST_OF_A_MOVE + 1
        now = cast(float, self.now)
        size = now or ZERO_COUNTS_AS
        if _is_editions_number(self.key):  # Its value may be a mere first guess.
            size = max(size, cast(float, self.values[-1]) / 2)
        return COST_OF_A_MOVE + abs(cast(float, value) - now) / size

    def as_far_as(self, index: int) -> range:
        """This index, and any that lie further from the start on the same side."""
        if not self.is_ordered:
            return range(index, index + 1)
        return range(index, len(self.values)) if index > self.start else range(index + 1)

    def near(self, index: int) -> Iterator[int]:
        """Other indices: short steps first, then longer ones."""
        if not self.is_ordered:
            yield from (other for other in range(len(self.values)) if other != index)
            return
        strides = dict.fromkeys([1, 2, ceil(len(self.values) / 16), ceil(len(self.values) / 6)])
        others = (index + sign * stride for stride in strides for sign in (-1, 1))
        yield from (other for other in others if 0 <= other < len(self.values))


class SearchSpace(tuple[Dimension, ...]):
    @property
    def start(self) -> Candidate:
        return tuple(each.start for each in self)

    def moves(self, candidate: Candidate) -> list[int]:
        """The dimensions in which it is not at the start."""
        return [number for number, each in enumerate(self) if candidate[number] != each.start]

    def changes(self, candidate: Candidate) -> dict[str, Value]:
        values = ((each, each.values[index]) for each, index in zip(self, candidate, strict=True))
        return {each.key: value for each, value in values if value != each.now}

    def at_limit(self, candidate: Candidate) -> list[str]:
        """The keys that have moved to an end of their range."""
        moves = ((self[number], candidate[number]) for number in self.moves(candidate))
        return [d.key for d, index in moves if d.is_ordered and index in (0, len(d.values) - 1)]

    def neighbours(self, best: Candidate) -> Iterator[Candidate]:
        """A move undone; a key stepped; then a move undone or eased, and a step to make up."""
        moves = self.moves(best)
        yield from (moved(best, number, self[number].start) for number in moves)
        for number, each in enumerate(self):
            yield from (moved(best, number, index) for index in each.near(best[number]))
        pairs = [pair for pair in permutations(range(len(self)), 2) if pair[0] in moves]
        for undone, other in sorted(pairs, key=lambda pair: pair[1] not in moves):
            start = self[undone].start
            eased = best[undone] + (1 if start > best[undone] else -1)
            for index in self[other].near(best[other]):
                for back in (start, eased) if other in moves else (start,):
                    yield moved(moved(best, undone, back), other, index)


def moved(candidate: Candidate, dimension: int, index: int) -> Candidate:
    return (*candidate[:dimension], index, *candidate[dimension + 1 :])


def search_space(given: Sequence[tuple[str, list[Value]]] | None, rules: Rules) -> SearchSpace:
    """By default prices, rewards, starting goods, and an edition's own numbers may move."""
    usual = [*USUAL_KEYS, *filter(_is_editions_number, keys_of(rules))]
    ranges = given or read_ranges(usual, rules)
    return SearchSpace(Dimension(key, values, value_of(rules, key)) for key, values in ranges)


def _is_editions_number(key: str) -> bool:
    return key.partition(".")[0] in EFFECT_GROUPS and key.rpartition(".")[2] not in FIELDS


def _usual_range(key: str, now: int, rules: Rules) -> tuple[int, int]:
    """From a quarter of the value, up to what a box could hold."""
    thing, times = key.rpartition(".")[2].removeprefix("start_"), 1
    if _is_editions_number(key):
        table = key.rpartition(".")[0]
        steps = str(value_of(rules, f"{table}.do"))
        counted = re.search(rf"\{{{re.escape(thing)}\}} *(\w+)", steps)
        thing = counted[1].lower() if counted else ""
        if value_of(rules, f"{table}.when") == "game start" and value_of(rules, f"{table}.if"):
            times = HANDICAP_TIMES
    thing = thing.removesuffix("s")
    low, high = ceil(now / 4), now + max(now, REACH_BY_THING.get(thing, USUAL_REACH) * times)
    if key == "prices.card":
        low = min(max(low, LEAST_CARD_PRICE), now)
    elif thing == "card" and times == 1:
        high = max(min(high, MOST_CARDS_DRAWN), now)
    return low, high


def read_ranges(given: object, rules: Rules) -> list[tuple[str, list[Value]]]:
    """Each key with its values. A range of decimals is cut into round steps."""
    ranges = [_read_range(text, rules) for text in spans_in(given, rules)]
    refuse_repeats(key for key, _ in ranges)
    return ranges


def _read_range(text: str, rules: Rules) -> tuple[str, list[Value]]:
    name, equals, written = unquoted(text).partition("=")
    key = find_key(parse_span(name)[0], rules)
    if key.name.startswith("limits.") or is_clock(key.name):
        raise InputError(
            f"tune never moves {key.name}, which would change the figures and not the game. "
            "Take it out of --vary; --set can fix its value."
        )
    if not equals:
        return key.name, _values_around(key, rules)
    if ".." in written and ":" not in written:
        _, low, high = parse_span(text)
        return key.name, _steps(key, cast(float, low), cast(float, high), value_of(rules, key.name))
    _, values = parse_vary(text)
    return key.name, sorted(values, key=lambda v: cast(float, v)) if is_number(key) else values


def _values_around(key: Key, rules: Rules) -> list[Value]:
    """A decimal goes from a quarter of its value to twice it."""
    now = value_of(rules, key.name)
    if key.words:
        return [*key.readings]
    if key.kind is bool:
        return [False, True]
    if not isinstance(now, int | float):
        example = '"[1,2,3],[2,4,6]"' if key.kind is tuple else f'"{key.name}=A;B"'
        raise InputError(f"Give the values that {key.name} may take, as in {example}.")
    assert key.low is not None and key.high is not None
    low, high = now / 4, 2 * (now or cast(float, key.default) or 1)
    if key.kind is int:
        low, high = _usual_range(key.name, int(now), rules)
    return _steps(key, max(low, key.low), min(high, key.high), now)


def _steps(key: Key, low: float, high: float, now: Value) -> list[Value]:
    if key.kind is int:
        return [*range(int(low), int(high) + 1)]
    step = 10 ** floor(log10((high - low) / FEWEST_STEPS))
    round_values = (tidy(n * step) for n in range(floor(low / step), ceil(high / step) + 1))
    values = {low, high, *round_values, cast(float, now)}
    return [*sorted(float(value) for value in values if low <= value <= high)]
