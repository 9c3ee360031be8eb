"""The rules as a flat list of dotted keys, read from the model's declaration."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal, cast

from simulator.basics.enums import GameEnum
from simulator.rules.limits import MAX_AMOUNT, MAX_SPINNER_FACES
from simulator.rules.model import Rules, Section

# A rule's value as a rules file or JSON holds it.
Value = int | float | bool | str | list[int]
Standing = Literal["stated", "assumed", "confirmed", "changed"]


@dataclass(frozen=True)
class Key:
    name: str
    kind: type  # int, float, bool, tuple (of whole numbers), or a GameEnum of words
    default: Value
    low: float | None
    high: float | None
    about: str
    rule: int
    stated: bool

    @property
    def words(self) -> dict[str, GameEnum]:
        """The words that this key takes, if it takes words."""
        if not issubclass(self.kind, GameEnum):
            return {}
        return {str(_plain(member)): member for member in self.kind}

    @property
    def allowed(self) -> str:
        """The values that this key takes, in words that fit after "must be"."""
        if self.words:
            *others, last = (f'"{word}"' for word in self.words)
            return f"{', '.join(others)} or {last}"
        if self.kind is bool:
            return "true or false"
        if self.kind is tuple:
            return f"a list of 1 to {MAX_SPINNER_FACES} whole numbers from 0 to {MAX_AMOUNT}"
        return f"a {'whole ' if self.kind is int else ''}number from {self.low:g} to {self.high:g}"


def _plain(value: Any) -> Value:
    if isinstance(value, GameEnum):
        return value.key.replace("_", "-")
    return list(value) if isinstance(value, tuple) else cast(Value, value)


def _keys_of(section: type[Section], prefix: str) -> Iterator[Key]:
    for name, field in section.model_fields.items():
        if isinstance(field.default, Section):
            yield from _keys_of(type(field.default), f"{prefix}{name}.")
        elif field.description:
            marks = cast(dict[str, Any], field.json_schema_extra)
            yield Key(
                name=prefix + name,
                kind=type(field.default),
                default=_plain(field.default),
                low=next((bound.ge for bound in field.metadata if hasattr(bound, "ge")), None),
                high=next((bound.le for bound in field.metadata if hasattr(bound, "le")), None),
                about=field.description,
                rule=marks["rule"],
                stated=marks["stated"],
            )


KEYS = {key.name: key for key in _keys_of(Rules, "")}
SECTIONS = tuple(dict.fromkeys(name.partition(".")[0] for name in KEYS if "." in name))


def value_of(rules: Rules, key: str) -> Value:
    return _plain(reduce(getattr, key.split("."), rules))


def flatten(rules: Rules) -> dict[str, Value]:
    """Every key with its value. `confirmed` is no key, and is left out."""
    return {key: value_of(rules, key) for key in KEYS}


def differences(before: Rules, after: Rules) -> dict[str, Value]:
    """The keys whose values differ, with their values in `after`."""
    old = flatten(before)
    return {key: value for key, value in flatten(after).items() if value != old[key]}


def standing(rules: Rules, key: str) -> Standing:
    """Who vouches for this key's value.

    The owner of a real copy (confirmed), the rulebook (stated), or nobody: the value departs from
    the rulebook (changed), or the rulebook gives none (assumed, whoever set it).
    """
    if key in rules.confirmed:
        return "confirmed"
    if not KEYS[key].stated:
        return "assumed"
    return "stated" if value_of(rules, key) == KEYS[key].default else "changed"


def is_assumed(rules: Rules, key: str) -> bool:
    return standing(rules, key) == "assumed"
