"""Calls a compiled decision from plain Python, and halts a thread that is stuck in a bot."""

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


# Each `while` loop of a compiled bot raises if it finds its own thread's number here.
HALTED_THREAD = ctypes.c_ulong(0)


class Halted(BaseException):
    """Raised in the stuck thread. A bot's `except Exception` lets it through."""


def halt(thread: int) -> None:
    """One thread at a time. A thread inside a library hears it only on coming out."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Halted))
    HALTED_THREAD.value = thread


def release(thread: int) -> None:
    """Take back a halt, heard or not."""
    if HALTED_THREAD.value == thread:
        HALTED_THREAD.value = 0
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), None)
