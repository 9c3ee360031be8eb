"""Plays on this machine's cores. The threads are daemons, so a stuck bot cannot hold up an exit."""

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from typing import TypeVar

from simulator.engine.bot_interface import Binder
from simulator.engine.faults import WATCH, watching
from simulator.running.tasks import Reply, Task, run_task

log = logging.getLogger("vm_sim")

CLOSE_SECONDS = 0.5

T = TypeVar("T")
Replies = SimpleQueue[tuple[Task, Reply | BaseException]]


class Threads:
    chunk_seconds = 0.3

    def __init__(self, bind: Binder, workers: int) -> None:
        self._bind, self._workers = bind, workers
        self._limit, self._has_told = WATCH.get().limit, False
        self._threads: list[threading.Thread] = []
        self._tasks: SimpleQueue[tuple[Task, Replies] | None] = SimpleQueue()
        self._replies: Replies = SimpleQueue()

    def capacity(self, compiled: bool) -> int:
        # Plain Python holds the interpreter's lock, and more threads would only fight over it.
        # A lone worker has nobody to share the last games with, so they need no cutting up.
        return 2 * self._workers if compiled and self._workers > 1 else 1

    def submit(self, task: Task) -> None:
        self._tasks.put((task, self._replies))
        if len(self._threads) < self._workers:
            thread = threading.Thread(target=self._work, name="vm-sim", daemon=True)
            thread.start()
            self._threads.append(thread)

    def next_reply(self, timeout: float) -> tuple[Task, Reply] | None:
        try:
            task, reply = self._replies.get(timeout=timeout)
        except Empty:
            return None
        if isinstance(reply, BaseException):
            raise reply
        return task, reply

    def cancel(self) -> None:
        self._replies = SimpleQueue()

    def close(self) -> None:
        self.cancel()
        for _ in range(self._workers):
            self._tasks.put(None)
        # Python's exit would free the memory in which a thread is still playing.
        deadline = time.monotonic() + CLOSE_SECONDS
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _work(self) -> None:
        for task, replies in iter(self._tasks.get, None):
            self._answer(task, replies)

    def _answer(self, task: Task, replies: Replies) -> None:
        def is_cancelled() -> bool:
            return replies is not self._replies

        def fail(error: BaseException) -> None:
            replies.put((task, error))

        try:
            with watching(
                limit=self._limit, tell=self._tell, give_up=fail, is_cancelled=is_cancelled
            ):
                replies.put((task, run_task(task, self._bind, is_cancelled)))
        except BaseException as error:
            fail(error)

    def _tell(self, message: str) -> None:
        if not self._has_told:  # A bot that is stuck on one thread is often stuck on all.
            self._has_told = True
            log.warning(message)


def interruptibly(work: Callable[[], T]) -> T:
    """Do it on another thread, so that Ctrl-C is heard: the compiler is deaf for seconds."""
    future: Future[T] = Future()

    def fail(error: BaseException) -> None:
        with suppress(InvalidStateError):
            future.set_exception(error)

    def run() -> None:
        try:
            with watching(give_up=fail, is_cancelled=future.done):
                future.set_result(work())
        except BaseException as error:
            fail(error)

    threading.Thread(target=copy_context().run, args=[run], name="vm-sim", daemon=True).start()
    try:
        while not future.done():
            wait([future], timeout=0.1)
    finally:
        future.cancel()
    return future.result()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
