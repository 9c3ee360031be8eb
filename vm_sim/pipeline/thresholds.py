"""Reads `--threshold`. `reports.measures.thresholds.thresholds_with` applies what it returns."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from reports.measures.thresholds import THRESHOLDS
from simulator.basics.errors import InputError
from simulator.basics.values import as_float, normal_key, one_of, shown, unquoted
from vm_sim.pipeline.options import option

GivenThresholds = Mapping[str, object] | Iterable[str] | str
LINES = ("watch", "problem")
FORM = "NAME=VALUE, such as minutes=60 or seat_edge.watch=3%"


def threshold_field(names: Iterable[str]) -> Any:
    """For a command that judges by the thresholds of these names."""
    about = (
        "Move a verdict's line, as in seat_edge.watch=3% or minutes.problem=60. "
        "A bare NAME moves both. It can be repeated."
    )
    return option("NAME=VALUE", about, parse=partial(_parse, list(names)), default={}, repeats=True)


def _parse(known: list[str], given: GivenThresholds) -> dict[str, float]:
    changes: dict[str, float] = {}
    for key, value in _pairs(given):
        for line, number in _lines(key, value, known):
            if changes.setdefault(line, number) != number:
                raise InputError(f"--threshold gives {line} two values. Keep only one.")
    for name in known:
        watch, problem = (changes.get(f"{name}.{line}") for line in LINES)
        if watch is None or problem is None:
            continue
        is_small = THRESHOLDS[name].small_is_bad
        if watch < problem if is_small else watch > problem:
            raise InputError(
                f"--threshold {name}.problem must be at {'most' if is_small else 'least'} "
                f"{name}.watch, as a {'small' if is_small else 'large'} figure is bad. Swap them."
            )
    return dict(sorted(changes.items()))


def _pairs(given: GivenThresholds) -> Iterator[tuple[str, object]]:
    if isinstance(given, Mapping):
        yield from ((str(key), value) for key, value in given.items())
        return
    for text in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        key, _, value = unquoted(text).partition("=") if isinstance(text, str) else ("", "", "")
        if not key.strip() or not value.strip():
            raise InputError(f"--threshold {shown(text)}: write {FORM}.")
        yield key, value


def _lines(key: str, value: object, known: list[str]) -> list[tuple[str, float]]:
    """A bare name sets both lines, so that all beyond the value is a problem."""
    name, dot, line = normal_key(key).partition(".")
    one_of(name, known, "threshold")
    if dot and line not in LINES:
        raise InputError(f"--threshold {shown(key)}: write {name}, {name}.watch or {name}.problem.")
    threshold, what = THRESHOLDS[name], f"--threshold {name}{dot}{line}"
    number = as_float(value, what, typed=True)
    if threshold.unit.scale == 100 and abs(number) > 1:
        raise InputError(
            f"{what} is a share, so at most 1 or 100%, not {shown(value)}. "
            "For 3 points or 3%, write 3% or 0.03."
        )
    if threshold.unit.suffix == " minutes" and "%" in str(value):
        raise InputError(f"{what} is in minutes, not {shown(value)}. Leave out the %.")
    if number < 0 and not threshold.small_is_bad:
        raise InputError(f"{what} must be 0 or more, not {shown(value)}.")
    return [(f"{name}.{each}", number) for each in ([line] if dot else LINES)]
