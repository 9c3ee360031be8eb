"""Works out, before any game, what the names in one of a bot's functions stand for."""

import ast
import builtins
import inspect
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, EnumType
from types import FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from simulator.basics.structs import Fields
from strategies.loading.reach import enclosed

UNKNOWN: Any = object()  # Only the game will tell.
MISSING: Any = object()
DICTS, SETS = (dict, MappingProxyType), (set, frozenset)


@dataclass(frozen=True)
class Method:
    """A function that is to be passed `self`."""

    function: Any
    is_property: bool = False


@dataclass(frozen=True)
class Owner:
    """The bot that `self` is."""

    bot: type
    layout: Fields
    start: Mapping[str, Any]


class Names:
    def __init__(
        self, function: FunctionType, variables: set[str], owner: Owner, self_name: str | None
    ) -> None:
        self.outer = vars(builtins) | function.__globals__ | enclosed(function)
        self.variables, self.self_name, self._owner = variables, self_name, owner

    def value_of(self, node: ast.AST) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name not in self.variables:
                return self.outer.get(name, MISSING)
            case ast.Attribute(ast.Name(self.self_name), name):
                if name in dict(self._owner.layout.stored):
                    return UNKNOWN
                return self._owner.start.get(name, self._member(name, self._owner.bot.__mro__))
            case ast.Attribute(ast.Call(ast.Name("super"), []), name) if self.self_name:
                order = self._owner.bot.__mro__
                if self.outer.get("__class__") in order:
                    return self._member(name, order[order.index(self.outer["__class__"]) + 1 :])
            case ast.Attribute(base, name):
                value = self.value_of(base)
                if not _is_open(value) and type(value) not in (list, tuple, np.ndarray, *DICTS):
                    return _attribute(value, name)
            case ast.Subscript(base, index):
                value, key = self.value_of(base), self.value_of(index)
                with suppress(LookupError, TypeError):
                    return value[key] if type(value) in (list, tuple, *DICTS) else UNKNOWN
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return -number
            case ast.Dict(keys, values):
                parts = [UNKNOWN if key is None else self._literal(key) for key in (*keys, *values)]
                if not any(map(_is_open, parts)):
                    with suppress(TypeError):
                        return dict(zip(parts[: len(keys)], parts[len(keys) :], strict=True))
        return UNKNOWN

    def _literal(self, node: ast.expr) -> Any:
        if not isinstance(node, ast.Tuple):
            return self.value_of(node)
        items = tuple(map(self._literal, node.elts))
        return UNKNOWN if any(map(_is_open, items)) else items

    def _member(self, name: str, classes: tuple[type, ...]) -> Any:
        found = next((vars(each)[name] for each in classes if name in vars(each)), MISSING)
        if isinstance(found, property):
            return Method(found.fget, is_property=True)
        if isinstance(found, staticmethod):
            return found.__func__
        return Method(found) if isinstance(found, FunctionType) else found


def _attribute(owner: object, name: str) -> Any:
    """Only what is stored. What is worked out each time, as by a property, is no constant."""
    if isinstance(owner, ModuleType | EnumType) or (isinstance(owner, Enum) and name == "value"):
        return getattr(owner, name, MISSING)
    static = inspect.getattr_static(owner, name, MISSING)
    if isinstance(static, FunctionType) and not isinstance(owner, type):
        return getattr(owner, name)  # A method of something other than the bot.
    is_stored = type(static).__name__ in ("staticmethod", "member_descriptor", "_tuplegetter")
    return getattr(owner, name, MISSING) if is_stored else static


def _is_open(value: object) -> bool:
    return value is UNKNOWN or value is MISSING or isinstance(value, Method)


def has_list(value: object) -> bool:
    return isinstance(value, list) or (isinstance(value, tuple) and any(map(has_list, value)))


def frozen(value: Any) -> Any:
    """A constant as compiled code can hold it, or UNKNOWN. Nothing can change it there."""
    if value is None or isinstance(value, int | float | str | Enum | np.ndarray | np.generic):
        return value
    if not isinstance(value, tuple | list) or value == []:
        return UNKNOWN
    items = [*map(frozen, value)]
    if any(item is UNKNOWN for item in items):
        return UNKNOWN
    if isinstance(value, list) and {*map(type, items)} == {int, float}:
        items = [*map(float, items)]  # A tuple that is indexed must hold one type.
    return value._make(items) if hasattr(value, "_make") else tuple(items)
