"""Reads the values of options. Each parser gives a value or raises InputError."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import pairwise
from typing import cast

from simulator.basics import values
from simulator.basics.errors import InputError
from simulator.basics.values import normal_key, printable, shown, unquoted
from simulator.records.arms import MAX_ENTRANTS
from simulator.rules.changes import RuleChanges, find_key, read_value
from simulator.rules.effect_tables import Steps
from simulator.rules.keys import Key, Places, Value
from simulator.rules.wording import LANGUAGES
from vm_sim.pipeline.options import MAX_GAMES

MAX_POINTS = 10_000
DEFAULT_STEPS = 10  # in a range of decimals that gives no step

_BOT_FILE = re.compile(r"\.(py|toml)(?=\s*+(:|$))", re.IGNORECASE)
_DECIMALS = re.compile(r"[0-9]++\s*+%?\s*+(:|$)")


def parse_game_number(given: object) -> int:
    return values.as_count(given, "game, which counts from 0,", 0, MAX_GAMES - 1)


def parse_language(value: object) -> str:
    """A language's code. A country after it, as in fr-FR, is ignored."""
    code = re.split("[-_]", unquoted(value).lower())[0] if isinstance(value, str) else ""
    if code not in LANGUAGES:
        raise InputError(f"--lang must be {' or '.join(LANGUAGES)}, not {shown(value)}.")
    return code


def parse_settings(texts: Iterable[str], option: str = "--set") -> dict[str, Value]:
    """Each KEY=VALUE, checked alone: whether they make a game together is checked later."""
    settings = RuleChanges()
    for text in texts:
        with _reading(option, text):
            name, value = _assignment(text, "KEY=VALUE, such as prices.card=2")
            settings.add(find_key(name).name, value, typed=True)
    return settings.values


def parse_vary(text: str) -> tuple[str, list[Value]]:
    """KEY=LOW..HIGH, KEY=LOW..HIGH:STEP or KEY=A,B,C."""
    with _reading("--vary", text):
        name, written = _assignment(text, "KEY=LOW..HIGH or KEY=A,B, such as players=2..6")
        key = find_key(name)
        points = _range(key, written) if ".." in written else _listed(key, written)
        refuse_repeats(map(str, points), "It")
    return key.name, points


def refuse_repeats(names: Iterable[str], option: str = "--vary") -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{option} names {printable(name)} more than once. Keep only one.")


def parse_span(text: str) -> tuple[str, Value | None, Value | None]:
    """A bare KEY, which has no ends, or KEY=LOW..HIGH for a key that takes a number."""
    with _reading("--vary", text):
        if "=" not in text:
            return find_key(unquoted(text)).name, None, None
        name, written = _assignment(text, "KEY or KEY=LOW..HIGH, such as prices.card=2..5")
        key = find_key(name)
        if ":" in written:
            raise InputError("This range takes no step. Write LOW..HIGH.")
        return key.name, *_key_ends(key, written)


def parse_target(text: str, metrics: Collection[str]) -> tuple[str, float, float]:
    with _reading("--target", text):
        name, written = _assignment(text, "METRIC=LOW..HIGH, such as minutes=20..30")
        return values.one_of(normal_key(name), metrics, "metric"), *_number_ends(written)


def parse_parameter_span(text: str) -> tuple[str, tuple[float, float] | None]:
    """A bot's parameter as a bare NAME, which has no ends, or as NAME=LOW..HIGH."""
    with _reading("--vary", text):
        if "=" not in text:
            return normal_key(unquoted(text)), None
        name, written = _assignment(text, "NAME or NAME=LOW..HIGH, such as pull=0..2")
        return normal_key(name), _number_ends(written)


def split_bots(text: str) -> list[str]:
    """The bots of a list. A comma between the digits of a parameter is a decimal comma."""
    bots: list[str] = []
    for piece in text.split(",", 2 * MAX_ENTRANTS):
        _, equals, value = bots[-1].rpartition("=") if bots else ("", "", "")
        if equals and re.fullmatch(r"\s*+[+−-]?[0-9]++", value) and _DECIMALS.match(piece):
            bots[-1] += "," + piece
        else:
            bots.append(piece)
    bots = [bot.strip() for bot in bots]
    if len(bots) > MAX_ENTRANTS or "," in piece:
        raise InputError(f"One command takes at most {MAX_ENTRANTS} bots. Name fewer.")
    if not all(bots):
        raise InputError(
            f"A bot is missing in {shown(text)}. Write a list such as baseline,random, "
            "in quotes if it has spaces."
        )
    return bots


def parse_bot(text: str) -> tuple[str, str | None, dict[str, str]]:
    """The name or file, the class and the parameters of such as FILE.py:Class:parameter=value."""
    with _reading("The bot", text):
        source, parts = _source_and_parts(unquoted(text))
        class_name = None
        if parts and source.lower().endswith(".py") and parts[0].isidentifier():
            class_name = parts.pop(0)
        parameters: dict[str, str] = {}
        for part in parts:
            name, value = _assignment(part, "each parameter as :name=value")
            if parameters.setdefault(normal_key(name), value) != value:
                raise InputError(f"{printable(name)} is given twice. Keep only one.")
    return source, class_name, parameters


def _source_and_parts(text: str) -> tuple[str, list[str]]:
    suffix = _BOT_FILE.search(text)
    if suffix and not re.match(r"[\w -]++:[\w -]++=", text):
        source, rest = text[: suffix.end()], text[suffix.end() :]
    else:
        source = text.partition(":")[0]
        rest = text[len(source) :]
        if re.search(r"[/\\]", source) or re.match(r"[A-Za-z]:[/\\]", text):
            raise InputError("The name of a bot's file must end in .py or .toml.")
        if not source.strip() or "=" in source:
            raise InputError("Start with a bot's name or file, as in name:parameter=value.")
    return source.strip(), [part.strip() for part in rest.split(":")[1:]]


@contextmanager
def _reading(option: str, text: object) -> Iterator[None]:
    """Adds the option and its text to any InputError raised inside."""
    if not isinstance(text, str):
        raise InputError(f"{option} must be text, not {shown(text)}.")
    try:
        yield
    except InputError as error:
        raise InputError(f"{option} {shown(text)}: {error}") from None


def _assignment(text: str, form: str) -> tuple[str, str]:
    name, _, value = unquoted(text).partition("=")
    if not name.strip() or not value.strip():
        raise InputError(f"Write {form}, in quotes if it has spaces.")
    return name.strip(), unquoted(value)


def _ends(text: str) -> tuple[str, str]:
    low, _, high = (part.strip() for part in text.partition(".."))
    if not low or not high or high.startswith(".") or ".." in high:
        raise InputError("Write a range as LOW..HIGH, with both ends, such as 2..6 or 0.5..0.9.")
    _check_percentages([low, high])
    return low, high


def _check_percentages(numbers: list[str]) -> None:
    plain = [number for number in numbers if "%" not in number and number != "0"]
    if plain and any("%" in number for number in numbers):
        raise InputError("Write % after every number, or after none.")


def _number_ends(text: str) -> tuple[float, float]:
    return _in_order(*(values.as_float(end, "Each end", typed=True) for end in _ends(text)))


def _in_order(low: float, high: float) -> tuple[float, float]:
    if low > high:
        raise InputError(f"The range is reversed. Write {high:g}..{low:g}.")
    if low == high:
        raise InputError("The range is empty. Make its second end higher than its first.")
    return low, high


def _key_ends(key: Key, text: str) -> tuple[float, float]:
    if key.kind not in (int, float):
        raise InputError(f"{key.name} takes no range: it must be {key.allowed}.")
    return _in_order(*(cast(float, read_value(key, end, typed=True)) for end in _ends(text)))


def _range(key: Key, text: str) -> list[Value]:
    span, has_step, step_text = text.partition(":")
    low, high = (values.as_decimal(end, key.name) for end in _key_ends(key, span))
    if has_step:
        _check_percentages([*_ends(span), step_text])
        read_step = values.as_int if key.kind is int else values.as_float
        step = values.as_decimal(read_step(step_text, "The step", typed=True), "The step")
    else:
        step = Decimal(1) if key.kind is int else (high - low) / DEFAULT_STEPS
    if not 0 < step <= high - low:
        raise InputError(f"The step must be above 0, and at most {high - low}.")
    if step * MAX_POINTS <= high - low:
        raise InputError(f"A sweep has at most {MAX_POINTS:,} points. Use a larger step.")
    points = int((high - low) / step) + 1
    return [read_value(key, low + step * point) for point in range(points)]


def _listed(key: Key, text: str) -> list[Value]:
    if key.kind is tuple:
        items = _lists_of_faces(text)
    elif key.kind in (Places, Steps):  # Each value has commas of its own.
        items = text.split(";", MAX_POINTS)
    else:
        text = text[1:-1] if text[:1] + text[-1:] == "[]" else text
        items = text.split(";" if ";" in text else ",", MAX_POINTS)
    if len(items) > MAX_POINTS:
        raise InputError(f"A sweep has at most {MAX_POINTS:,} points. List fewer values.")
    if not all(item.strip() for item in items):
        raise InputError("A value is missing. Write A,B,C, in quotes if it has spaces.")
    if key.kind in (int, float):
        values.refuse_split_numbers(items)
        _check_percentages([item.strip() for item in items])
    if key.kind is float and ";" not in text and _may_have_decimal_commas(key, items):
        raise InputError(
            "These commas could be decimal commas. Write decimals with a point (0.5,1.0), "
            'or put semicolons between the values ("0,5;1").'
        )
    return [read_value(key, item.strip(), typed=True) for item in items]


def _may_have_decimal_commas(key: Key, items: list[str]) -> bool:
    """Whether a comma between digits stands in a list that looks odd, as 0,5,1 does."""
    numbers = [float(item) for item in items if re.fullmatch(r"\s*+[0-9]++(\.[0-9]++)?\s*+", item)]
    if not any(re.fullmatch(r"\s*+[0-9]++,[0-9]++\s*+", f"{a},{b}") for a, b in pairwise(items)):
        return False
    too_high = key.high is not None and max(numbers) > key.high
    return any(item[0].isspace() for item in items) or too_high or numbers != sorted(numbers)


def _lists_of_faces(text: str) -> list[str]:
    text = " ".join(text.split())
    if re.match(r"\[ ?\[", text) and text.endswith("]"):
        text = text[1:-1].strip()
    if "[" not in text and ";" not in text:
        raise InputError('Put each spinner in brackets, as in "[1,2,3],[2,4,6]".')
    return re.split(r"(?<=\]) ?[,;]? ?(?=\[)" if "[" in text else ";", text, maxsplit=MAX_POINTS)
