"""Makes an expert ready to play. Only a run that has one imports this, or compiles its code."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import Any
from weakref import WeakValueDictionary

from numba import types

from simulator.basics.structs import allocate, ctype_of, fields_of
from simulator.engine.bot_interface import Decider
from simulator.game.choices import DECISIONS
from simulator.game.state import View
from simulator.native.compiler import address_in, compile_cached
from simulator.native.struct_types import Access, type_of
from simulator.records.arms import Entrant
from simulator.records.nets import Net
from strategies.builtin.expert.choosing import choose
from strategies.builtin.expert.mind import Mind
from strategies.builtin.expert.weights import placed, weights_of


class BoundExpert:
    """Its memory points at its weights, so it must be kept for as long as that memory is used."""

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

    def deciders(self, memory: bytes) -> Sequence[Decider]:
        return [partial(choose, ctype_of(fields_of(Mind)).from_buffer_copy(memory))] * DECISIONS

    def locate(self, decision: int, error: BaseException | None) -> str:
        return f"{choose.__code__.co_filename}, line {choose.__code__.co_firstlineno}"


# The seats of one game then read the same weights, which stay in the processor's cache.
_bound: WeakValueDictionary[str, BoundExpert] = WeakValueDictionary()


def bind_expert(entrant: Entrant) -> BoundExpert:
    if entrant.net is None:
        raise ValueError(f"{entrant.name} has no net: seat it with learning.coach.Coach first")
    choose_address()
    return _bound.get(entrant.net.digest) or _bound.setdefault(
        entrant.net.digest, BoundExpert(entrant.net)
    )


def choose_address() -> int:
    return address_in(_compiled_choose())


@cache
def _compiled_choose() -> Any:
    mind, view = (type_of(fields_of(kind), Access.ENGINE) for kind in (Mind, View))
    return compile_cached(choose, types.int64(mind, view))
