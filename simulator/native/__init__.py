"""Compiling with Numba. This file imports none of it, so marking a function costs nothing."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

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


def ignored_when_compiled(function: F) -> F:
    """Compiled code skips calls to this function."""
    IGNORED.append(function)
    return function


IGNORED: list[Callable[..., Any]] = []
# Each function that `compiled_only_with` gave, with the one that it was given, and its field.
OPTIONAL: dict[Callable[..., None], tuple[Callable[..., None], str]] = {}


def compiled_only_with(field: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Calls are skipped, and cost compiled code nothing, unless the first struct has this field."""

    def mark(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def call(struct: object, *others: int) -> None:
            if hasattr(struct, field):
                function(struct, *others)

        OPTIONAL[call] = function, field
        return call

    return mark
