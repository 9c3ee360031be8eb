"""Rewrites a bot's everyday Python into the plainer kind that Numba compiles.

Each method, nested function, lambda and comprehension becomes a function of its own, which is
passed the variables that it reads. Constants are looked up now. Whatever could not be kept to its
meaning is an obstacle, and the bot stays plain Python.
"""

import ast
import copy
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from enum import EnumType
from itertools import count
from types import FunctionType
from typing import Any

from simulator.native import MARKED
from strategies.loading.chance import DRAWS
from strategies.loading.compiler import idioms, trees
from strategies.loading.compiler.obstacles import Obstacle, Uncompilable
from strategies.loading.compiler.passes import as_choice
from strategies.loading.compiler.short_lists import blank, finish, new_arena, put, start
from strategies.loading.compiler.trees import DICTS, UNKNOWN, call, define, filled, frozen, load
from strategies.loading.reach import OUR_PACKAGES, is_users, package_of

Wrap = Callable[[FunctionType, bool], Any]
Given = ast.expr | None  # an argument that a call may leave out
# Every rewritten function is passed these first.
HIDDEN = ["_vm_luck", "_vm_arena"]
TOOLS = {"_vm_blank": blank, "_vm_start": start, "_vm_put": put, "_vm_finish": finish}
TOOLS |= {"_vm_range": range, "_vm_len": len}  # A bot may have its own `range`.


class Rewriter:
    """`wrap` makes a function callable from compiled code, and is told whether it is the user's."""

    def __init__(self, owner: trees.Owner, wrap: Wrap, short_lists: bool) -> None:
        self.owner, self.wrap, self.short_lists = owner, wrap, short_lists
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
        own = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
        return self._done.setdefault((function, False), self.wrap(own, False))

    def users(self, function: FunctionType, is_method: bool) -> Any:
        key, code = (function, is_method), function.__code__
        if key not in self._done:
            self._done[key] = trees.MISSING
            tree = trees.tree_of(function)
            if tree and not (tree.args.vararg or tree.args.kwarg):
                self._done[key] = Visitor(self, function, tree, is_method).rewritten()
                return self._done[key]
            reason = "*arguments do not compile" if tree else "its text is not in a file"
        elif self._done[key] is trees.MISSING:
            reason = "compiled code cannot call a function from itself"
        else:
            return self._done[key]
        self.obstacles.append(Obstacle(code.co_filename, code.co_firstlineno, reason))
        return None


class Visitor(ast.NodeTransformer):
    """Makes a function for one of the user's, and one for each loop or lambda inside it."""

    def __init__(
        self, rewriter: Rewriter, function: FunctionType, tree: ast.FunctionDef, is_method: bool
    ) -> None:
        self._rewriter, self._function, self._tree = rewriter, function, tree
        trees.name_apart(tree)
        self._parameters = _parameters_of(tree)
        times = Counter([*self._parameters, *trees.bindings_in(*tree.body)])
        first = self._parameters[0] if is_method and self._parameters else None
        self_name = first if first and times[first] == 1 else None
        variables = {*times, "_vm_item", "_vm_sorted"}
        self._names = trees.Names(function, variables, rewriter.owner, self_name)
        self._scope = self._names.outer | TOOLS
        self._line, self._numbers = tree.lineno, count()
        self._nested: dict[str, Any] = {}  # by name: a function's tree, or None while rewriting it
        self._set_aside(tree, times)

    def rewritten(self) -> Any:
        named = self._function.__kwdefaults__ or {}
        defaults = [*(self._function.__defaults__ or ())]
        defaults += [named.get(each.arg, UNKNOWN) for each in self._tree.args.kwonlyargs]
        if any(isinstance(each, list) or frozen(each) is UNKNOWN for each in defaults):
            self._refuse("each default must be a number or a tuple")
        return self._define(self._parameters, self._block(self._tree.body), tuple(defaults))

    def _set_aside(self, tree: ast.FunctionDef, times: Mapping[str, int]) -> None:
        """Takes out the inner functions and constant dicts whose names never change."""
        for place, statement in enumerate(tree.body):
            match statement:
                case ast.FunctionDef(name, decorator_list=[]) if times[name] == 1:
                    inner: Any = statement
                case ast.Assign([ast.Name(name)], ast.Lambda() | ast.Dict()) if times[name] == 1:
                    inner = statement.value
                case _:
                    continue
            if isinstance(inner, ast.Dict) and self._names.value_of(inner) is not UNKNOWN:
                self._names.outer[name] = self._names.value_of(inner)
                self._names.variables.remove(name)
            elif not isinstance(inner, ast.Dict) and _is_simple(inner):
                self._nested[name] = inner
            else:
                continue
            tree.body[place] = ast.Pass()

    def _define(self, names: list[str], body: list[ast.stmt], defaults: Any = None) -> Any:
        if self._rewriter.obstacles:
            return None
        code = define([*HIDDEN, *names], body, self._function.__code__.co_filename, self._line)
        function = FunctionType(code, self._scope, self._function.__name__, defaults or None)
        return self._rewriter.wrap(function, True)

    def _global(self, value: object) -> ast.Name:
        name = f"_vm_constant_{next(self._numbers)}"
        self._scope[name] = value
        return load(name)

    def _note_lists(self, values: Iterable[object]) -> None:
        """For constants that the code is given whole. Their lists become tuples."""
        self._rewriter.has_frozen_lists |= any(map(trees.has_list, values))

    def _lifted(self, given: dict[str, ast.expr], body: list[ast.stmt]) -> ast.Call:
        """A call of a new function, which is passed `given`, and the variables that it reads."""
        nodes = [node for statement in body for node in ast.walk(statement)]
        if any(isinstance(node, ast.NamedExpr) for node in nodes):
            self._refuse(":= does not compile here; assign on a line of its own")
        read = {node.id for node in nodes if isinstance(node, ast.Name)} & self._names.variables
        outer = sorted(read - {*given, *trees.bindings_in(*body)})
        function = self._global(self._define([*given, *outer], body))
        return call(function, *map(load, HIDDEN), *given.values(), *map(load, outer))

    def _refuse(self, reason: str) -> ast.expr:
        file = self._function.__code__.co_filename
        self._rewriter.obstacles.append(Obstacle(file, self._line, reason))
        return ast.Constant(0)

    def _block(self, statements: Iterable[ast.stmt]) -> list[ast.stmt]:
        return [self.visit(statement) for statement in statements]

    def _look_up(self, table: Mapping[Any, Any], key: ast.expr, default: ast.expr | None) -> Any:
        given = {"_vm_key": self.visit(key)}
        given |= {"_vm_given": self.visit(default)} if default else {}
        body = []
        self._note_lists(table.values())
        for pair in map(frozen, table.items()) if table else [UNKNOWN]:
            if pair is UNKNOWN:
                return self._refuse(idioms.NO_COLLECTIONS)
            key, value = map(self._global, pair)
            body += filled("if _vm_key == KEY:\n    return VALUE", KEY=key, VALUE=value)
        return self._lifted(given, body + self._otherwise("OTHERWISE", default))

    def _otherwise(self, template: str, given: ast.expr | None) -> list[ast.stmt]:
        ending = "return _vm_given" if given else "raise ERROR"
        return filled(template.replace("OTHERWISE", ending), ERROR=self._global(ValueError))

    def _call_nested(self, tree: ast.FunctionDef | ast.Lambda | None, node: ast.Call) -> ast.expr:
        if tree is None:
            return self._refuse("compiled code cannot call a function from itself")
        names, tree = _parameters_of(tree), copy.deepcopy(tree)
        if node.keywords or len(names) != len(node.args):
            return self._refuse("pass a nested function each of its arguments, without names")
        given = dict(zip(names, map(self.visit, node.args), strict=True))
        body = [ast.Return(tree.body)] if isinstance(tree, ast.Lambda) else tree.body
        return self._lifted(given, self._block(body))

    def _sorted(self, items: ast.expr, named: dict[Any, ast.expr]) -> ast.expr:
        each = ast.comprehension(ast.Name("_vm_item", ast.Store()), load("_vm_sorted"), [], 0)
        keys = self._loop("list", ast.GeneratorExp(_key_of_item(named.get("key")), [each]))
        sort_by = self._global(self._rewriter.ours(idioms.sort_by))
        reverse = self.visit(named.get("reverse", ast.Constant(False)))
        body = filled("return SORT(_vm_sorted, KEYS, _vm_given)", SORT=sort_by, KEYS=keys)
        return self._lifted({"_vm_sorted": items, "_vm_given": reverse}, body)

    def _loop(
        self, kind: str, source: ast.expr, key: Given = None, given: Given = None
    ) -> ast.Call:
        if not isinstance(source, ast.GeneratorExp):
            each = ast.comprehension(ast.Name("_vm_item", ast.Store()), source, [], 0)
            source = ast.GeneratorExp(load("_vm_item"), [each])
        if kind == "list" and self._rewriter.short_lists:
            kind, self._rewriter.has_made_lists = "short list", True
        before, step, after = idioms.LOOPS[kind]
        first = source.generators[0]
        passed = {"_vm_source": self._iterable(first.iter)}
        passed |= {"_vm_given": self.visit(given)} if given else {}
        parts = {"ITEM": self.visit(source.elt), "KEY": self.visit(_key_of_item(key))}
        body = filled(f"_vm_item = ITEM\n{step}", **parts)
        for each in reversed(source.generators):
            for test in reversed(each.ifs):
                body = [ast.If(self.visit(test), body, [])]
            items = load("_vm_source") if each is first else self._iterable(each.iter)
            body = [ast.For(each.target, items, body, [])]
        return self._lifted(passed, filled(before) + body + self._otherwise(after, given))

    def visit(self, node: Any) -> Any:
        outer, self._line = self._line, getattr(node, "lineno", self._line)
        result: Any
        is_name = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
        if is_name and (value := self._names.value_of(node)) is not UNKNOWN:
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
        if value is trees.MISSING:
            return self._refuse(f"{shown} has no value as a game begins")
        if type(value) in (*DICTS, *trees.SETS):
            return self._refuse(f"{shown}: {idioms.NO_COLLECTIONS}")
        if not isinstance(node.ctx, ast.Load):
            return self._refuse(f"it changes {shown}, which is no number or row of them in self")
        if isinstance(value, trees.Method) and value.is_property:
            return self._call_function(value, [], [])
        if (held := frozen([*value] if isinstance(value, EnumType) else value)) is UNKNOWN:
            return self._refuse(f"compiled code cannot use {shown}")
        self._note_lists([value])
        return self._global(held)

    def _iterable(self, node: ast.expr) -> Any:
        """For what is only looped over or searched, and so need not be a list."""
        value = self._names.value_of(node)
        match node:
            case ast.Call(ast.Attribute(base, "keys" | "values" | "items" as part), []):
                if type(table := self._names.value_of(base)) in DICTS:
                    value = [*getattr(table, part)()]
            case ast.Call(function) if _is_our_iterable(helper := self._names.value_of(function)):
                return ast.Call(self._global(helper), *self._arguments(node.args, node.keywords))
            case ast.List(items) if items:
                if all(isinstance(self._names.value_of(item), int) for item in items):
                    return self.visit(ast.Tuple(items, ast.Load()))
        is_steady = type(value) in trees.SETS and all(isinstance(item, int) for item in value)
        if (type(value) in (list, *DICTS) or is_steady) and frozen([*value]) is not UNKNOWN:
            self._note_lists(value)
            return self._global(frozen([*value]))
        return self.visit(node)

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
            case ast.Lambda() if _is_simple(node.func):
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
                    sorting = self._sorted(self.visit(base), named)
                    return self._lifted({"_vm_given": sorting}, [ast.Pass()])
        if callee is UNKNOWN:
            if isinstance(node.func, ast.Attribute) and node.func.attr in idioms.LIST_METHODS:
                return self.generic_visit(node)
            before = len(self._rewriter.obstacles)
            self.generic_visit(copy.deepcopy(node))
            if len(self._rewriter.obstacles) > before:
                return node
        elif loop := self._consumed(callee, node, named):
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
        if is_method := isinstance(callee, trees.Method):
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
        if not any(builtin is each for each in idioms.CONSUMERS):
            return None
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
    is_tuple = isinstance(callee, type) and issubclass(callee, tuple)
    is_record = is_tuple and hasattr(callee, "_fields")
    is_ours = callable(callee) and package_of(callee) in OUR_PACKAGES and callee in MARKED
    return is_record or is_ours or any(callee is each for each in idioms.SAME_COMPILED)


def _key_of_item(key: ast.expr | None) -> ast.expr:
    return call(key, load("_vm_item")) if key else load("_vm_item")


def _parameters_of(tree: ast.FunctionDef | ast.Lambda) -> list[str]:
    return [each.arg for each in (*tree.args.posonlyargs, *tree.args.args, *tree.args.kwonlyargs)]


def _is_simple(tree: ast.FunctionDef | ast.Lambda) -> bool:
    return not (tree.args.defaults or tree.args.kwonlyargs or tree.args.vararg or tree.args.kwarg)
