"""Every later release must open format_1/. Never make it afresh: add a folder for a new format."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import vm_sim
from simulator.storage.folder import Folder


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "run")


def test_its_report_agrees_with_its_rows(stored):
    result, rows = vm_sim.report(stored), pd.read_parquet(stored / "games")
    finished = rows[rows.winner_seat.notna()]
    assert (result.seed, result.games, result.unfinished) == (11, 300, 300 - len(finished))
    assert list(result.tables["seats"].wins) == list(finished.groupby("winner_seat").size())
    wins = result.tables["bots"].set_index("bot").wins
    assert wins.to_dict() == finished.winner_bot.value_counts().to_dict()
    length = result.tables["length"].set_index("unit")
    assert length.loc["turns", "mean"] == pytest.approx(finished.turns.mean())
    assert (stored / "report.html").exists()


def test_its_stored_bot_plays_on(stored):
    folder, rows = Folder(stored), pd.read_parquet(stored / "games")
    folder.settings()
    if folder.has_other_engine:
        pytest.skip("the engine has changed since, so the run can only be reported")
    row = rows.dropna().iloc[-1]
    assert f"({row.winner_bot}) wins in {row.turns} turns" in vm_sim.replay(stored, game=row.game)
    vm_sim.simulate(games=400, out=stored, resume=True, charts=False)
    extended = pd.read_parquet(stored / "games")
    assert list(extended.game) == list(range(400))
    pd.testing.assert_frame_equal(extended[:300], rows)


def test_its_tallies_read_as_the_manual_says(stored):
    with closing(sqlite3.connect(stored / "tallies.sqlite")) as database:
        (packed,) = database.execute("SELECT tallies FROM results WHERE name = 'run'").fetchone()
    header, arrays = zlib.decompress(packed).split(b"\n", 1)
    sums = {}
    for name, entry in json.loads(header).items():
        array = np.frombuffer(arrays, entry["type"], np.prod(entry["shape"]))
        sums[name], arrays = array.sum(), arrays[array.nbytes :]
    assert arrays == b""
    assert sums["games"] == 300 == sums["seat_wins"] + sums["unfinished"]
