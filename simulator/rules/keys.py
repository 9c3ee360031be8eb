"""The rules as a flat list of dotted keys, each with its range and who vouches for it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Literal, cast

from simulator.basics.enums import GameEnum
from simulator.basics.errors import InputError
from simulator.rules.effect_tables import GROUPS, WEIGHED, WORDING, Steps, tables_in
from simulator.rules.model import Ending, Rules, Section
from simulator.rules.pieces import MAX_AMOUNT, MAX_CARDS, MAX_ISLANDS, MAX_SPINNER_FACES

# A rule's value as a rules file or JSON holds it. None is for a key that the rules do not have.
Value = int | float | bool | str | list[Any] | None
Standing = Literal["stated", "assumed", "confirmed", "changed", "designed"]

CONFIRMED = "confirmed"  # no key, but a list of them
EDITION = "edition"
# The keys that present an edition, each with what it is.
TITLES = {EDITION: "The edition's name", "pitch": "What the edition offers, for a publisher"}
TITLES |= {f"{key}_fr": f"{about}, in French" for key, about in TITLES.items()}
PLACES = "board.places"
TO_WIN = "crew.to_win"
PROGRESS = "progress"


class Places:
    """The kind of a key that holds a list of cells."""


ALLOWED = {
    bool: "true or false",
    str: "text in quotes",
    Steps: "a list of steps, each in quotes",
    Places: "a list of [x, y], one for each island, or []",
    tuple: f"a list of 1 to {MAX_SPINNER_FACES} whole numbers from 0 to {MAX_AMOUNT}",
}


@dataclass(frozen=True)
class Key:
    name: str
    kind: type  # int, float, bool, str, tuple (of whole numbers), Places, Steps or a GameEnum
    default: Value
    low: float  # only for a number, as is `high`
    high: float
    about: str
    rule: int  # 0 for an edition's own key
    stated: bool

    @property
    def words(self) -> dict[str, GameEnum]:
        """The words that this key takes, if it takes words."""
        if not issubclass(self.kind, GameEnum):
            return {}
        return {str(_plain(member)): member for member in self.kind}

    @property
    def readings(self) -> list[str]:
        """Its words, but for the one that needs an edition written for it."""
        return [word for word, meaning in self.words.items() if meaning is not Ending.OWN]

    @property
    def allowed(self) -> str:
        """The values that this key takes, in words that fit after "must be"."""
        if self.words:
            *others, last = (f'"{word}"' for word in self.words)
            return f"{', '.join(others)} or {last}"
        if self.kind in ALLOWED:
            return ALLOWED[self.kind]
        return f"a {'whole ' if self.kind is int else ''}number from {self.low:g} to {self.high:g}"


def _plain(value: Any) -> Value:
    if isinstance(value, GameEnum):
        return value.key.replace("_", "-")
    return [_plain(item) for item in value] if isinstance(value, tuple) else cast(Value, value)


def spelt(value: Any) -> str:
    """A value as a rules file spells it, on one line, and with no control character."""
    if value is None:
        return "none"
    text = json.dumps(value, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else toml_escape(letter) for letter in text)


def toml_escape(letter: str) -> str:
    code = ord(letter)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _declared(section: type[Section], prefix: str) -> Iterator[Key]:
    for name, field in section.model_fields.items():
        if isinstance(field.default, Section):
            yield from _declared(type(field.default), f"{prefix}{name}.")
        elif field.description:
            marks = cast(dict[str, Any], field.json_schema_extra)
            kind = Places if prefix + name == PLACES else type(field.default)
            yield Key(prefix + name, kind, _plain(field.default), about=field.description, **marks)


KEYS = {key.name: key for key in _declared(Rules, "")}
SECTIONS = tuple(dict.fromkeys(name.partition(".")[0] for name in KEYS if "." in name))
# Rules with a flat clock are older than these keys, and their fingerprints must hold.
_LATER = "hand_limit", "time_up", PLACES, "crew.", "clock.", PROGRESS, "board.face_up"
LATER_KEYS = frozenset(name for name in KEYS if name.startswith(_LATER))


def key_named(name: str) -> Key:
    """The key of this exact name, whether or not the rules in force have it; or a KeyError."""
    if name in KEYS:
        return KEYS[name]
    own = Key(name, int, None, 0, MAX_AMOUNT, "", rule=0, stated=True)
    match name.split("."):
        case [title] if title in TITLES:
            return replace(own, kind=str, about=TITLES[title])
        case ["deck", id]:
            return replace(own, high=MAX_CARDS, about=f"Copies of the card {id} in the deck")
        case ["wheel", id]:
            return replace(own, kind=float, about=f"Weight of the face {id}")
        case ["islands", id]:
            return replace(own, high=MAX_ISLANDS, about=f"Islands that hide {id}")
        case [group, _, field] if group in GROUPS and field in GROUPS[group].fields:
            kind, about, *_, high = GROUPS[group].fields[field]
            return replace(own, kind=kind, about=about, high=high)
        case [group, id, field] if group in GROUPS:
            return replace(own, about=f"What {{{field}}} is in the {GROUPS[group].noun} {id}")
    raise KeyError(name)


def keys_of(rules: Rules) -> dict[str, Key]:
    """Every key that these rules have, in the order in which they are printed.

    Rules with a flat clock have only the keys of their day, so their runs go on as they began.
    """
    settings = dict(rules.tables)
    keys = [key_named(title) for title in TITLES if value_of(rules, title)]
    keys += KEYS.values()
    for section in WEIGHED:
        end = max(place for place, key in enumerate(keys) if key.name.startswith(f"{section}.")) + 1
        keys[end:end] = [key_named(name) for name in settings if name.startswith(f"{section}.")]
    for group in GROUPS.values():
        for id, table in tables_in(settings, group).items():
            fields = dict.fromkeys([*(field for field in group.fields if field in table), *table])
            keys += [key_named(f"{group.name}.{id}.{field}") for field in fields]
    named = {key.name: key for key in keys}
    named[TO_WIN] = replace(KEYS[TO_WIN], default=rules.crew.kinds)
    return {name: named[name] for name in named if not (rules.flat_clock and _idle(rules, name))}


def _idle(rules: Rules, key: str) -> bool:
    return key in LATER_KEYS and value_of(rules, key) == KEYS[key].default == _default(rules, key)


def _default(rules: Rules, key: str) -> Value:
    return rules.crew.kinds if key == TO_WIN else key_named(key).default


def is_wording(key: str) -> bool:
    return key in TITLES or key.rpartition(".")[2] in WORDING


def is_clock(key: str) -> bool:
    """Whether this key only turns what happens into minutes."""
    return key == "seconds_per_turn" or key.startswith("clock.")


def value_of(rules: Rules, key: str) -> Value:
    if key in KEYS:
        return _plain(reduce(getattr, key.split("."), rules))
    return (rules.edition or None) if key == EDITION else _plain(dict(rules.tables).get(key))


def identity(rules: Rules) -> dict[str, Value]:
    """For a fingerprint. A later key counts only once it is used, so stored fingerprints hold."""
    return {key: value_of(rules, key) for key in keys_of(rules) if not _idle(rules, key)}


def differences(before: Rules, after: Rules) -> dict[str, Value]:
    """The changes that turn `before` into `after`. None removes one of an edition's keys."""
    keys = keys_of(after) | keys_of(before)
    old = {key: value_of(before, key) for key in keys}
    if before.crew.follows_kinds:
        old[TO_WIN] = after.crew.kinds
    return {key: new for key in keys if (new := value_of(after, key)) != old[key]}


def standing(rules: Rules, key: str) -> Standing:
    """Who vouches for this key's value.

    The owner of a real copy (confirmed), an edition's designer (designed), the rulebook (stated),
    or nobody: the value departs from the rulebook (changed), or the rulebook gives none (assumed).
    """
    if key in rules.confirmed:
        return "confirmed"
    departs = value_of(rules, key) != _default(rules, key)
    if departs and rules.edition:
        return "designed"
    if not key_named(key).stated:
        return "assumed"
    return "changed" if departs else "stated"


def is_assumed(rules: Rules, key: str) -> bool:
    return standing(rules, key) == "assumed"


UNDOTTED = (*(name for name in KEYS if "." not in name), *TITLES, CONFIRMED)
ABOVE_HEADINGS = "In a file, it must stand above the first [heading]."


class RuleError(InputError):
    """A fault in a key, or in the table of that name, or in one `item` of the key's list."""

    def __init__(self, key: str, message: str, item: int | None = None) -> None:
        super().__init__(message)
        self.key, self.item = key, item

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return RuleError, (self.key, str(self), self.item)
