"""Cuts an arm's deals into tasks for a pool of workers, and merges their replies in order."""

import logging
import math
import threading
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Protocol

from simulator.engine.bot_interface import Binder, BotError
from simulator.engine.chunks import Chunk, Stopped, play_chunk
from simulator.records.arms import Arm
from simulator.records.tallies import Played, merge

# Bounds the memory of a task's per-game rows.
MOST_ROWS = 8_192
# Cutting a task shorter than this share of the pool's chunk_seconds costs more than it saves.
SHORTEST_SHARE = 0.05
# A task that takes this many times too long is given up, and cut this many times smaller.
TIMEOUT_FACTOR = 16


@dataclass(frozen=True, eq=False)
class Task:
    arm: Arm
    seed: int
    deals: range
    keep_games: bool
    timeout: float  # seconds after which the task is given up, to be cut smaller

    @property
    def games(self) -> int:
        return len(self.deals) * self.arm.games_per_deal


@dataclass(frozen=True)
class Reply:
    outcome: Chunk | BotError | None  # None if the task was given up
    seconds: float


class Pool(Protocol):
    """What the runner asks of a pool of workers."""

    chunk_seconds: float  # how long a task should take, for its overhead not to matter

    def capacity(self, compiled: bool) -> int:
        """How many tasks to have under way, for compiled bots or plain-Python ones."""

    def submit(self, task: Task) -> None: ...

    def next_reply(self, timeout: float) -> tuple[Task, Reply] | None:
        """Each task is answered once, in any order."""

    def cancel(self) -> None:
        """Drop the tasks under way. None of them is answered."""

    def close(self) -> None: ...


def warns_once() -> Callable[[str], None]:
    """Logs only its first message, as a bot that is stuck on one worker is often stuck on all."""
    is_first = threading.Lock()

    def tell(message: str) -> None:
        if is_first.acquire(blocking=False):
            logging.getLogger("vm_sim").warning(message)

    return tell


def run_task(task: Task, bind: Binder, is_cancelled: Callable[[], bool] = bool) -> Reply:
    began = time.perf_counter()

    def should_stop() -> bool:
        return is_cancelled() or time.perf_counter() - began > task.timeout

    outcome: Chunk | BotError | None
    try:
        outcome = play_chunk(task.arm, task.seed, task.deals, bind, task.keep_games, should_stop)
    except BotError as error:
        outcome = error
    except Stopped:
        outcome = None
    return Reply(outcome, time.perf_counter() - began)


class Job:
    """One arm's share of a request. Its tasks are sized by measured time."""

    def __init__(self, key: str, played: Played, deals: int, untallied: Collection[str]) -> None:
        self.key, self.played, self.deals, self._untallied = key, played, deals, untallied
        self._stored_tallies = set(played.tallies)
        self.saved_deals = played.deals
        self.pace: float | None = None  # seconds for a game
        self._uncut = [range(played.deals, deals)] if played.deals < deals else []
        self._early: dict[int, tuple[range, Chunk | BotError]] = {}

    @property
    def is_done(self) -> bool:
        return self.played.deals == self.deals

    @property
    def uncut_games(self) -> int:
        return sum(map(len, self._uncut)) * self.played.arm.games_per_deal

    @property
    def unmerged(self) -> int:
        return len(self._early)

    def cut(self, seconds: float, guessed_pace: float, fair_games: int, keep_games: bool) -> Task:
        """The next task. Near a request's end it shrinks to `fair_games`, to share the rest."""
        arm = self.played.arm
        timely = seconds / (self.pace or guessed_pace)
        games = min(timely, max(fair_games, timely * SHORTEST_SHARE))
        games = min(games, MOST_ROWS) if keep_games else games
        size = math.ceil(games / arm.games_per_deal)
        deals, rest = self._uncut[0][:size], self._uncut[0][size:]
        self._uncut[:1] = [rest] if rest else []
        timeout = seconds * TIMEOUT_FACTOR if len(deals) > 1 else math.inf
        return Task(arm, self.played.seed, deals, keep_games, timeout)

    def take(self, task: Task, reply: Reply) -> None:
        self.pace = max(reply.seconds, 1e-6) / task.games
        if reply.outcome is None:
            half = len(task.deals) // 2  # Halved, it comes through in the end, whatever the pace.
            halves = [task.deals[:half], task.deals[half:]]
            self._uncut = sorted([*self._uncut, *halves], key=lambda deals: deals.start)
        else:
            self._early[task.deals.start] = (task.deals, reply.outcome)

    def merge_ready(self) -> Iterator[Chunk]:
        """Merge each chunk that is next in line. So a bot's first failure is the one reported."""
        while self.played.deals in self._early:
            deals, chunk = self._early.pop(self.played.deals)
            if isinstance(chunk, BotError):
                raise chunk
            yield chunk
            names = [name for name in chunk.tallies if self._keeps(name)]
            tallies = merge(self.played.tallies, {name: chunk.tallies[name] for name in names})
            # One assignment, so that an interrupt never finds the count and the tallies apart.
            self.played = Played(self.played.arm, self.played.seed, deals.stop, tallies)

    def _keeps(self, name: str) -> bool:
        """A tally that the stored games lack would cover only the later ones, so it is dropped."""
        return name in self._stored_tallies if self._stored_tallies else name not in self._untallied
