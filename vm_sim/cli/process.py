"""The command line as a process: its streams, its signals and its exit status."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import click

from simulator.basics.errors import InputError, VmSimError, VmSimWarning
from vm_sim.pipeline.terminal import say

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130
# A second Ctrl-C so soon would only cut short the saving of what was played.
SAVING_SECONDS = 2.0
# Importing libraries makes half a million objects and no garbage. Left to itself, Python would
# spend a third of a second looking for some.
SELDOM_COLLECTING = (50_000, 20, 20)


def run_as_process(command: Callable[[], object]) -> NoReturn:
    gc.set_threshold(*SELDOM_COLLECTING)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    log = logging.getLogger("vm_sim")
    log.addHandler(_Notes())
    log.setLevel(logging.INFO)
    log.propagate = False
    warnings.showwarning = _show_warning
    warnings.filterwarnings("default", category=VmSimWarning)
    interrupts = _Interrupts()
    try:
        status = _status_of(command)
    except BaseException as error:
        # A library that is interrupted while it loads can raise anything.
        if interrupts.latest is None and not isinstance(error, KeyboardInterrupt | click.Abort):
            raise
        _explain("Interrupted.", error.__cause__ or error)
        # A thread may be deep in the compiler, or in a bot that never returns. Taking the
        # interpreter down around it could crash, and all that matters is already on disk.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(INTERRUPTED)
    atexit.register(_divert_output)  # The last to be registered runs first.
    sys.exit(status)


def _divert_output() -> None:
    """The answer is complete. What bots and their libraries print at exit is no part of it."""
    if sys.stdout is not None and sys.stderr is not None:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            os.dup2(2, 1)


def _status_of(command: Callable[[], object]) -> int:
    try:
        status = command()
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        say(shown.getvalue().rstrip("\n"))
        return error.exit_code
    except VmSimError as error:
        _explain(f"Error: {error}", error)
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    return status if isinstance(status, int) else DONE


def _explain(message: str, error: BaseException) -> None:
    say("\n".join([message, *getattr(error, "__notes__", [])]))


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    say(f"Warning: {message}")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        say(f"Warning: {message}" if record.levelno >= logging.WARNING else message)


class _Interrupts:
    """SIGTERM, and the closing of the terminal, stop a run just as Ctrl-C does."""

    def __init__(self) -> None:
        self.latest: float | None = None
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:  # as nohup sets it
                signal.signal(number, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        if self.latest is None or time.monotonic() - self.latest > SAVING_SECONDS:
            self.latest = time.monotonic()
            raise KeyboardInterrupt
