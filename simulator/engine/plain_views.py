"""The view of a bot that plays as plain Python: a copy of the table, made fast to read."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

from simulator.basics.structs import (
    SCALARS,
    Items,
    address_of,
    allocate,
    bytes_of,
    copy_into,
    ctype_of,
    fields_of,
    offset_of,
    out_of_range,
    refuse_change,
)
from simulator.game.state import View

IN_PLAY = offset_of(View, "players")  # What lies before it is the same all through an arm.


class _Row:
    """ctypes' own rows take three times as long over each item."""

    __slots__ = ("_items", "_length")

    def __init__(self, row: Any, layout: Items) -> None:
        self._length = len(row)
        if isinstance(layout.item, str):
            cells = bytes_of(row._items if layout.counted else row)
            self._items: Sequence[Any] = cells.cast(SCALARS[layout.item]._type_)[: self._length]
        else:
            self._items = tuple(row)

    def __getitem__(self, index: int) -> Any:
        if 0 <= index < self._length:
            return self._items[index]
        raise out_of_range(index, self._length)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __deepcopy__(self, _: object = None) -> list[Any]:
        return copy.deepcopy([*self._items])

    __copy__ = __deepcopy__
    __setitem__ = refuse_change


def _copy_of(view: View, _: object = None) -> View:
    """A bot's own copy must not keep the address of the view that play goes on to change."""
    twin = allocate(View, writable=False)
    copy_into(twin, view)
    return twin


_SeatView = type(
    "View", (ctype_of(fields_of(View), False),), {"__copy__": _copy_of, "__deepcopy__": _copy_of}
)


def view_for_one_seat(table: View) -> tuple[View, memoryview]:
    """A read-only copy for the seat that must decide, and the part to copy again each time."""
    view = _SeatView()
    copy_into(view, table)
    rows = {
        name: _Row(getattr(view, name), layout)
        for name, layout in fields_of(View).stored
        if isinstance(layout, Items)
    }
    # With its address, the `quick` helpers read it by compiled code.
    vars(view).update(rows, me=view.me, _address=address_of(view))
    return view, bytes_of(view)[IN_PLAY:]
