"""The machine code of the few primitives that Numba cannot compile from their Python."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, typeof_impl

from simulator.basics import structs
from simulator.basics.enums import GameEnum, GameEnumType
from simulator.native import bits, call_bot, text_key
from simulator.native.struct_types import (
    COUNTER,
    INT64,
    POINTER,
    Access,
    hold_as_struct,
    type_of,
    typing_of,
)


def lowering(function: Callable[..., Any], result: Any, *parameters: Any) -> Callable[[Any], Any]:
    """Register the code that stands for `function`. A parameter of None takes any type."""

    @typing_of(function)
    def signature_for(*given: Any) -> Any:
        wanted = parameters or [None] * len(given)
        if len(given) != len(wanted):
            return None
        pairs = zip(wanted, map(types.unliteral, given), strict=True)
        return result(*(actual if kind is None else kind for kind, actual in pairs))

    register: Callable[[Any], Any] = lower_builtin(function, types.VarArg(types.Any))
    return register


def only_with(call: Callable[..., None], function: Callable[..., None], field: str) -> None:
    @lowering(call, types.none)
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        if field in dict(signature.args[0].layout.stored):
            context.compile_internal(builder, function, signature, values)


class GameEnumClass(types.IntEnumClass):
    @property
    def member_type(self) -> Any:
        return types.int64


register_model(GameEnumClass)(models.OpaqueModel)
typeof_impl.register(GameEnumType)(lambda named, _: GameEnumClass(named, types.int64))
typeof_impl.register(GameEnum)(lambda *_: types.int64)


@lower_builtin("static_getitem", types.BaseTuple, types.Omitted)
def _item_by_name(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """A tuple indexed by a `GameEnum` constant, which Numba types but cannot lower."""
    return builder.extract_value(values[0], int(values[1]))


@lowering(bits.signed, types.int64, types.int64)
@lowering(bits.unsigned, types.uint64, types.uint64)
def _same_bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return values[0]


@lowering(bits.count, types.int64, types.int64)
def _count(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.ctpop(values[0])


@lowering(bits.first, types.int64, types.int64)
def _first(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], cgutils.false_bit)


@lowering(bits.either, types.int64, types.boolean, types.int64, types.int64)
def _either(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    picked = builder.select(*values)
    picked.set_metadata("unpredictable", builder.module.add_metadata([]))
    return picked


class Members(types.SimpleIterableType):
    """The first word's bits, rotated so that `start` comes first, and any further words."""

    def __init__(self) -> None:
        super().__init__("members", MemberIterator())


class MemberIterator(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("member_iterator", types.int64)


# A field that is not set is 0, and LLVM then drops the code for it.
_REST = {"start": types.int64, "further": types.CPointer(types.int64), "length": types.int64}
hold_as_struct(Members, lambda _: {"bits": types.int64, **_REST})
hold_as_struct(MemberIterator, lambda _: {"left": COUNTER, "word": COUNTER, **_REST})


@lowering(bits.members, Members(), types.int64, types.int64)
def _members(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    held, start = values
    wrapped = builder.shl(held, builder.and_(builder.neg(start), INT64(63)))
    members = context.make_helper(builder, signature.return_type)
    members.bits, members.start = builder.or_(builder.lshr(held, start), wrapped), start
    return members._getvalue()


@lowering(bits.long_members, Members(), types.int64, None)
def _long_members(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    members = context.make_helper(builder, signature.return_type)
    members.bits, members.further = values[0], builder.bitcast(values[1], INT64.as_pointer())
    members.length = INT64(signature.args[1].layout.capacity)
    return members._getvalue()


@lower_builtin("getiter", Members)
def _start_iterating(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    members = context.make_helper(builder, signature.args[0], values[0])
    iterator = context.make_helper(builder, signature.return_type)
    iterator.left = cgutils.alloca_once_value(builder, members.bits)
    iterator.word = cgutils.alloca_once_value(builder, INT64(0))
    for name in _REST:
        setattr(iterator, name, getattr(members, name))
    return iterator._getvalue()


@lower_builtin("iternext", MemberIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], values[0])
    look, refill, found = (builder.append_basic_block(name) for name in ("look", "refill", "found"))
    builder.branch(look)
    builder.position_at_end(look)
    left, word = builder.load(iterator.left), builder.load(iterator.word)
    is_spent = builder.icmp_unsigned("==", left, INT64(0))
    has_further = builder.icmp_signed("<", word, iterator.length)
    builder.cbranch(builder.and_(is_spent, has_further), refill, found)
    builder.position_at_end(refill)
    builder.store(builder.load(builder.gep(iterator.further, [word])), iterator.left)
    builder.store(builder.add(word, INT64(1)), iterator.word)
    builder.branch(look)
    builder.position_at_end(found)
    result.set_valid(builder.not_(is_spent))
    in_word = builder.add(builder.cttz(left, cgutils.false_bit), iterator.start)
    result.yield_(builder.add(builder.and_(in_word, INT64(63)), builder.mul(word, INT64(64))))
    builder.store(builder.and_(left, builder.sub(left, INT64(1))), iterator.left)


@typing_of(text_key)
def _type_text_key(text: Any) -> Any:
    """Only for text that is written in the code, whose key is then a constant."""
    return types.int64(text) if isinstance(text, types.StringLiteral) else None


@lower_builtin(text_key, types.StringLiteral)
def _text_key(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return INT64(text_key(signature.args[0].literal_value))


def _size(pointer_type: Any) -> Any:
    return INT64(ctypes.sizeof(structs.ctype_of(pointer_type.layout)))


@lowering(structs.copy_into, types.none, None, None)
def _copy_into(context: Any, builder: Any, signature: Any, values: Any) -> None:
    cgutils.raw_memcpy(builder, *values, _size(signature.args[1]), 1)


@lowering(structs.copy_bytes, types.none, None, None, types.int64, types.int64)
def _copy_bytes(context: Any, builder: Any, signature: Any, values: Any) -> None:
    *pointers, start, stop = values
    target, source = (builder.gep(pointer, [start]) for pointer in pointers)
    cgutils.raw_memcpy(builder, target, source, builder.sub(stop, start), 1)


@lowering(structs.add_into, types.none, None, None)
def _add_into(context: Any, builder: Any, signature: Any, values: Any) -> None:
    vector = ir.VectorType(INT64, _size(signature.args[1]).constant // 8)
    total, part = (builder.bitcast(pointer, vector.as_pointer()) for pointer in values)
    builder.store(builder.add(builder.load(total, align=8), builder.load(part, align=8)), total, 8)


@lowering(structs.clear, types.none, None)
def _clear(context: Any, builder: Any, signature: Any, values: Any) -> None:
    cgutils.memset(builder, values[0], _size(signature.args[0]), 0)


@lowering(structs.new_stack, type_of(structs.STACK, Access.ENGINE))
def _new_stack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once(builder, INT64, structs.STACK.capacity), POINTER)


@lowering(call_bot, types.int64, types.int64, None, None)
def _call_bot(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    parameters = signature.args[1:]
    function_type = context.call_conv.get_function_type(types.int64, parameters)
    function = builder.inttoptr(values[0], ir.PointerType(function_type))
    status, choice = context.call_conv.call_function(
        builder, function, types.int64, parameters, values[1:]
    )
    return builder.select(status.is_ok, choice, INT64(-1))
