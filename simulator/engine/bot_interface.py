"""What the simulator needs of a bot, and the view that it gives to one in plain Python."""

import copy
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

from simulator.basics import structs
from simulator.basics.errors import RunError
from simulator.game.choices import Decision
from simulator.game.state import View
from simulator.records.arms import Entrant
from simulator.records.tallies import Tallies
from simulator.rules.model import Rules

MEMORY_WORDS = 8_192  # of a user's bot
DECISION_SECONDS = 60.0  # after which a bot counts as stuck
DECISION_NAMES = [decision.key for decision in Decision]

Decider = Callable[[View], int]


class Binding(Protocol):
    """An entrant made ready to play."""

    @property
    def functions(self) -> Sequence[int]:
        """For each Decision, the address of compiled code; empty for a plain-Python bot."""

    @property
    def memory(self) -> bytes:
        """The bot's `self` as a game begins. Its first word is for the bot's random stream."""

    @property
    def scratch_bytes(self) -> int:
        """Those at the memory's end that need not be reset for a game."""

    @property
    def inherited(self) -> Sequence[int]:
        """For a plain-Python bot: the address of each decision that it leaves alone, or else 0."""

    def as_plain_python(self) -> "Binding | None":
        """For compiled code that raised where Python does not. None if it may not take over."""

    def deciders(self, memory: bytes) -> Sequence[Decider]:
        """For each Decision, the plain-Python method of a new bot with this memory."""

    def locate(self, decision: int, error: BaseException | None) -> str:
        """The file and line at which a decision raised, or else where it is written."""


class Observer(Protocol):
    """Follows one thread's games. The driver calls `function(notes, workspace)`, by address."""

    function: int
    notes: int

    def take_tallies(self) -> Tallies:
        """Those of the games since they were last taken."""


@runtime_checkable
class Observes(Protocol):
    """The binding of a bot that can judge the chances of winning."""

    def observer(self) -> Observer: ...


@runtime_checkable
class Appraises(Protocol):
    """The binding of a bot that reads what an edition's new things are worth."""

    def fill_in_worths(self, table: View, rules: Rules) -> None: ...


def show_worths(binding: Binding, table: View, rules: Rules) -> None:
    if isinstance(binding, Appraises):
        binding.fill_in_worths(table, rules)


Binder = Callable[[Entrant], Binding]


class BotError(RunError):
    """A bot raised, or chose illegally. The arguments are plain, so that it survives pickling."""

    def __init__(self, message: str, arm: str, game: int) -> None:
        super().__init__(message, arm, game)
        self.message, self.arm, self.game = message, arm, game

    def __str__(self) -> str:
        return self.message


IN_PLAY = structs.offset_of(View, "players")  # What lies before it is the same all through an arm.


class _Row:
    """ctypes' own rows take three times as long over each item."""

    __slots__ = ("_items", "_length")

    def __init__(self, row: Any, layout: structs.Items) -> None:
        self._length = len(row)
        if isinstance(layout.item, str):
            cells = structs.bytes_of(row._items if layout.counted else row)
            self._items: Sequence[Any] = cells.cast(structs.SCALARS[layout.item]._type_)[
                : self._length
            ]
        else:
            self._items = tuple(row)

    def __getitem__(self, index: int) -> Any:
        if 0 <= index < self._length:
            return self._items[index]
        raise structs.out_of_range(index, self._length)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __deepcopy__(self, _: object = None) -> list[Any]:
        return copy.deepcopy([*self._items])

    __copy__ = __deepcopy__
    __setitem__ = structs.refuse_change


def _copy_of(view: View, _: object = None) -> View:
    """A bot's own copy must not keep the address of the view that play goes on to change."""
    clone = structs.allocate(View, writable=False)
    structs.copy_into(clone, view)
    return clone


_SeatView = type(
    "View",
    (structs.ctype_of(structs.fields_of(View), False),),
    {"__copy__": _copy_of, "__deepcopy__": _copy_of},
)


def view_for_one_seat(table: View) -> tuple[View, memoryview]:
    """A read-only copy for the seat that must decide, and the part to copy again each time."""
    view = _SeatView()
    structs.copy_into(view, table)
    rows = {
        name: _Row(getattr(view, name), layout)
        for name, layout in structs.fields_of(View).stored
        if isinstance(layout, structs.Items)
    }
    # With its address, the `exported` helpers read it by compiled code.
    vars(view).update(rows, me=view.me, _address=structs.address_of(view))
    return view, structs.bytes_of(view)[IN_PLAY:]
