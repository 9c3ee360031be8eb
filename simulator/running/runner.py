"""Plays what experiments ask for, less what is already stored."""

import json
import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import ceil
from typing import Any, NamedTuple, Protocol

from simulator.basics.errors import InputError, VmSimError
from simulator.basics.version import ENGINE_VERSION
from simulator.engine.bot_interface import Binder
from simulator.engine.chunks import get_ready
from simulator.records.arms import Arm
from simulator.records.loops import loop_in, tallies_of_effects
from simulator.records.nets import Net
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from simulator.running import determinism
from simulator.running.processes import compiling_in_background
from simulator.running.tasks import Job, Pool, Task
from simulator.running.threads import interruptibly
from simulator.storage.encoding import digest
from simulator.storage.games import GameRows
from simulator.storage.store import Store

CHECKPOINT_SECONDS = 2.0
POLL_SECONDS = 0.1
PART_ROWS = 50_000
# An edition's arm first plays so many deals, to see whether it loops. The worse the loop, the less
# its figures are worth and the sooner it stops, but a whole command may play FEW_GAMES.
TRIAL_DEALS = 16
FEW_GAMES = 2_000
# Seconds for a game, before any is measured: with compiled bots, and with plain-Python ones.
FIRST_PACE = {True: 1e-3, False: 5e-2}

# Is told the games done, those of them that were found stored, and those expected in all.
Progress = Callable[[int, int, int], None]


class Request(NamedTuple):
    key: str  # under which its tallies are stored
    arm: Arm
    deals: int


class Trainer(Protocol):
    """What the runner needs for bots that learn. The strategies package provides it."""

    def ready(self, arm: Arm) -> Arm:
        """The arm, with each expert holding a net for its rules."""

    def train(self, rules: Rules, effort: float | None, from_nothing: bool) -> Net:
        """A net that is learned on demand."""


class Runner:
    def __init__(
        self,
        seed: int,
        bind: Binder,
        pool: Pool,
        store: Store,
        rows: GameRows | None = None,
        progress: Progress | None = None,
        trainer: Trainer | None = None,
    ) -> None:
        self.seed, self.trainer = seed, trainer
        self.seconds = 0.0  # spent playing, without compiling
        self.games_played = 0  # by this runner, so without those found stored
        self._bind, self._pool, self._store, self._rows = bind, pool, store, rows
        self._progress, self._expected, self._games_found = progress, 0, 0
        self._kept_before = store.tallies_kept()
        self._pace = dict(FIRST_PACE)
        self._named: dict[str, tuple[str, int]] = {}  # each arm's key, and the most deals asked
        self._counted: dict[str, int] = {}  # by key, the deals that the progress includes
        self._compiled: dict[str, bool] = {}  # by entrant
        self._checked: set[tuple[str, str]] = set()
        self._active: list[Job] = []
        self._planned, self._has_told_of_loops = 0, False
        self._checkpointed = time.monotonic()

    def expect(self, games: int) -> None:
        """Say how many games the whole command plays, or plays at most."""
        self._expected = self._planned = games

    def play(
        self, arms: Sequence[Arm], deals: int | Sequence[int], stage: str = ""
    ) -> list[Played]:
        """The first `deals` deals of each arm: one count for all, or a count for each.

        A stage has a seed of its own, derived from the run's, for measuring on fresh games.
        An arm in which an effect loops gives fewer deals.
        """
        seed = int(digest(json.dumps([self.seed, stage]))[:16], 16) if stage else self.seed
        counts = [deals] * len(arms) if isinstance(deals, int) else [int(each) for each in deals]
        if min(counts, default=1) < 1:
            raise ValueError("an arm must play at least one deal")
        # A resumed run keeps the tallies that it began with, whatever today's metrics ask for.
        arms = [replace(arm, keep=self._kept_before.get(arm.name, arm.keep)) for arm in arms]
        arms = [self._store.migration.arm(arm) for arm in arms]
        arms = [self.trainer.ready(arm) for arm in arms] if self.trainer else arms
        asked = [self._request(arm, seed, count) for arm, count in zip(arms, counts, strict=True)]
        for request in asked:
            self._check_users_bots(request.arm, seed, request.deals)
        trials = [each._replace(deals=TRIAL_DEALS) for each in asked if self._needs_trial(each)]
        tried = zip(trials, self._play(trials, seed), strict=True)
        shares = {trial.key: self._share_to_play(played) for trial, played in tried}
        for place, (key, arm, count) in enumerate(asked):
            most = max(ceil(count * shares.get(key, 1)), TRIAL_DEALS)
            asked[place] = Request(key, arm, min(count, most))
        return self._play(asked, seed)

    def _needs_trial(self, request: Request) -> bool:
        key, arm, deals = request
        if deals <= TRIAL_DEALS or not tallies_of_effects(arm.rules):
            return False
        trial, stored = (self._store.longest(key, most)[0] for most in (TRIAL_DEALS, deals))
        return not trial < TRIAL_DEALS < stored  # A run that began without trials goes on so.

    def _share_to_play(self, trial: Played) -> float:
        loop = loop_in(trial)
        if loop is None:
            return 1
        if self._planned and not self._has_told_of_loops:
            self._has_told_of_loops = True
            logging.getLogger("vm_sim").warning(loop.what)
        return max(loop.slowdown**-2.0, FEW_GAMES / self._planned if self._planned else 0)

    def _play(self, asked: Sequence[Request], seed: int) -> list[Played]:
        results: dict[tuple[str, int], Played] = {}
        waiting = sorted(asked, key=lambda request: request.deals)
        try:
            while waiting:
                # One key at two counts: the larger goes on from the smaller, in a later wave.
                jobs: dict[str, Job] = {}
                for key, arm, deals in waiting:
                    jobs[key] = jobs.get(key) or self._job(key, arm, seed, deals)
                self._play_jobs([job for job in jobs.values() if not job.is_done])
                results |= {(key, job.deals): job.played for key, job in jobs.items()}
                waiting = [each for each in waiting if (each.key, each.deals) not in results]
        except BaseException:
            self._pool.cancel()
            self.checkpoint_if_possible()
            raise
        return [replace(results[key, deals], arm=arm) for key, arm, deals in asked]

    def worth_replaying(self, arm: Arm) -> list[dict[str, Any]]:
        """Notable games of an arm that has been played, if its games are kept."""
        if self._rows is None:
            return []
        self.checkpoint()
        key, deals = self._named[arm.name]
        self._rows.cut_back(key, deals)
        return self._rows.worth_replaying(key)

    def checkpoint(self) -> None:
        if self._rows:
            self._rows.write()
        for job in self._active:
            self._save(job)
        self._store.commit()
        self._checkpointed = time.monotonic()

    def checkpoint_if_possible(self) -> None:
        """For use after a failure, which stays the one that is reported."""
        with suppress(VmSimError):
            self.checkpoint()

    def finish(self) -> None:
        self.checkpoint()
        if self._rows:
            self._rows.keep_only(dict(self._named.values()))

    def _check_users_bots(self, arm: Arm, seed: int, deals: int) -> None:
        """Once for each kind of bot, in the first arm that seats it."""
        kinds = set(determinism.users_bots(arm))
        if self._store.is_on_disk and not kinds <= self._checked:
            self._checked |= kinds
            self._store.commit()  # If the bot fails, its game can be replayed.
            if arm.name not in self._kept_before:
                determinism.note_first_deals(self._store, arm, seed, deals, self._bind)
            elif complaint := determinism.complaint(self._store, arm, seed, self._bind):
                raise InputError(f"Cannot resume. {complaint}")

    def _request(self, arm: Arm, seed: int, deals: int) -> Request:
        """Puts the arm on record by its name."""
        # Kept rows carry names, so then arms that differ only in their names are each played.
        names = [arm.name, *(bot.name for bot in arm.entrants)] if self._rows else []
        key = digest(json.dumps([self._store.fingerprint(arm), seed, ENGINE_VERSION, *names]))[:20]
        known_key, asked = self._named.get(arm.name, (key, 0))
        if known_key != key:
            raise ValueError(f"two arms, or one arm in two stages, are both named {arm.name}")
        if deals > asked:
            self._named[arm.name] = (key, deals)
            self._store.name_arm(arm, seed, deals * arm.games_per_deal)
        return Request(key, arm, deals)

    def _job(self, key: str, arm: Arm, seed: int, deals: int) -> Job:
        usable = min(deals, self._rows.deals_stored(key)) if self._rows else deals
        stored, tallies = self._store.longest(key, usable)
        counted = self._counted.get(key, 0)
        self._games_found += max(stored - counted, 0) * arm.games_per_deal
        self._counted[key] = max(counted, deals)
        return Job(key, Played(arm, seed, stored, tallies), deals, self._store.migration.untallied)

    def _play_jobs(self, jobs: list[Job]) -> None:
        by_kind: dict[bool, list[Job]] = {}
        for job in jobs:
            by_kind.setdefault(self._is_compiled(job.played.arm), []).append(job)
        began = time.perf_counter()
        for compiled, group in by_kind.items():
            self._run_tasks(group, compiled)
        if self._rows:  # The next request reads from the parts' names how far the rows go.
            self._rows.write()
        self.seconds += time.perf_counter() - began

    def _is_compiled(self, arm: Arm) -> bool:
        """Gets the arm ready. Parameters are data, so each kind of bot is asked about once."""
        kinds = repr(sorted({(bot.kind, bot.source_hash) for bot in arm.entrants}))
        kinds += " followed" if arm.followed else ""
        if kinds not in self._compiled:
            self._store.commit()  # Compiling is slow, and the arms should be on record.
            with compiling_in_background():
                self._compiled[kinds] = interruptibly(lambda: get_ready([arm], self._bind))
        return self._compiled[kinds]

    def _run_tasks(self, jobs: list[Job], compiled: bool) -> None:
        """Keep a bounded window of tasks under way, across all the jobs."""
        fresh = deque(jobs)
        active = self._active = []
        under_way: dict[Task, Job] = {}
        uncut = sum(job.uncut_games for job in jobs)
        self._expected = max(self._expected, self.games_played + self._games_found + uncut)
        while fresh or active:
            capacity = self._pool.capacity(compiled)
            while len(under_way) < capacity:
                if under_way and sum(each.unmerged for each in active) >= 2 * capacity:
                    break  # Chunks that wait behind a slow one take memory too.
                if not (job := next((job for job in active if job.uncut_games), None)):
                    if not fresh:
                        break
                    active.append(job := fresh.popleft())
                seconds, pace = self._pool.chunk_seconds, self._pace[compiled]
                task = job.cut(seconds, pace, -(-uncut // capacity), self._rows is not None)
                uncut -= task.games
                under_way[task] = job
                self._pool.submit(task)
            self._report_progress()
            if answered := self._pool.next_reply(POLL_SECONDS):
                task, reply = answered
                job = under_way.pop(task)
                job.take(task, reply)
                self._pace[compiled] = job.pace or self._pace[compiled]
                if reply.outcome is None:
                    uncut += task.games
                self._merge(job)
                if job.is_done:
                    self._save(job)
                    active.remove(job)
        self._report_progress()

    def _merge(self, job: Job) -> None:
        before = job.played.games
        for chunk in job.merge_ready():
            if self._rows:
                self._rows.add(job.key, job.played.arm, chunk.games)
        self.games_played += job.played.games - before

    def _report_progress(self) -> None:
        if self._progress:
            self._progress(self.games_played + self._games_found, self._games_found, self._expected)
        is_due = time.monotonic() - self._checkpointed > CHECKPOINT_SECONDS
        if is_due or (self._rows and self._rows.rows_waiting >= PART_ROWS):
            self.checkpoint()

    def _save(self, job: Job) -> None:
        if job.played.deals > job.saved_deals:
            self._store.put(job.key, job.played, asked_for=job.is_done)
            job.saved_deals = job.played.deals
