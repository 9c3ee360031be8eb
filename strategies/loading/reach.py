"""All the code and values that a bot can reach, described so that any change to them shows."""

import dis
import hashlib
import os
import re
import site
import sys
import sysconfig
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from simulator.native import MARKED

BOT_MODULE = "vm_sim_bot_"
OUR_PACKAGES = ("simulator", "strategies", "vm_sim")
LIBRARY_FOLDERS = tuple(
    folder + os.sep
    for folder in (
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
)
# Their functions and classes change only with a version.
SETTLED_PACKAGES = {*OUR_PACKAGES, *sys.stdlib_module_names, "numpy"}
PLAIN_VALUES = (type(None), bool, int, float, complex, str, bytes, range, type(...))
# An address, or a set of texts, reads differently in each process.
UNSTEADY = re.compile(r" at 0x[0-9a-fA-F]+|\{'[^']*', '")
# Python's own notes on a class. From 3.14 on, annotations are such a function, full of addresses.
BOOKKEEPING = re.compile(
    r"__(annotat.*|dataclass.*|dict|weakref|module|static_attributes|firstlineno|slotnames)__"
)


def package_of(value: object) -> str:
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return (name if isinstance(name, str) else type(value).__module__).partition(".")[0]


def is_users(value: object) -> bool:
    """Whether this is a plain function that neither vm-sim nor a library defines."""
    return (
        isinstance(value, FunctionType)
        and value not in MARKED
        and package_of(value) not in OUR_PACKAGES
        and not value.__code__.co_filename.startswith((*LIBRARY_FOLDERS, "<frozen"))
    )


def is_users_class(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return package_of(kind) not in SETTLED_PACKAGES and not file.startswith(LIBRARY_FOLDERS)


def _is_array(value: object) -> bool:
    """Its class is asked, as some objects answer to any name."""
    return hasattr(type(value), "dtype") and hasattr(type(value), "tobytes")


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def names_in(*functions: FunctionType) -> set[str]:
    """Of globals and attributes, in their code."""
    codes = (code for function in functions for code in codes_in(function.__code__))
    return {name for code in codes for name in code.co_names}


def enclosed(function: FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # Not assigned yet.
            values[name] = cell.cell_contents
    return values


def named_by(functions: Iterable[FunctionType]) -> Iterator[tuple[str, Any]]:
    """Each value from outside that one of these names, with its name."""
    for function in functions:
        scope = function.__globals__
        named = {name: scope[name] for name in names_in(function) & scope.keys()}
        for name, value in [*sorted(named.items()), *enclosed(function).items()]:
            if name not in ("__builtins__", "__name__"):
                yield name, value


def _attributes_of(value: object) -> tuple[Any, ...]:
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    held = vars(value) if type(value).__dictoffset__ else {}  # __getattr__ may answer to any name.
    return *held.items(), *(getattr(value, name, None) for name in slots)


class Reach:
    """It errs towards too much: any attribute of a module counts if the code has that name."""

    def __init__(self, root: object) -> None:
        self.functions: list[FunctionType] = []  # the user's
        self.names: set[str] = set()  # of globals and attributes, in their code
        self.callables: list[object] = []  # ours, and libraries'
        self.values: list[tuple[str, str]] = []  # each name, with a description of its value
        self.is_complete = True  # False if some value cannot be described in full
        self._numbers: dict[int, tuple[int, object]] = {}
        self._waiting: deque[Any] = deque()
        self._modules: list[tuple[ModuleType, set[str]]] = []
        self._add("", root)
        while self._waiting:
            while self._waiting:
                self._open(self._waiting.popleft())
            for module, done in self._modules:
                for name in sorted(self.names - done - {"modules", "__builtins__"}):
                    done.add(name)
                    if name in vars(module) or name in vars(module).get("__all__", ()):
                        self._add(name, getattr(module, name, None))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(ascii(self.values).encode()).hexdigest()

    def _add(self, name: str, value: object) -> None:
        try:
            self.values.append((name, self._describe(value)))
        except RecursionError:
            self.is_complete = False

    def _open(self, owner: Any) -> None:
        if isinstance(owner, ModuleType):
            self._modules.append((owner, set()))
            self.is_complete &= (
                "__getattr__" not in vars(owner) or package_of(owner) in SETTLED_PACKAGES
            )
        elif isinstance(owner, type):
            self._add(owner.__name__, owner.__bases__)
            for name, value in list(vars(owner).items()):
                if not BOOKKEEPING.fullmatch(name):
                    self._add(f"{owner.__name__}.{name}", value)
        else:
            self.functions.append(owner)
            self.names |= names_in(owner)
            self._add(owner.__name__, (owner.__code__, vars(owner)))
            self._add(f"a default of {owner.__name__}", (owner.__defaults__, owner.__kwdefaults__))
            for name, value in named_by([owner]):
                self._add(name, value)

    def _all(self, values: Any) -> str:
        return ",".join(map(self._describe, list(values)))

    def _describe(self, value: Any) -> str:
        kind = type(value)
        if kind in PLAIN_VALUES:
            return hex(value) if kind is int else repr(value)
        if kind is CodeType:
            shape = value.co_argcount, value.co_kwonlyargcount, value.co_exceptiontable
            names = value.co_names, value.co_varnames, value.co_freevars
            return f"code({value.co_code!r}{shape}{names}{self._all(value.co_consts)})"
        if kind is tuple:
            return f"({self._all(value)})"
        if id(value) in self._numbers:
            return f"#{self._numbers[id(value)][0]}"
        self._numbers[id(value)] = len(self._numbers), value
        if isinstance(value, ModuleType):
            self._waiting.append(value)
            return "module" if value.__name__.startswith(BOT_MODULE) else value.__name__
        if is_users(value) or (isinstance(value, type) and is_users_class(value)):
            self._waiting.append(value)
            return str(value.__name__)
        own = _attributes_of(value) if is_users_class(kind) or kind is SimpleNamespace else None
        return f"{self._all([kind is not type and kind, own])}({self._contents(value)})"

    def _contents(self, value: Any) -> str:
        if isinstance(value, Enum):
            return self._all([value.name, value.value])
        if isinstance(value, dict | MappingProxyType):
            return self._all([*value.items(), getattr(value, "default_factory", None)])
        if isinstance(value, set | frozenset):  # The order of texts differs between processes.
            is_ordered = all(isinstance(item, int | float) for item in value)
            return self._all(value if is_ordered else sorted(value, key=repr))
        if isinstance(value, tuple | list | deque):
            return self._all(value)
        if isinstance(value, property):
            return self._all([value.fget, value.fset])
        if isinstance(value, staticmethod | classmethod | MethodType):
            return self._all([value.__func__, getattr(value, "__self__", None)])
        if isinstance(value, partial | cached_property):
            return self._all([value.func, *(getattr(value, n, 0) for n in ("args", "keywords"))])
        if _is_array(value):
            return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        if callable(value) and hasattr(value, "__name__") and package_of(value) in SETTLED_PACKAGES:
            self.callables.append(value)
            return f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', value)}"
        if is_users_class(type(value)) or type(value) is SimpleNamespace:
            return repr(value) if isinstance(value, PLAIN_VALUES) else ""
        home = getattr(value, "__globals__", {}).get("__name__", type(value).__module__)
        is_machinery = type(value).__name__ in ("member_descriptor", "_tuplegetter", "_abc_data")
        self.is_complete &= is_machinery or home in ("dataclasses", "reprlib")
        return self._describe(getattr(value, "__wrapped__", None))


def _undecorated(value: Any) -> Any:
    """The function inside a property, a static method, a cache or the like."""
    if isinstance(value, property):
        return _undecorated(value.fget)
    if isinstance(value, cached_property):
        return value.func
    if isinstance(value, FunctionType | type | ModuleType):
        return value
    return getattr(value, "__func__", None) or getattr(value, "__wrapped__", value)


def members_of(bot: type, only: str | None = None) -> list[object]:
    """What the class and its ancestors define: all of it, or what has this one name."""
    members = [member for ancestor in bot.__mro__ for member in vars(ancestor).items()]
    own = [(name, member) for name, member in members if not BOOKKEEPING.fullmatch(name)]
    return [_undecorated(member) for name, member in own if only in (None, name)]


def steps_in(function: FunctionType) -> list[tuple[int, dis.Instruction]]:
    """Its instructions and those of its inner functions, each with its line."""
    return [
        ((step.positions and step.positions.lineno) or code.co_firstlineno, step)
        for code in codes_in(function.__code__)
        for step in dis.get_instructions(code)
    ]


def values_used(function: FunctionType) -> Iterator[tuple[int, object]]:
    """Each outside value that a function names, with the line; an import gives a bare module."""
    scope = function.__globals__ | enclosed(function)
    latest: object = None
    for line, step in steps_in(function):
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
            yield line, latest


def functions_of(bot: type, only: str | None = None) -> list[FunctionType]:
    """The user's functions among `members_of`, and those that they name, however indirectly."""
    found: list[Any] = [member for member in members_of(bot, only) if is_users(member)]
    for function in found:
        for _, value in values_used(function):
            if is_users(value) and value not in found:
                found.append(value)
    return found


def hash_of_class(bot: type) -> str:
    """Changes with the code and with the values that it reads, which compiling freezes.

    Stored runs hold it, so `Reach`, which sees more, cannot take its place.
    """
    parts: list[object] = [
        (name, value)
        for ancestor in bot.__mro__
        for name, value in vars(ancestor).items()
        if not (name.startswith("__") or callable(value) or hasattr(value, "__get__"))
    ]
    for function in functions_of(bot):
        parts += [function.__name__, function.__defaults__, function.__kwdefaults__]
        for code in codes_in(function.__code__):
            constants = [value for value in code.co_consts if not isinstance(value, CodeType)]
            parts += [code.co_code, code.co_names, constants]
        parts += [_content(value) for _, value in values_used(function)]
    parts += [f"{ancestor.__module__}.{ancestor.__name__}" for ancestor in bot.__mro__[1:]]
    text = repr(parts)
    return Reach(bot).digest if UNSTEADY.search(text) else hashlib.sha256(text.encode()).hexdigest()


def _content(value: Any) -> object:
    if callable(value) or isinstance(value, ModuleType):
        return getattr(value, "__name__", None)
    if _is_array(value):
        return value.tobytes()  # The repr of an array leaves out its middle.
    return value, getattr(value, "__dict__", None)
