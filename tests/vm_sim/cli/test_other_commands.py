"""What the frame gives to a command with several arms and options of its own."""

import json

import pandas as pd
import pytest

import vm_sim
from tests.vm_sim.processes import run, tables_in

QUICK = {"seed": 2, "bots": "baseline", "charts": False, "keep_games": True}


@pytest.fixture
def stored(tmp_path):
    vm_sim.diff({"players": 2}, games=200, out=tmp_path / "diff", **QUICK)
    return tmp_path / "diff"


def test_a_bare_resume_finds_the_command_and_its_options(stored, tmp_path):
    done = run("--resume", f"--out={stored}", "--games", 500, "--json", "--no-charts")
    assert json.loads(done.stdout)["command"] == "diff"
    vm_sim.diff({"players": 2}, games=500, out=tmp_path / "straight", **QUICK)
    assert tables_in(stored) == tables_in(tmp_path / "straight")
    rows = pd.read_parquet(stored / "games")
    by_arm = rows.groupby("arm").game.agg(tuple)
    assert len(by_arm) > 1 and set(by_arm) == {tuple(range(500))}


def test_another_command_or_option_is_refused_by_name(stored):
    with pytest.raises(vm_sim.InputError, match="a run of diff, not of run"):
        vm_sim.simulate(out=stored, resume=True)
    with pytest.raises(vm_sim.InputError, match=r"--change was .*2.*, and is now .*3"):
        vm_sim.diff({"players": 3}, out=stored, resume=True)


def test_each_arm_replays_under_its_own_rules(stored):
    with pytest.raises(vm_sim.InputError, match="several arms"):
        vm_sim.replay(stored, game=0)
    for row in pd.read_parquet(stored / "games").query("game == 199").itertuples():
        told = vm_sim.replay(stored, game=199, arm=row.arm)
        assert f"Seat {row.winner_seat} ({row.winner_bot}) wins in {row.turns} turns" in told
        assert ("Seat 4" in told) == pd.notna(row.seat4_bot)
