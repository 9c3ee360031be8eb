"""Draws a report's charts on several cores. matplotlib holds Python's lock, so it takes processes.

They are forked, as a new one would spend longer on its imports than on its charts.
"""

import os
import pickle
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import BinaryIO

from reports.charts.chart import Chart

MOST_PROCESSES = 4


def draw_ahead(charts: Sequence[Chart], cores: int) -> None:
    """Has all `pictures` ready. A chart that another process fails at is drawn when asked for."""
    shares = min(cores, len(charts), MOST_PROCESSES)
    if shares < 2 or sys.platform != "linux":  # Elsewhere, forking is unsafe or impossible.
        return
    import_module("reports.charts.figure")
    with suppress(OSError), ExitStack() as stack:
        others = [charts[start::shares] for start in range(1, shares)]
        pipes = [_fork(share, stack) for share in others]
        for chart in charts[::shares]:
            _ = chart.pictures
        for share, pipe in zip(others, pipes, strict=True):
            with suppress(EOFError, pickle.UnpicklingError):
                for chart, pictures in zip(share, pickle.load(pipe), strict=True):
                    vars(chart)["pictures"] = pictures


def _fork(charts: Sequence[Chart], stack: ExitStack) -> BinaryIO:
    """Gives the pipe on which the pictures will come."""
    reading, writing = os.pipe()
    pipe = stack.enter_context(os.fdopen(reading, "rb"))
    with os.fdopen(writing, "wb") as answer, warnings.catch_warnings():
        # Python warns of other threads, but those that played are idle by now.
        warnings.simplefilter("ignore", DeprecationWarning)
        child = os.fork()
        if not child:
            try:
                pipe.close()
                pickle.dump([chart.pictures for chart in charts], answer)
                answer.flush()
            finally:
                os._exit(0)
    stack.callback(os.waitpid, child, 0)
    stack.callback(os.kill, child, signal.SIGKILL)
    return pipe
