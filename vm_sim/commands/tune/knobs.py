"""The keys that the tuner may move, and the values that each may take."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import cast

from simulator.basics.errors import InputError
from simulator.basics.values import unquoted
from simulator.rules.changes import find_key
from simulator.rules.effect_tables import FIELDS, GROUPS
from simulator.rules.keys import KEYS, Key, Value, is_clock, key_named, keys_of, value_of
from simulator.rules.model import Rules
from vm_sim.pipeline.key_ranges import is_number, refuse_repeats, spans_in, tidy
from vm_sim.pipeline.parsing import parse_span, parse_vary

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

# For each knob, the place of its value.
Candidate = tuple[int, ...]
# Gives the least and the most of a whole number that has no range, from its value in force.
UsualRange = Callable[[str, int, Rules], tuple[int, int]]


@dataclass(frozen=True)
class Knob:
    key: str
    values: Sequence[Value]  # numbers are in order
    now: Value

    @property
    def is_ordered(self) -> bool:
        return is_number(key_named(self.key))

    @property
    def home(self) -> int:
        """The place of the value nearest the one in force."""
        return min(range(len(self.values)), key=self.cost)

    def cost(self, place: int) -> float:
        value = self.values[place]
        if value == self.now:
            return 0
        if not self.is_ordered:
            return COST_OF_A_MOVE + 1
        now = cast(float, self.now)
        size = now or ZERO_COUNTS_AS
        if _is_editions_number(self.key):  # Its value may be a mere first guess.
            size = max(size, cast(float, self.values[-1]) / 2)
        return COST_OF_A_MOVE + abs(cast(float, value) - now) / size

    def as_far_as(self, place: int) -> range:
        """This place, and any that lie further from home on the same side."""
        if not self.is_ordered:
            return range(place, place + 1)
        return range(place, len(self.values)) if place > self.home else range(place + 1)

    def near(self, place: int) -> Iterator[int]:
        """Other places: short steps first, then longer ones."""
        if not self.is_ordered:
            yield from (other for other in range(len(self.values)) if other != place)
            return
        strides = dict.fromkeys([1, 2, ceil(len(self.values) / 16), ceil(len(self.values) / 6)])
        others = (place + sign * stride for stride in strides for sign in (-1, 1))
        yield from (other for other in others if 0 <= other < len(self.values))


def default_keys(rules: Rules) -> list[str]:
    """Prices, rewards, starting goods, and an edition's own numbers."""
    return [*USUAL_KEYS, *filter(_is_editions_number, keys_of(rules))]


def _is_editions_number(key: str) -> bool:
    return key.partition(".")[0] in GROUPS and key.rpartition(".")[2] not in FIELDS


def box_range(key: str, now: int, rules: Rules) -> tuple[int, int]:
    """From a quarter of the value, up to what a box could hold."""
    thing, times = key.rpartition(".")[2].removeprefix("start_"), 1
    if _is_editions_number(key):
        table = key.rpartition(".")[0]
        counted = re.search(
            rf"\{{{re.escape(thing)}\}} *(\w+)", str(value_of(rules, f"{table}.do"))
        )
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


def read_knobs(given: object, rules: Rules, usual: UsualRange) -> list[tuple[str, list[Value]]]:
    """Each key with its values. A range of decimals is cut into round steps."""
    knobs = [_read_knob(text, rules, usual) for text in spans_in(given, rules)]
    refuse_repeats(key for key, _ in knobs)
    return knobs


def _read_knob(text: str, rules: Rules, usual: UsualRange) -> tuple[str, list[Value]]:
    name, equals, written = unquoted(text).partition("=")
    key = find_key(parse_span(name)[0], rules)
    if key.name.startswith("limits.") or is_clock(key.name):
        raise InputError(
            f"tune never moves {key.name}, which would change the figures and not the game. "
            "Take it out of --vary; --set can fix its value."
        )
    if not equals:
        return key.name, _values_around(key, rules, usual)
    if ".." in written and ":" not in written:
        _, low, high = parse_span(text)
        return key.name, _steps(key, cast(float, low), cast(float, high), value_of(rules, key.name))
    _, values = parse_vary(text)
    return key.name, sorted(values, key=lambda v: cast(float, v)) if is_number(key) else values


def _values_around(key: Key, rules: Rules, usual: UsualRange) -> list[Value]:
    """A decimal goes from a quarter of its value to twice it."""
    now = value_of(rules, key.name)
    if key.words:
        return [*key.words]
    if key.kind is bool:
        return [False, True]
    if not isinstance(now, int | float):
        example = '"[1,2,3],[2,4,6]"' if key.kind is tuple else f'"{key.name}=A;B"'
        raise InputError(f"Give the values that {key.name} may take, as in {example}.")
    assert key.low is not None and key.high is not None
    low, high = now / 4, 2 * (now or cast(float, key.default) or 1)
    if key.kind is int:
        low, high = usual(key.name, int(now), rules)
    return _steps(key, max(low, key.low), min(high, key.high), now)


def _steps(key: Key, low: float, high: float, now: Value) -> list[Value]:
    if key.kind is int:
        return [*range(int(low), int(high) + 1)]
    step = 10 ** floor(log10((high - low) / FEWEST_STEPS))
    round_values = (tidy(n * step) for n in range(floor(low / step), ceil(high / step) + 1))
    values = {low, high, *round_values, cast(float, now)}
    return [*sorted(float(value) for value in values if low <= value <= high)]


def knobs_of(given: Sequence[tuple[str, list[Value]]], rules: Rules) -> list[Knob]:
    return [Knob(key, values, value_of(rules, key)) for key, values in given]


def home_of(knobs: Sequence[Knob]) -> Candidate:
    return tuple(knob.home for knob in knobs)


def moved(candidate: Candidate, knob: int, place: int) -> Candidate:
    return (*candidate[:knob], place, *candidate[knob + 1 :])


def at_limit(knobs: Sequence[Knob], candidate: Candidate) -> list[str]:
    """The keys that have moved to an end of their range."""
    return [
        knob.key
        for knob, place in zip(knobs, candidate, strict=True)
        if knob.is_ordered and place != knob.home and place in (0, len(knob.values) - 1)
    ]


def changes_in(knobs: Sequence[Knob], candidate: Candidate) -> dict[str, Value]:
    values = ((knob, knob.values[place]) for knob, place in zip(knobs, candidate, strict=True))
    return {knob.key: value for knob, value in values if value != knob.now}
