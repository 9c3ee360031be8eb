"""Finds which of the game's enums a function may return, as compiled code sees only numbers.

It errs towards "may". A value is described by a set of marks: each is an enum, and the path of
indexes that leads to its member inside the value.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from numba.core import ir, ssa
from numba.core.compiler import run_frontend

from simulator.basics.enums import GameEnum, GameEnumType
from strategies.loading.compiler.passes import as_choice
from strategies.loading.compiler.short_lists import finish, put

Marks = frozenset[tuple[tuple[int, ...], type]]
NONE: Marks = frozenset()
ANY_INDEX = -1
DEEPEST = 4


def enums_returned(
    functions: Sequence[Any], memory: Mapping[str, object]
) -> list[dict[type, tuple[str, int]]]:
    """For each decision, the enums that it may return, each with the file and line that does."""
    flow = _Flow({name: _marks_of(value) for name, value in memory.items()})
    while True:  # One decision may remember what another returns.
        before = dict(flow.fields)
        returns = [flow.returns(function, {}) for function in functions]
        if flow.fields == before:
            return [
                {kind: (at.filename, at.line) for at, marks in each for p, kind in marks if not p}
                for each in returns
            ]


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


class _Flow:
    def __init__(self, fields: dict[str, Marks]) -> None:
        self.fields = fields  # by the name of the attribute, whatever its owner
        self._statements: dict[Any, list[Any]] = {}

    def returns(self, function: Any, given: Mapping[str, Marks]) -> list[tuple[Any, Marks]]:
        if function not in self._statements:
            blocks = ssa.reconstruct_ssa(run_frontend(function, inline_closures=True)).blocks
            self._statements[function] = [s for block in blocks.values() for s in block.body]
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        defaults = zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False)
        frame = _Frame(self, {name: _marks_of(value) for name, value in defaults} | dict(given))
        statements, size = self._statements[function], -1
        while size < (size := sum(map(len, frame.marks.values())) + len(frame.known)):
            for statement in statements:
                frame.follow(statement)
        return [(s.loc, frame.marks[s.value.name]) for s in statements if isinstance(s, ir.Return)]


class _Frame:
    """One call of one function."""

    def __init__(self, flow: _Flow, arguments: Mapping[str, Marks]) -> None:
        self._flow, self._arguments = flow, arguments
        self.marks: dict[str, Marks] = defaultdict(frozenset)
        self.known: dict[str, Any] = {}  # the variables that hold a constant
        self._made_by: dict[str, Any] = {}

    def follow(self, statement: Any) -> None:
        if isinstance(statement, ir.Assign):
            name = statement.target.name
            self._made_by[name] = statement.value
            self.marks[name] |= self._evaluate(statement.value, name)
        elif isinstance(statement, ir.SetAttr):
            self._remember(statement.attr, self.marks[statement.value.name])
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem):
            self._add(statement.target, _inside(self.marks[statement.value.name]))

    def _remember(self, field: str, marks: Marks) -> None:
        self._flow.fields[field] = self._flow.fields.get(field, NONE) | marks

    def _add(self, container: Any, marks: Marks) -> None:
        self.marks[container.name] |= marks
        source = self._made_by.get(container.name)
        if isinstance(source, ir.Var):
            self._add(source, marks)
        elif isinstance(source, ir.Expr) and source.op == "getattr":
            self._remember(source.attr, marks)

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
                return self._flow.fields.get(step.attr, NONE)
            case "build_tuple":
                return _tuple_of(self.marks[item.name] for item in step.items)
            case "build_list":
                return _inside(used)
            case "getitem":
                index = step.index.name
                item = _item(self.marks[step.value.name], self.known.get(index))
                is_slice = self.known.get(index, ...) is slice
                return _inside(item) if is_slice else item
            case "static_getitem":
                item = _item(self.marks[step.value.name], step.index)
                return _inside(item) if isinstance(step.index, slice) else item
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
            return NONE.union(*(marks for _, marks in self._flow.returns(function, arguments)))
        if isinstance(callee, GameEnumType):
            return frozenset({((), callee)})
        if isinstance(callee, type) and hasattr(callee, "_fields"):
            fields = dict(zip(callee._fields, given, strict=False)) | keywords
            for field, marks in fields.items():
                self._remember(field, marks)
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
                self._add(
                    method.value, given[-1] if method.attr == "extend" else _inside(given[-1])
                )
            if method.attr in ("pop", "copy"):
                held = self.marks[method.value.name]
                return _item(held) if method.attr == "pop" else held
        return NONE
