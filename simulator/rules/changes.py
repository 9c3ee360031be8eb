"""Checks one key and one value at a time, and says what was meant by a misspelt one."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import field as declared
from itertools import islice
from typing import Any, TypeGuard

from simulator.basics import values
from simulator.basics.enums import GameEnum
from simulator.basics.errors import InputError, did_you_mean, nearest, with_example
from simulator.basics.values import as_int, normal_key, printable, shown, unquoted
from simulator.rules import keys, pieces
from simulator.rules.effect_tables import COUNTERS, FIELDS, GROUPS, ROLES, Steps
from simulator.rules.keys import CONFIRMED, KEYS, PLACES, SECTIONS, TITLES, Key, Value
from simulator.rules.language import masked
from simulator.rules.model import Rules
from simulator.rules.pieces import LONGEST_ID, LONGEST_STEP, LONGEST_TEXT, MAX_SPINNER_FACES

DEEPEST_KEY = 3  # as in cards.tribute.amount
EXAMPLES = {"edition": 'edition = "Second edition"', "progress": 'progress = "berrys + 5 * aboard"'}
EXAMPLES |= {"pitch": 'pitch = "Half an hour, and the youngest can win."'}
MAY_BE_EMPTY = (COUNTERS.name, ROLES.name)
_NO_IDS = frozenset(keys.UNDOTTED) - {keys.PROGRESS, "pitch"}  # A stored card may have such an ID.
_CELL = r"[\[(] ?([0-9]+) ?, ?([0-9]+) ?[\])]"
_CELLS = "[[0, 0], [4, 1]]"


@dataclass
class RuleChanges:
    """Keys and values that are each sound, though perhaps not together."""

    values: dict[str, Value] = declared(default_factory=dict)
    confirmed: frozenset[str] | None = None

    def add(self, name: object, value: object, typed: bool = False) -> None:
        if _spelling(name) == CONFIRMED:
            confirmed = _read_confirmed(value)
            if self.confirmed not in (None, confirmed):
                raise InputError(f"{CONFIRMED} is given twice. Keep only one list.")
            self.confirmed = confirmed
            return
        group, _, id = _spelling(name).partition(".")
        if group in MAY_BE_EMPTY and id and "." not in id and isinstance(value, Mapping):
            # A table is known by its keys, so an empty one is given one.
            field, value = ("name", ROLES.usual_name(id)) if group == ROLES.name else ("start", 0)
            name = f"{name}.{field}"
        key = find_key(name)
        can_be_unset = key.name not in KEYS or key.name == keys.TO_WIN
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
        parts = _spelling(name).split(".")
        holds_keys = len(parts) < DEEPEST_KEY if parts[0] in GROUPS else ".".join(parts) in SECTIONS
        if isinstance(value, Mapping) and holds_keys and (value or len(parts) == 1):
            yield from _dotted(value, f"{name}.")
        else:
            yield name, value


def find_key(name: object, rules: Rules | None = None) -> Key:
    """The key that this name spells, in any letter case and with `-` for `_`.

    With `rules` it must be one that they have. Without, it may be any that an edition could have.
    """
    spelt = _spelling(name)
    if spelt in KEYS:
        return KEYS[spelt]
    if spelt in SECTIONS:
        members = ", ".join(key for key in KEYS if key.startswith(spelt + "."))
        raise InputError(f"{spelt} is a group of rules. Name one of them: {members}.")
    if spelt == CONFIRMED:
        raise InputError(f"{CONFIRMED} is no rule. It is a list of keys in a rules file.")
    known = KEYS if rules is None else keys.keys_of(rules)
    if not _below_heading(spelt) and (rules is None or spelt in known):
        with suppress(KeyError):
            key = keys.key_named(spelt)
            _check_ids(spelt)
            return key
    raise no_such_key(name, known)


def _spelling(name: object) -> str:
    return normal_key(name) if isinstance(name, str) else ""


def no_such_key(name: object, known: Iterable[str]) -> InputError:
    fix = _suggestion(_spelling(name), [*known])
    return InputError(f"There is no rule called {shown(name)}.{fix}")


def _check_ids(name: str) -> None:
    section, *ids = name.split(".")
    for id in ids:
        if not re.fullmatch(f"[a-z0-9_]{{1,{LONGEST_ID}}}", id):
            raise InputError(
                f"{shown(id)} cannot be an ID or a number's name. Use up to {LONGEST_ID} plain "
                "letters, digits and _. Any text can go in the name field. "
                'For example: [cards.epee], with name = "Épée"'
            )
    if section in GROUPS and GROUPS[section].weights and ids[0] in _NO_IDS:
        raise InputError(
            f"The ID {ids[0]} clashes with the rule of that name. "
            f"Choose another. For example: [{section}.my_{ids[0]}]"
        )


def _below_heading(spelt: str) -> str:
    """The key that was meant, if this is a line that stands under a heading by mistake."""
    section, _, rest = spelt.partition(".")
    if section in GROUPS:
        rest = rest.partition(".")[2]
    elif section not in SECTIONS:
        return ""
    elif rest in _NO_IDS:
        return rest
    return rest if "." in rest and rest.partition(".")[0] in (*SECTIONS, *GROUPS) else ""


def _suggestion(spelt: str, known: list[str]) -> str:
    if meant := _below_heading(spelt):
        return f" Did you mean {printable(meant)}? {keys.ABOVE_HEADINGS}"
    if same_end := [key for key in known if key.partition(".")[2] == spelt and spelt]:
        return f" Did you mean {' or '.join(same_end)}?"
    section, _, rest = spelt.partition(".")
    if section in GROUPS and rest.count(".") != 1:
        example = FIELDS["do" if GROUPS[section].whens else "name"]
        return (
            f" {GROUPS[section].one.capitalize()} is a table with an ID and fields. "
            f"For example: [{section}.gift], with {example.example}"
        )
    if "." in rest and section not in GROUPS and (group := did_you_mean(section, GROUPS)):
        return group
    return did_you_mean(spelt, [*known, *TITLES, CONFIRMED]) or " `vm-sim rules` lists them all."


def read_value(key: Key, value: object, typed: bool = False) -> Value:
    """The value in its plain form, if the key allows it."""
    if key.words:
        return _read_word(key, value)
    if key.kind is bool:
        return values.as_bool(value, key.name, typed)
    if key.kind is tuple:
        return _read_faces(key, value)
    if key.kind is keys.Places:
        return _read_places(value)
    if key.kind is Steps:
        return _read_steps(key, value, typed)
    if key.kind is str:
        return _read_text(key, value, typed)
    if key.name.partition(".")[0] in GROUPS:
        _refuse_unknown_field(key, value)
    number = (as_int if key.kind is int else values.as_float)(value, key.name, typed)
    # 20% of a weight or of a duration could mean several things.
    if isinstance(value, str) and "%" in value and not key.name.startswith("launch."):
        raise _refusal(key, value, " Only chances can be percentages.")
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
        values.refuse_split_numbers(value)
    items = list(islice(_items(value), MAX_SPINNER_FACES + 1))
    if not 1 <= len(items) <= MAX_SPINNER_FACES:
        too = "many" if items else "few"
        raise InputError(f"{key.name} must be {key.allowed}. It has too {too}.")
    faces = [as_int(item, f"Each of {key.name}") for item in items]
    for face in faces:
        if not 0 <= face <= pieces.MAX_AMOUNT:
            raise InputError(f"{key.name} must be {key.allowed}, so it cannot hold {face}.")
    return faces


def _read_confirmed(value: object) -> frozenset[str]:
    try:
        return frozenset(find_key(name).name for name in _items(value))
    except InputError as error:
        raise InputError(f'{CONFIRMED} lists keys, as in ["players", "ending"]. {error}') from None


def _read_places(value: object) -> list[list[int]]:
    def listed(value: object, most: int) -> list[object]:
        if not _is_list(value):
            raise with_example(f"{PLACES} must list cells as [x, y], not {shown(value)}.", _CELLS)
        return list(islice(value, most))

    if isinstance(value, str):
        text = " ".join(unquoted(value).split())
        if re.fullmatch(r"[\[\](),; ]*", re.sub(_CELL, "", text)):
            value = re.findall(_CELL, text)
    cells = [listed(cell, 3) for cell in listed(value, pieces.MAX_ISLANDS + 1)]
    if len(cells) > pieces.MAX_ISLANDS:
        raise InputError(f"{PLACES} lists more than the limit of {pieces.MAX_ISLANDS} islands.")
    if any(len(cell) != 2 for cell in cells):
        raise with_example(f"Each of {PLACES} must be two numbers, [x, y].", _CELLS)
    places = [[as_int(number, f"Each x and y of {PLACES}") for number in cell] for cell in cells]
    for place in places:
        if not all(0 <= number < pieces.MAX_BOARD_SIZE for number in place):
            raise InputError(f"{PLACES}: {place} is off the board, whose first cell is [0, 0].")
    return places


def _is_list(value: object) -> TypeGuard[Iterable[object]]:
    is_single = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_single


def _items(value: object) -> Iterable[object]:
    """The items of a list. Anything else is a list of one."""
    return value if _is_list(value) else [value]


def _read_text(key: Key, value: object, typed: bool) -> str | None:
    field = key.name.rpartition(".")[2]
    example = FIELDS[field].example if field in FIELDS else EXAMPLES[field.removesuffix("_fr")]
    longest = LONGEST_STEP if field.startswith(("do", "text", "pitch")) else LONGEST_TEXT
    if not isinstance(value, str):
        raise with_example(f"{key.name} must be {key.allowed}, not {shown(value)}.", example)
    text = unicodedata.normalize("NFC", unquoted(value) if typed else value).strip()
    if key.name in TITLES and not text:
        return None
    if not 1 <= len(text) <= longest or re.search("[\ud800-\udfff]", text):
        message = f"{key.name} must be text of 1 to {longest} letters, not {shown(text)}."
        raise with_example(message, example)
    return normal_key(text).replace("_", " ") if field in ("when", "target") else text


def _read_steps(key: Key, value: object, typed: bool) -> list[str | None]:
    if typed and isinstance(value, str):
        text = unquoted(value).removeprefix("[").removesuffix("]")
        parts = (text[slice(*part.span())] for part in re.finditer("[^,;]+", masked(text)))
        value = [step for step in parts if step.strip()]
    steps = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(step, str) for step in steps):
        raise InputError(f"{key.name} must be {key.allowed}. For example: {FIELDS['do'].example}")
    return [_read_text(key, step, typed) for step in steps]


def _refuse_unknown_field(key: Key, value: object) -> None:
    """Any unknown field is a number, so a word in one shows that its name is misspelt."""
    is_word = isinstance(value, str) and re.search(r"[^\W\d_eE]", value)
    group, field = GROUPS[key.name.partition(".")[0]], key.name.rpartition(".")[2]
    if field in FIELDS and field not in group.fields:
        fix = " Its power is a house rule or an action whose if names it." if group is ROLES else ""
        raise InputError(f"{key.name}: {group.one} has no {field}. Remove this line.{fix}")
    if field not in group.fields and (is_word or isinstance(value, bool | list | tuple)):
        if field in keys.UNDOTTED:
            raise InputError(f"{key.name} is no field. Did you mean {field}? {keys.ABOVE_HEADINGS}")
        others = " Any other name takes a whole number. For example: amount = 3"
        raise InputError(
            f"{key.name} holds {shown(value)}, but {field} is no field of {group.one}."
            f"{nearest(field, group.fields)}{others if group.whens else ''}"
        )
