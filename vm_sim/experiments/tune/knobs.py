"""The keys that the tuner may move, and the values that each may take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import cast

from simulator.basics.errors import InputError
from simulator.basics.values import unquoted
from simulator.rules.changes import find_key
from simulator.rules.keys import KEYS, Key, Value, is_clock, key_named, value_of
from simulator.rules.model import Rules
from vm_sim.experiments.key_ranges import is_number, refuse_repeats, spans_in, tidy
from vm_sim.options.parsing import parse_span, parse_vary

DEFAULT_KEYS = tuple(key for key in KEYS if key.startswith(("prices.", "rewards.", "start_")))
LEAST_REACH = 5  # upward, for a whole number that is given no range
FEWEST_STEPS = 10  # in a range of decimals
# What moving a key at all costs, beside the share of its value by which it moves.
COST_OF_A_MOVE = 0.5

# For each knob, the place of its value.
Candidate = tuple[int, ...]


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
        return COST_OF_A_MOVE + abs(cast(float, value) - now) / (now or LEAST_REACH)

    def near(self, place: int) -> Iterator[int]:
        """Other places: short steps first, then longer ones."""
        if not self.is_ordered:
            yield from (other for other in range(len(self.values)) if other != place)
            return
        strides = dict.fromkeys([1, 2, ceil(len(self.values) / 16), ceil(len(self.values) / 6)])
        others = (place + sign * stride for stride in strides for sign in (-1, 1))
        yield from (other for other in others if 0 <= other < len(self.values))


def read_knobs(given: object, rules: Rules) -> list[tuple[str, list[Value]]]:
    """Each key with its values. A range of decimals is cut into round steps."""
    knobs = [_read_knob(text, rules) for text in spans_in(given, rules)]
    refuse_repeats(key for key, _ in knobs)
    return knobs


def _read_knob(text: str, rules: Rules) -> tuple[str, list[Value]]:
    name, equals, written = unquoted(text).partition("=")
    key = find_key(parse_span(name)[0], rules)
    if key.name.startswith("limits.") or is_clock(key.name):
        raise InputError(
            f"tune never moves {key.name}, which would change the figures and not the game. "
            "Take it out of --vary; --set can fix its value."
        )
    if not equals:
        return key.name, _values_around(key, value_of(rules, key.name))
    if ".." in written and ":" not in written:
        _, low, high = parse_span(text)
        return key.name, _steps(key, cast(float, low), cast(float, high), value_of(rules, key.name))
    _, values = parse_vary(text)
    return key.name, sorted(values, key=lambda v: cast(float, v)) if is_number(key) else values


def _values_around(key: Key, now: Value) -> list[Value]:
    """From a quarter of a number to twice it, or to 5 more if it is whole and that is further."""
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
        low, high = ceil(low), now + max(now, LEAST_REACH)
    return _steps(key, max(low, key.low), min(high, key.high), now)


def _steps(key: Key, low: float, high: float, now: Value) -> list[Value]:
    if key.kind is int:
        return [*range(int(low), int(high) + 1)]
    step = 10 ** floor(log10((high - low) / FEWEST_STEPS))
    round_values = (tidy(n * step) for n in range(floor(low / step), ceil(high / step) + 1))
    values = {low, high, *round_values, cast(float, now)}
    return [*sorted(float(value) for value in values if low <= value <= high)]


def changes_in(knobs: Sequence[Knob], candidate: Candidate) -> dict[str, Value]:
    values = ((knob, knob.values[place]) for knob, place in zip(knobs, candidate, strict=True))
    return {knob.key: value for knob, value in values if value != knob.now}
