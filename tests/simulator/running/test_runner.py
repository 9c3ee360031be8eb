"""However the runner cuts and stores the work, it gives the tallies of one long chunk."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from simulator.engine.chunks import play_chunk
from simulator.records.arms import lineup_arm, one_against
from simulator.rules.building import load_rules
from simulator.running import tasks
from simulator.running.runner import Runner
from simulator.running.tasks import Reply, run_task
from simulator.running.threads import Threads
from simulator.storage.games import GameRows
from simulator.storage.store import Store
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin

SEED = 2**64 - 1


def arm_named(name, **changes):
    return lineup_arm(name, load_rules(changes), [builtin("baseline")])


def assert_as_one_chunk(played):
    expected = play_chunk(played.arm, played.seed, range(played.deals), bind).tallies
    assert played.tallies.keys() == expected.keys()
    for name, tally in expected.items():
        np.testing.assert_array_equal(played.tallies[name], tally, name)


class Backwards:
    """Answers the newest task first, gives up every third long one, and can be interrupted."""

    chunk_seconds = 0.002

    def __init__(self, interrupt_after=None):
        self.tasks, self.replies, self.most_ahead = [], 0, 0
        self.interrupt_after = interrupt_after

    def capacity(self, compiled):
        return 3

    def submit(self, task):
        self.tasks.append(task)

    def next_reply(self, timeout):
        self.replies += 1
        if self.replies == self.interrupt_after:
            raise KeyboardInterrupt
        task = self.tasks.pop()
        if self.replies % 3 == 0 and len(task.deals) > 1:
            return task, Reply(None, task.timeout)
        reply = run_task(replace(task, timeout=float("inf")), bind)
        return task, replace(reply, seconds=len(task.deals) * 1e-4)

    def cancel(self):
        self.tasks.clear()


@pytest.fixture
def threads():
    with closing(Threads(bind, 3)) as pool:
        yield pool


def test_threads_give_the_tallies_of_one_chunk(threads):
    rotated = one_against("rotated", load_rules(None), builtin("random"), builtin("baseline"))
    arms = [arm_named("two", players=2), replace(rotated, games_per_deal=4)]
    results = Runner(SEED, bind, threads, Store()).play(arms, 1_501)
    assert [played.games for played in results] == [1_501, 6_004]
    for played in results:
        assert_as_one_chunk(played)


def test_late_and_abandoned_chunks_change_nothing():
    arms = [arm_named("a"), arm_named("b", players=3)]
    for played in Runner(SEED, bind, Backwards(), Store()).play(arms, 300):
        assert_as_one_chunk(played)


def test_chunks_do_not_pile_up_behind_a_slow_one():
    class Watching(Backwards):
        def submit(self, task):
            oldest = min(each.deals.start for each in [task, *self.tasks])
            self.most_ahead = max(self.most_ahead, task.deals.stop - oldest)
            super().submit(task)

    pool = Watching()
    Runner(SEED, bind, pool, Store()).play([arm_named("a")], 1_000)
    assert 0 < pool.most_ahead <= 3 * 3 * 21  # three windows of three chunks, of 20 deals or so


def test_chunks_that_take_too_long_are_cut_smaller(threads, monkeypatch):
    monkeypatch.setattr(tasks, "TIMEOUT_FACTOR", 0)
    (played,) = Runner(SEED, bind, threads, Store()).play([arm_named("a")], 40)
    assert_as_one_chunk(played)


def test_only_what_is_missing_is_played(threads):
    store, arm = Store(), arm_named("a")
    first = Runner(SEED, bind, threads, store)
    for deals in (100, 200, 400):
        first.play([arm], deals)
    assert first.games_played == 400
    again = Runner(SEED, bind, threads, store)
    for deals in (100, 200, 400, 500):
        assert_as_one_chunk(again.play([arm], deals)[0])
    assert again.games_played == 100


def test_twins_are_played_once_and_keep_their_names(threads):
    runner = Runner(SEED, bind, threads, Store())
    results = runner.play([arm_named("a"), arm_named("b"), arm_named("c")], [300, 100, 300])
    assert [(each.arm.name, each.deals) for each in results] == [("a", 300), ("b", 100), ("c", 300)]
    assert runner.games_played == 300
    for played in results:
        assert_as_one_chunk(played)


def test_a_stage_has_fresh_games_that_repeat(threads):
    def turns(seed, stage):
        (played,) = Runner(seed, bind, threads, Store()).play([arm_named("a")], 64, stage)
        assert_as_one_chunk(played)
        return tuple(played.tallies["turns"])

    assert turns(1, "check") == turns(1, "check")
    assert len({turns(1, ""), turns(1, "check"), turns(1, "other"), turns(2, "check")}) == 4


def test_one_name_cannot_stand_for_two_arms(threads):
    with pytest.raises(ValueError, match="both named a"):
        Runner(SEED, bind, threads, Store()).play([arm_named("a"), arm_named("a", players=2)], 1)


def test_an_interrupt_keeps_what_was_played_and_each_row_once(tmp_path):
    def runner_on(pool):
        return Runner(SEED, bind, pool, Store(tmp_path / "store"), GameRows(tmp_path, True))

    arms = [arm_named("two", players=2), arm_named("five", players=5), arm_named("twin", players=2)]
    with pytest.raises(KeyboardInterrupt):
        runner_on(Backwards(interrupt_after=25)).play(arms, 200)
    runner = runner_on(Backwards())
    results = runner.play(arms, 200)
    assert 0 < runner.games_played < 600
    runner.play(arms, 150)
    runner.finish()
    rows = pd.read_parquet(tmp_path / "games")
    for played in results:
        assert_as_one_chunk(played)
        own = rows[rows.arm == played.arm.name]
        assert list(own.game) == list(range(200))
        assert own.turns.sum() == played.tallies["turns"].sum()
        assert own.seat5_bot.notna().all() == (played.arm.name == "five")


def test_rows_that_the_command_no_longer_asks_for_are_dropped(threads, tmp_path):
    store, kept = Store(), replace(arm_named("kept"), games_per_deal=2)
    for arms, deals in (([kept, arm_named("dropped")], 100), ([kept], 30)):
        runner = Runner(SEED, bind, threads, store, GameRows(tmp_path, True))
        results = runner.play(arms, deals)
        runner.finish()
    rows = pd.read_parquet(tmp_path / "games")
    assert (set(rows.arm), list(rows.game)) == ({"kept"}, list(range(60)))
    assert rows.turns.sum() == results[0].tallies["turns"].sum()


def test_progress_counts_each_game_once(threads):
    store, seen = Store(), []
    Runner(SEED, bind, threads, store).play([arm_named("a")], 100)
    runner = Runner(SEED, bind, threads, store, progress=lambda *counts: seen.append(counts))
    runner.expect(400)
    for deals in (100, 200, 400):
        runner.play([arm_named("a")], deals)
    assert seen == sorted(seen)
    assert seen[-1] == (400, 100, 400)


def test_stored_games_gain_no_tally_that_would_cover_only_later_ones():
    arm = arm_named("a")
    with closing(Store()) as store, closing(Threads(bind, 1)) as pool:
        runner = Runner(SEED, bind, pool, store)
        (early,) = runner.play([arm], 20)
        (key,) = store._db.execute("SELECT key FROM progress").fetchone()
        del early.tallies["comebacks"]  # As if an earlier release had not counted them.
        store.put(key, early, asked_for=True)
        (extended,) = Runner(SEED, bind, pool, store).play([arm], 50)
    assert extended.tallies.keys() == early.tallies.keys()
    assert extended.tallies["games"].sum() == 50


def test_an_arm_that_now_wants_more_tallies_goes_on_with_its_own():
    arm = replace(arm_named("a"), keep=frozenset({"games"}))
    with closing(Store()) as store, closing(Threads(bind, 1)) as pool:
        Runner(SEED, bind, pool, store).play([arm], 20)
        resumed = Runner(SEED, bind, pool, store)
        (extended,) = resumed.play([replace(arm, keep=frozenset({"games", "turns"}))], 50)
    assert (resumed.games_played, list(extended.tallies)) == (30, ["games"])
