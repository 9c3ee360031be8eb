"""Fixed memory layouts, declared once as annotated classes.

One declaration serves the type checker, plain Python (through ctypes) and compiled code (through
native/struct_types.py), so the same function runs on the same bytes either way.
"""

import ctypes
import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import (
    Annotated,
    Any,
    ClassVar,
    NoReturn,
    Protocol,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

T = TypeVar("T")

SCALARS: dict[str, Any] = {
    "bool": ctypes.c_bool,
    "float": ctypes.c_double,
    "int": ctypes.c_int64,
    "single": ctypes.c_float,
    "small": ctypes.c_int16,
    "word": ctypes.c_uint64,
}
Single = Annotated[float, "single"]
Small = Annotated[int, "small"]
Word = Annotated[int, "word"]
PYTHON_ONLY = "python only"
CACHE_LINE = 64


class Row(Protocol[T]):
    """An array inside a struct. Annotate it with a `Size` or a `Room`."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


class Size:
    """A row's fixed length; one number for each level of nested rows."""

    def __init__(self, *lengths: int) -> None:
        self.lengths = lengths


@dataclass(frozen=True)
class Room:
    """The most items that a row can hold. `resize` says how many it does hold."""

    capacity: int


@dataclass(frozen=True)
class Pick:
    """A field that takes no room: it stands for `row[index]`, two other fields."""

    row: str
    index: str


@dataclass(frozen=True)
class Items:
    item: "Layout"
    capacity: int
    counted: bool = False
    field: str = ""  # rows of different fields never overlap, which the compiler can use


@dataclass(frozen=True)
class Fields:
    name: str
    stored: tuple[tuple[str, "Layout"], ...]
    picks: tuple[tuple[str, Pick], ...] = ()


Layout = str | Items | Fields


@cache
def fields_of(declaration: type) -> Fields:
    stored, picks = [], []
    for name, hint in get_type_hints(declaration, include_extras=True).items():
        marks = getattr(hint, "__metadata__", ())
        if name.startswith("_") or get_origin(hint) is ClassVar or PYTHON_ONLY in marks:
            continue
        if marks and isinstance(marks[0], Pick):
            picks.append((name, marks[0]))
        else:
            stored.append((name, _layout_of(hint, f"{declaration.__name__}.{name}")))
    return Fields(declaration.__name__, tuple(stored), tuple(picks))


def _layout_of(hint: Any, field: str) -> Layout:
    if get_origin(hint) is not Annotated:
        scalars = (kind.__name__ for kind in (bool, float, int) if issubclass(hint, kind))
        return next(scalars, None) or fields_of(hint)
    inner, mark = get_args(hint)[:2]
    if isinstance(mark, Room):
        return Items(_layout_of(get_args(inner)[0], field), mark.capacity, True, field)
    if isinstance(mark, Size):
        for _ in mark.lengths:
            inner = get_args(inner)[0]
        layout = _layout_of(inner, field)
        for length in reversed(mark.lengths):
            layout = Items(layout, length, False, field)
        return layout
    return mark if isinstance(mark, str) else _layout_of(inner, field)


def refuse_change(*_: object) -> NoReturn:
    raise TypeError("a view is read-only: a bot changes the game only by returning a choice")


def out_of_range(index: int, length: int) -> IndexError:
    return IndexError(f"index {index} is not between 0 and {length - 1}")


def _fixed_row(item: Any, length: int, writable: bool) -> Any:
    array: Any = item * length
    read, write = array.__getitem__, array.__setitem__

    def get(row: Any, index: int) -> Any:
        if 0 <= index < length:
            return read(row, index)
        raise out_of_range(index, length)

    def put(row: Any, index: int, value: Any) -> None:
        if not 0 <= index < length:
            raise out_of_range(index, length)
        write(row, index, value)

    methods = {
        "__getitem__": get,
        "__setitem__": put if writable else refuse_change,
        "__iter__": lambda row: iter(read(row, slice(length))),
    }
    return type("Row", (array,), methods)


def _counted_row(item: Any, capacity: int, writable: bool, aligned: bool) -> Any:
    keeps_items = not writable and item not in SCALARS.values()

    def get(row: Any, index: int) -> Any:
        if 0 <= index < row._length:
            return row._kept[index]
        raise out_of_range(index, row._length)

    def put(row: Any, index: int, value: Any) -> None:
        get(row, index)
        row._items[index] = value

    members = {
        "_fields_": _padded(
            [("_length", ctypes.c_int64, False), ("_items", item * capacity, aligned)]
        ),
        "_kept": cached_property(lambda row: tuple(row._items) if keeps_items else row._items),
        "__iter__": lambda row: iter(row._kept[: row._length]),
        "__len__": lambda row: row._length,
        "__getitem__": get,
        "__setitem__": put if writable else refuse_change,
    }
    return type("Row", (ctypes.Structure,), members)


def _is_aligned(layout: Layout) -> bool:
    """A row that fills one cache line starts on one, as it is read and written whole."""
    if isinstance(layout, Items):
        is_line = layout.item == "small" and layout.capacity * 2 == CACHE_LINE
        return (is_line and not layout.counted) or _is_aligned(layout.item)
    return isinstance(layout, Fields) and any(_is_aligned(field) for _, field in layout.stored)


def _padded(fields: list[tuple[str, Any, bool]]) -> list[tuple[str, Any]]:
    """Each field that asks for it starts on a cache line, and then the whole ends on one."""
    padded: list[tuple[str, Any]] = []
    offset = 0
    for name, ctype, aligned in fields:
        gap = -offset % (CACHE_LINE if aligned else ctypes.alignment(ctype))
        if aligned:
            padded.append((f"_before_{name}", ctypes.c_char * gap))
        padded.append((name, ctype))
        offset += gap + ctypes.sizeof(ctype)
    if any(aligned for _, _, aligned in fields):
        padded.append(("_after", ctypes.c_char * (-offset % CACHE_LINE)))
    return padded


@dataclass(frozen=True)
class _Picker:
    """Unlike a property, it gives way to an object's own attribute: see `view_for_one_seat`."""

    pick: Pick

    def __get__(self, struct: Any, _: type) -> Any:
        return getattr(struct, self.pick.row)[getattr(struct, self.pick.index)]


def bytes_of(struct: object) -> memoryview:
    size = ctypes.sizeof(cast(Any, struct))
    return memoryview((ctypes.c_char * size).from_address(address_of(struct))).cast("B")


@cache
def ctype_of(layout: Layout, writable: bool = True) -> Any:
    """The ctypes class for a layout. Its rows check every index."""
    if isinstance(layout, str):
        return SCALARS[layout]
    if isinstance(layout, Items):
        item = ctype_of(layout.item, writable)
        if layout.counted:
            return _counted_row(item, layout.capacity, writable, _is_aligned(layout))
        return _fixed_row(item, layout.capacity, writable)
    members: dict[str, Any] = {name: _Picker(pick) for name, pick in layout.picks}
    members["_fields_"] = _padded(
        [(name, ctype_of(field, writable), _is_aligned(field)) for name, field in layout.stored]
    )
    if not writable:
        members["__setattr__"] = refuse_change
    struct = type(layout.name, (ctypes.Structure,), members)
    for name, field in layout.stored:
        if not (writable or isinstance(field, str)):
            _keep_part(struct, name)
    return struct


def _keep_part(struct: type, name: str) -> None:
    """ctypes makes a new object at each look, so `view.me` would equal none of `view.players`."""
    field = getattr(struct, name)
    part = cached_property(lambda owner: field.__get__(owner))
    part.__set_name__(struct, name)
    setattr(struct, name, part)


def allocate(declaration: type[T], writable: bool = True) -> T:
    """A struct full of zeros."""
    ctype = ctype_of(fields_of(cast(type, declaration)), writable)
    size = ctypes.sizeof(ctype)
    # A mapping costs only the pages that get used.
    return cast(T, ctype.from_buffer(mmap.mmap(-1, size)) if size > 100_000 else ctype())


STACK = Items("int", 8, field="stack")  # deep enough for any sum: see `sums.postfix`


def new_stack() -> Row[int]:
    """Scratch that lasts until its caller returns. Compiled, it is not set to zeros."""
    return [0] * STACK.capacity


def resize(row: Row[Any], length: int) -> None:
    counted = cast(Any, row)
    if not 0 <= length <= len(counted._items):
        raise out_of_range(length, len(counted._items) + 1)
    counted._length = length


def address_of(struct: object) -> int:
    return ctypes.addressof(cast(Any, struct))


def copy_into(target: T, source: T) -> None:
    """Copy a struct or a row over another of the same layout."""
    ctypes.memmove(address_of(target), address_of(source), ctypes.sizeof(cast(Any, source)))


def offset_of(declaration: type, field: str) -> int:
    return int(getattr(ctype_of(fields_of(declaration)), field).offset)


def copy_bytes(target: T, source: T, start: int, stop: int) -> None:
    """As `copy_into`, for the fields between two offsets."""
    ctypes.memmove(address_of(target) + start, address_of(source) + start, stop - start)


def add_into(total: T, part: T) -> None:
    """Add a struct or a row that holds nothing but `int` to another of the same layout."""
    sums = bytes_of(total).cast("q")
    for place, number in enumerate(bytes_of(part).cast("q")):
        sums[place] += number


def clear(struct: object) -> None:
    """Fill a struct or a row with zeros."""
    ctypes.memset(address_of(struct), 0, ctypes.sizeof(cast(Any, struct)))


def fill(struct: Any, source: object, layout: Fields) -> None:
    """Set each field of a struct from the attribute of that name in a Python object."""
    for name, field in layout.stored:
        value = getattr(source, name)
        if isinstance(field, Fields):
            fill(getattr(struct, name), value, field)
        elif isinstance(field, Items):
            row = getattr(struct, name)
            if field.counted:
                resize(row, len(value))
            for index, item in enumerate(value):
                row[index] = item
        else:
            setattr(struct, name, value)
