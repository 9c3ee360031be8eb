"""The plain loops that stand for Python's built-ins, and what else compiled code may use."""

import ast
import math
import sys
from typing import Any

from simulator.rules.luck import Stream
from strategies.helpers import random_below, random_fraction

_BEST = (
    "_vm_found = False\n_vm_best = _vm_blank()\n_vm_best_key = _vm_blank()",
    """
_vm_key = KEY
if not _vm_found or _vm_key {} _vm_best_key:
    _vm_found = True
    _vm_best = _vm_item
    _vm_best_key = _vm_key
""",
    "if _vm_found:\n    return _vm_best\nOTHERWISE",
)
# From 3.12 on, Python's `sum` makes up for its rounding errors.
_SUM = """
_vm_term = _vm_item + 0
_vm_sum = _vm_total + _vm_term
if COMPENSATED:
    if abs(_vm_total) >= abs(_vm_term):
        _vm_error += (_vm_total - _vm_sum) + _vm_term
    else:
        _vm_error += (_vm_term - _vm_sum) + _vm_total
_vm_total = _vm_sum
""".replace("COMPENSATED", str(sys.version_info >= (3, 12)))

# What is done before the loop, for each `_vm_item`, and after it. `_vm_given` is the second
# argument or the default, and OTHERWISE returns it or raises.
LOOPS = {
    "any": ("", "if _vm_item:\n    return True", "return False"),
    "all": ("", "if not _vm_item:\n    return False", "return True"),
    "next": ("", "return _vm_item", "OTHERWISE"),
    "min": (_BEST[0], _BEST[1].format("<"), _BEST[2]),
    "max": (_BEST[0], _BEST[1].format(">"), _BEST[2]),
    "sum": (
        "_vm_total = _vm_given\n_vm_error = 0",
        _SUM,
        "return _vm_total + _vm_error if _vm_error - _vm_error == 0 else _vm_total",
    ),
    "list": ("_vm_items = []", "_vm_items.append(_vm_item)", "return _vm_items"),
    "short list": (
        "_vm_items = _vm_start(_vm_arena)",
        "_vm_items = _vm_put(_vm_items, _vm_item)",
        "return _vm_finish(_vm_items, _vm_arena)",
    ),
}
BACKWARDS = """
_vm_row_{0} = ROW
for _vm_place_{0} in _vm_range(_vm_len(_vm_row_{0}) - 1, -1, -1):
    TARGET = _vm_row_{0}[_vm_place_{0}]
"""
# For each: the most arguments without a name, and the names that others may have.
CONSUMERS: dict[Any, tuple[int, set[str]]] = {
    **{builtin: (1, set()) for builtin in (any, all, list, tuple, reversed)},
    next: (2, set()),
    min: (1, {"key", "default"}),
    max: (1, {"key", "default"}),
    sum: (2, {"start"}),
    sorted: (1, {"key", "reverse"}),
}

# Numba's own versions of these mean the same.
SAME_COMPILED = (
    *(abs, bool, divmod, enumerate, float, int, iter, len, max, min, next, pow, print),
    *(range, round, zip),
    *(math.atan, math.atan2, math.ceil, math.copysign, math.cos, math.exp, math.fabs, math.floor),
    *(math.gcd, math.isfinite, math.isinf, math.isnan, math.log, math.log1p, math.log2),
    *(math.log10, math.pow, math.sin, math.sqrt, math.tan, math.tanh, math.trunc),
)
LIST_METHODS = ("append", "clear", "copy", "count", "extend", "index", "insert", "pop", "remove")

NO_COLLECTIONS = "compiled code can only look things up in a dict or set that never changes"
UNCOMPILED: dict[type, str] = {
    **dict.fromkeys((ast.Dict, ast.DictComp, ast.Set, ast.SetComp), NO_COLLECTIONS),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), "compiled code has no yield"),
    **dict.fromkeys((ast.Import, ast.ImportFrom), "move this import to the top of the file"),
    **dict.fromkeys((ast.Global, ast.Nonlocal), "compiled code cannot change an outer variable"),
    **dict.fromkeys((ast.Try, ast.TryStar), "compiled code has no try"),
    ast.With: "compiled code has no with",
    ast.Delete: "compiled code has no del",
    ast.ClassDef: "compiled code cannot define a class",
    ast.Starred: "compiled code cannot unpack with *",
    ast.JoinedStr: "compiled code has no f-strings",
    ast.GeneratorExp: "this (... for ...) does not compile; write [... for ...]",
    ast.Lambda: "a lambda compiles only as key=, or under a name of its own",
    ast.FunctionDef: "a nested function compiles only if it is plain, with no defaults",
}


def sort_by(items: Any, keys: Any, reverse: bool) -> Any:
    """In place, and with ties in their order. `keys` is sorted too."""
    for last in range(1, len(items)):
        item, key, place = items[last], keys[last], last
        while place and (keys[place - 1] < key if reverse else key < keys[place - 1]):
            items[place], keys[place] = items[place - 1], keys[place - 1]
            place -= 1
        items[place], keys[place] = item, key
    return items


def turn_round(items: Any) -> Any:
    for place in range(len(items) // 2):
        items[place], items[-1 - place] = items[-1 - place], items[place]
    return items


# Each of these draws just as the function of `random` does, through chance.py.


def _random(luck: Stream) -> float:
    return random_fraction(luck)


def _uniform(luck: Stream, a: float, b: float) -> float:
    return a + (b - a) * random_fraction(luck)


def _randint(luck: Stream, a: int, b: int) -> int:
    return a + random_below(luck, b - a + 1 | 0)


def _randrange(luck: Stream, start: int, stop: int | None = None) -> int:
    if stop is None:
        return random_below(luck, start | 0)
    return start + random_below(luck, stop - start | 0)


def _choice(luck: Stream, seq: Any) -> Any:
    return seq[random_below(luck, len(seq))]


def _shuffle(luck: Stream, x: Any) -> None:
    for last in range(len(x) - 1, 0, -1):
        other = random_below(luck, last + 1)
        x[last], x[other] = x[other], x[last]


RANDOM_FORMS: dict[str, Any] = {
    form.__name__[1:]: form for form in (_random, _uniform, _randint, _randrange, _choice, _shuffle)
}
