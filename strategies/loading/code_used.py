"""Follows a bot's decisions to the functions and values that they use."""

import dis
import hashlib
import random
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from simulator.basics.enums import GameEnum, GameEnumType
from simulator.basics.errors import InputError
from simulator.native import MARKED

OUR_PACKAGES = ("simulator.", "strategies.")
LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
CHANCE_MODULES = ("random", "secrets", "numpy.random")


def is_users(value: object) -> bool:
    """Whether this is a plain function that neither vm-sim nor a library defines."""
    return (
        isinstance(value, FunctionType)
        and value not in MARKED
        and not (value.__module__ or "").startswith(OUR_PACKAGES)
        and not value.__code__.co_filename.startswith((*LIBRARY_FOLDERS, "<frozen"))
    )


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _enclosed(function: FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # Not assigned yet.
            values[name] = cell.cell_contents
    return values


def _undecorated(value: Any) -> Any:
    """The function inside a property, a static method, a cache or the like."""
    if isinstance(value, property):
        return _undecorated(value.fget)
    if isinstance(value, cached_property):
        return value.func
    if isinstance(value, FunctionType | type | ModuleType):
        return value
    return getattr(value, "__func__", None) or getattr(value, "__wrapped__", value)


def _uses(function: FunctionType) -> Iterator[tuple[int, object]]:
    """Each outside value that a function names, with the line; an import gives a bare module."""
    scope = function.__globals__ | _enclosed(function)
    for code in _codes(function.__code__):
        latest: object = None
        for step in dis.get_instructions(code):
            name = step.argval
            if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
                latest = _undecorated(scope.get(name))
            elif step.opname == "IMPORT_NAME":
                latest = ModuleType(name)
            elif step.opname == "IMPORT_FROM" and isinstance(latest, ModuleType):
                latest = ModuleType(f"{latest.__name__}.{name}")
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(latest, ModuleType):
                latest = getattr(latest, name, None)
            else:
                latest = None
            if latest is not None:
                yield _line_of(step, code), latest


def _line_of(step: dis.Instruction, code: CodeType) -> int:
    return (step.positions and step.positions.lineno) or code.co_firstlineno


def _reached(functions: Iterable[object]) -> list[FunctionType]:
    found: list[Any] = [function for function in functions if is_users(function)]
    for function in found:
        for _, value in _uses(function):
            if is_users(value) and value not in found:
                found.append(value)
    return found


def names_used_by(functions: Iterable[object]) -> set[str]:
    codes = [code for function in _reached(functions) for code in _codes(function.__code__)]
    return {name for code in codes for name in code.co_names}


def _own_members(bot: type) -> list[object]:
    members = [member for ancestor in bot.__mro__ for member in vars(ancestor).values()]
    return [_undecorated(member) for member in members]


def _is_outside_chance(value: object) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in CHANCE_MODULES
    owner = getattr(value, "__self__", value)
    modules = (type(owner).__module__, getattr(value, "__module__", None))
    return isinstance(owner, random.Random) or any(
        isinstance(module, str) and (module in CHANCE_MODULES or module.startswith("numpy.random"))
        for module in modules
    )


def refuse_outside_chance(bot: type) -> None:
    members = _own_members(bot)
    places = [f"{bot.__name__} holds" for member in members if _is_outside_chance(member)]
    places += [
        f"{function.__code__.co_filename}, line {line}: {bot.__name__} uses"
        for function in _reached(members)
        for line, value in _uses(function)
        if _is_outside_chance(value)
    ]
    if places:
        raise InputError(
            f"{places[0]} random numbers that do not follow the seed, so no run could be "
            "repeated. Use the bot's own stream: random_choice(self.luck, view), "
            "random_below(self.luck, n) or random_fraction(self.luck)."
        )


def refuse_is_on_names(bot: type) -> None:
    """A view holds plain numbers, so in plain Python `view.card is Card.STORM` is never true."""
    names = {name for kind in GameEnum.__subclasses__() for name in kind.__members__}
    for function in _reached(_own_members(bot)):
        if not any(isinstance(value, GameEnumType) for _, value in _uses(function)):
            continue
        for code in _codes(function.__code__):
            for operand, step in pairwise(dis.get_instructions(code)):
                is_test = (operand.opname, step.opname) == ("LOAD_ATTR", "IS_OP")
                if is_test and operand.argval in names:
                    raise InputError(
                        f"{code.co_filename}, line {_line_of(step, code)}: {bot.__name__} compares "
                        f"with {operand.argval} by `is`, which fails for numbers. Write == or !=."
                    )


def hash_of_class(bot: type) -> str:
    """Changes with the code and with the values that it reads, which compiling freezes."""
    functions = _reached(_own_members(bot))
    parts: list[object] = [
        (name, value)
        for ancestor in bot.__mro__
        for name, value in vars(ancestor).items()
        if not (name.startswith("__") or callable(value) or hasattr(value, "__get__"))
    ]
    for function in functions:
        parts += [function.__name__, function.__defaults__, function.__kwdefaults__]
        for code in _codes(function.__code__):
            constants = [value for value in code.co_consts if not isinstance(value, CodeType)]
            parts += [code.co_code, code.co_names, constants]
        parts += [_content(value) for _, value in _uses(function)]
    parts += [f"{ancestor.__module__}.{ancestor.__name__}" for ancestor in bot.__mro__[1:]]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _content(value: Any) -> object:
    if callable(value) or isinstance(value, ModuleType):
        return getattr(value, "__name__", None)
    if hasattr(value, "dtype") and hasattr(value, "tobytes"):
        return value.tobytes()  # The repr of an array leaves out its middle.
    return value, getattr(value, "__dict__", None)


def with_helpers_wrapped(function: Any, wrap: Callable[[FunctionType], Any]) -> FunctionType:
    """A copy of a function, in which each of the user's functions that it calls is wrapped.

    The originals stay plain Python, for finding faults.
    """
    wrapped: dict[FunctionType, Any] = {}

    def swap(value: Any) -> Any:
        if not is_users(value):
            return value
        if value not in wrapped:
            copy(value)
        return wrapped[value]

    def copy(original: FunctionType) -> FunctionType:
        code, scope = original.__code__, dict(original.__globals__)
        cells = tuple(CellType() for _ in code.co_freevars)
        twin = FunctionType(code, scope, original.__name__, original.__defaults__, cells)
        wrapped[original] = wrap(twin)
        named = {name for inner in _codes(code) for name in inner.co_names}
        scope.update({name: swap(scope[name]) for name in named & scope.keys()})
        for name, value in _enclosed(original).items():
            cells[code.co_freevars.index(name)].cell_contents = swap(value)
        return twin

    return copy(function)
