"""Reads numbers, switches and names as people write them.

`what` names the setting in messages. `typed` text comes from a command line, where a decimal
comma and a percentage are welcome too.
"""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from numbers import Integral, Real

from simulator.basics.errors import InputError, did_you_mean

LARGEST = 10**30  # far past every limit, and small enough for any arithmetic to be instant
LONGEST_NUMBER = 60
SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
SWITCHES |= {"false": False, "no": False, "off": False, "0": False}

_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_NUMBER = re.compile(rf"[+-]?(?:{_DIGITS}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{{1,4}})?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?P<mark>[,. '’])[0-9]{3}(?:(?P=mark)[0-9]{3})*")


def printable(text: str, limit: int = 60) -> str:
    """Users' text for a message: short, on one line, and with no control character."""
    if len(text) > limit:
        text = f"{text[: limit // 2]}...{text[-(limit // 2) :]}"
    return escaped(text)


def escaped(text: str) -> str:
    """A control character in a name must not drive the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def shown(value: object) -> str:
    """Any value for a message."""
    if isinstance(value, str):
        return f'"{printable(value)}"'
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return "a table"
    if isinstance(value, list | tuple | set | frozenset):
        return "a list" if value else "an empty list"
    try:
        return printable(str(value))
    except ValueError:  # Python refuses to print thousands of digits.
        return "thousands of digits"


def normal_key(text: str) -> str:
    """A key or a word in lower case, with `_` for `-` and for inner spaces."""
    return ".".join("_".join(part.split()) for part in text.lower().replace("-", "_").split("."))


def unquoted(text: str) -> str:
    """The text without the spaces and the straight quotes that a shell left round it."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" and text[0] not in text[1:-1]:
        return text[1:-1].strip()
    return text


def one_of(name: str, known: Collection[str], what: str) -> str:
    if name not in known:
        fix = did_you_mean(name, known) or f" Choose from {', '.join(known)}."
        raise InputError(f"There is no {what} called {shown(name)}.{fix}")
    return name


def refuse_split_numbers(items: Iterable[str]) -> None:
    """A list split at commas turns 1,000 into 1 and 000, and 0,05 into 0 and 05."""
    for item in items:
        if re.fullmatch("0[0-9]+", item.strip()):
            raise InputError(
                f"{shown(item)} looks like the end of a number with a comma in it. Commas separate "
                "the values of a list, so write numbers such as 1000 and 0.05 without one."
            )


def as_int(value: object, what: str, typed: bool = False) -> int:
    if isinstance(value, str) and _GROUPED.fullmatch(text := _tidy(value)) and "." in text:
        raise _unclear(text, what)
    number = as_decimal(value, what, typed, "a whole number")
    if number != number.to_integral_value() or (isinstance(value, str) and "%" in value):
        raise InputError(f"{what} must be a whole number, not {shown(value)}.")
    return int(number)


def ungrouped(value: object) -> object:
    """For a count or a seed, which is often large and never a decimal, 100,000 is clear."""
    is_grouped = isinstance(value, str) and _GROUPED.fullmatch(_tidy(value))
    return str(value).replace(",", "") if is_grouped else value


def as_count(value: object, what: str, least: int, most: int) -> int:
    """A whole number that was typed, within its limits."""
    number = as_int(ungrouped(value), what, typed=True)
    if not least <= number <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most:,}, not {number:,}.")
    return number


def as_float(value: object, what: str, typed: bool = False) -> float:
    return float(as_decimal(value, what, typed)) + 0.0  # The sum turns -0.0 into 0.0.


def as_bool(value: object, what: str, typed: bool = False) -> bool:
    word = unquoted(value) if isinstance(value, str) else shown(value)
    if word.lower() not in SWITCHES:
        fix = " Type it without quotes." if typed and re.search("[“”‘’«»]", word) else ""
        raise InputError(f"{what} must be true or false, not {shown(value)}.{fix}")
    return SWITCHES[word.lower()]


def as_decimal(value: object, what: str, typed: bool = False, wanted: str = "a number") -> Decimal:
    """The number exactly as it was written, so that sums of steps do not drift."""
    number = _read_text(value, what, typed) if isinstance(value, str) else _read_object(value)
    if number is None or number.is_nan():
        raise InputError(f"{what} must be {wanted}, not {shown(value)}.")
    if number.copy_abs() >= LARGEST:
        raise InputError(f"{what} is far too large ({shown(value)}). Give a smaller number.")
    return number


def _read_object(value: object) -> Decimal | None:
    if isinstance(value, Decimal):
        return value
    if isinstance(value, bool) or not isinstance(value, Real):
        return None
    if isinstance(value, Integral):
        return Decimal(max(-LARGEST, min(int(value), LARGEST)))
    try:
        return Decimal(str(value))  # A float's shortest spelling, whatever its width.
    except (ArithmeticError, ValueError):  # A fraction.
        return Decimal(float(value) if value < LARGEST and not value < -LARGEST else math.inf)


def _read_text(written: str, what: str, typed: bool) -> Decimal | None:
    text = _tidy(written)
    if len(text) > LONGEST_NUMBER:
        return None
    percent = text.endswith("%")
    text = text.removesuffix("%").rstrip()
    if (grouped := _GROUPED.fullmatch(text)) and not _NUMBER.fullmatch(text):
        if grouped["mark"] in ",." and text.count(grouped["mark"]) == 1:
            raise _unclear(text, what)
        text = text.replace(grouped["mark"], "")
    pointed = text.replace(",", ".")
    if not _NUMBER.fullmatch(pointed) or text.startswith(",") or text.endswith(","):
        return None
    number = Decimal(pointed).scaleb(-2) if percent else Decimal(pointed)
    if not typed and (percent or pointed != text):
        cause = "is a percentage" if percent else "has a decimal comma"
        raise InputError(f"{what}: {shown(written)} {cause}. Write {number}.")
    return number


def _tidy(text: str) -> str:
    return " ".join(unquoted(text).replace("−", "-").split())


def _unclear(text: str, what: str) -> InputError:
    whole = re.sub("[,.]", "", text)
    if len(text) - len(whole) > 1:
        return InputError(f"{what}: write {shown(text)} as {printable(whole)}.")
    part = format(Decimal(text.replace(",", ".")).normalize(), "f")
    part += "0" if _GROUPED.fullmatch(part) else ""
    return InputError(
        f"{what}: {shown(text)} could mean {whole} or {part}. Write the one that you mean."
    )
