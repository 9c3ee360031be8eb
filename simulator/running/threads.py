"""Plays on this machine's cores. The threads are daemons, so a stuck bot cannot hold up an exit."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from simulator.engine.bot_interface import Binder
from simulator.engine.faults import WATCH, watching
from simulator.running.tasks import Reply, Task, run_task, warns_once

CLOSE_SECONDS = 0.5

T = TypeVar("T")


class Threads:
    chunk_seconds = 0.3

    def __init__(self, bind: Binder, workers: int) -> None:
        self._bind, self._workers = bind, workers
        self._limit, self._tell = WATCH.get().limit, warns_once()
        self._threads: list[threading.Thread] = []
        self._waiting: SimpleQueue[tuple[Future[Reply], Task] | None] = SimpleQueue()
        self._under_way: dict[Future[Reply], Task] = {}

    def capacity(self, compiled: bool) -> int:
        # Plain Python holds the interpreter's lock, and more threads would only fight over it.
        # A lone worker has nobody to share the last games with, so they need no cutting up.
        return 2 * self._workers if compiled and self._workers > 1 else 1

    def submit(self, task: Task) -> None:
        future: Future[Reply] = Future()
        self._under_way[future] = task
        self._waiting.put((future, task))
        if len(self._threads) < self._workers:
            self._threads.append(_started(self._work))

    def next_reply(self, timeout: float) -> tuple[Task, Reply] | None:
        for future in wait(self._under_way, timeout, FIRST_COMPLETED).done:
            return self._under_way.pop(future), future.result()
        return None

    def cancel(self) -> None:
        while self._under_way:
            self._under_way.popitem()[0].cancel()

    def close(self) -> None:
        self.cancel()
        for _ in range(self._workers):
            self._waiting.put(None)
        # Python's exit would free the memory in which a thread is still playing.
        deadline = time.monotonic() + CLOSE_SECONDS
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _work(self) -> None:
        with watching(limit=self._limit, tell=self._tell):
            for future, task in iter(self._waiting.get, None):
                _fulfil(future, partial(run_task, task, self._bind, future.done))


def interruptibly(work: Callable[[], T]) -> T:
    """Do it on another thread, so that Ctrl-C is heard: the compiler is deaf for seconds."""
    future: Future[T] = Future()
    try:
        _started(copy_context().run, _fulfil, future, work)
        while not future.done():
            wait([future], timeout=0.1)
    finally:
        future.cancel()
    return future.result()


def _started(work: Callable[..., None], *arguments: Any) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, name="vm-sim", daemon=True)
    thread.start()
    return thread


def _fulfil(future: Future[T], work: Callable[[], T]) -> None:
    """A stuck bot fails the future, and cancelling the future halts a stuck bot."""

    def fail(error: BaseException) -> None:
        with suppress(InvalidStateError):
            future.set_exception(error)

    try:
        with watching(give_up=fail, is_cancelled=future.done):
            future.set_result(work())
    except BaseException as error:
        fail(error)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
