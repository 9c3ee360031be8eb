"""Checks one key and one value at a time, against the key's declaration."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from simulator.basics.enums import GameEnum
from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import (
    as_bool,
    as_float,
    as_int,
    normal_key,
    refuse_split_numbers,
    shown,
    unquoted,
)
from simulator.rules.keys import KEYS, SECTIONS, Key, Value
from simulator.rules.limits import MAX_AMOUNT, MAX_SPINNER_FACES

CONFIRMED = "confirmed"


@dataclass
class RuleChanges:
    """Keys and values that are each sound, though perhaps not together."""

    values: dict[str, Value] = field(default_factory=dict)
    confirmed: frozenset[str] | None = None

    def add(self, name: object, value: object, typed: bool = False) -> None:
        if isinstance(name, str) and normal_key(name) == CONFIRMED:
            confirmed = _read_confirmed(value)
            if self.confirmed not in (None, confirmed):
                raise InputError(f"{CONFIRMED} is given twice. Keep only one list.")
            self.confirmed = confirmed
            return
        key = find_key(name)
        checked = read_value(key, value, typed)
        if (first := self.values.setdefault(key.name, checked)) != checked:
            raise InputError(
                f"{key.name} is given twice, as {shown(first)} and {shown(checked)}. Keep only one."
            )


def read_rule_changes(changes: Mapping[str, object]) -> RuleChanges:
    """RuleChanges from dotted or nested keys."""
    if not isinstance(changes, Mapping):
        raise InputError(f'Give rules as a dict, such as {{"players": 3}}, not {shown(changes)}.')
    settings = RuleChanges()
    for name, value in changes.items():
        if isinstance(value, Mapping) and isinstance(name, str) and normal_key(name) in SECTIONS:
            for inner, inner_value in value.items():
                settings.add(f"{name}.{inner}", inner_value)
        else:
            settings.add(name, value)
    return settings


def find_key(name: object) -> Key:
    """The key that this name spells, in any letter case and with `-` for `_`."""
    spelt = normal_key(name) if isinstance(name, str) else ""
    if spelt in KEYS:
        return KEYS[spelt]
    if spelt in SECTIONS:
        members = ", ".join(key for key in KEYS if key.startswith(spelt + "."))
        raise InputError(f"{spelt} is a group of rules. Name one of them: {members}.")
    if spelt == CONFIRMED:
        raise InputError(f"{CONFIRMED} is no rule. It is a list of keys in a rules file.")
    raise InputError(f"There is no rule called {shown(name)}.{_suggestion(spelt)}")


def _suggestion(spelt: str) -> str:
    section, _, rest = spelt.partition(".")
    if section in SECTIONS and (rest in KEYS or rest == CONFIRMED):
        return f" Did you mean {rest}? In a file, it must stand above the first [heading]."
    if same_end := [key for key in KEYS if key.partition(".")[2] == spelt and spelt]:
        return f" Did you mean {' or '.join(same_end)}?"
    return did_you_mean(spelt, [*KEYS, CONFIRMED]) or " `vm-sim rules` lists them all."


def read_value(key: Key, value: object, typed: bool = False) -> Value:
    """The value in its plain form, if the key allows it."""
    if key.words:
        return _read_word(key, value)
    if key.kind is bool:
        return as_bool(value, key.name, typed)
    if key.kind is tuple:
        return _read_faces(key, value)
    number = (as_int if key.kind is int else as_float)(value, key.name, typed)
    # 20% of a weight or of a duration could mean several things.
    if isinstance(value, str) and "%" in value and not key.name.startswith("launch."):
        raise _refusal(key, value, " Only chances can be percentages.")
    assert key.low is not None and key.high is not None
    if not key.low <= number <= key.high:
        meant_percent = key.high == 1 and 1 < number <= 100
        fix = f" For {number:g}%, write {number / 100:g}." if meant_percent else ""
        raise _refusal(key, number if key.kind is int else value, fix)
    return number


def _refusal(key: Key, value: object, fix: str = "") -> InputError:
    return InputError(f"{key.name} must be {key.allowed}, not {shown(value)}.{fix}")


def _read_word(key: Key, value: object) -> str:
    if isinstance(value, GameEnum) and isinstance(value, key.kind):
        value = value.key
    word = normal_key(unquoted(value)).replace("_", "-") if isinstance(value, str) else ""
    if word not in key.words:
        raise _refusal(key, value, did_you_mean(word, key.words))
    return word


def _read_faces(key: Key, value: object) -> list[int]:
    if isinstance(value, str):
        text = unquoted(value)
        text = text[1:-1] if text[:1] + text[-1:] in ("[]", "()") else text
        text = " ".join(text.split()).removesuffix(",")
        value = re.split(" ?[,;] ?| ", text, maxsplit=MAX_SPINNER_FACES) if text else []
        refuse_split_numbers(value)
    items = list(islice(_items(value), MAX_SPINNER_FACES + 1))
    if not 1 <= len(items) <= MAX_SPINNER_FACES:
        raise InputError(
            f"{key.name} must be {key.allowed}. It has too {'many' if items else 'few'}."
        )
    faces = [as_int(item, f"Each of {key.name}") for item in items]
    for face in faces:
        if not 0 <= face <= MAX_AMOUNT:
            raise InputError(f"{key.name} must be {key.allowed}, so it cannot hold {face}.")
    return faces


def _read_confirmed(value: object) -> frozenset[str]:
    try:
        return frozenset(find_key(name).name for name in _items(value))
    except InputError as error:
        raise InputError(f'{CONFIRMED} lists keys, as in ["players", "ending"]. {error}') from None


def _items(value: object) -> Iterator[object]:
    """The items of a list. Anything else is a list of one."""
    is_single = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) == 0
    return iter(value if isinstance(value, Iterable) and not is_single else [value])
