"""Rewrites a bot's everyday Python into the plainer kind that Numba compiles.

Each method, nested function, lambda and comprehension becomes a function of its own, which is
passed the variables that it reads. Constants are looked up now. Whatever could not be kept to its
meaning is an obstacle, and the bot stays plain Python.
"""

import ast
import copy
from collections.abc import Callable, Iterable, Mapping
from enum import EnumType
from types import FunctionType
from typing import Any

from simulator.basics.structs import Fields
from simulator.native import MARKED
from strategies.loading.chance import DRAWS
from strategies.loading.compiler import idioms
from strategies.loading.compiler.lifting import HIDDEN, Lifter, is_simple
from strategies.loading.compiler.obstacles import Obstacle, Uncompilable
from strategies.loading.compiler.passes import as_choice
from strategies.loading.compiler.short_lists import new_arena
from strategies.loading.compiler.trees import (
    DICTS,
    MISSING,
    SETS,
    UNKNOWN,
    Method,
    Owner,
    call,
    define,
    filled,
    frozen,
    load,
    tree_of,
)
from strategies.loading.reach import OUR_PACKAGES, is_users, package_of

Wrap = Callable[[FunctionType, bool], Any]


class Rewriter:
    """`wrap` makes a function callable from compiled code, and is told whether it is the user's."""

    def __init__(
        self, bot: type, layout: Fields, start: Mapping[str, Any], wrap: Wrap, short_lists: bool
    ) -> None:
        self.owner, self.wrap, self.short_lists = Owner(bot, layout, start), wrap, short_lists
        self.obstacles: list[Obstacle] = []
        self.has_made_lists = self.has_frozen_lists = False
        self._done: dict[tuple[Any, bool], Any] = {}

    def decision(self, name: str) -> Any:
        """A wrapped function of `self` and the view. Raises `Uncompilable`."""
        method = getattr(self.owner.bot, name)
        file, line = method.__code__.co_filename, method.__code__.co_firstlineno
        if name in self.owner.start:
            self.obstacles.append(Obstacle(file, line, f"self.{name} is given another value"))
        hidden = "self.luck, new_arena(), " if is_users(method) else ""
        scope = {"as_choice": as_choice, "new_arena": new_arena}
        try:
            scope["decide"] = self.users(method, True) if hidden else self.ours(method)
        except Exception:  # Python has more forms than are foreseen here, and can play them all.
            self.obstacles.append(Obstacle(file, line, "compiled code cannot do all of this"))
        if self.obstacles:
            raise Uncompilable(self.obstacles)
        body = filled(f"return as_choice(decide({hidden}self, view))")
        return self.wrap(FunctionType(define(["self", "view"], body, file, line), scope), False)

    def ours(self, function: Any) -> Any:
        twin = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
        return self._done.setdefault((function, False), self.wrap(twin, False))

    def users(self, function: FunctionType, is_method: bool) -> Any:
        key, code = (function, is_method), function.__code__
        if key not in self._done:
            self._done[key] = MISSING
            tree = tree_of(function)
            if tree and not (tree.args.vararg or tree.args.kwarg):
                self._done[key] = Visitor(self, function, tree, is_method).rewritten()
                return self._done[key]
            reason = "*arguments do not compile" if tree else "its text is not in a file"
        elif self._done[key] is MISSING:
            reason = "compiled code cannot call a function from itself"
        else:
            return self._done[key]
        self.obstacles.append(Obstacle(code.co_filename, code.co_firstlineno, reason))
        return None


class Visitor(Lifter):
    def visit(self, node: Any) -> Any:
        outer, self._line = self._line, getattr(node, "lineno", self._line)
        result: Any
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and (
            (value := self._names.value_of(node)) is not UNKNOWN
        ):
            result = self._constant(value, node)
        elif type(node) in idioms.UNCOMPILED:
            self._refuse(idioms.UNCOMPILED[type(node)])
            result = self.generic_visit(node)
        else:
            result = node if isinstance(node, ast.pattern) else super().visit(node)
        if "lineno" in result._attributes:
            result.lineno = self._line
        self._line = outer
        return result

    def _constant(self, value: Any, node: Any) -> Any:
        shown = ast.unparse(node)
        if value is MISSING:
            return self._refuse(f"{shown} has no value as a game begins")
        if type(value) in (*DICTS, *SETS):
            return self._refuse(f"{shown}: {idioms.NO_COLLECTIONS}")
        if not isinstance(node.ctx, ast.Load):
            return self._refuse(f"it changes {shown}, which is no number or row of them in self")
        if isinstance(value, Method) and value.is_property:
            return self._call_function(value, [], [])
        if (held := frozen([*value] if isinstance(value, EnumType) else value)) is UNKNOWN:
            return self._refuse(f"compiled code cannot use {shown}")
        self._note_lists([value])
        return self._global(held)

    def _iterable(self, node: ast.expr) -> ast.expr:
        """For what is only looped over or searched, and so need not be a list."""
        value = self._names.value_of(node)
        match node:
            case ast.Call(ast.Attribute(base, "keys" | "values" | "items" as part), []):
                if type(table := self._names.value_of(base)) in DICTS:
                    value = [*getattr(table, part)()]
            case ast.List(items) if items and all(self._is_whole(item) for item in items):
                return self._expression(ast.Tuple(items, ast.Load()))
        if isinstance(node, ast.Call) and _is_our_iterable(
            helper := self._names.value_of(node.func)
        ):
            return ast.Call(self._global(helper), *self._arguments(node.args, node.keywords))
        is_steady = type(value) in SETS and all(isinstance(item, int) for item in value)
        if (type(value) in (list, *DICTS) or is_steady) and frozen([*value]) is not UNKNOWN:
            self._note_lists(value)
            return self._global(frozen([*value]))
        return self._expression(node)

    def _is_whole(self, node: ast.expr) -> bool:
        return isinstance(self._names.value_of(node), int)

    def _expression(self, node: ast.expr) -> ast.expr:
        result: ast.expr = self.visit(node)
        return result

    def visit_For(self, node: ast.For) -> ast.stmt:
        match node.iter:
            case ast.Call(function, [ast.Name() | ast.Attribute() | ast.Subscript() as row], []):
                value_of = self._names.value_of
                if value_of(function) is reversed and value_of(row) is UNKNOWN:
                    return self._backwards(node, row)
        target, items = self.visit(node.target), self._iterable(node.iter)
        return ast.For(target, items, self._block(node.body), self._block(node.orelse))

    def _backwards(self, node: ast.For, row: ast.expr) -> ast.stmt:
        """Not over a copy, as the loop may change the list."""
        template = idioms.BACKWARDS.format(next(self._numbers))
        steps: Any = filled(template, ROW=self.visit(row), TARGET=self.visit(node.target))
        steps[-1].body += self._block(node.body)
        steps[-1].orelse = self._block(node.orelse)
        return ast.If(ast.Constant(True), steps, [])

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self.visit(ast.Assign([node.target], node.value)) if node.value else ast.Pass()

    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        return ast.Raise(self._global(ValueError))  # Plain Python will give the real error.

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        return ast.Assert(self.visit(node.test))

    def visit_Name(self, node: ast.Name) -> ast.expr:
        is_function = node.id in self._nested
        return self._refuse("a function can be passed on only as key=") if is_function else node

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        return self._loop("list", ast.GeneratorExp(node.elt, node.generators))

    def visit_Compare(self, node: ast.Compare) -> Any:
        match node:
            case ast.Compare(item, [ast.In() | ast.NotIn()], [among]):
                if isinstance(among, ast.Set):
                    among = ast.Tuple(among.elts, ast.Load())
                is_call = isinstance(among, ast.Call)  # One of our iterables cannot be searched.
                among = self.visit(among) if is_call else self._iterable(among)
                return ast.Compare(self.visit(item), node.ops, [among])
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        table = self._names.value_of(node.value)
        if type(table) in DICTS and isinstance(node.ctx, ast.Load):
            return self._look_up(table, node.slice, None)
        if type(table) is list and not isinstance(node.slice, ast.Slice):
            return ast.Subscript(self._iterable(node.value), self.visit(node.slice), node.ctx)
        return self.generic_visit(node)

    def _arguments(self, plain: list[ast.expr], named: list[ast.keyword]) -> tuple[Any, Any]:
        return [*map(self.visit, plain)], [*map(self.visit, named)]

    def visit_Call(self, node: ast.Call) -> Any:
        callee, named = self._names.value_of(node.func), {k.arg: k.value for k in node.keywords}
        match node.func:
            case ast.Lambda() if is_simple(node.func):
                return self._call_nested(node.func, node)
            case ast.Name(name) if name in self._nested:
                tree, self._nested[name] = self._nested[name], None
                result = self._call_nested(tree, node)
                self._nested[name] = tree
                return result
            case ast.Attribute(base, "get") if len(node.args) in (1, 2) and not named:
                if type(table := self._names.value_of(base)) in DICTS:
                    return self._look_up(table, *[*node.args, ast.Constant(None)][:2])
            case ast.Attribute(ast.Name() as base, "sort") if not node.args:
                if named.keys() <= {"key", "reverse"}:
                    return self._lifted(
                        {"_vm_given": self._sorted(self.visit(base), named)}, [ast.Pass()]
                    )
        if callee is UNKNOWN:
            if isinstance(node.func, ast.Attribute) and node.func.attr in idioms.LIST_METHODS:
                return self.generic_visit(node)
            before = len(self._rewriter.obstacles)
            self.generic_visit(copy.deepcopy(node))
            if len(self._rewriter.obstacles) > before:
                return node
        elif any(callee is each for each in idioms.CONSUMERS) and (
            loop := self._consumed(callee, node, named)
        ):
            return loop
        elif _is_our_iterable(callee):
            return self._loop("list", node)  # As plain Python it gives a list.
        elif result := self._call_function(callee, node.args, node.keywords):
            return result
        else:
            self._arguments([a for a in node.args if not isinstance(a, ast.JoinedStr)], [])
        return self._refuse(f"compiled code cannot call {ast.unparse(node.func)}")

    def _call_function(self, callee: Any, plain: list[ast.expr], named: list[ast.keyword]) -> Any:
        rewriter, first = self._rewriter, []
        if is_method := isinstance(callee, Method):
            callee, first = callee.function, [self._names.self_name or ""]
        draw = next((name for name in idioms.RANDOM_FORMS if callee is DRAWS[name]), None)
        if draw:
            callee, first = rewriter.ours(idioms.RANDOM_FORMS[draw]), HIDDEN[:1]
        elif is_users(callee):
            is_method |= bool(plain) and getattr(plain[0], "id", "") == self._names.self_name
            callee, first = rewriter.users(callee, is_method), HIDDEN + first
        elif isinstance(callee, FunctionType) and "." in callee.__qualname__:  # Such as Bot.sail.
            if package_of(callee) not in OUR_PACKAGES:
                return None
            callee = rewriter.ours(callee)
        elif callee in (len, zip, enumerate) and not named:
            is_length = callee is len and isinstance(plain[0], ast.Call)
            items = [self.visit(each) if is_length else self._iterable(each) for each in plain]
            return call(self._global(callee), *items)
        elif not _is_compiled_as_it_is(callee):
            return None
        plain, named = self._arguments(plain, named)
        return ast.Call(self._global(callee), [*map(load, first), *plain], named)

    def _consumed(self, builtin: Any, node: ast.Call, named: dict[Any, ast.expr]) -> Any:
        """The loop for a call of `min`, `any` or the like. None if it is left to Numba."""
        (most, names), plain = idioms.CONSUMERS[builtin], node.args
        if builtin in (min, max) and len(plain) > 1 and named:
            plain = [ast.Tuple(plain, ast.Load())]
        if not (0 < len(plain) <= most and named.keys() <= names):
            return None
        if builtin is next and not isinstance(plain[0], ast.GeneratorExp):
            return None
        if builtin is sorted:
            return self._sorted(self._loop("list", plain[0]), named)
        if builtin is reversed:
            turn_round = self._global(self._rewriter.ours(idioms.turn_round))
            return call(self._global(iter), call(turn_round, self._loop("list", plain[0])))
        given = plain[1] if plain[1:] else named.get("default", named.get("start"))
        given = given or (ast.Constant(0) if builtin is sum else None)
        kind = "list" if builtin is tuple else builtin.__name__
        return self._loop(kind, plain[0], named.get("key"), given)


def _is_our_iterable(callee: object) -> bool:
    returns = getattr(callee, "__annotations__", {}) if isinstance(callee, FunctionType) else {}
    return getattr(returns.get("return"), "__origin__", None) is Iterable and callee in MARKED


def _is_compiled_as_it_is(callee: object) -> bool:
    is_record = (
        isinstance(callee, type) and issubclass(callee, tuple) and hasattr(callee, "_fields")
    )
    is_ours = callable(callee) and package_of(callee) in OUR_PACKAGES and callee in MARKED
    return is_record or is_ours or any(callee is each for each in idioms.SAME_COMPILED)
