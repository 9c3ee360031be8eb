"""Lists on the stack, for a user's code. Numba's own are allocated, which costs more than a turn.

They lie in an arena that lasts for one decision. Each is made by `start`, any number of `put`,
and `finish`, after which its length is fixed. A full list or a full arena raises.
"""

import operator
from typing import Any

from numba.core import cgutils, errors, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, lower_cast, models, overload, register_model

from simulator.native.struct_types import INT64, POINTER, RowType, StructType
from strategies.loading.compiler.passes import raise_if

ROOM_WORDS = 512
ARENA_WORDS = 8_192
ARENA = types.CPointer(types.int64)


class ShortList(types.IterableType):
    def __init__(self, item: Any) -> None:
        self.item = item  # None while it is empty
        super().__init__(f"short_list({item})")

    @property
    def iterator_type(self) -> Any:
        return ShortListIterator(self)

    def unify(self, typing: Any, other: Any) -> Any:
        """Numba may take an item for an int, before it finds that it is a float."""
        if not isinstance(other, ShortList):
            return None
        if self.item is None or other.item is None:
            return other if self.item is None else self
        item = typing.unify_pairs(self.item, other.item)
        return None if item is None else ShortList(item)


class ShortListIterator(types.SimpleIteratorType):
    def __init__(self, items: ShortList) -> None:
        self.items = items
        super().__init__(f"iter({items})", types.int64 if items.item is None else items.item)


@register_model(ShortList)
class ShortListModel(models.StructModel):
    def __init__(self, manager: Any, items: ShortList) -> None:
        super().__init__(manager, items, [("room", types.voidptr), ("length", types.int64)])


@register_model(ShortListIterator)
class ShortListIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: ShortListIterator) -> None:
        members = [("items", iterator.items), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


def _place(context: Any, builder: Any, items: ShortList, room: Any, index: Any) -> Any:
    first = builder.bitcast(room, context.get_value_type(items.item).as_pointer())
    return builder.gep(first, [index], inbounds=True)


@lower_cast(ShortList, ShortList)
def _cast_empty(context: Any, builder: Any, actual: Any, wanted: Any, value: Any) -> Any:
    if actual.item is not None:
        raise errors.TypingError("it mixes lists of different types")
    return value


def _size_of(context: Any, items: ShortList) -> int:
    return max(int(context.get_abi_sizeof(context.get_value_type(items.item))), 1)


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
        items.room, items.length = (
            builder.bitcast(builder.gep(values[0], [used]), POINTER),
            INT64(0),
        )
        return items._getvalue()

    return ShortList(None)(ARENA), code


@intrinsic
def put(typing: Any, items: Any, item: Any) -> Any:
    """The list, one item longer."""
    longer = items.unify(typing, ShortList(types.unliteral(item)))

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if not _is_flat(longer.item):
            raise errors.TypingError("a short list holds only numbers")
        result = context.make_helper(builder, longer, values[0])
        capacity = INT64(8 * ROOM_WORDS // _size_of(context, longer))
        raise_if(context, builder, builder.icmp_signed(">=", result.length, capacity))
        builder.store(values[1], _place(context, builder, longer, result.room, result.length))
        result.length = builder.add(result.length, INT64(1))
        return result._getvalue()

    return longer and (longer(items, longer.item), code)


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


def _is_indexing(arguments: Any) -> bool:
    is_list = isinstance(arguments[0], ShortList) and arguments[0].item is not None
    return is_list and isinstance(arguments[1], types.Integer)


@infer_global(operator.getitem)
class GetItemTyping(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items = arguments[0]
        return items.item(items, types.int64) if _is_indexing(arguments) else None


@infer_global(operator.setitem)
class SetItemTyping(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        items = arguments[0]
        return types.none(items, types.int64, items.item) if _is_indexing(arguments) else None


@infer_global(len)
class LengthTyping(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], ShortList) else None


def _checked_place(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    items, index = context.make_helper(builder, signature.args[0], values[0]), values[1]
    from_end = cgutils.is_neg_int(builder, index)
    index = builder.select(from_end, builder.add(index, items.length), index)
    raise_if(context, builder, builder.icmp_unsigned(">=", index, items.length))
    return _place(context, builder, signature.args[0], items.room, index)


@lower_builtin(operator.getitem, ShortList, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_checked_place(context, builder, signature, values))


@lower_builtin(operator.setitem, ShortList, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _checked_place(context, builder, signature, values))
    return context.get_dummy_value()


@lower_builtin(len, ShortList)
def _get_length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.make_helper(builder, signature.args[0], values[0]).length


@lower_builtin("getiter", ShortList)
def _start_iterating(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.items, iterator.index = values[0], cgutils.alloca_once_value(builder, INT64(0))
    return iterator._getvalue()


@lower_builtin("iternext", ShortListIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0].items
    iterator = context.make_helper(builder, signature.args[0], values[0])
    items, index = context.make_helper(builder, kind, iterator.items), builder.load(iterator.index)
    inside = builder.icmp_signed("<", index, items.length)
    result.set_valid(inside)
    with builder.if_then(inside):
        result.yield_(builder.load(_place(context, builder, kind, items.room, index)))
        builder.store(builder.add(index, INT64(1)), iterator.index)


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

    return search if isinstance(items, ShortList | RowType) else None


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
    return Blank()(), lambda context, *_: context.get_dummy_value()
