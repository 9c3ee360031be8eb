"""Finds a function's syntax tree, and makes small changes to trees."""

import ast
import linecache
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from types import CodeType, FunctionType
from typing import Any

from strategies.loading.reach import codes_in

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
