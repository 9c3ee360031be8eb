"""What the runner asks of a pool of workers, and the one task that they all carry out."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from simulator.engine.bot_interface import Binder, BotError
from simulator.engine.chunks import Chunk, Stopped, play_chunk
from simulator.records.arms import Arm


@dataclass(frozen=True, eq=False)
class Task:
    arm: Arm
    seed: int
    deals: range
    keep_games: bool
    patience: float  # seconds after which the task is given up, to be cut smaller


@dataclass(frozen=True)
class Reply:
    outcome: Chunk | BotError | None  # None if the task was given up
    seconds: float


class Pool(Protocol):
    @property
    def chunk_seconds(self) -> float:
        """How long a task should take, for its overhead not to matter."""

    def capacity(self, compiled: bool) -> int:
        """How many tasks to have under way, for compiled bots or plain-Python ones."""

    def submit(self, task: Task) -> None: ...

    def next_reply(self, timeout: float) -> tuple[Task, Reply] | None:
        """Each task is answered once, in any order."""

    def cancel(self) -> None:
        """Drop the tasks under way. None of them is answered."""

    def close(self) -> None: ...


def carry_out(task: Task, bind: Binder, is_cancelled: Callable[[], bool] = bool) -> Reply:
    began = time.perf_counter()

    def should_stop() -> bool:
        return is_cancelled() or time.perf_counter() - began > task.patience

    outcome: Chunk | BotError | None
    try:
        outcome = play_chunk(task.arm, task.seed, task.deals, bind, task.keep_games, should_stop)
    except BotError as error:
        outcome = error
    except Stopped:
        outcome = None
    return Reply(outcome, time.perf_counter() - began)
