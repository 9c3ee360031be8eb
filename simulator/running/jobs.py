"""One arm's share of a request: cut into tasks by measured time, and merged in order of deals."""

import math
from collections.abc import Collection, Iterator

from simulator.engine.bot_interface import BotError
from simulator.engine.chunks import Chunk
from simulator.records.tallies import Played, merge
from simulator.running.pool import Reply, Task

# Bounds the memory of a task's per-game rows.
MOST_ROWS = 8_192
# Cutting a task shorter than this share of the pool's chunk_seconds costs more than it saves.
SHORTEST_SHARE = 0.05
# A task that takes this many times too long is given up, and cut this many times smaller.
PATIENCE = 16


class Job:
    def __init__(
        self, key: str, played: Played, deals: int, known_tallies: Collection[str] | None = None
    ) -> None:
        self.key, self.played, self.deals = key, played, deals
        # A tally that the stored games lack would cover only the later ones, so it is dropped.
        self._wanted = set(played.tallies) or known_tallies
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
        patience = seconds * PATIENCE if len(deals) > 1 else math.inf
        return Task(arm, self.played.seed, deals, keep_games, patience)

    def take(self, task: Task, reply: Reply) -> None:
        self.pace = max(reply.seconds, 1e-6) / (len(task.deals) * task.arm.games_per_deal)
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
            names = [name for name in chunk.tallies if not self._wanted or name in self._wanted]
            tallies = merge(self.played.tallies, {name: chunk.tallies[name] for name in names})
            # One assignment, so that an interrupt never finds the count and the tallies apart.
            self.played = Played(self.played.arm, self.played.seed, deals.stop, tallies)
