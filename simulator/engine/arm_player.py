"""The Python side of the driver: it seats the bots, asks the uncompiled ones, and finds faults."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from math import inf
from typing import Any, cast

import numpy as np

from simulator.basics import structs
from simulator.engine.bot_interface import (
    IN_PLAY,
    Binder,
    Binding,
    Decider,
    Observer,
    Observes,
    show_worths,
    view_for_one_seat,
)
from simulator.engine.driver import drive
from simulator.engine.faults import Question, Watched
from simulator.engine.gains import assets_of
from simulator.engine.tallying import Records, counts_gains, needs_history
from simulator.engine.workspace import (
    AT_RANDOM,
    IN_PYTHON,
    BotTemplate,
    Outcome,
    PassSums,
    Status,
    Workspace,
    set_handicap,
    set_person,
)
from simulator.game.choices import CHOICE_LIMIT, Decision
from simulator.game.setup import install_rules
from simulator.game.state import Phase, View
from simulator.records.arms import Arm, Handicap, People, Person
from simulator.records.tallies import BATCHES
from simulator.rules.luck import GOLDEN_GAMMA

WORD_BYTES = 8
# The driver's allowance is adjusted so that it returns about this often.
PAUSE_SECONDS = 0.05
FIRST_ALLOWANCE = 2_000

# An uncompiled bot's view, the part of that which changes, and the bot's methods.
Seated = tuple[View, memoryview, Sequence[Decider]]

_thread = threading.local()


@cache
def compiled_driver(declaration: type) -> Any:
    from simulator.native.compiler import compile_function

    return compile_function(drive, structs.fields_of(declaration))


def batches_of(deals: Records) -> Records:
    """Each run of BATCHES deals starts at a hashed batch, so that no batch follows the seatings."""
    shifts = (deals // BATCHES).astype(np.uint64) * np.uint64(GOLDEN_GAMMA) >> np.uint64(58)
    return cast(Records, (deals + shifts.astype(np.int64)) % BATCHES)


def records_in(struct: object, declaration: type) -> Records:
    return np.frombuffer(structs.bytes_of(struct), _dtype_of(declaration))


@cache
def _dtype_of(declaration: type) -> np.dtype[Any]:
    return cast(np.dtype[Any], np.dtype(structs.ctype_of(structs.fields_of(declaration))))


def observer_of(arm: Arm, bind: Binder) -> Observer | None:
    if not arm.followed:
        return None
    binding = bind(arm.entrants[0])
    if not isinstance(binding, Observes):
        raise ValueError(f"{arm.name} cannot be followed, as its first entrant is no expert")
    return binding.observer()


class ArmPlayer:
    """Plays one arm. Unless it is given a workspace, it uses the calling thread's own."""

    def __init__(
        self,
        arm: Arm,
        seed: int,
        bind: Binder,
        workspace: Workspace | None = None,
        declaration: type = Workspace,
    ) -> None:
        if workspace is None and not hasattr(_thread, "workspace"):
            _thread.workspace = structs.allocate(Workspace)
        self.arm, self.workspace = arm, cast(Workspace, workspace or _thread.workspace)
        self._bind, self.bindings = bind, [bind(entrant) for entrant in arm.entrants]
        self.totals = records_in(self.workspace.totals, PassSums)[0]
        self.outcomes = records_in(self.workspace.outcomes, Outcome)[:0]
        self._drive: Callable[[int], int] = compiled_driver(declaration).entry_point
        self._allowance, self._first_game = FIRST_ALLOWANCE, 0
        self._seatings = np.array(arm.seatings, np.int16)
        self._views: dict[int, tuple[View, memoryview, memoryview]] = {}
        self._seats: dict[int, Seated] = {}  # of the uncompiled bots in one game
        self._seats_game = -1
        structs.clear(self.workspace.game)
        install_rules(self.workspace.game, arm.rules)
        self.workspace.seed, self.workspace.keeps_history = seed, needs_history(arm)
        self.workspace.counts_gains = counts_gains(arm)
        if counts_gains(arm):
            structs.copy_into(self.workspace.assets, assets_of(arm.rules))
        for index, entrant in enumerate(arm.entrants):
            _enter(self.workspace.templates[index], self.bindings[index], entrant.handicap)
            set_handicap(self.workspace.templates[index].profile, entrant, arm.rules)
            show_worths(self.bindings[index], self.workspace.game.table, arm.rules)
        places = arm.seatings if arm.is_told_by_bot else (tuple(arm.player_places),)
        everybody = (Person(),) * max(arm.rules.players, len(arm.entrants))
        self._people = arm.people or People(everybody, places)
        self._orders = np.array(self._people.seatings, np.int16)
        for index, person in enumerate(self._people.persons):
            set_person(self.workspace.persons[index], person)
        self.observer = observer = observer_of(arm, bind)
        self.workspace.observer = observer.function if observer else 0
        self.workspace.notes = observer.notes if observer else 0

    def start_pass(self, first_game: int, games: int) -> None:
        workspace, numbers = self.workspace, first_game + np.arange(games)
        self.outcomes = records_in(workspace.outcomes, Outcome)[:games]
        self.outcomes["deal"] = numbers // self.arm.games_per_deal
        self.outcomes["batch"] = batches_of(self.outcomes["deal"])
        seated = self._seatings[numbers % len(self._seatings)]
        self.outcomes["entrants"][:, : self.arm.rules.players] = seated
        orders = numbers // self._people.games_per_seating % len(self._orders)
        self.outcomes["persons"][:, : self.arm.rules.players] = self._orders[orders]
        structs.clear(workspace.totals)
        workspace.wanted, workspace.played, workspace.answered = games, 0, False
        workspace.game.table.phase, workspace.game.waiting = Phase.OVER, False
        self._first_game, self._seats_game = first_game, -1

    def play_a_while(self, most_effort: float = inf) -> bool:
        """Play for about PAUSE_SECONDS. Says whether the pass is done."""
        began = time.perf_counter()
        with self._watched():
            if self.advance(self._allowance) == Status.DONE:
                return True
        pace = PAUSE_SECONDS / max(time.perf_counter() - began, 1e-6)
        self._allowance = max(1, int(min(self._allowance * min(pace, 16), most_effort)))
        return False

    def choices(self, game: int) -> Iterator[int]:
        """Each choice made in one game."""
        self.start_pass(game, 1)
        status = self.advance(0)
        while status != Status.DONE:
            status = self.advance(1)
            yield self.workspace.choice

    def _watched(self) -> AbstractContextManager[None]:
        if all(entrant.origin == "builtin" for entrant in self.arm.entrants):
            return nullcontext()
        workspace, game = self.workspace, self.workspace.game
        return Watched(lambda: (workspace.played, game.effort), lambda: self._question(game.table))

    def advance(self, effort: int) -> int:
        workspace, address = self.workspace, structs.address_of(self.workspace)
        workspace.allowance = workspace.game.effort + effort
        while True:
            status = self._drive(address)
            if status == Status.ASKING:
                status = self._ask_uncompiled()
            if status != Status.FAULT:
                return status
            self._go_on_uncompiled()

    def _ask_uncompiled(self) -> int:
        """For as long as the driver asks. Each line of the loop is paid for at every decision."""
        workspace, drive, address = self.workspace, self._drive, structs.address_of(self.workspace)
        table, asking = workspace.game.table, int(Status.ASKING)
        in_play, seats = structs.bytes_of(table)[IN_PLAY:], self._seats
        while True:
            if self._seats_game != workspace.played:
                self._seats_game = workspace.played
                seats.clear()
            try:
                view, copy, deciders = seats.get(table.seat) or self._sit_down(table.seat)
                copy[:] = in_play
                choice = deciders[table.decision](view)
            except (Exception, SystemExit) as error:
                self._question(table).blame_raising(error)
            if type(choice) is not int or not 0 <= choice < CHOICE_LIMIT:
                choice = choice if choice is True else self._question(table).checked(choice)
            workspace.choice, workspace.answered = choice, True
            if (status := drive(address)) != asking:
                return status

    def _sit_down(self, seat: int) -> Seated:
        """An uncompiled bot gets a copy of the table, its own, lest it see another's hand."""
        if seat not in self._views:
            table, memory = self.workspace.game.table, self.workspace.instances[seat].memory
            self._views[seat] = *view_for_one_seat(table), structs.bytes_of(memory)
        (view, copy, words), binding = self._views[seat], self.bindings[self._entrant_in(seat)]
        self._seats[seat] = view, copy, binding.deciders(bytes(words[: len(binding.memory)]))
        return self._seats[seat]

    def _question(self, view: View) -> Question:
        entrant, game = self._entrant_in(view.seat), self._first_game + self.workspace.played
        name = self.arm.entrants[entrant].name
        return Question(view, name, self.bindings[entrant], self.arm, game)

    def _entrant_in(self, seat: int) -> int:
        return self.workspace.outcomes[self.workspace.played].entrants[seat]

    def _go_on_uncompiled(self) -> None:
        """After a fault. Raises, unless only the bot's compiled code was at fault."""
        workspace, table = self.workspace, self.workspace.game.table
        place = self._entrant_in(table.seat)
        if not self.bindings[place].functions:
            self._question(table).checked(workspace.choice)
        # A compiled exception has no line, so play up to it again and decide uncompiled.
        again = ArmPlayer(self.arm, workspace.seed, self._bind, structs.allocate(Workspace))
        again.start_pass(self._first_game + workspace.played, 1)
        again.advance(workspace.game.effort)
        structs.copy_into(
            workspace.instances[table.seat].memory, again.workspace.instances[table.seat].memory
        )
        view, copy, deciders = self._sit_down(table.seat)
        copy[:] = structs.bytes_of(table)[IN_PLAY:]
        question = self._question(view)
        question.put_to(lambda: deciders)
        del self._seats[table.seat]  # It has changed its memory, and will be asked again.
        self.bindings[place] = question.plain_binding(workspace.choice)
        template = workspace.templates[place]
        _enter(template, self.bindings[place], self.arm.entrants[place].handicap)
        for seat in range(len(table.players)):
            if self._entrant_in(seat) == place:
                structs.copy_into(workspace.instances[seat].functions, template.functions)


def _enter(template: BotTemplate, binding: Binding, handicap: Handicap) -> None:
    functions = binding.functions or [each or IN_PYTHON for each in binding.inherited]
    for decision in Decision:
        at_random = decision.key in handicap.at_random
        template.functions[decision] = AT_RANDOM if at_random else functions[decision]
    ctypes.memmove(structs.address_of(template.memory), binding.memory, len(binding.memory))
    template.memory_words = -(-(len(binding.memory) - binding.scratch_bytes) // WORD_BYTES) - 1
