"""Runs that are stopped, killed or starved of disk go on to the same result."""

import random
import shlex
import signal
import time

import pandas as pd
import pytest

import vm_sim
from tests.vm_sim.processes import (
    OFTEN,
    command_line,
    forked,
    games_saved,
    run,
    started,
    tables_in,
    wait_until,
)

ENDLESS = ["--games", "1e12", "--seed", 5, "--bots", "baseline", "--no-charts"]


def assert_finishes_as_if_never_stopped(folder, keep_games=False):
    games, straight = (
        games_saved(folder) + 1_000,
        folder.with_name("straight"),
    )
    vm_sim.simulate(games=games, out=folder, resume=True, charts=False)
    options = {"seed": 5, "bots": "baseline", "charts": False, "keep_games": keep_games}
    vm_sim.simulate(games=games, out=straight, **options)
    assert tables_in(folder) == tables_in(straight)
    if keep_games:
        pd.testing.assert_frame_equal(*(pd.read_parquet(f / "games") for f in (folder, straight)))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_what_was_played_and_says_how_to_go_on(tmp_path, number):
    out = tmp_path / "my run"
    with started(command_line(*ENDLESS, "--out", out, prelude=OFTEN)) as process:
        wait_until(lambda: games_saved(out), process)
        process.send_signal(number)
        printed, said = process.communicate(timeout=60)
    assert (process.returncode, printed) == (130, "")
    assert shlex.split(said.split("To go on: ")[1]) == ["vm-sim", "--resume", "--out", str(out)]
    assert_finishes_as_if_never_stopped(out)


def test_twenty_kills_lose_and_repeat_no_game(tmp_path):
    out, luck = tmp_path / "killed", random.Random(0)
    args = [*ENDLESS, "--keep-games"]
    for _ in range(20):
        saved = games_saved(out)
        with forked(*args, "--workers=1", "--out", out) as process:
            wait_until(lambda saved=saved: games_saved(out) > saved, process)
            time.sleep(luck.uniform(0, 0.3))
        args = ["--resume"]
    assert_finishes_as_if_never_stopped(out, keep_games=True)


def test_a_full_disk_ends_with_one_message_and_the_run_resumes(tmp_path):
    out = tmp_path / "full"
    vm_sim.simulate(games=300, seed=5, bots="baseline", keep_games=True, charts=False, out=out)
    for limit in (100_000, 10_000):  # The first stops a part of the games, the second the store.
        full = f"import resource as s; s.setrlimit(s.RLIMIT_FSIZE, ({limit}, {limit})); {OFTEN}"
        failed = run("--resume", "--out", out, "--games", "1e12", prelude=full)
        assert failed.returncode == 1
        assert failed.stderr.count("Error: Cannot write") == 1 and "Traceback" not in failed.stderr
        assert "To go on: vm-sim --resume" in failed.stderr
    with pytest.warns(vm_sim.VmSimWarning, match="as it was with --games 300"):
        assert vm_sim.report(out, write=False).games == 300
    assert_finishes_as_if_never_stopped(out, keep_games=True)
