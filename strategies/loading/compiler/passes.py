"""Makes a user's compiled code mean what its Python means.

Some passes refuse a function that Numba would run otherwise than Python does. Others add checks
that raise as it runs, and plain Python then takes over.
"""

import ctypes
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any

import llvmlite.binding
from llvmlite import ir as llvm
from numba.core import analysis, cgutils, errors, ir, types
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typeconv import Conversion
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import InlineClosureLikes, IRProcessing
from numba.extending import intrinsic

from simulator.native.calling import HALTED_THREAD
from simulator.native.intrinsics import lowering
from simulator.native.struct_types import INT64, raise_if

HALT_SYMBOL = "vm_sim_halted_thread"
llvmlite.binding.add_symbol(HALT_SYMBOL, ctypes.addressof(HALTED_THREAD))

POWERS = (operator.pow, operator.ipow, pow)
PRINTABLE = (types.Number, types.Boolean, types.StringLiteral, types.UnicodeType)


def _pass(run: Callable[[Any], None]) -> Any:
    """A function of Numba's state, as one of its passes."""

    @register_pass(mutates_CFG=False, analysis_only=False)
    class Pass(FunctionPass):
        _name = f"vm_sim{run.__name__}"

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            run(state)
            return True

    return Pass


@intrinsic
def _raise_if_halted(typing: Any) -> Any:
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


@_pass
def _make_loops_haltable(state: Any) -> None:
    """Lets `calling.halt` end a `while` loop. A `for` loop ends by itself."""
    blocks = state.func_ir.blocks
    for header in analysis.compute_cfg_from_blocks(blocks).loops():
        block = blocks[header]
        if not any(block.find_exprs("iternext")):
            place = block.loc
            function, result = (block.scope.redefine(name, place) for name in ("$heed", "$ok"))
            block.prepend(ir.Assign(ir.Expr.call(function, (), (), place), result, place))
            block.prepend(ir.Assign(ir.Global("heed", _raise_if_halted, place), function, place))


def _checked(instruction: str) -> Any:
    def stand_in() -> None:
        """Numba finds an operation's code by a function, which must be a global."""

    stand_in.__name__ = f"_checked_{instruction}"
    globals()[stand_in.__name__] = stand_in

    @lowering(stand_in, types.int64, types.int64, types.int64)
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if instruction == "pow":
            return context.compile_internal(builder, _power, signature, values)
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


def _power(base: int, exponent: int) -> int:
    """The exponent is known not to be negative."""
    if abs(float(base)) ** exponent > 2.0**62:
        raise OverflowError
    return int(base**exponent)


_CHECKED = {
    operator.add: _checked("sadd"),
    operator.sub: _checked("ssub"),
    operator.mul: _checked("smul"),
    operator.lshift: _checked("shl"),
    operator.rshift: _checked("ashr"),
    operator.pow: _checked("pow"),
}


@_pass
def _make_arithmetic_exact(state: Any) -> None:
    """Whole numbers raise where they would wrap round, and powers round as Python's do."""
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


@intrinsic
def as_choice(typing: Any, value: Any) -> Any:
    """What a decision returns, as a whole number. None raises."""
    if not isinstance(getattr(value, "type", value), types.Integer | types.Boolean):
        return None
    return types.int64(value), lambda context, builder, _, values: context.cast(
        builder, values[0], value, types.int64
    )


def _refuse(differences: Iterable[tuple[Any, str]]) -> None:
    """Raises with all of them, if there is any."""
    lines = [f"unlike Python: {s.loc.filename}, line {s.loc.line}: {why}" for s, why in differences]
    if lines:
        raise errors.TypingError("\n".join(lines))


def _check(differences: Callable[[Any, Any], Iterator[str]]) -> Any:
    """A pass that refuses each statement in which `differences` finds any."""

    @wraps(differences)
    def run(state: Any) -> None:
        statements = [each for block in state.func_ir.blocks.values() for each in block.body]
        _refuse((each, why) for each in statements for why in differences(state, each))

    return _pass(run)


@_pass
def _check_variables(state: Any) -> None:
    """Numba reads a variable that has no value yet as 0, where Python raises."""
    _refuse(_unset_variables(state))


def _unset_variables(state: Any) -> Iterator[tuple[Any, str]]:
    blocks = state.func_ir.blocks
    uses = analysis.compute_use_defs(blocks)
    lost = set().union(*uses.usemap.values()) - set().union(*uses.defmap.values())
    for name in [*state.func_id.code.co_varnames, *sorted(lost)]:
        unset_in = [min(blocks)]
        for label in unset_in:
            block = blocks[label]
            if name in uses.usemap[label]:
                reader = next(s for s in block.body if name in {v.name for v in s.list_vars()})
                if name.startswith("$"):  # A temporary, which Numba drops after a :=.
                    yield reader, ":= does not compile here; assign on a line of its own"
                else:
                    yield reader, f"{name} may have no value yet; give it one at the start"
            elif name not in uses.defmap[label]:
                unset_in += set(block.terminator.get_targets()) - set(unset_in)


@_check
def _check_tuples(state: Any, statement: Any) -> Iterator[str]:
    """In Python no list equals a tuple."""
    function, given = _operation(state, getattr(statement, "value", None))
    method = function[-1] if isinstance(function, tuple) else None
    is_search = function is operator.contains or method in ("count", "index", "remove")
    compared = given[-1:] if is_search else given if function in (operator.eq, operator.ne) else []
    if compared and all(isinstance(kind, types.BaseTuple) for kind in compared):
        yield "this may compare a tuple with a list; write constant lists as tuples"


@_check
def _check_numbers(state: Any, statement: Any) -> Iterator[str]:
    if not isinstance(statement, ir.Assign):
        return
    result = types.unliteral(state.typemap[statement.target.name])
    if isinstance(result, types.Number) and result not in (types.int64, types.float64):
        yield "compiled numbers are whole ones of 64 bits with a sign, or ordinary floats"
    function, given = _operation(state, statement.value)
    kinds = [getattr(kind, "type", kind) for kind in given]
    if function in (operator.is_, operator.is_not) and types.none not in given:
        if any(isinstance(kind, types.Number) for kind in kinds):
            yield "`is` means something else for compiled numbers; write == or !="
    elif function is round and len(given) > 1:
        yield "compiled code rounds to digits in another way"


@_check
def _check_operations(state: Any, statement: Any) -> Iterator[str]:
    step = statement
    if isinstance(statement, ir.Assign):
        step, result = statement.value, state.typemap[statement.target.name]
        if isinstance(result, types.DictType | types.Set):  # They drop fractions, and reorder.
            yield "compiled code has no dicts or sets; use a tuple or a list"
        if isinstance(result, types.RecursiveCall):  # Too deep a one would end the process.
            yield "compiled code cannot call a function from itself"
    if isinstance(step, ir.Print) and not all(
        isinstance(state.typemap[variable.name], PRINTABLE) for variable in step.args
    ):
        yield "compiled code prints only numbers and text"
    if isinstance(step, ir.Expr | ir.Stmt) and (signature := state.calltypes.get(step)):
        function, given = _operation(state, step)
        if function in POWERS and _may_be_a_negative_power(given):
            yield "a whole number to a power below zero would give 0; write 2.0 ** n for 2 ** n"
        if function is operator.invert and isinstance(given[0], types.Boolean):
            yield "~ does not turn True into False; write not"
        if isinstance(step, ir.Expr) and step.op == "call" and "key" in dict(step.kws):
            yield "compiled code cannot take key="  # Its sort does not keep ties in order.
        passed = [*zip(given, signature.args, strict=False)]
        if function is operator.iadd and all(isinstance(kind, types.List) for kind in given):
            passed.append((given[1].dtype, given[0].dtype))
        conversions = (state.typingctx.can_convert(*map(types.unliteral, each)) for each in passed)
        if Conversion.unsafe in conversions:
            yield (
                "it would cut a number down to an int or a bool; "
                "start what holds fractions as a float, such as 0.0"
            )


def _operation(state: Any, step: Any) -> tuple[Any, list[Any]]:
    """What a step calls, and the types that it passes."""
    function, given = None, []
    if isinstance(step, ir.SetAttr):
        given = [step.target, step.value]
    elif isinstance(step, ir.SetItem):
        given = [step.target, step.index, step.value]
    elif isinstance(step, ir.StaticSetItem):
        given = [step.target, step.index_var, step.value]
    elif isinstance(step, ir.Expr) and step.op == "call":
        function, given = getattr(state.typemap[step.func.name], "typing_key", None), step.args
    elif isinstance(step, ir.Expr) and step.op in ("binop", "inplace_binop", "unary"):
        function, given = step.fn, [step.value] if step.op == "unary" else [step.lhs, step.rhs]
    return function, [state.typemap[variable.name] for variable in given]


def _may_be_a_negative_power(given: list[Any]) -> bool:
    whole = all(isinstance(kind, types.Integer | types.Boolean) for kind in given)
    return whole and getattr(given[1], "literal_value", -1) < 0


class FaithfulCompiler(Compiler):
    """For a function as it was written. Its whole numbers wrap round, as they always have."""

    # Each pass, and the one that it is put straight after.
    added: tuple[tuple[Any, Any], ...] = (
        (_check_variables, IRProcessing),
        (_make_loops_haltable, InlineClosureLikes),
        (_check_operations, NopythonTypeInference),
    )

    def define_pipelines(self) -> Any:
        (passes,) = super().define_pipelines()
        for new, earlier in self.added:
            passes.add_pass_after(new, earlier)
        passes.finalize()
        return [passes]


class ExactCompiler(FaithfulCompiler):
    """For a rewritten function, which gives just what plain Python gives, or else raises."""

    added = (
        *FaithfulCompiler.added,
        (_check_numbers, _check_operations),
        (_make_arithmetic_exact, _check_numbers),
    )


class FrozenListsCompiler(ExactCompiler):
    """For a bot in which some tuples stand for lists."""

    added = (*ExactCompiler.added, (_check_tuples, _check_operations))
