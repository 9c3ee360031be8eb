"""The machine code of vectors.py and float_vectors.py, and the operators of vectors."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model

from simulator.basics.structs import ctype_of, fields_of
from simulator.native import float_vectors, vectors
from simulator.native.intrinsics import lowering
from simulator.native.struct_types import INT64, POINTER, Access, type_of, typing_of

BIT, INT16, INT32 = ir.IntType(1), ir.IntType(16), ir.IntType(32)


class VectorType(types.Type):
    def __init__(self, item: Any, width: int) -> None:
        self.item, self.width = item, width
        super().__init__(f"vector_of_{width}_{item}")


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        item = manager.lookup(vector.item).get_value_type()
        super().__init__(manager, vector, ir.VectorType(item, vector.width))


TRUTHS, SMALLS, FLOATS = (
    VectorType(item, vectors.WIDTH) for item in (types.boolean, types.int16, types.float64)
)


def _picked(builder: Any, vector: Any, places: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(INT32, len(places))(list(places)))


def _repeated(builder: Any, number: Any, width: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, width)(None), number, INT32(0))
    return _picked(builder, first, [0] * width)


def _common(*kinds: Any) -> VectorType:
    """What vectors and plain numbers become when they meet."""
    if isinstance(kinds[0], VectorType) and kinds[0].item == types.float32:
        return kinds[0]
    items = [kind.item if isinstance(kind, VectorType) else kind for kind in kinds]
    return FLOATS if any(isinstance(item, types.Float) for item in items) else SMALLS


def _converted(context: Any, builder: Any, value: Any, given: Any, wanted: VectorType) -> Any:
    if not isinstance(given, VectorType):
        return _repeated(builder, context.cast(builder, value, given, wanted.item), wanted.width)
    return value if given == wanted else builder.sitofp(value, context.get_value_type(wanted))


def _place_by_place(
    function: Callable[..., Any],
    on_smalls: Callable[..., Any] | None,
    on_floats: Callable[..., Any],
    result: VectorType | None = None,
) -> None:
    """Register a function of two numbers, of which one at least is a vector."""

    def common(kinds: Any) -> VectorType:
        return _common(*kinds) if on_smalls else FLOATS

    @typing_of(function)
    def signature_for(*given: Any) -> Any:
        if not any(isinstance(kind, VectorType) for kind in given):
            return None
        return (result or common(given))(*map(types.unliteral, given))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, pairs = common(signature.args), zip(values, signature.args, strict=True)
        operands = [_converted(context, builder, value, given, kind) for value, given in pairs]
        return (on_smalls if on_smalls and kind == SMALLS else on_floats)(builder, *operands)

    for number in (VectorType, types.Number, types.Boolean):
        lower_builtin(function, VectorType, number)(lower)
        if number is not VectorType:
            lower_builtin(function, number, VectorType)(lower)


def _comparing(test: Callable[..., Any], relation: str) -> Callable[..., Any]:
    return lambda builder, *pair: test(builder, relation, *pair)


def _picking(test: Callable[..., Any], relation: str) -> Callable[..., Any]:
    return lambda builder, *pair: builder.select(test(builder, relation, *pair), *pair)


_SIGNED, _ORDERED = ir.IRBuilder.icmp_signed, ir.IRBuilder.fcmp_ordered
_place_by_place(operator.add, ir.IRBuilder.add, ir.IRBuilder.fadd)
_place_by_place(operator.iadd, ir.IRBuilder.add, ir.IRBuilder.fadd)
_place_by_place(operator.sub, ir.IRBuilder.sub, ir.IRBuilder.fsub)
_place_by_place(operator.mul, ir.IRBuilder.mul, ir.IRBuilder.fmul)
_place_by_place(operator.truediv, None, ir.IRBuilder.fdiv)
_place_by_place(operator.eq, _comparing(_SIGNED, "=="), _comparing(_ORDERED, "=="), TRUTHS)
_place_by_place(vectors.greater, _picking(_SIGNED, ">"), _picking(_ORDERED, ">"))
_place_by_place(vectors.lesser, _picking(_SIGNED, "<"), _picking(_ORDERED, "<"))


@lowering(vectors.where, lambda *kinds: _common(*kinds[1:])(*kinds))
def _where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pairs = zip(values[1:], signature.args[1:], strict=True)
    options = [_converted(context, builder, *pair, signature.return_type) for pair in pairs]
    return builder.select(values[0], *options)


def _part(builder: Any, row: Any, start: Any) -> Any:
    first = builder.gep(builder.bitcast(row, INT16.as_pointer()), [start])
    return builder.bitcast(first, ir.VectorType(INT16, vectors.WIDTH).as_pointer())


@lowering(vectors.part_of, SMALLS, None, types.int64)
def _part_of(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_part(builder, *values), align=2)


@lowering(vectors.set_part, types.none, None, types.int64, SMALLS)
def _set_part(context: Any, builder: Any, signature: Any, values: Any) -> None:
    builder.store(values[2], _part(builder, *values[:2]), align=2)


@lowering(vectors.counting_from, SMALLS, types.int16)
def _counting_from(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    starts = _repeated(builder, values[0], vectors.WIDTH)
    return builder.add(starts, starts.type(list(range(vectors.WIDTH))))


def _truths(builder: Any, places: Any, width: int) -> Any:
    return builder.bitcast(builder.trunc(places, ir.IntType(width)), ir.VectorType(BIT, width))


def _places(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), INT64)


@lowering(vectors.among, TRUTHS, types.int64)
def _among(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _truths(builder, values[0], vectors.WIDTH)


def _reduced(builder: Any, vector: Any, name: str, **flags: Any) -> Any:
    kind = ir.FunctionType(vector.type.element, [vector.type])
    name = f"llvm.vector.reduce.{name}.v{vector.type.count}{vector.type.element.intrinsic_name}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, name), [vector], **flags
    )


@lowering(vectors.cheapest, types.Tuple((types.int64, types.float64)), FLOATS)
def _cheapest(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    least = _reduced(builder, values[0], "fmin", fastmath=["nnan"])
    is_least = builder.fcmp_ordered("==", values[0], _repeated(builder, least, vectors.WIDTH))
    # With AVX2, a second minimum is quicker than turning the truths into a set.
    numbers = values[0].type(list(range(vectors.WIDTH)))
    last = values[0].type([vectors.WIDTH - 1] * vectors.WIDTH)
    first = _reduced(builder, builder.select(is_least, numbers, last), "fmin", fastmath=["nnan"])
    place = builder.fptosi(first, INT64)
    return context.make_tuple(builder, signature.return_type, (place, least))


def _whole_row(builder: Any, row_type: Any, row: Any) -> Any:
    assert row_type.layout.item == "small"
    if row_type.layout.counted:  # The places beyond its length are loaded too.
        row = builder.gep(row, [INT64(ctype_of(row_type.layout)._items.offset)])
    vector = ir.VectorType(INT16, row_type.layout.capacity)
    return builder.load(builder.bitcast(row, vector.as_pointer()), align=2)


@lowering(vectors.places_at_most, types.int64, None, types.int16)
def _places_at_most(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = _whole_row(builder, signature.args[0], values[0])
    bounds = _repeated(builder, values[1], row.type.count)
    return _places(builder, builder.icmp_signed("<=", row, bounds))


@lowering(vectors.place_of_least, types.int64, None, types.int64)
def _place_of_least(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = _whole_row(builder, signature.args[0], values[0])
    few = builder.icmp_unsigned("<", values[1], INT64(1 << vectors.WIDTH))
    place = cgutils.alloca_once(builder, INT64)
    with builder.if_else(few) as (first_part, whole):
        with first_part:
            builder.store(
                _least_among(builder, _picked(builder, row, range(vectors.WIDTH)), values[1]), place
            )
        with whole:
            builder.store(_least_among(builder, row, values[1]), place)
    return builder.load(place)


def _least_among(builder: Any, row: Any, places: Any) -> Any:
    width = row.type.count
    # Each number carries its place in its low bits, so one minimum finds both.
    keys = builder.add(builder.mul(row, row.type([width] * width)), row.type(list(range(width))))
    keys = builder.select(_truths(builder, places, width), keys, row.type([-1] * width))
    return builder.urem(builder.zext(_reduced(builder, keys, "umin"), INT64), INT64(width))


SINGLES_IN_LLVM = ir.VectorType(ir.FloatType(), float_vectors.WIDTH)
SINGLES = VectorType(types.float32, float_vectors.WIDTH)


@lowering(
    float_vectors.matrix_at, type_of(fields_of(float_vectors.Matrix), Access.ENGINE), types.int64
)
def _matrix_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.inttoptr(values[0], POINTER)


@lowering(float_vectors.load, SINGLES, None)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(builder.bitcast(values[0], SINGLES_IN_LLVM.as_pointer()), align=4)


@lowering(float_vectors.store, types.none, None, SINGLES)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> None:
    builder.store(values[1], builder.bitcast(values[0], SINGLES_IN_LLVM.as_pointer()), align=4)


@lowering(float_vectors.spread, SINGLES, types.float32)
def _spread(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _repeated(builder, values[0], float_vectors.WIDTH)


@lowering(float_vectors.by_sign, SINGLES, SINGLES, SINGLES, SINGLES)
def _by_sign(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", values[0], SINGLES_IN_LLVM(None)), *values[1:])


@lowering(float_vectors.total, types.float64, SINGLES)
def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector = values[0]
    while (width := vector.type.count) > 1:
        halves = range(width // 2), range(width // 2, width)
        vector = builder.fadd(*(_picked(builder, vector, half) for half in halves))
    return builder.fpext(builder.extract_element(vector, INT32(0)), ir.DoubleType())
