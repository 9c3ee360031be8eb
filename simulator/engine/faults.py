"""Says what a bot did wrong, if it raises, chooses illegally or stays in one decision."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NoReturn

import numpy as np

from simulator.basics.enums import GameEnum
from simulator.engine.bot_interface import DECISION_SECONDS, Binding, BotError, Decider
from simulator.game.choices import Decision
from simulator.game.legal import is_legal
from simulator.game.state import View
from simulator.narration.words import describe_choices
from simulator.native.calling import RAISED, halt, release
from simulator.records.arms import Arm
from simulator.rules.pieces import Card, Crew

CARD_FIX = ". To play it, return play_action({0}) or attack_action({0}, seat)"
CREW_FIX = ". To launch it, return launch_action({0})"


def answers(kind: type, decision: int) -> bool:
    """Whether the members of one of the game's enums are choices in a decision."""
    return kind is Crew and decision in (Decision.GUESS, Decision.GIVE_UP, Decision.TAKE)


@dataclass(slots=True)
class Question:
    """A decision that is put to a bot."""

    view: View
    bot: str
    binding: Binding
    arm: Arm
    game: int

    def put_to(self, deciders: Callable[[], Sequence[Decider]]) -> int:
        """The legal choice that the bot's plain-Python method makes."""
        try:
            choice = deciders()[self.view.decision](self.view)
        except (Exception, SystemExit) as error:
            self.blame_raising(error)
        return self.checked(choice)

    def checked(self, choice: Any) -> int:
        if not isinstance(choice, int | Integral | np.bool_):
            self._fail(f"returned {choice!r:.60}, which is not a whole number", None)
        if isinstance(choice, GameEnum) and not answers(type(choice), self.view.decision):
            name, decision = f"{type(choice).__name__}.{choice.name}", Decision(self.view.decision)
            fix = CARD_FIX.format(name) if isinstance(choice, Card) else ""
            fix = CREW_FIX.format(name) if isinstance(choice, Crew) else fix
            fix = fix if decision == Decision.PREPARE else ""
            self._fail(f"returned {name}, which is no choice in {decision.key}{fix}", None)
        if not is_legal(self.view, int(choice)):
            self._fail(f"chose {choice}, which is not legal", None)
        return int(choice)

    def blame_raising(self, error: BaseException) -> NoReturn:
        self._fail(f"raised {type(error).__name__}: {error}", error)

    def slow(self, seconds: float, limit: float) -> str:
        fate = f"The run stops after {limit:g}" if limit < math.inf else "Ctrl-C stops the run"
        return f"{self._told(f'has been in one decision for {seconds:g} seconds', None)}\n  {fate}."

    def stuck(self, limit: float, halted: BaseException | None) -> BotError:
        message = self._told(f"was stuck in one decision for {limit:g} seconds", halted)
        fix = "Look for a loop that never ends. If the bot is only slow, give --decision-limit 0."
        return BotError(f"{message}\n{fix}", self.arm.name, self.game)

    def plain_binding(self, choice: int) -> Binding:
        """After a fault of compiled code that the same bot does not repeat as plain Python."""
        outcome = "raised an error" if choice == RAISED else f"chose {choice}, which is not legal,"
        return self.binding.as_plain_python() or self._fail(
            f"{outcome} when compiled, though not as plain Python", None
        )

    def _fail(self, what: str, error: BaseException | None) -> NoReturn:
        choices = describe_choices(self.view, self.arm.rules)
        message = f"{self._told(what, error)}\n  Legal choices: {choices}"
        raise BotError(message, self.arm.name, self.game) from error

    def _told(self, what: str, error: BaseException | None) -> str:
        view = self.view
        return (
            f"The bot {self.bot} {what}.\n"
            f"  Where: {self.binding.locate(view.decision, error)}\n"
            f"  When: {Decision(view.decision).key}, in seat {view.seat + 1}, "
            f"turn {view.turn} of game {self.game}"
        )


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

    def __init__(self, progress: Callable[[], object], question: Callable[[], Question]) -> None:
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
