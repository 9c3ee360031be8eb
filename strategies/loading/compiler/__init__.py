"""Compiles a user's bot. All that others may use is in `__all__`. It imports Numba.

A bot is tried as it is written, and then rewritten. Where rewritten code cannot give just what
Python gives, it raises, and the bot goes on as plain Python. So a form that does not compile costs
only time, and this package takes on no more forms: a test holds it to its size.
"""

import hashlib
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from types import CellType, FunctionType
from typing import Any

from numba import types

from simulator.basics.errors import InputError
from simulator.basics.structs import Fields, Items, fields_of
from simulator.game.state import View
from simulator.native import code_cache
from simulator.native.compiler import address_in, user_function
from simulator.native.struct_types import Access, type_of
from strategies.bot import Bot
from strategies.loading.compiler.enum_flow import wrong_enums
from strategies.loading.compiler.obstacles import Obstacle, Uncompilable, obstacles_in
from strategies.loading.compiler.passes import ExactCompiler, FaithfulCompiler, FrozenListsCompiler
from strategies.loading.compiler.rewriting import Rewriter
from strategies.loading.compiler.trees import Owner
from strategies.loading.fields import has_own_init, layout_of
from strategies.loading.reach import Reach, enclosed, is_users, names_in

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
        made = _Job(Owner(bot, layout, start), key, {code.co_filename for code in codes}).run(names)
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

    owner: Owner
    key: str
    files: set[str]

    def run(self, names: list[str]) -> tuple[tuple[bool, list[Obstacle]], dict[str, Any]]:
        is_rewritten, obstacles, dispatchers = True, [], {}
        with warnings.catch_warnings(action="ignore"):
            with suppress(Uncompilable):
                if not has_own_init(self.owner.bot):
                    dispatchers = {name: self._as_written(name) for name in names}
                    is_rewritten = False
            for name in names if is_rewritten else ():
                try:
                    dispatchers[name] = self._rewritten(name)
                except Uncompilable as refusal:
                    obstacles += refusal.obstacles
            functions = {name: each.py_func for name, each in dispatchers.items()}
            obstacles += wrong_enums(functions, self.owner.start)
        results = {name: next(iter(each.overloads.values())) for name, each in dispatchers.items()}
        return (is_rewritten, obstacles), {} if obstacles else results

    def _as_written(self, name: str) -> Any:
        method, arguments = getattr(self.owner.bot, name), _arguments(layout_of(self.owner.bot))
        wrap = partial(self._wrap, pipeline_class=FaithfulCompiler)
        function = _with_helpers_wrapped(method, wrap)
        dispatcher = self._compiled(wrap(function), arguments)
        returned = dispatcher.nopython_signatures[0].return_type
        if isinstance(getattr(returned, "type", returned), types.Float):
            code = method.__code__
            raise InputError(
                f"{code.co_filename}, line {code.co_firstlineno}: {name} can return a "
                "float, and a float is no choice. Return a whole number (divide with //, not /)."
            )
        if types.unliteral(returned) != types.int64:
            return self._compiled(wrap(function), types.int64(*arguments))
        return dispatcher

    def _rewritten(self, name: str) -> Any:
        """Lists on the stack are fast, and Numba's own can do more."""

        def exact(*given: Any) -> Any:  # Called once the whole decision has been rewritten.
            return (FrozenListsCompiler if rewriter.has_frozen_lists else ExactCompiler)(*given)

        def wrap(function: FunctionType, is_users: bool) -> Any:
            compiler = exact if is_users else FaithfulCompiler
            return self._wrap(function, pipeline_class=compiler, forceinline=True)

        rewriter = Rewriter(self.owner, wrap, short_lists=True)
        dispatcher, arguments = rewriter.decision(name), _arguments(self.owner.layout)
        try:
            return self._compiled(dispatcher, arguments)
        except Uncompilable:
            if not rewriter.has_made_lists:
                raise
        rewriter = Rewriter(self.owner, wrap, short_lists=False)
        return self._compiled(rewriter.decision(name), arguments)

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


def _arguments(layout: Fields) -> tuple[Any, Any]:
    return type_of(layout, Access.MEMORY), type_of(fields_of(View), Access.VIEW)


def _with_helpers_wrapped(function: Any, wrap: Callable[[FunctionType], Any]) -> FunctionType:
    """A copy of a function, in which each of the user's functions that it calls is wrapped.

    The originals stay plain Python, for finding faults.
    """
    wrapped: dict[FunctionType, Any] = {}

    def swap(value: Any) -> Any:
        if is_users(value) and value not in wrapped:
            copy(value)
        return wrapped[value] if is_users(value) else value

    def copy(original: FunctionType) -> FunctionType:
        code, scope = original.__code__, dict(original.__globals__)
        cells = tuple(CellType() for _ in code.co_freevars)
        own = FunctionType(code, scope, original.__name__, original.__defaults__, cells)
        wrapped[original] = wrap(own)
        scope.update({name: swap(scope[name]) for name in names_in(original) & scope.keys()})
        for name, value in enclosed(original).items():
            cells[code.co_freevars.index(name)].cell_contents = swap(value)
        return own

    return copy(function)
