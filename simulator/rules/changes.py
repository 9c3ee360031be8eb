"""Checks one key and one value at a time, against the key's declaration."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import field as declared
from itertools import islice
from typing import Any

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
from simulator.rules.effect_tables import COUNTERS, FIELDS, GROUPS, ROLES, Steps
from simulator.rules.island_layout import read_places
from simulator.rules.keys import (
    ABOVE_HEADINGS,
    CONFIRMED,
    EDITION,
    KEYS,
    PROGRESS,
    SECTIONS,
    TITLES,
    TO_WIN,
    UNDOTTED,
    Key,
    Places,
    Value,
    below_heading,
    check_ids,
    key_named,
    keys_of,
    nearest,
    no_such_key,
    with_example,
)
from simulator.rules.language import masked
from simulator.rules.model import Rules
from simulator.rules.pieces import LONGEST_STEP, LONGEST_TEXT, MAX_AMOUNT, MAX_SPINNER_FACES

DEEPEST_KEY = 3  # as in cards.tribute.amount
EXAMPLES = {EDITION: 'edition = "Second edition"', PROGRESS: 'progress = "berrys + 5 * aboard"'}
EXAMPLES |= {"pitch": 'pitch = "Half an hour, and the youngest can win."'}
MAY_BE_EMPTY = (COUNTERS.name, ROLES.name)


@dataclass
class RuleChanges:
    """Keys and values that are each sound, though perhaps not together."""

    values: dict[str, Value] = declared(default_factory=dict)
    confirmed: frozenset[str] | None = None

    def add(self, name: object, value: object, typed: bool = False) -> None:
        if isinstance(name, str) and normal_key(name) == CONFIRMED:
            confirmed = _read_confirmed(value)
            if self.confirmed not in (None, confirmed):
                raise InputError(f"{CONFIRMED} is given twice. Keep only one list.")
            self.confirmed = confirmed
            return
        group, _, id = normal_key(name).partition(".") if isinstance(name, str) else ("", "", "")
        if group in MAY_BE_EMPTY and id and "." not in id and isinstance(value, Mapping):
            # A table is known by its keys, so an empty one is given one.
            field, value = ("name", ROLES.usual_name(id)) if group == ROLES.name else ("start", 0)
            name = f"{name}.{field}"
        key = find_key(name)
        can_be_unset = key.name not in KEYS or key.name == TO_WIN
        checked = None if value is None and can_be_unset else read_value(key, value, typed)
        if (first := self.values.setdefault(key.name, checked)) != checked:
            raise InputError(
                f"{key.name} is given twice, as {shown(first)} and {shown(checked)}. Keep only one."
            )


def read_rule_changes(changes: Mapping[str, object]) -> RuleChanges:
    """RuleChanges from dotted or nested keys."""
    if not isinstance(changes, Mapping):
        raise InputError(f'Give rules as a dict, such as {{"players": 3}}, not {shown(changes)}.')
    settings = RuleChanges()
    for name, value in _dotted(changes):
        settings.add(name, value)
    return settings


def _dotted(table: Mapping[Any, object], prefix: str = "") -> Iterator[tuple[object, object]]:
    for inner, value in table.items():
        name = f"{prefix}{inner}" if prefix else inner
        parts = normal_key(name).split(".") if isinstance(name, str) else [""]
        holds_keys = len(parts) < DEEPEST_KEY if parts[0] in GROUPS else ".".join(parts) in SECTIONS
        if isinstance(value, Mapping) and holds_keys and (value or len(parts) == 1):
            yield from _dotted(value, f"{name}.")
        else:
            yield name, value


def find_key(name: object, rules: Rules | None = None) -> Key:
    """The key that this name spells, in any letter case and with `-` for `_`.

    With `rules` it must be one that they have. Without, it may be any that an edition could have.
    """
    spelt = normal_key(name) if isinstance(name, str) else ""
    if spelt in KEYS:
        return KEYS[spelt]
    if spelt in SECTIONS:
        members = ", ".join(key for key in KEYS if key.startswith(spelt + "."))
        raise InputError(f"{spelt} is a group of rules. Name one of them: {members}.")
    if spelt == CONFIRMED:
        raise InputError(f"{CONFIRMED} is no rule. It is a list of keys in a rules file.")
    known = KEYS if rules is None else keys_of(rules)
    if not below_heading(spelt) and (rules is None or spelt in known):
        with suppress(KeyError):
            key = key_named(spelt)
            check_ids(spelt)
            return key
    raise no_such_key(name, known)


def read_value(key: Key, value: object, typed: bool = False) -> Value:
    """The value in its plain form, if the key allows it."""
    if key.words:
        return _read_word(key, value)
    if key.kind is bool:
        return as_bool(value, key.name, typed)
    if key.kind is tuple:
        return _read_faces(key, value)
    if key.kind is Places:
        return read_places(value)
    if key.kind is Steps:
        return read_steps(key, value, typed)
    if key.kind is str:
        return read_text(key, value, typed)
    if key.name.partition(".")[0] in GROUPS:
        _refuse_unknown_field(key, value)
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


def read_text(key: Key, value: object, typed: bool) -> str | None:
    field = key.name.rpartition(".")[2]
    example = FIELDS[field].example if field in FIELDS else EXAMPLES[field.removesuffix("_fr")]
    longest = LONGEST_STEP if field.startswith(("do", "text", "pitch")) else LONGEST_TEXT
    if not isinstance(value, str):
        raise with_example(f"{key.name} must be {key.allowed}, not {shown(value)}.", example)
    text = unicodedata.normalize("NFC", unquoted(value) if typed else value).strip()
    if key.name in TITLES and not text:
        return None
    if not 1 <= len(text) <= longest or re.search("[\ud800-\udfff]", text):
        raise InputError(
            f"{key.name} must be text of 1 to {longest} letters, not {shown(text)}. "
            f"For example: {example}"
        )
    return normal_key(text).replace("_", " ") if field in ("when", "target") else text


def read_steps(key: Key, value: object, typed: bool) -> list[str | None]:
    if typed and isinstance(value, str):
        text = unquoted(value).removeprefix("[").removesuffix("]")
        parts = (text[slice(*part.span())] for part in re.finditer("[^,;]+", masked(text)))
        value = [step for step in parts if step.strip()]
    steps = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(step, str) for step in steps):
        raise InputError(f"{key.name} must be {key.allowed}. For example: {FIELDS['do'].example}")
    return [read_text(key, step, typed) for step in steps]


def _refuse_unknown_field(key: Key, value: object) -> None:
    """Any unknown field is a number, so a word in one shows that its name is misspelt."""
    is_word = isinstance(value, str) and re.search(r"[^\W\d_eE]", value)
    group, field = GROUPS[key.name.partition(".")[0]], key.name.rpartition(".")[2]
    if field in FIELDS and field not in group.fields:
        power = (
            " Its power is a house rule or an action whose if names it." if group is ROLES else ""
        )
        raise InputError(f"{key.name}: {group.one} has no {field}. Remove this line.{power}")
    if field not in group.fields and (is_word or isinstance(value, bool | list | tuple)):
        if field in UNDOTTED:
            raise InputError(f"{key.name} is no field. Did you mean {field}? {ABOVE_HEADINGS}")
        others = " Any other name takes a whole number. For example: amount = 3"
        raise InputError(
            f"{key.name} holds {shown(value)}, but {field} is no field of {group.one}."
            f"{nearest(field, group.fields)}{others if group.whens else ''}"
        )
