"""Compiles a user's bot. All that others may use is in `__all__`. It imports Numba.

A bot is tried as it is written, and then rewritten. Where rewritten code cannot give just what
Python gives, it raises, and the bot goes on as plain Python. So a form that does not compile costs
only time, and this package takes on no more forms: a test holds it to its size.
"""

import hashlib
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import CellType, FunctionType
from typing import Any

from numba import types

from simulator.basics.errors import InputError
from simulator.basics.structs import Fields, Items, fields_of
from simulator.engine.bot_interface import DECISION_NAMES
from simulator.engine.faults import answers
from simulator.game.state import View
from simulator.native import code_cache
from simulator.native.compiler import address_in, user_function
from simulator.native.struct_types import Access, type_of
from strategies.bot import Bot
from strategies.loading.compiler.enum_flow import enums_returned
from strategies.loading.compiler.obstacles import Obstacle, Uncompilable, obstacles_in
from strategies.loading.compiler.passes import ExactCompiler, FaithfulCompiler, FrozenListsCompiler
from strategies.loading.compiler.rewriting import Rewriter
from strategies.loading.fields import has_own_init, layout_of
from strategies.loading.reach import Reach, codes_in, enclosed, is_users

__all__ = ["Obstacle", "Uncompilable", "compile_decisions"]

# Compiled code is freed with its result, and the driver holds only addresses.
_results: list[Any] = []
# By key: whether the bot was rewritten, its obstacles, and the result for each of its decisions.
_made: dict[str, tuple[tuple[bool, list[Obstacle]], dict[str, Any]]] = {}


def compile_decisions(
    bot: type[Bot], names: list[str], layout: Fields, start: Mapping[str, Any]
) -> tuple[dict[str, int], bool]:
    """The address of each named decision, and whether they were rewritten, or `Uncompilable`.

    `start` is a new bot's attributes, and `layout` those of them that compiled code can change.
    """
    stored = dict(layout.stored)
    # The values in memory are data, but an enum among them must not be returned.
    fixed = {
        name: [*map(type, value if isinstance(stored[name], Items) else [value])]
        if name in stored
        else value
        for name, value in start.items()
    }
    reach = Reach((bot, fixed))
    codes = [function.__code__ for function in reach.functions]
    places = [(code.co_filename, code.co_firstlineno, code.co_linetable) for code in codes]
    parts = reach.digest, places, layout, code_cache.processor()
    key = hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
    modules = {getattr(each, "__module__", None) or "" for each in reach.callables}
    folder = code_cache.cache_folder(
        __name__, "strategies.builtin", *sorted(m for m in modules if m.startswith("strategies."))
    )
    made = _made.get(key) or (folder and code_cache.load(folder, key))
    if not made:
        made = _Job(bot, layout, start, names, key, {code.co_filename for code in codes}).run()
        _results.append(made)
        if folder and (reach.is_complete or not made[1]):
            code_cache.save(folder, key, *made)
    if reach.is_complete:
        _made[key] = made
    (is_rewritten, obstacles), results = made
    if obstacles:
        raise Uncompilable(obstacles)
    return {name: address_in(results[name]) for name in names}, is_rewritten


@dataclass
class _Job:
    """The compiling of a user's own decisions."""

    bot: type[Bot]
    layout: Fields
    start: Mapping[str, Any]
    names: list[str]
    key: str
    files: set[str]
    dispatchers: dict[str, Any] = field(default_factory=dict)

    def run(self) -> tuple[tuple[bool, list[Obstacle]], dict[str, Any]]:
        is_rewritten, obstacles = True, []
        with warnings.catch_warnings(action="ignore"):
            with suppress(Uncompilable):
                if not has_own_init(self.bot):
                    self.dispatchers = {name: self._as_written(name) for name in self.names}
                    is_rewritten = False
            for name in self.names if is_rewritten else ():
                try:
                    self.dispatchers[name] = self._rewritten(name)
                except Uncompilable as refusal:
                    obstacles += refusal.obstacles
            obstacles += self._wrong_enums()
        results = {n: next(iter(each.overloads.values())) for n, each in self.dispatchers.items()}
        return (is_rewritten, obstacles), {} if obstacles else results

    def _as_written(self, name: str) -> Any:
        method, arguments = getattr(self.bot, name), _arguments(layout_of(self.bot))
        wrap = partial(self._wrap, pipeline_class=FaithfulCompiler)
        twin = _with_helpers_wrapped(method, wrap)
        dispatcher = self._compiled(wrap(twin), arguments)
        returned = dispatcher.nopython_signatures[0].return_type
        if isinstance(getattr(returned, "type", returned), types.Float):
            code = method.__code__
            raise InputError(
                f"{code.co_filename}, line {code.co_firstlineno}: {name} can return a "
                "float, and a float is no choice. Return a whole number (divide with //, not /)."
            )
        if types.unliteral(returned) != types.int64:
            return self._compiled(wrap(twin), types.int64(*arguments))
        return dispatcher

    def _rewritten(self, name: str) -> Any:
        """Lists on the stack are fast, and Numba's own can do more."""

        def exact(*given: Any) -> Any:  # Called once the whole decision has been rewritten.
            return (FrozenListsCompiler if rewriter.has_frozen_lists else ExactCompiler)(*given)

        def wrap(function: FunctionType, is_users: bool) -> Any:
            compiler = exact if is_users else FaithfulCompiler
            return self._wrap(function, pipeline_class=compiler, forceinline=True)

        rewriter = Rewriter(self.bot, self.layout, self.start, wrap, short_lists=True)
        dispatcher = rewriter.decision(name)
        try:
            return self._compiled(dispatcher, _arguments(self.layout))
        except Uncompilable:
            if not rewriter.has_made_lists:
                raise
        rewriter = Rewriter(self.bot, self.layout, self.start, wrap, short_lists=False)
        return self._compiled(rewriter.decision(name), _arguments(self.layout))

    def _wrap(self, function: FunctionType, **flags: Any) -> Any:
        # Cached code is found by its name, which no other bot's may have.
        function.__module__, function.__qualname__ = __name__, f"{function.__name__}_{self.key}"
        return user_function(function, **flags)

    def _compiled(self, dispatcher: Any, signature: Any) -> Any:
        try:
            dispatcher.compile(signature)
        except Exception as error:  # Numba raises errors of every kind for what it cannot take.
            code = dispatcher.py_func.__code__
            place = code.co_filename, code.co_firstlineno
            raise Uncompilable(obstacles_in(str(error), self.files, place)) from None
        return dispatcher

    def _wrong_enums(self) -> list[Obstacle]:
        """Compiled code sees only numbers, so plain Python must catch these as they come."""
        functions = [dispatcher.py_func for dispatcher in self.dispatchers.values()]
        returned = enums_returned(functions, self.start)
        return [
            Obstacle(file, line, f"{name} may return a {kind.__name__}, which is no choice there")
            for name, kinds in zip(self.dispatchers, returned, strict=True)
            for kind, (file, line) in kinds.items()
            if not answers(kind, DECISION_NAMES.index(name))
        ]


def _arguments(layout: Fields) -> tuple[Any, Any]:
    return type_of(layout, Access.MEMORY), type_of(fields_of(View), Access.VIEW)


def _with_helpers_wrapped(function: Any, wrap: Callable[[FunctionType], Any]) -> FunctionType:
    """A copy of a function, in which each of the user's functions that it calls is wrapped.

    The originals stay plain Python, for finding faults.
    """
    wrapped: dict[FunctionType, Any] = {}

    def swap(value: Any) -> Any:
        if not is_users(value):
            return value
        if value not in wrapped:
            copy(value)
        return wrapped[value]

    def copy(original: FunctionType) -> FunctionType:
        code, scope = original.__code__, dict(original.__globals__)
        cells = tuple(CellType() for _ in code.co_freevars)
        twin = FunctionType(code, scope, original.__name__, original.__defaults__, cells)
        wrapped[original] = wrap(twin)
        named = {name for inner in codes_in(code) for name in inner.co_names}
        scope.update({name: swap(scope[name]) for name in named & scope.keys()})
        for name, value in enclosed(original).items():
            cells[code.co_freevars.index(name)].cell_contents = swap(value)
        return twin

    return copy(function)
