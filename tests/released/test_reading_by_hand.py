"""A released run, read as the manual tells a user to, agrees with what vm-sim says of it."""

import json
import sqlite3
import zlib
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import vm_sim


@pytest.fixture
def stored(unpack, tmp_path):
    unpack("run-three-meek")
    return tmp_path / "run"


def test_its_report_agrees_with_its_rows(stored):
    result, rows = vm_sim.report(stored, charts=False), pd.read_parquet(stored / "games")
    finished = rows[rows.winner_seat.notna()]
    assert (result.seed, result.games, result.unfinished) == (11, 300, 300 - len(finished))
    assert list(result.tables["seats"].wins) == list(finished.groupby("winner_seat").size())
    wins = result.tables["bots"].set_index("bot").wins
    assert wins.to_dict() == finished.winner_bot.value_counts().to_dict()
    length = result.tables["length"].set_index("unit")
    assert length.loc["turns", "mean"] == pytest.approx(finished.turns.mean())


def test_its_stored_bot_plays_on(stored):
    rows = pd.read_parquet(stored / "games")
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
