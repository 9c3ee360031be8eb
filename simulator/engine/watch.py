"""Notices a bot that stays in one decision: says so, and in the end stops it."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from simulator.engine.bot_interface import DECISION_SECONDS, BotError
from simulator.native.calling import halt, release

if TYPE_CHECKING:
    from simulator.engine.faults import Question

log = logging.getLogger("vm_sim")

SLOW_SECONDS = 5.0
DEAF_SECONDS = 2.0
TICK_SECONDS = 0.25


@dataclass(frozen=True)
class Watch:
    """What to do about a stuck bot. Its functions are called from another thread."""

    limit: float = DECISION_SECONDS
    tell: Callable[[str], object] = log.warning
    # A bot inside a library does not hear a halt, so its error must have another way out.
    give_up: Callable[[BotError], object] = id
    is_cancelled: Callable[[], bool] = bool


WATCH = ContextVar("watch", default=Watch())  # noqa: B039 (it is frozen)


@contextmanager
def watching(**changes: Any) -> Iterator[None]:
    """Changes this thread's `Watch` for a while."""
    token = WATCH.set(replace(WATCH.get(), **changes))
    try:
        yield
    finally:
        WATCH.reset(token)


@contextmanager
def told_if_slow(what: str) -> Iterator[None]:
    """For a bot's code that runs before any game, and may have good reason to take long."""
    message = f"{what} has taken {SLOW_SECONDS:g} seconds so far. If it is stuck, press Ctrl-C."
    timer = threading.Timer(SLOW_SECONDS, WATCH.get().tell, [message])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


class Watched:
    """The present thread is watched while inside this. `progress` changes with each decision."""

    def __init__(self, progress: Callable[[], object], question: Callable[[], "Question"]) -> None:
        self._progress, self._question = progress, question
        self._watch, self._thread = WATCH.get(), threading.get_ident()
        self._seen: object = self
        self._ticks = 0  # Unlike a clock, these do not run on while the computer sleeps.
        self._halts = 0

    def __enter__(self) -> None:
        global _watcher
        with _lock:
            _watched.add(self)
            if _watcher is None or not _watcher.is_alive():
                _watcher = threading.Thread(target=_keep_watch, name="vm-sim watch", daemon=True)
                _watcher.start()

    def __exit__(self, kind: Any, error: BaseException | None, _: object) -> None:
        with _lock:
            _watched.discard(self)
            if not self._halts:
                return
            release(self._thread)
        raise self._error(error) from None

    def tick(self) -> None:
        seen, watch = self._progress(), self._watch
        self._seen, self._ticks = seen, self._ticks + 1 if seen == self._seen else 0
        is_due = self._ticks * TICK_SECONDS >= watch.limit or (self._ticks and watch.is_cancelled())
        if is_due or self._halts:
            self._halts += 1
            halt(self._thread)
            if self._halts == round(DEAF_SECONDS / TICK_SECONDS):
                watch.give_up(self._error(None))
        elif self._ticks == round(SLOW_SECONDS / TICK_SECONDS):
            watch.tell(self._question().slow(SLOW_SECONDS, watch.limit))

    def _error(self, halted: BaseException | None) -> BotError:
        return self._question().stuck(self._watch.limit, halted)


_watched: set[Watched] = set()
_watcher: threading.Thread | None = None
_lock = threading.Lock()


def _keep_watch() -> None:
    global _watcher
    while True:
        time.sleep(TICK_SECONDS)
        with _lock:
            if not _watched:
                _watcher = None
                return
            for watched in _watched:
                watched.tick()
