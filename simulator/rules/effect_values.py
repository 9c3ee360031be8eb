"""Reads the texts of an edition one at a time. What they mean is `edition`'s to say."""

import re
import unicodedata

from simulator.basics.errors import InputError
from simulator.basics.values import normal_key, shown, unquoted
from simulator.rules.effect_tables import FIELDS
from simulator.rules.keys import EDITION, Key
from simulator.rules.language import nearest, with_example
from simulator.rules.limits import LONGEST_TEXT
from simulator.rules.mistakes import ABOVE_HEADINGS, UNDOTTED


def read_text(key: Key, value: object, typed: bool) -> str | None:
    field = key.name.rpartition(".")[2]
    example = FIELDS[field].example if field in FIELDS else 'edition = "Second edition"'
    if not isinstance(value, str):
        raise with_example(f"{key.name} must be {key.allowed}, not {shown(value)}.", example)
    text = unicodedata.normalize("NFC", unquoted(value) if typed else value).strip()
    if key.name == EDITION and not text:
        return None
    if not 1 <= len(text) <= LONGEST_TEXT or re.search("[\ud800-\udfff]", text):
        raise InputError(
            f"{key.name} must be text of 1 to {LONGEST_TEXT} letters, not {shown(text)}. "
            f"For example: {example}"
        )
    return normal_key(text).replace("_", " ") if field in ("when", "target") else text


def read_steps(key: Key, value: object, typed: bool) -> list[str | None]:
    if typed and isinstance(value, str):
        text = unquoted(value).removeprefix("[").removesuffix("]")
        value = [step for step in re.split("[,;]", text) if step.strip()]
    steps = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(step, str) for step in steps):
        raise InputError(f"{key.name} must be {key.allowed}. For example: {FIELDS['do'].example}")
    return [read_text(key, step, typed) for step in steps]


def refuse_unknown_field(key: Key, value: object) -> None:
    """Any unknown field is a number, so a word in one shows that its name is misspelt."""
    is_word = isinstance(value, str) and re.search(r"[^\W\d_eE]", value)
    if is_word or isinstance(value, bool | list | tuple):
        field = key.name.rpartition(".")[2]
        if field in UNDOTTED:
            raise InputError(f"{key.name} is no field. Did you mean {field}? {ABOVE_HEADINGS}")
        raise InputError(
            f"{key.name} holds {shown(value)}, but {field} is no field of an effect."
            f"{nearest(field, FIELDS)} Any other name takes a whole number. For example: amount = 3"
        )
