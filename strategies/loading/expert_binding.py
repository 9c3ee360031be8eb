"""Makes an expert ready to play. Only a run that has one imports this, or compiles its code."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, cast
from weakref import WeakValueDictionary

import numpy as np
from numba import types

from simulator.basics.structs import address_of, allocate, clear, ctype_of, fields_of
from simulator.engine.bot_interface import Decider
from simulator.engine.workspace import Workspace
from simulator.game.choices import DECISIONS
from simulator.game.state import View
from simulator.native.compiler import address_in, compile_cached
from simulator.native.struct_types import Access, type_of
from simulator.records.arms import Entrant
from simulator.records.nets import Net
from simulator.records.tallies import Tallies, widened
from strategies.builtin.expert.choosing import choose
from strategies.builtin.expert.following import ChanceSums, Notes, follow
from strategies.builtin.expert.mind import Mind
from strategies.builtin.expert.weights import placed, weights_of


class BoundExpert:
    """Its memory points at its weights, so it must be kept for as long as that memory is used."""

    inherited: Sequence[int] = ()

    def __init__(self, net: Net) -> None:
        self.weights = placed(weights_of(net))

    @cached_property
    def functions(self) -> Sequence[int]:
        return [choose_address()] * DECISIONS

    @cached_property
    def memory(self) -> bytes:
        return bytes(self.new_mind())  # type: ignore[call-overload,no-any-return]

    def new_mind(self) -> Mind:
        mind = allocate(Mind)
        mind.net = self.weights.ctypes.data
        return mind

    def as_plain_python(self) -> None:
        return None

    def deciders(self, memory: bytes) -> Sequence[Decider]:
        return [partial(choose, ctype_of(fields_of(Mind)).from_buffer_copy(memory))] * DECISIONS

    def onlooker(self) -> "Follower":
        return Follower(self)

    def locate(self, decision: int, error: BaseException | None) -> str:
        return f"{choose.__code__.co_filename}, line {choose.__code__.co_firstlineno}"


class Follower:
    def __init__(self, expert: BoundExpert) -> None:
        self._expert, self._notes = expert, allocate(Notes)
        self._notes.mind.net, self._notes.mind.explains = expert.weights.ctypes.data, True
        self._notes.choose = choose_address()
        self.function = address_in(_compiled(follow, Notes, Workspace))
        self.notes = address_of(self._notes)

    def take_tallies(self) -> Tallies:
        sums = self._notes.sums
        stored = np.frombuffer(bytes(cast(Any, sums)), np.dtype(ctype_of(fields_of(ChanceSums))))
        clear(sums)
        return {f"chances.{name}": widened(stored[name][0]) for name in stored.dtype.names or ()}


# The seats of one game then read the same weights, which stay in the processor's cache.
_bound: WeakValueDictionary[str, BoundExpert] = WeakValueDictionary()
_results: dict[Callable[..., int], Any] = {}
_lock = threading.Lock()


def bind_expert(entrant: Entrant) -> BoundExpert:
    if entrant.net is None:
        raise ValueError(f"{entrant.name} has no net: seat it with learning.coach.Coach first")
    choose_address()
    return _bound.get(entrant.net.digest) or _bound.setdefault(
        entrant.net.digest, BoundExpert(entrant.net)
    )


def choose_address() -> int:
    return address_in(_compiled(choose, Mind, View))


def _compiled(function: Callable[..., int], *structs: type) -> Any:
    with _lock:  # Code that two threads both compiled would be freed under one of them.
        if function not in _results:
            arguments = (type_of(fields_of(struct), Access.ENGINE) for struct in structs)
            _results[function] = compile_cached(function, types.int64(*arguments))
        return _results[function]
