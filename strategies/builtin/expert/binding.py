"""The expert made ready to play, to observe a run, or to evaluate one table."""

import ctypes
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, cast
from weakref import WeakValueDictionary

import numpy as np

from simulator.basics.structs import address_of, allocate, clear, copy_into, ctype_of, fields_of
from simulator.engine.bot_interface import Decider
from simulator.engine.workspace import Workspace
from simulator.game.choices import DECISIONS, Decision
from simulator.game.legal import each_choice
from simulator.game.state import Game, Phase, View
from simulator.native.calling import call_compiled
from simulator.records.arms import Entrant
from simulator.records.nets import Net
from simulator.records.tallies import Tallies, widened
from simulator.running.threads import interruptibly
from strategies.builtin.expert.evaluation import Search, open_odds
from strategies.builtin.expert.features import FIRST_LAYOUT, Stage, stage_of, work_out_scales
from strategies.builtin.expert.network import aligned, weights_of
from strategies.builtin.expert.observer import ChanceSums, Observations, observe
from strategies.builtin.expert.rollout import ROLLOUTS, Rollout, roll_out
from strategies.builtin.expert.search import choose


class BoundExpert:
    """Its memory points at its weights, so it must be kept for as long as that memory is used."""

    inherited: Sequence[int] = ()
    scratch_bytes = 2 * ctypes.sizeof(ctype_of(fields_of(Game)))  # Its two games come last.

    def __init__(self, net: Net) -> None:
        self.weights, self._layout = aligned(weights_of(net)), net.layout

    @cached_property
    def functions(self) -> Sequence[int]:
        return [choose_address()] * DECISIONS

    @cached_property
    def memory(self) -> bytes:
        return bytes(self.new_search())  # type: ignore[call-overload,no-any-return]

    def new_search(self, explains: bool = False) -> Search:
        search = allocate(Search)
        search.net, search.explains = self.weights.ctypes.data, explains
        search.is_first_layout = self._layout == FIRST_LAYOUT
        return search

    def as_plain_python(self) -> None:
        return None

    def deciders(self, memory: bytes) -> Sequence[Decider]:
        return [partial(choose, ctype_of(fields_of(Search)).from_buffer_copy(memory))] * DECISIONS

    def observer(self) -> "ChanceObserver":
        return ChanceObserver(self)

    def locate(self, decision: int, error: BaseException | None) -> str:
        return f"{choose.__code__.co_filename}, line {choose.__code__.co_firstlineno}"


class ChanceObserver:
    def __init__(self, expert: BoundExpert) -> None:
        self._expert, self._notes = expert, allocate(Observations)
        copy_into(self._notes.search, expert.new_search(explains=True))
        self._notes.choose = choose_address()
        self.function = _address(observe, Observations, Workspace)
        self.notes = address_of(self._notes)

    def take_tallies(self) -> Tallies:
        sums = self._notes.sums
        stored = np.frombuffer(bytes(cast(Any, sums)), np.dtype(ctype_of(fields_of(ChanceSums))))
        clear(sums)
        return {f"chances.{name}": widened(stored[name][0]) for name in stored.dtype.names or ()}


class Evaluator:
    """The expert's opinion of one table, under the rules that its net has learned.

    Each call has scratch memory of its own, so that threads can share an evaluator.
    """

    def __init__(self, net: Net) -> None:
        self.net, self._expert = net, BoundExpert(net)

    def win_chances(self, table: View) -> list[float]:
        """By seat, from the open table of a game that is not over. It needs no compiling."""
        search = self._expert.new_search()
        work_out_scales(search.scales, table)
        has_spun = table.phase == Phase.SAILING and table.decision == Decision.SAIL
        stage = Stage.SPINNING if has_spun else stage_of(table)
        odds = [open_odds(search, table, seat, stage) for seat in range(len(table.players))]
        return [each / sum(odds) for each in odds]

    def values(self, view: View) -> dict[int, float]:
        """For each legal choice, the deciding player's chance after it, knowing its own hand."""
        search = self._expert.new_search(explains=True)
        call_compiled(self._choose, search, view)
        return {choice: search.values[choice] for choice in each_choice(view)}

    def chance_after_rollouts(self, view: View, choice: int) -> float:
        """As `values`, once experts have played on: on luck of its own, alike for every choice."""
        function = interruptibly(lambda: _address(roll_out, Rollout, View))
        rollout = allocate(Rollout)
        rollout.search.net, rollout.choose = self._expert.weights.ctypes.data, self._choose
        rollout.choice = choice
        for _ in range(ROLLOUTS):
            call_compiled(function, rollout, view)
        return rollout.chances / ROLLOUTS

    @cached_property
    def _choose(self) -> int:
        return interruptibly(choose_address)


# The seats of one game then read the same weights, which stay in the processor's cache.
_bound: WeakValueDictionary[str, BoundExpert] = WeakValueDictionary()


def bind_expert(entrant: Entrant) -> BoundExpert:
    if entrant.net is None:
        raise ValueError(f"{entrant.name} has no net: seat it with a Trainer first")
    choose_address()
    digest = entrant.net.digest
    return _bound.get(digest) or _bound.setdefault(digest, BoundExpert(entrant.net))


def choose_address() -> int:
    return _address(choose, Search, View)


def _address(function: Callable[..., int], *structs: type) -> int:
    from simulator.native.compiler import address_in, compile_function

    return address_in(compile_function(function, *map(fields_of, structs)))
