"""Finds which of the game's enums a function may return, as compiled code sees only numbers.

It errs towards "may". A value is described by a set of marks: each is an enum, and the path of
indexes that leads to its member inside the value.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from numba.core import ir, ssa
from numba.core.compiler import run_frontend

from simulator.basics.enums import GameEnum, GameEnumType
from simulator.engine.bot_interface import DECISION_NAMES
from simulator.engine.faults import answers
from strategies.loading.compiler.obstacles import Obstacle
from strategies.loading.compiler.passes import as_choice
from strategies.loading.compiler.short_lists import finish, put

Marks = frozenset[tuple[tuple[int, ...], type]]
NONE: Marks = frozenset()
ANY_INDEX = -1
DEEPEST = 4


def wrong_enums(decisions: Mapping[str, Any], memory: Mapping[str, object]) -> Iterator[Obstacle]:
    """Where a decision may return one that is no choice. Plain Python must catch that in play."""
    fields, before = defaultdict(frozenset, {n: _marks_of(v) for n, v in memory.items()}), None
    while fields != before:  # One decision may remember what another returns.
        before = fields.copy()
        returns = {name: _Frame(fields, each, {}).returns() for name, each in decisions.items()}
    for name, found in returns.items():
        places = {kind: at for at, marks in found for path, kind in marks if not path}
        for kind, at in places.items():
            if not answers(kind, DECISION_NAMES.index(name)):
                reason = f"{name} may return a {kind.__name__}, which is no choice there"
                yield Obstacle(at.filename, at.line, reason)


def _inside(marks: Iterable[Any], index: int = ANY_INDEX) -> Marks:
    return frozenset(((index, *path), kind) for path, kind in marks if len(path) < DEEPEST)


def _item(marks: Marks, index: object = None) -> Marks:
    return frozenset(
        (path[1:], kind)
        for path, kind in marks
        if path and (not isinstance(index, int) or index < 0 or path[0] in (index, ANY_INDEX))
    )


def _tuple_of(items: Iterable[Marks]) -> Marks:
    return NONE.union(*(_inside(marks, index) for index, marks in enumerate(items)))


def _marks_of(value: object) -> Marks:
    if isinstance(value, GameEnum):
        return frozenset({((), type(value))})
    return _tuple_of(map(_marks_of, value)) if isinstance(value, tuple | list) else NONE


@lru_cache(maxsize=256)
def _statements_of(function: Any) -> list[Any]:
    blocks = ssa.reconstruct_ssa(run_frontend(function, inline_closures=True)).blocks
    return [statement for block in blocks.values() for statement in block.body]


class _Frame:
    """One call of one function. `fields` go by the name of the attribute, whatever its owner."""

    def __init__(self, fields: dict[str, Marks], function: Any, given: dict[str, Marks]) -> None:
        self.fields, self._statements = fields, _statements_of(function)
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        defaults = zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False)
        self._arguments = {name: _marks_of(value) for name, value in defaults} | given
        self.marks: dict[str, Marks] = defaultdict(frozenset)
        self.known: dict[str, Any] = {}  # the variables that hold a constant
        self._made_by: dict[str, Any] = {}

    def returns(self) -> list[tuple[Any, Marks]]:
        statements, size = self._statements, -1
        while size < (size := sum(map(len, self.marks.values())) + len(self.known)):
            for statement in statements:
                self._follow(statement)
        return [(s.loc, self.marks[s.value.name]) for s in statements if isinstance(s, ir.Return)]

    def _follow(self, statement: Any) -> None:
        if isinstance(statement, ir.Assign):
            name = statement.target.name
            self._made_by[name] = statement.value
            self.marks[name] |= self._evaluate(statement.value, name)
        elif isinstance(statement, ir.SetAttr):
            self.fields[statement.attr] |= self.marks[statement.value.name]
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem):
            self._add(statement.target, _inside(self.marks[statement.value.name]))

    def _add(self, container: Any, marks: Marks) -> None:
        self.marks[container.name] |= marks
        source = self._made_by.get(container.name)
        if isinstance(source, ir.Var):
            self._add(source, marks)
        elif isinstance(source, ir.Expr) and source.op == "getattr":
            self.fields[source.attr] |= marks

    def _constant(self, name: str, value: object) -> Marks:
        self.known[name] = value
        return _marks_of(value)

    def _evaluate(self, step: Any, name: str) -> Marks:
        if isinstance(step, ir.Global | ir.FreeVar | ir.Const):
            return self._constant(name, step.value)
        if isinstance(step, ir.Arg):
            return self._arguments.get(step.name, NONE)
        if isinstance(step, ir.Var):
            if step.name in self.known:
                self.known[name] = self.known[step.name]
            return self.marks[step.name]
        if not isinstance(step, ir.Expr):
            return NONE
        used = NONE.union(*(self.marks[variable.name] for variable in step.list_vars()))
        match step.op:
            case "getattr" if step.value.name in self.known:
                return self._constant(name, getattr(self.known[step.value.name], step.attr, None))
            case "getattr":
                return self.fields.get(step.attr, NONE)
            case "build_tuple":
                return _tuple_of(self.marks[item.name] for item in step.items)
            case "build_list":
                return _inside(used)
            case "getitem" | "static_getitem":
                index = self.known.get(step.index.name) if step.op == "getitem" else step.index
                item = _item(self.marks[step.value.name], index)
                return _inside(item) if index is slice or isinstance(index, slice) else item
            case "iternext":
                return _item(used)
            case "binop" | "inplace_binop":  # Arithmetic gives plain numbers, but lists are joined.
                return _inside(_item(used))
            case "phi" | "cast" | "getiter" | "exhaust_iter" | "pair_first":
                return used
            case "call":
                return self._call(step, name)
        return NONE

    def _call(self, step: Any, name: str) -> Marks:
        callee, given = self.known.get(step.func.name), [self.marks[a.name] for a in step.args]
        keywords = {keyword: self.marks[value.name] for keyword, value in dict(step.kws).items()}
        method = self._made_by.get(step.func.name)
        if function := getattr(callee, "py_func", None):
            arguments = dict(zip(function.__code__.co_varnames, given, strict=False)) | keywords
            returns = _Frame(self.fields, function, arguments).returns()
            return NONE.union(*(marks for _, marks in returns))
        if isinstance(callee, GameEnumType):
            return frozenset({((), callee)})
        if isinstance(callee, type) and hasattr(callee, "_fields"):
            fields = dict(zip(callee._fields, given, strict=False)) | keywords
            for field, marks in fields.items():
                self.fields[field] |= marks
            return _tuple_of(fields.get(field, NONE) for field in callee._fields)
        if callee is slice:
            return self._constant(name, slice)
        if not callable(callee):
            callee = None
        if callee in (as_choice, finish):
            return given[0]
        if callee is put:
            return given[0] | _inside(given[1])
        if callee in (min, max, next):
            return _item(given[0]) if len(given) == 1 else NONE.union(*given)
        if callee in (list, sorted, iter) and given:
            return _inside(_item(given[0]))
        if callee in (zip, enumerate):
            counter = [NONE] if callee is enumerate else []
            return _inside(_tuple_of([*counter, *map(_item, given)]))
        if isinstance(method, ir.Expr) and method.op == "getattr":
            if method.attr in ("append", "insert", "extend"):
                added = given[-1] if method.attr == "extend" else _inside(given[-1])
                self._add(method.value, added)
            if method.attr in ("pop", "copy"):
                held = self.marks[method.value.name]
                return _item(held) if method.attr == "pop" else held
        return NONE
