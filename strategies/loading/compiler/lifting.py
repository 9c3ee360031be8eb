"""Makes the new functions: one for the user's own, and one for each loop or lambda inside it."""

import ast
import copy
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count
from types import FunctionType
from typing import TYPE_CHECKING, Any

from strategies.loading.compiler import idioms
from strategies.loading.compiler.obstacles import Obstacle
from strategies.loading.compiler.short_lists import blank, finish, put, start
from strategies.loading.compiler.trees import (
    UNKNOWN,
    Names,
    bindings_in,
    call,
    define,
    filled,
    frozen,
    has_list,
    load,
    name_apart,
)

if TYPE_CHECKING:
    from strategies.loading.compiler.rewriting import Rewriter

# Every rewritten function is passed these first.
HIDDEN = ["_vm_luck", "_vm_arena"]
TOOLS = {"_vm_blank": blank, "_vm_start": start, "_vm_put": put, "_vm_finish": finish}
TOOLS |= {"_vm_range": range, "_vm_len": len}  # A bot may have its own `range`.


class Lifter(ast.NodeTransformer):
    def __init__(
        self, rewriter: "Rewriter", function: FunctionType, tree: ast.FunctionDef, is_method: bool
    ) -> None:
        self._rewriter, self._function, self._tree = rewriter, function, tree
        name_apart(tree)
        self._parameters = _parameters_of(tree)
        times = Counter([*self._parameters, *bindings_in(*tree.body)])
        first = self._parameters[0] if is_method and self._parameters else None
        self_name = first if first and times[first] == 1 else None
        self._names = Names(function, {*times, "_vm_item", "_vm_sorted"}, rewriter.owner, self_name)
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
            elif not isinstance(inner, ast.Dict) and is_simple(inner):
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
        self._rewriter.has_frozen_lists |= any(map(has_list, values))

    def _lifted(self, given: dict[str, ast.expr], body: list[ast.stmt]) -> ast.Call:
        """A call of a new function, which is passed `given`, and the variables that it reads."""
        nodes = [node for statement in body for node in ast.walk(statement)]
        if any(isinstance(node, ast.NamedExpr) for node in nodes):
            self._refuse(":= does not compile here; assign on a line of its own")
        read = {node.id for node in nodes if isinstance(node, ast.Name)} & self._names.variables
        outer = sorted(read - {*given, *bindings_in(*body)})
        function = self._global(self._define([*given, *outer], body))
        return call(function, *map(load, HIDDEN), *given.values(), *map(load, outer))

    def _refuse(self, reason: str) -> ast.expr:
        file = self._function.__code__.co_filename
        self._rewriter.obstacles.append(Obstacle(file, self._line, reason))
        return ast.Constant(0)

    def _block(self, statements: Iterable[ast.stmt]) -> list[ast.stmt]:
        return [self.visit(statement) for statement in statements]

    def _iterable(self, node: ast.expr) -> ast.expr:
        raise NotImplementedError

    def _look_up(self, table: Mapping[Any, Any], key: ast.expr, default: ast.expr | None) -> Any:
        given = {"_vm_key": self.visit(key)} | (
            {"_vm_given": self.visit(default)} if default else {}
        )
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
        given = {
            "_vm_sorted": items,
            "_vm_given": self.visit(named.get("reverse", ast.Constant(False))),
        }
        body = filled("return SORT(_vm_sorted, KEYS, _vm_given)", SORT=sort_by, KEYS=keys)
        return self._lifted(given, body)

    def _loop(
        self,
        kind: str,
        source: ast.expr,
        key: ast.expr | None = None,
        given: ast.expr | None = None,
    ) -> ast.expr:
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


def _key_of_item(key: ast.expr | None) -> ast.expr:
    return call(key, load("_vm_item")) if key else load("_vm_item")


def _parameters_of(tree: ast.FunctionDef | ast.Lambda) -> list[str]:
    return [each.arg for each in (*tree.args.posonlyargs, *tree.args.args, *tree.args.kwonlyargs)]


def is_simple(tree: ast.FunctionDef | ast.Lambda) -> bool:
    return not (tree.args.defaults or tree.args.kwonlyargs or tree.args.vararg or tree.args.kwarg)
