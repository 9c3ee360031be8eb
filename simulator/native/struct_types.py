"""Teaches Numba the layouts of simulator/basics/structs.py.

A struct or a row is a bare pointer, with no reference count, shape or strides. Unlike NumPy's
records it can be read-only all the way down, which is how a bot's view is protected.
"""

import ctypes
import hashlib
import operator
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

from llvmlite import ir
from numba import extending
from numba.core import cgutils, errors, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global

from simulator.basics.structs import Fields, Items, Layout, ctype_of

BYTE, INT64 = ir.IntType(8), ir.IntType(64)
POINTER = BYTE.as_pointer()
COUNTER = types.EphemeralPointer(types.int64)  # of an iterator

# How each scalar is stored, and what it is once loaded.
SCALAR_TYPES = {
    "bool": (types.boolean, types.boolean),
    "float": (types.float64, types.float64),
    "int": (types.int64, types.int64),
    "single": (types.float32, types.float32),
    "small": (types.int16, types.int64),
    "word": (types.uint64, types.uint64),
}


class Access(Enum):
    ENGINE = "engine"  # reads and writes, unchecked
    MEMORY = "memory"  # reads and writes, with bounds checks
    VIEW = "view"  # reads only, with bounds checks


class PointerType(types.Type):
    def __init__(self, layout: Any, access: Access) -> None:
        self.layout, self.access = layout, access
        digest = hashlib.sha256(repr((layout, access)).encode()).hexdigest()[:10]
        super().__init__(f"{getattr(layout, 'name', 'Row')}_{digest}")


class StructType(PointerType):
    pass


class SequenceType(types.IterableType):
    """Can be indexed, measured and looped over. A subclass says how its items are reached."""

    item_type: Any  # None until type inference has found it

    @property
    def iterator_type(self) -> Any:
        return SequenceIterator(self)

    def length(self, context: Any, builder: Any, sequence: Any) -> Any:
        raise NotImplementedError

    def load(self, context: Any, builder: Any, sequence: Any, index: Any) -> Any:
        raise NotImplementedError

    def store(self, context: Any, builder: Any, sequence: Any, index: Any, value: Any) -> None:
        raise NotImplementedError

    def checked(self, context: Any, builder: Any, sequence: Any, index: Any) -> Any:
        """The index as a list takes it, where -1 is the last item. Raises if there is none."""
        length = self.length(context, builder, sequence)
        from_end = cgutils.is_neg_int(builder, index)
        index = builder.select(from_end, builder.add(index, length), index)
        return _below(context, builder, index, length)


class RowType(PointerType, SequenceType):
    @property
    def item_type(self) -> Any:
        return type_of(self.layout.item, self.access)

    def length(self, context: Any, builder: Any, row: Any) -> Any:
        items = self.layout
        if not items.counted:
            return INT64(items.capacity)
        length = _load(context, builder, Place("int", row, f"len({items.field})"))
        # Knowing that a loop is short, LLVM unrolls it and adds no vector version.
        bounds = builder.module.add_metadata([INT64(0), INT64(items.capacity + 1)])
        length.set_metadata("range", bounds)
        return length

    def load(self, context: Any, builder: Any, row: Any, index: Any) -> Any:
        return _load(context, builder, _item(builder, self.layout, row, index))

    def store(self, context: Any, builder: Any, row: Any, index: Any, value: Any) -> None:
        _store(context, builder, self, _item(builder, self.layout, row, index), value)

    def checked(self, context: Any, builder: Any, row: Any, index: Any) -> Any:
        if self.access is Access.VIEW:
            return _below(context, builder, index, self.length(context, builder, row))
        is_list = self.access is Access.MEMORY  # as it is in plain Python
        return super().checked(context, builder, row, index) if is_list else index


class SequenceIterator(types.SimpleIteratorType):
    def __init__(self, sequence: SequenceType) -> None:
        self.sequence = sequence
        item = types.int64 if sequence.item_type is None else sequence.item_type
        super().__init__(f"iter({sequence})", item)


@cache
def type_of(layout: Layout, access: Access) -> Any:
    if isinstance(layout, str):
        return SCALAR_TYPES[layout][1]
    return (StructType if isinstance(layout, Fields) else RowType)(layout, access)


@extending.register_model(StructType)
@extending.register_model(RowType)
class PointerModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, pointer_type: PointerType) -> None:
        super().__init__(manager, pointer_type, POINTER)


def hold_as_struct(kind: type, fields: Callable[[Any], dict[str, Any]]) -> None:
    """Tell Numba the name and type of each field that a value of this kind is made of."""

    @extending.register_model(kind)
    class Model(extending.models.StructModel):
        def __init__(self, manager: Any, of: Any) -> None:
            super().__init__(manager, of, [*fields(of).items()])


hold_as_struct(SequenceIterator, lambda of: {"sequence": of.sequence, "index": COUNTER})


@extending.unbox(StructType)
def _unbox_address(struct: StructType, address: Any, call: Any) -> Any:
    """Python passes a struct to compiled code as its address."""
    return extending.NativeValue(call.pyapi.long_as_voidptr(address))


class Place(NamedTuple):
    layout: Layout
    pointer: Any
    alias_set: str  # places in different sets never overlap


def _mark_alias_set(builder: Any, access: Any, place: Place) -> None:
    """Lets LLVM keep a field in a register across stores to other fields."""
    module = builder.module
    tag = module.add_metadata([place.alias_set, module.add_metadata(["vm-sim"]), INT64(0)])
    access.set_metadata("tbaa", module.add_metadata([tag, tag, INT64(0)]))


def _load(context: Any, builder: Any, place: Place) -> Any:
    if not isinstance(place.layout, str):
        return place.pointer
    stored, loaded = SCALAR_TYPES[place.layout]
    model = context.data_model_manager[stored]
    data = builder.load(builder.bitcast(place.pointer, model.get_data_type().as_pointer()))
    _mark_alias_set(builder, data, place)
    value = builder.trunc(data, ir.IntType(1)) if stored == types.boolean else data
    return context.cast(builder, value, stored, loaded)


def _store(context: Any, builder: Any, owner: PointerType, place: Place, value: Any) -> None:
    if owner.access is Access.VIEW or not isinstance(place.layout, str):
        raise errors.TypingError("it assigns to something that is read-only")
    stored, loaded = SCALAR_TYPES[place.layout]
    model = context.data_model_manager[stored]
    data = model.as_data(builder, context.cast(builder, value, loaded, stored))
    store = builder.store(data, builder.bitcast(place.pointer, data.type.as_pointer()))
    _mark_alias_set(builder, store, place)


def _field(builder: Any, fields: Fields, pointer: Any, name: str) -> Place:
    offset = getattr(ctype_of(fields), name).offset
    pointer = builder.gep(pointer, [INT64(offset)], inbounds=True)
    return Place(dict(fields.stored)[name], pointer, f"{fields.name}.{name}")


def _item(builder: Any, items: Items, pointer: Any, index: Any) -> Place:
    if items.counted:
        pointer = builder.gep(pointer, [INT64(ctype_of(items)._items.offset)], inbounds=True)
    item = ir.ArrayType(BYTE, ctypes.sizeof(ctype_of(items.item)))
    found = builder.gep(builder.bitcast(pointer, item.as_pointer()), [index], inbounds=True)
    return Place(items.item, builder.bitcast(found, POINTER), f"{items.field}[]")


def _below(context: Any, builder: Any, index: Any, length: Any) -> Any:
    raise_if(context, builder, builder.icmp_unsigned(">=", index, length))
    return index


def raise_if(context: Any, builder: Any, condition: Any) -> None:
    """The error is never shown: plain Python decides again, and raises its own."""
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, RuntimeError, ())


@extending.infer_getattr
class FieldTyping(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        stored, picks = dict(struct.layout.stored), dict(struct.layout.picks)
        if name in picks:
            return type_of(stored[picks[name].row].item, struct.access)
        return type_of(stored[name], struct.access) if name in stored else None


@extending.lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    pick = dict(struct.layout.picks).get(name)
    if pick is None:
        return _load(context, builder, _field(builder, struct.layout, pointer, name))
    items, row, _ = _field(builder, struct.layout, pointer, pick.row)
    assert isinstance(items, Items)
    index = _load(context, builder, _field(builder, struct.layout, pointer, pick.index))
    return _load(context, builder, _item(builder, items, row, index))


@extending.lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    struct = signature.args[0]
    _store(context, builder, struct, _field(builder, struct.layout, values[0], name), values[1])


@extending.lower_builtin(operator.is_, StructType, StructType)
def _is_same(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    same_type = cgutils.true_bit if signature.args[0] == signature.args[1] else cgutils.false_bit
    return builder.and_(same_type, builder.icmp_unsigned("==", *values))


def typing_of(function: Any) -> Callable[[Callable[..., Any]], None]:
    """Register what gives `function` a signature from its arguments' types, or else None."""

    def register(signature_for: Callable[..., Any]) -> None:
        @infer_global(function)
        class Typing(AbstractTemplate):
            def generic(self, arguments: Any, keywords: Any) -> Any:
                return None if keywords else signature_for(*arguments)

    return register


def _is_indexing(items: Any, index: Any) -> bool:
    has_items = isinstance(items, SequenceType) and items.item_type is not None
    return has_items and isinstance(index, types.Integer)


@typing_of(operator.getitem)
def _type_get_item(items: Any, index: Any) -> Any:
    return items.item_type(items, types.int64) if _is_indexing(items, index) else None


@typing_of(operator.setitem)
def _type_set_item(items: Any, index: Any, value: Any) -> Any:
    return types.none(items, types.int64, items.item_type) if _is_indexing(items, index) else None


@typing_of(len)
def _type_length(items: Any) -> Any:
    return types.int64(items) if isinstance(items, SequenceType) else None


@extending.lower_builtin(operator.getitem, SequenceType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    return kind.load(context, builder, values[0], kind.checked(context, builder, *values))


@extending.lower_builtin(operator.setitem, SequenceType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> None:
    kind, (items, index, value) = signature.args[0], values
    kind.store(context, builder, items, kind.checked(context, builder, items, index), value)


@extending.lower_builtin(len, SequenceType)
def _get_length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return signature.args[0].length(context, builder, values[0])


@extending.lower_builtin("getiter", SequenceType)
def _start_iterating(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.sequence, iterator.index = values[0], cgutils.alloca_once_value(builder, INT64(0))
    return iterator._getvalue()


@extending.lower_builtin("iternext", SequenceIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0].sequence
    iterator = context.make_helper(builder, signature.args[0], values[0])
    index = builder.load(iterator.index)
    inside = builder.icmp_signed("<", index, kind.length(context, builder, iterator.sequence))
    result.set_valid(inside)
    with builder.if_then(inside):
        result.yield_(kind.load(context, builder, iterator.sequence, index))
        builder.store(builder.add(index, INT64(1), flags=["nsw"]), iterator.index)
