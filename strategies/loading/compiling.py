"""Compiles a bot's decisions. Importing this module imports Numba."""

import re
import warnings
from functools import cache
from types import FunctionType
from typing import Any

from numba import types

from simulator.basics.errors import InputError
from simulator.basics.structs import Fields, fields_of
from simulator.game.state import View
from simulator.native.compiler import address_in, compile_cached, user_function
from simulator.native.fidelity import REASON_PATTERN
from simulator.native.struct_types import Access, type_of
from strategies.bot import Bot
from strategies.loading.code_used import OUR_PACKAGES, with_helpers_wrapped
from strategies.loading.fields import layout_of

# Compiled code is freed with its result, and the driver holds only addresses.
_results: list[Any] = []

# What Numba says, and what that means to a bot's author.
_CAUSES = (
    (r"name 'super'|LOAD_SUPER_ATTR", "super() does not compile; call a plain function"),
    (
        r"Unknown attribute '(\w+)' of type self_",
        r"self.\1 is not an annotated number or list; annotate a field, and make a method a "
        "function outside the class",
    ),
    (r"Cannot resolve setattr: \(self_\w+\)\.(\w+)", r"self.\1 is not an annotated number"),
    (r"Unknown attribute '(\w+)'", r"compiled code does not know .\1"),
    (r"Untyped global name '(\w+)'", r"compiled code cannot use \1"),
    (r"name '(\w+)' is not defined", r"\1 is not defined"),
    (r"list.* variable '(\w+)' in globals", r"\1 is a list outside the class; make it a tuple"),
    (r"yield in a closure", "(... for ...) does not compile; write [... for ...] or a loop"),
    (r"function that may escape", "a lambda that is passed on does not compile; write a loop"),
    (r"Cannot cast list.* to Row_", "it replaces a list in memory; set its items one by one"),
    (r"getitem\(Tuple\(", "a tuple that is indexed must hold one type, such as all floats"),
    (r"read-only|Cannot resolve setattr", r"it assigns to something that is read-only"),
)


class Uncompilable(Exception):
    """Says where, and why."""


def compile_decision(bot: type[Bot], name: str) -> int:
    """The address of a decision's code, for `call_bot`."""
    owner = next(ancestor for ancestor in bot.__mro__ if name in vars(ancestor))
    method, layout = vars(owner)[name], layout_of(bot)
    if owner.__module__.startswith(OUR_PACKAGES):
        inherited = layout_of(owner)
        if inherited.stored == layout.stored[: len(inherited.stored)]:
            return _compile_ours(method, inherited)
    return _compile_users(method, layout)


@cache
def _compile_ours(method: FunctionType, layout: Fields) -> int:
    arguments = type_of(layout, Access.ENGINE), type_of(fields_of(View), Access.ENGINE)
    _results.append(compile_cached(method, types.int64(*arguments)))
    return address_in(_results[-1])


def _compile_users(method: FunctionType, layout: Fields) -> int:
    arguments = type_of(layout, Access.MEMORY), type_of(fields_of(View), Access.VIEW)
    twin = with_helpers_wrapped(method, user_function)
    result = _try_compiling(twin, arguments)
    returned = result.signature.return_type
    if isinstance(getattr(returned, "type", returned), types.Float):
        code = method.__code__
        raise InputError(
            f"{code.co_filename}, line {code.co_firstlineno}: {method.__name__} can return a "
            "float, and a float is no choice. Return a whole number (divide with //, not /)."
        )
    if types.unliteral(returned) != types.int64:
        result = _try_compiling(twin, types.int64(*arguments))
    _results.append(result)
    return address_in(result)


def _try_compiling(function: FunctionType, signature: Any) -> Any:
    try:
        dispatcher = user_function(function)
        with warnings.catch_warnings(action="ignore"):
            dispatcher.compile(signature)
    except Exception as error:  # Numba raises errors of every kind for code that it cannot take.
        raise Uncompilable(_reason(function, str(error))) from None
    return next(iter(dispatcher.overloads.values()))


def _reason(function: FunctionType, message: str) -> str:
    if ours := re.search(REASON_PATTERN, message):
        return ours[1]
    file = function.__code__.co_filename
    name = re.escape(re.split(r"[/\\]", file)[-1])
    found = re.search(rf'{name}(?:", line | \()(\d+)', message)
    line = found[1] if found else function.__code__.co_firstlineno
    for pattern, meaning in _CAUSES:
        if match := re.search(pattern, message):
            return f"{file}, line {line}: {match.expand(meaning)}"
    return f"{file}, line {line}: Numba does not support this"
