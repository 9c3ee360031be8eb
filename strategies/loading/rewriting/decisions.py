"""Rewrites a decision, and each of the user's functions that it calls."""

from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

from simulator.basics.structs import Fields
from simulator.native.guards import as_choice
from simulator.native.short_lists import new_arena
from strategies.loading.obstacles import Obstacle, Uncompilable
from strategies.loading.reach import is_users
from strategies.loading.rewriting.constants import (
    MISSING,
    Owner,
)
from strategies.loading.rewriting.trees import (
    define,
    filled,
    tree_of,
)
from strategies.loading.rewriting.visiting import Visitor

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
        hidden = "self.luck, new_arena(), " * is_users(method)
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
