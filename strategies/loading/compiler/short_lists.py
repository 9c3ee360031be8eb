"""Lists on the stack, for a user's code. Numba's own are allocated, which costs more than a turn.

They lie in an arena that lasts for one decision. Each is made by `start`, any number of `put`,
and `finish`, after which its length is fixed. A full list or a full arena raises.
"""

import operator
from typing import Any

from numba.core import errors, types
from numba.extending import intrinsic, lower_cast, models, overload, register_model

from simulator.native import struct_types
from simulator.native.struct_types import INT64, POINTER, SequenceType, StructType, raise_if

ROOM_WORDS = 512
ARENA_WORDS = 8_192
ARENA = types.CPointer(types.int64)


class ShortList(SequenceType):
    def __init__(self, item: Any) -> None:
        self.item_type = item
        super().__init__(f"short_list({item})")

    def unify(self, typing: Any, other: Any) -> Any:
        """Numba may take an item for an int, before it finds that it is a float."""
        if not isinstance(other, ShortList):
            return None
        if self.item_type is None or other.item_type is None:
            return other if self.item_type is None else self
        item = typing.unify_pairs(self.item_type, other.item_type)
        return None if item is None else ShortList(item)

    def length(self, context: Any, builder: Any, items: Any) -> Any:
        return context.make_helper(builder, self, items).length

    def load(self, context: Any, builder: Any, items: Any, index: Any) -> Any:
        return builder.load(self._place(context, builder, items, index))

    def store(self, context: Any, builder: Any, items: Any, index: Any, value: Any) -> None:
        builder.store(value, self._place(context, builder, items, index))

    def _place(self, context: Any, builder: Any, items: Any, index: Any) -> Any:
        room = context.make_helper(builder, self, items).room
        first = builder.bitcast(room, context.get_value_type(self.item_type).as_pointer())
        return builder.gep(first, [index], inbounds=True)


struct_types.hold_as_struct(ShortList, lambda _: {"room": types.voidptr, "length": types.int64})


@lower_cast(ShortList, ShortList)
def _cast_empty(context: Any, builder: Any, actual: Any, wanted: Any, value: Any) -> Any:
    if actual.item_type is not None:
        raise errors.TypingError("it mixes lists of different types")
    return value


def _size_of(context: Any, items: ShortList) -> int:
    return max(int(context.get_abi_sizeof(context.get_value_type(items.item_type))), 1)


@intrinsic
def new_arena(typing: Any) -> Any:
    """Its first word counts the words in use."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            words = builder.alloca(INT64, ARENA_WORDS)
        builder.store(INT64(1), words)
        return words

    return ARENA(), code


@intrinsic
def start(typing: Any, arena: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        used = builder.load(values[0])
        raise_if(context, builder, builder.icmp_signed(">", used, INT64(ARENA_WORDS - ROOM_WORDS)))
        builder.store(builder.add(used, INT64(ROOM_WORDS)), values[0])
        items = context.make_helper(builder, signature.return_type)
        items.room = builder.bitcast(builder.gep(values[0], [used]), POINTER)
        items.length = INT64(0)
        return items._getvalue()

    return ShortList(None)(ARENA), code


@intrinsic
def put(typing: Any, items: Any, item: Any) -> Any:
    """The list, one item longer."""
    longer = items.unify(typing, ShortList(types.unliteral(item)))

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if not _is_flat(longer.item_type):
            raise errors.TypingError("a short list holds only numbers")
        result = context.make_helper(builder, longer, values[0])
        capacity = INT64(8 * ROOM_WORDS // _size_of(context, longer))
        raise_if(context, builder, builder.icmp_signed(">=", result.length, capacity))
        longer.store(context, builder, values[0], result.length, values[1])
        result.length = builder.add(result.length, INT64(1))
        return result._getvalue()

    return longer and (longer(items, longer.item_type), code)


def _is_flat(item: Any) -> bool:
    """`finish` frees all that was made since `start`, so an item must point to none of it."""
    if isinstance(item, types.BaseTuple):
        return all(map(_is_flat, item))
    return isinstance(item, types.Number | types.Boolean | StructType)


@intrinsic
def finish(typing: Any, items: Any, arena: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        made = context.make_helper(builder, items, values[0])
        begins = builder.sub(builder.ptrtoint(made.room, INT64), builder.ptrtoint(values[1], INT64))
        ends = builder.add(begins, builder.mul(made.length, INT64(_size_of(context, items))))
        builder.store(builder.lshr(builder.add(ends, INT64(7)), INT64(3)), values[1])
        return values[0]

    return items(items, ARENA), code


@overload(bool)
@overload(operator.truth)
def _has_items(items):  # type: ignore[no-untyped-def]
    return (lambda items: len(items) > 0) if isinstance(items, ShortList) else None


@overload(operator.not_)
def _is_empty(items):  # type: ignore[no-untyped-def]
    return (lambda items: len(items) == 0) if isinstance(items, ShortList) else None


@overload(operator.contains)
def _contains(items, wanted):  # type: ignore[no-untyped-def]
    def search(items, wanted):  # type: ignore[no-untyped-def]
        for item in items:  # noqa: SIM110 (Numba has no generator expressions)
            if item == wanted:
                return True
        return False

    return search if isinstance(items, SequenceType) else None


class Blank(types.Type):
    def __init__(self) -> None:
        super().__init__("blank")

    def unify(self, typing: Any, other: Any) -> Any:
        return types.unliteral(other)


register_model(Blank)(models.OpaqueModel)


@lower_cast(Blank, types.Optional)
@lower_cast(Blank, types.Any)
def _zeros(context: Any, builder: Any, actual: Any, wanted: Any, value: Any) -> Any:
    return context.get_constant_null(wanted)


@intrinsic
def blank(typing: Any) -> Any:
    """A first value for a variable whose type only a later assignment shows. It is never read."""
    return Blank()(), lambda context, *_: context.get_dummy_value()
