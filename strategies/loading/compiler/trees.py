"""Syntax trees: finding a function's, making new ones, and looking up the constants in them."""

import ast
import builtins
import inspect
import linecache
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, EnumType
from itertools import count
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from simulator.basics.structs import Fields
from strategies.bot import Bot
from strategies.loading.reach import codes_in, enclosed

COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)


def tree_of(function: FunctionType) -> ast.FunctionDef | None:
    """None unless some text at hand compiles to this very function: a file may have been edited."""
    code = function.__code__
    text = function.__globals__.get("__source__")
    with suppress(SyntaxError, ValueError):
        module = ast.parse(text or "".join(linecache.getlines(code.co_filename)))
        # A notebook compiles one statement at a time, which can give other instructions.
        for body in (module.body, *([statement] for statement in module.body)):
            part = ast.Module(body, [])
            made = codes_in(compile(part, code.co_filename, "exec", dont_inherit=True))
            if _essence(code) in map(_essence, made):
                for node in ast.walk(part):
                    if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                        first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                        if first == code.co_firstlineno:
                            return node
    return None


def _essence(code: CodeType) -> object:
    constants = [_essence(c) if isinstance(c, CodeType) else (type(c), c) for c in code.co_consts]
    return code.co_firstlineno, code.co_code, code.co_names, code.co_varnames, constants


def bindings_in(*nodes: ast.AST) -> Iterator[str]:
    """Each name that is given a value, as often as it is."""
    for node in (inner for each in nodes for inner in ast.walk(each)):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.FunctionDef | ast.MatchAs | ast.MatchStar) and node.name:
            yield node.name


def name_apart(function: ast.FunctionDef) -> None:
    """Gives the variables of each inner scope names of their own, innermost first."""
    numbers = count()
    for scope in reversed([*ast.walk(function)][1:]):
        parts: list[ast.AST]
        if isinstance(scope, COMPREHENSIONS):
            own = set(bindings_in(*(each.target for each in scope.generators)))
            first, *rest = scope.generators  # The first `in` belongs to the outer scope.
            results = [each for each in ast.iter_child_nodes(scope) if isinstance(each, ast.expr)]
            parts = [*results, first.target, *first.ifs, *rest]
        elif isinstance(scope, ast.Lambda | ast.FunctionDef):
            parts = [scope.args, *(scope.body if isinstance(scope.body, list) else [scope.body])]
            own = set(bindings_in(*parts))
        else:
            continue
        suffix = f"__vm{next(numbers)}"
        for node in (inner for part in parts for inner in ast.walk(part)):
            for field in ("id", "arg", "name"):
                if not isinstance(node, ast.keyword) and getattr(node, field, None) in own:
                    setattr(node, field, getattr(node, field) + suffix)


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def call(function: ast.expr, *arguments: ast.expr) -> ast.Call:
    return ast.Call(function, list(arguments), [])


def filled(template: str, **parts: ast.expr) -> list[ast.stmt]:
    """A template's statements, with these trees for its names. They have no lines yet."""

    class Filler(ast.NodeTransformer):
        def visit(self, node: Any) -> Any:
            if isinstance(node, ast.Name) and node.id in parts:
                return parts[node.id]
            for name in node._attributes:
                delattr(node, name)
            return self.generic_visit(node)

    return [Filler().visit(statement) for statement in ast.parse(template).body]


def define(parameters: list[str], body: list[ast.stmt], file: str, line: int) -> CodeType:
    """The code of a function. Whatever has no line of its own gets its parent's."""
    definition: Any = ast.parse(f"def part({', '.join(parameters)}): pass")
    ast.increment_lineno(definition, line - 1)
    definition.body[0].body = body
    _give_lines(definition, line)
    _, code, *_ = codes_in(compile(definition, file, "exec", dont_inherit=True))
    return code


def _give_lines(node: Any, line: int) -> None:
    if "lineno" in node._attributes:
        line = node.lineno = node.end_lineno = getattr(node, "lineno", None) or line
        node.col_offset = node.end_col_offset = 0
    for child in ast.iter_child_nodes(node):
        _give_lines(child, line)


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

    bot: type[Bot]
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
