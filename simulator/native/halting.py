"""Stops a thread that is stuck in a bot, whether the bot is compiled or not."""

import ctypes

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
