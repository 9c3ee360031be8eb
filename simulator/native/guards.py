"""Checks that a user's compiled code makes as it runs. Each raises, and plain Python takes over."""

import ctypes
import operator
from typing import Any

import llvmlite.binding
from llvmlite import ir as llvm
from numba.core import analysis, cgutils, ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import intrinsic

from simulator.native.halting import HALTED_THREAD
from simulator.native.intrinsics import twin
from simulator.native.struct_types import INT64

HALT_SYMBOL = "vm_sim_halted_thread"
llvmlite.binding.add_symbol(HALT_SYMBOL, ctypes.addressof(HALTED_THREAD))


def raise_if(context: Any, builder: Any, condition: Any) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, OverflowError, ())


@intrinsic
def _heed_halt(typing: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        module, number = builder.module, llvm.IntType(8 * ctypes.sizeof(HALTED_THREAD))
        slot = module.globals.get(HALT_SYMBOL) or llvm.GlobalVariable(module, number, HALT_SYMBOL)
        halted = builder.load_atomic(slot, "monotonic", ctypes.sizeof(HALTED_THREAD))
        with cgutils.if_unlikely(builder, builder.icmp_unsigned("!=", halted, number(0))):
            this_thread = cgutils.get_or_insert_function(
                module, llvm.FunctionType(number, []), "PyThread_get_thread_ident"
            )
            is_ours = builder.icmp_unsigned("==", halted, builder.call(this_thread, []))
            raise_if(context, builder, is_ours)
        return context.get_dummy_value()

    return types.none(), code


@register_pass(mutates_CFG=False, analysis_only=False)
class HaltableLoops(FunctionPass):
    """Lets `halting.halt` end a `while` loop. A `for` loop ends by itself."""

    _name = "vm_sim_haltable_loops"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        for header in analysis.compute_cfg_from_blocks(blocks).loops():
            block = blocks[header]
            if not any(block.find_exprs("iternext")):
                place = block.loc
                function, result = (block.scope.redefine(name, place) for name in ("$heed", "$ok"))
                block.prepend(ir.Assign(ir.Expr.call(function, (), (), place), result, place))
                block.prepend(ir.Assign(ir.Global("heed", _heed_halt, place), function, place))
        return True


def _checked(instruction: str) -> Any:
    def stand_in() -> None:
        """Numba finds an operation's code by a function, which must be a global."""

    stand_in.__name__ = f"_checked_{instruction}"
    globals()[stand_in.__name__] = stand_in

    @twin(stand_in, types.int64, types.int64, types.int64)
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if instruction == "shl":
            result = builder.shl(values[0], builder.and_(values[1], INT64(63)))
            raise_if(context, builder, builder.icmp_unsigned(">", values[1], INT64(62)))
            lost = builder.icmp_signed("!=", builder.ashr(result, values[1]), values[0])
        elif instruction == "ashr":
            result = builder.ashr(values[0], builder.and_(values[1], INT64(63)))
            lost = builder.icmp_unsigned(">", values[1], INT64(63))
        else:
            pair = getattr(builder, f"{instruction}_with_overflow")(*values)
            result, lost = builder.extract_value(pair, 0), builder.extract_value(pair, 1)
        raise_if(context, builder, lost)
        return result

    return stand_in


def _checked_power() -> None:
    """Stands for a whole number to a power that is known not to be negative."""


@twin(_checked_power, types.int64, types.int64, types.int64)
def _power(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    def power(base: int, exponent: int) -> int:
        if abs(float(base)) ** exponent > 2.0**62:
            raise OverflowError
        return int(base**exponent)

    return context.compile_internal(builder, power, signature, values)


_CHECKED = {
    operator.add: _checked("sadd"),
    operator.sub: _checked("ssub"),
    operator.mul: _checked("smul"),
    operator.lshift: _checked("shl"),
    operator.rshift: _checked("ashr"),
    operator.pow: _checked_power,
}


@register_pass(mutates_CFG=False, analysis_only=False)
class ExactArithmetic(FunctionPass):
    """Whole numbers raise where they would wrap round, and powers round as Python's do."""

    _name = "vm_sim_exact_arithmetic"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for step in [*block.find_exprs("binop"), *block.find_exprs("inplace_binop")]:
                which = "fn" if step.op == "binop" else "immutable_fn"
                operation, result = getattr(step, which), state.calltypes[step].return_type
                if result == types.int64 and operation in _CHECKED:
                    setattr(step, which, _CHECKED[operation])
                elif result != types.float64 or operation is not operator.pow:
                    continue
                step.static_lhs = step.static_rhs = ir.UNDEFINED
                del state.calltypes[step]
                state.calltypes[step] = result(result, result)
        return True


@intrinsic
def as_choice(typing: Any, value: Any) -> Any:
    """What a decision returns, as a whole number. None raises."""
    if not isinstance(getattr(value, "type", value), types.Integer | types.Boolean):
        return None
    return types.int64(value), lambda context, builder, _, values: context.cast(
        builder, values[0], value, types.int64
    )
