"""The values that a key is moved through: as the user gives them, or from its declaration."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from math import floor
from typing import cast

from simulator.basics.errors import InputError
from simulator.basics.values import normal_key, shown
from simulator.rules.building import change_rules
from simulator.rules.changes import find_key, read_value
from simulator.rules.effect_tables import GROUPS
from simulator.rules.keys import PLACES, Key, Value, keys_of, value_of
from simulator.rules.model import Rules
from vm_sim.pipeline.parsing import MAX_POINTS, parse_vary
from vm_sim.pipeline.variants import texts_in


def is_number(key: Key) -> bool:
    return key.kind in (int, float)


def read_values(name: object, values: object) -> tuple[str, list[Value]]:
    """A key and its values, from a dict given to the API."""
    key = find_key(name)
    if isinstance(values, str):
        return parse_vary(f"{key.name}={values}")
    given = list(islice(values, MAX_POINTS + 1)) if isinstance(values, Iterable) else [values]
    read = [read_value(key, value) for value in given]
    if not 1 <= len(read) <= MAX_POINTS or len({str(value) for value in read}) < len(read):
        raise InputError(f"Give {key.name} from 1 to {MAX_POINTS:,} values, each once.")
    return key.name, read


def spans_in(given: object, rules: Rules) -> list[str]:
    """Each KEY or KEY=VALUES of --vary. `a,b` names two keys, and `deck` or `deck.*` a group."""
    if isinstance(given, Mapping):
        given = [key if ends is None else as_range(key, ends) for key, ends in given.items()]
    spans = []
    for text in texts_in(given, "--vary"):
        for span in [text] if "=" in text else text.split(","):
            group = normal_key(span.strip().removesuffix("*").removesuffix("."))
            members = [key for name, key in keys_of(rules).items() if name.startswith(f"{group}.")]
            if group.partition(".")[0] in GROUPS:  # Of an edition's tables, only the numbers.
                members = [*filter(is_number, members)]
            spans += [key.name for key in members if key.name != PLACES] or [span]
    return spans


def as_range(name: object, ends: object) -> str:
    """An entry of a dict given to the API, as the command line spells it."""
    if isinstance(ends, str):
        return f"{name}={ends}"
    if not isinstance(ends, tuple | list) or len(ends) != 2:
        raise InputError(f"Give {shown(name)} a low and a high, such as (2, 5), not {shown(ends)}.")
    return f"{name}={ends[0]}..{ends[1]}"


def low_and_high(rules: Rules, name: str, share: float) -> tuple[float, float]:
    """The key's value less and plus a share of it, as far as the rules stay legal.

    A whole number moves by at least 1, but never falls to 0, which would take the rule away.
    A decimal at 0 moves by a share of its default.
    """
    key, value = find_key(name, rules), cast(float, value_of(rules, name))
    assert key.low is not None and key.high is not None
    if key.kind is float:
        reach = share * (value or cast(float, key.default) or 1)
        low, high = max(value - reach, key.low), min(value + reach, key.high)
        return tidy(low), tidy(high)

    def first_legal(values: range) -> int:
        for each in values:
            with suppress(InputError):
                change_rules(rules, {name: each})
                return each
        return whole

    whole = int(value)
    steps = max(floor(share * whole + 0.5), 1)
    lower, higher = range(max(whole - steps, 1), whole), range(whole + steps, whole, -1)
    return first_legal(lower), first_legal(higher)


def tidy(value: float) -> float:
    """To six digits, so that 0.8 less a quarter is 0.6, and not 0.6000000000000001."""
    return float(f"{value:.6g}")
