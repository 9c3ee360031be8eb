"""Lets a bot that plays as plain Python call the compiled code of our helpers."""

import inspect
from collections.abc import Callable
from functools import lru_cache, update_wrapper
from typing import Any, cast

from simulator.native import F, compiled

# Written out for each helper, as `*arguments` would double the cost of a call.
# `| 0` refuses a float, which compiled code would cut short. Python then words the error.
_WRAPPER = """
def wrapper(view, {numbers}):
    try:
        return native(view._address, {wholes})
    except Exception:
        pass
    return plain(view, {numbers})
"""

# Each wrapper, and the names that its code sees.
QUICK: dict[Callable[..., Any], dict[str, Any]] = {}


def quick(function: F) -> F:
    """As `compiled`, for a function of a view and whole numbers that gives one number.

    Python callers get the compiled code too, once `compiler.quicken` has made it, on those views
    that have an `_address`.
    """
    _, *names = inspect.signature(function).parameters
    scope: dict[str, Any] = {"plain": function, "native": None}
    wholes = ", ".join(f"{name} | 0" for name in names)
    exec(_WRAPPER.format(numbers=", ".join(names), wholes=wholes), scope)
    wrapper = update_wrapper(scope["wrapper"], function)
    QUICK[wrapper] = scope
    return cast(F, compiled(wrapper))


def remembered(function: F) -> F:
    """As `compiled`, for a function of a few numbers. Python callers look its answers up."""
    names = ", ".join(inspect.signature(function).parameters)
    known = lru_cache(maxsize=1024, typed=True)(function)
    wrapper = eval(f"lambda {names}: known({names})", {"known": known})
    return cast(F, compiled(update_wrapper(wrapper, function)))
