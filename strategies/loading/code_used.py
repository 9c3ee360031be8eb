"""Follows a bot's decisions to the functions and values that they use."""

import dis
import hashlib
import io
import random
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

from simulator.basics.enums import GameEnum, GameEnumType
from simulator.basics.errors import InputError
from strategies.loading.chance import is_stand_in
from strategies.loading.reach import (
    BOOKKEEPING,
    BOT_MODULE,
    Reach,
    codes_in,
    enclosed,
    is_array,
    is_users,
    named_by,
)

CHANCE_MODULES = ("random", "secrets", "numpy.random")
# An address, or a set of texts, reads differently in each process.
UNSTEADY = re.compile(r" at 0x[0-9a-fA-F]+|\{'[^']*', '")
SET_OF_TEXTS = (
    "loops over a set of texts, whose order differs in each process, so no run can be repeated. "
    "Use a list, or sorted(...)"
)
CAN_A_CARD = (
    "passes a card to can, which takes it for another action. Pass play_action(card) or "
    "attack_action(card, seat)"
)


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
    scope = function.__globals__ | enclosed(function)
    for code in codes_in(function.__code__):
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


def names_used_by(bot: type) -> set[str]:
    return _names_in(_own_members(bot))


def names_reached_from(bot: type, methods: Iterable[str]) -> list[str]:
    """These, the names that they use, and so on through the methods that have those names."""
    names = list(methods)
    for name in names:
        members = (_undecorated(vars(ancestor).get(name)) for ancestor in bot.__mro__)
        names += _names_in(members).difference(names)
    return names


def _names_in(functions: Iterable[object]) -> set[str]:
    codes = [code for each in _reached(functions) for code in codes_in(each.__code__)]
    return {name for code in codes for name in code.co_names}


def _own_members(bot: type) -> list[object]:
    members = [member for ancestor in bot.__mro__ for member in vars(ancestor).items()]
    return [_undecorated(member) for name, member in members if not BOOKKEEPING.fullmatch(name)]


def _is_outside_chance(value: object) -> bool:
    if is_stand_in(value):
        return False
    if isinstance(value, ModuleType):
        return value.__name__ in CHANCE_MODULES
    owner = getattr(value, "__self__", value)
    modules = (type(owner).__module__, getattr(value, "__module__", None))
    return isinstance(owner, random.Random) or any(
        isinstance(module, str) and (module in CHANCE_MODULES or module.startswith("numpy.random"))
        for module in modules
    )


def _is_given_stand_in(function: FunctionType, value: object) -> bool:
    """In a bot's file, even an `import random` inside a function gives ours."""
    is_random = isinstance(value, ModuleType) and value.__name__ == "random"
    return is_random and function.__module__.startswith(BOT_MODULE)


def refuse_outside_chance(bot: type) -> None:
    members = _own_members(bot)
    places = [f"{bot.__name__} holds" for member in members if _is_outside_chance(member)]
    places += [
        f"{function.__code__.co_filename}, line {line}: {bot.__name__} uses"
        for function in _reached(members)
        for line, value in _uses(function)
        if _is_outside_chance(value) and not _is_given_stand_in(function, value)
    ]
    if places:
        raise InputError(
            f"{places[0]} random numbers that do not follow the seed, so no run could be "
            "repeated. Write `import random` at the top, and call such as random.choice(...) in "
            "the decision; or use random_choice(self.luck, view)."
        )


def refuse_is_on_names(bot: type) -> None:
    """A view holds plain numbers, so in plain Python `view.card is Card.STORM` is never true."""
    names = {name for kind in GameEnum.__subclasses__() for name in kind.__members__}
    for function in _reached(_own_members(bot)):
        if not any(isinstance(value, GameEnumType) for _, value in _uses(function)):
            continue
        for code in codes_in(function.__code__):
            for operand, step in pairwise(dis.get_instructions(code)):
                is_test = (operand.opname, step.opname) == ("LOAD_ATTR", "IS_OP")
                if is_test and operand.argval in names:
                    raise InputError(
                        f"{code.co_filename}, line {_line_of(step, code)}: {bot.__name__} compares "
                        f"with {operand.argval} by `is`, which fails for numbers. Write == or !=."
                    )


def mistakes_in(functions: Iterable[FunctionType]) -> Iterator[tuple[str, int, str]]:
    """Mistakes that raise nothing, where they are plain to see: the file, line and words."""
    for function in functions:
        for code in codes_in(function.__code__):
            steps = [step for step in dis.get_instructions(code) if step.opname != "PUSH_NULL"]
            for place, (operand, step) in enumerate(pairwise(steps)):
                items, line = operand.argval, _line_of(operand, code)
                if operand.opname == "LOAD_GLOBAL":
                    items = function.__globals__.get(items)
                is_loop = step.opname == "GET_ITER" and isinstance(items, set | frozenset)
                if is_loop and sum(isinstance(item, str) for item in items) > 1:
                    yield code.co_filename, line, SET_OF_TEXTS
                called_with = [each.argval for each in steps[max(place - 3, 0) : place]][::2]
                if called_with == ["can", "Card"] and step.opname in ("PRECALL", "CALL"):
                    yield code.co_filename, line, CAN_A_CARD


def iterators_shared_by(
    reach: Reach, start: Mapping[str, Any], again: Mapping[str, Any]
) -> list[str]:
    """Their names. One such as `itertools.cycle` moves on with no change that we could see."""
    shared = list(named_by(reach.functions))
    shared += [(name, value) for name, value in start.items() if value is again.get(name)]
    return [
        n for n, each in shared if isinstance(each, Iterator) and not isinstance(each, io.IOBase)
    ]


def may_follow_hashes(bot: type) -> bool:
    """Whether it has anything whose order or value can differ from one process to the next."""
    reach = Reach(bot)
    codes = [code for function in reach.functions for code in codes_in(function.__code__)]
    steps = {step.opname for code in codes for step in dis.get_instructions(code)}
    has_sets = "BUILD_SET" in steps or set in reach.callables or frozenset in reach.callables
    return has_sets or bool(reach.names & {"set", "frozenset", "hash", "id", "keys"})


def hash_of_class(bot: type) -> str:
    """Changes with the code and with the values that it reads, which compiling freezes.

    Stored runs hold it, so `Reach`, which sees more, cannot take its place.
    """
    functions = _reached(_own_members(bot))
    parts: list[object] = [
        (name, value)
        for ancestor in bot.__mro__
        for name, value in vars(ancestor).items()
        if not (name.startswith("__") or callable(value) or hasattr(value, "__get__"))
    ]
    for function in functions:
        parts += [function.__name__, function.__defaults__, function.__kwdefaults__]
        for code in codes_in(function.__code__):
            constants = [value for value in code.co_consts if not isinstance(value, CodeType)]
            parts += [code.co_code, code.co_names, constants]
        parts += [_content(value) for _, value in _uses(function)]
    parts += [f"{ancestor.__module__}.{ancestor.__name__}" for ancestor in bot.__mro__[1:]]
    text = repr(parts)
    return Reach(bot).digest if UNSTEADY.search(text) else hashlib.sha256(text.encode()).hexdigest()


def _content(value: Any) -> object:
    if callable(value) or isinstance(value, ModuleType):
        return getattr(value, "__name__", None)
    if is_array(value):
        return value.tobytes()  # The repr of an array leaves out its middle.
    return value, getattr(value, "__dict__", None)
