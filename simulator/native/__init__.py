"""Compiling with Numba. This file imports none of it, so marking a function costs nothing."""

import hashlib
import inspect
from collections.abc import Callable
from functools import lru_cache, update_wrapper, wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Each marked function, and whether it is inlined into its callers.
MARKED: dict[Callable[..., Any], bool] = {}


def compiled(function: F) -> F:
    """Let compiled code call this function. Python callers still run it as it stands."""
    MARKED[function] = True
    return function


def compiled_apart(function: F) -> F:
    """As `compiled`, for a large or seldom used function that is better not inlined."""
    MARKED[function] = False
    return function


def call_bot(function: int, memory: object, view: object) -> int:
    """Call a compiled decision by its address. Gives -1, never a legal choice, if it raises."""
    raise NotImplementedError("only compiled code can call by address")


# Each function that `compiled_only_with` gave, with the one that it was given, and its field.
OPTIONAL: dict[Callable[..., None], tuple[Callable[..., None], str]] = {}


def compiled_only_with(field: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Calls are skipped, and cost compiled code nothing, unless the first struct has this field."""

    def mark(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def call(struct: object, *others: object) -> None:
            if hasattr(struct, field):
                function(struct, *others)

        OPTIONAL[call] = function, field
        return call

    return mark


def text_key(text: str) -> int:
    """Compiled code holds no text, so a name is compared by this number, a constant there."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])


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
EXPORTED: dict[Callable[..., Any], dict[str, Any]] = {}


def exported(function: F) -> F:
    """As `compiled`, for a function of a view and whole numbers that gives one number.

    Python callers get the compiled code too, once `compiler.export` has made it, on those views
    that have an `_address`.
    """
    _, *names = inspect.signature(function).parameters
    scope: dict[str, Any] = {"plain": function, "native": None}
    wholes = ", ".join(f"{name} | 0" for name in names)
    exec(_WRAPPER.format(numbers=", ".join(names), wholes=wholes), scope)
    wrapper = update_wrapper(scope["wrapper"], function)
    EXPORTED[wrapper] = scope
    return cast(F, compiled(wrapper))


def memoized(function: F) -> F:
    """As `compiled`, for a function of a few numbers. Python callers look its answers up."""
    names = ", ".join(inspect.signature(function).parameters)
    known = lru_cache(maxsize=1024, typed=True)(function)
    wrapper = eval(f"lambda {names}: known({names})", {"known": known})
    return cast(F, compiled(update_wrapper(wrapper, function)))
