"""Calls a compiled decision from plain Python, as `call_bot` does from compiled code."""

import ctypes

from simulator.basics.structs import address_of

RAISED = -1

# Numba's convention: room for the result and for an exception, then the arguments; gives a status.
_Decision = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 4)


def call_compiled(function: int, memory: object, view: object) -> int:
    """The choice of the decision at this address, or RAISED, which is never legal."""
    choice, exception = ctypes.c_int64(), ctypes.c_void_p()
    status = _Decision(function)(*map(address_of, (choice, exception, memory, view)))
    return RAISED if status else choice.value
