"""The compiled twins of native/float_vectors.py."""

from typing import Any

from llvmlite import ir
from numba.core import types

from simulator.basics.structs import fields_of
from simulator.native import float_vectors
from simulator.native.intrinsics import twin
from simulator.native.struct_types import POINTER, Access, type_of
from simulator.native.vector_intrinsics import INT32, VectorType, picked, spread

IN_LLVM = ir.VectorType(ir.FloatType(), float_vectors.WIDTH)
VECTOR = VectorType(types.float32, float_vectors.WIDTH)


@twin(float_vectors.matrix_at, type_of(fields_of(float_vectors.Matrix), Access.ENGINE), types.int64)
def _matrix_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.inttoptr(values[0], POINTER)


@twin(float_vectors.load, VECTOR, None)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(builder.bitcast(values[0], IN_LLVM.as_pointer()), align=4)


@twin(float_vectors.store, types.none, None, VECTOR)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[1], builder.bitcast(values[0], IN_LLVM.as_pointer()), align=4)
    return context.get_dummy_value()


@twin(float_vectors.spread, VECTOR, types.float32)
def _spread(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return spread(builder, values[0], float_vectors.WIDTH)


@twin(float_vectors.by_sign, VECTOR, VECTOR, VECTOR, VECTOR)
def _by_sign(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", values[0], IN_LLVM(None)), *values[1:])


@twin(float_vectors.total, types.float64, VECTOR)
def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector = values[0]
    while (width := vector.type.count) > 1:
        halves = range(width // 2), range(width // 2, width)
        vector = builder.fadd(*(picked(builder, vector, half) for half in halves))
    return builder.fpext(builder.extract_element(vector, INT32(0)), ir.DoubleType())
