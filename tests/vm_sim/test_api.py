"""`simulate`, `replay`, `report` and `rules`, and the folder that they share."""

import json
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from matplotlib.figure import Figure

import vm_sim
from simulator.storage.folder import Folder
from tests.vm_sim.processes import tables_in

QUICK = {"games": 500, "seed": 7, "bots": "baseline", "charts": False}
BOT_FILE = """\
from vm_sim import Bot

class Mine(Bot):
    keen: bool = True

    def mirror(self, view):
        return self.keen
"""


class Meek(vm_sim.Bot):
    def mirror(self, view):
        return False


class Lost(vm_sim.Bot):
    def sail(self, view):
        return 60


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored") / "run"
    vm_sim.simulate(**QUICK, out=folder, keep_games=True, set={"limits.rounds": 40})
    return folder


@pytest.fixture
def stored(original, tmp_path):
    return shutil.copytree(original, tmp_path / "a copy")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.versions
def test_without_out_nothing_is_written_and_a_notebook_has_all_it_needs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = vm_sim.simulate(games="1k", players=3, seed=1)
    assert list(tmp_path.iterdir()) == []
    assert (result.games, result.seed, result.out) == (1_000, 1, None)
    assert list(result.tables["seats"].appearances) == [1_000] * 3
    assert len(result.tables["bots"]) == 3
    assert isinstance(next(iter(result.charts.values())), Figure)
    assert "1,000 games" in repr(result)
    assert "data:image/svg+xml" in result._repr_html_()
    assert 0 < result.seconds["simulate"] < result.seconds["total"]


def test_a_drawn_seed_repeats_on_any_number_of_workers():
    first = vm_sim.simulate(games=3_000, workers=1)
    again = vm_sim.simulate(games=3_000, workers=4, seed=first.seed)
    for name, table in first.tables.items():
        pd.testing.assert_frame_equal(table, again.tables[name])


def test_a_bot_for_each_seat_sets_the_player_count():
    result = vm_sim.simulate(games=60, bots=["baseline", "random", "baseline"], charts=False)
    appearances = result.tables["bots"].set_index("bot").appearances
    assert appearances.to_dict() == {"baseline": 120, "random": 60}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": 5}, "Did you mean games"),
        ({"bots": "baseline,random", "rules": {"players": 4}}, "players is 4"),
        ({"bots": ["random"] * 7}, "7 bots.*compare"),
        ({"bots": {"random", "baseline"}}, "as a list, in order, not as a set"),
        ({"bots": {"random": 3, "baseline": 1}}, "not as a dict"),
        ({"players": 3, "set": {"players": 2}}, "contradicts"),
        ({"workers": 0}, "--workers must be"),
        ({"cluster": "here"}, "--cluster must be"),
        ({"cluster": "127.0.0.1:1", "workers": 2}, "Leave out --workers"),
        ({"cluster": "local", "bots": Meek}, "cannot travel"),
        ({"keep_games": True}, "needs out="),
        ({"resume": True}, "needs --out"),
        ({"resume": True, "force": True, "out": "x"}, "Choose one"),
        ({"resume": True, "out": "x"}, "no stored run"),
        ({"out": ""}, "as a path"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(vm_sim.InputError, match=message):
        vm_sim.simulate(**options)
    assert list(tmp_path.iterdir()) == []


def test_an_extended_run_equals_one_played_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr("simulator.running.runner.PART_ROWS", 2_500)
    options = QUICK | {"keep_games": True}
    vm_sim.simulate(**options | {"games": 5_000}, out=tmp_path / "a")
    extended = vm_sim.simulate(games=15_000, out=tmp_path / "a", resume=True, charts=False)
    vm_sim.simulate(**options | {"games": 15_000}, out=tmp_path / "b")
    assert extended.games == 15_000 and len([*(tmp_path / "b").rglob("*.parquet")]) > 1
    assert tables_in(tmp_path / "a") == tables_in(tmp_path / "b")
    rows = [pd.read_parquet(tmp_path / name / "games") for name in "ab"]
    pd.testing.assert_frame_equal(*rows)


@pytest.mark.versions
def test_kept_games_agree_with_the_tables_and_the_replays(stored):
    rows, result = pd.read_parquet(stored / "games"), vm_sim.report(stored, charts=False)
    finished = rows[rows.winner_seat.notna()]
    assert list(rows.game) == list(range(500))
    assert list(finished.groupby("winner_seat").size()) == list(result.tables["seats"].wins)
    assert rows.winner_bot.isna().sum() == result.unfinished > 0
    replays = {each["what"]: each["game"] for each in json.loads(result.to_json())["replays"]}
    assert replays == {
        "longest": finished.turns.idxmax(),
        "shortest": finished.turns.idxmin(),
        "unfinished": rows.winner_seat.isna().idxmax(),
    }
    row = rows.loc[replays["shortest"]]
    told = vm_sim.replay(stored, game=row.game)
    assert f"Seat {row.winner_seat:.0f} (baseline) wins in {row.turns} turns" in told
    assert told == vm_sim.replay(game=row.game, seed=7, bots="baseline", set="limits.rounds=40")


def test_damaged_rows_are_named_and_once_deleted_are_played_again(stored):
    rows, part = pd.read_parquet(stored / "games"), min((stored / "games").iterdir())
    part.write_bytes(b"PAR1")
    with pytest.raises(vm_sim.InputError, match=r"parquet is damaged\. Delete it"):
        vm_sim.simulate(out=stored, resume=True, charts=False)
    part.unlink()
    vm_sim.simulate(out=stored, resume=True, charts=False)
    pd.testing.assert_frame_equal(pd.read_parquet(stored / "games"), rows)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": 8}, "--seed was 7, and is now 8"),
        ({"set": {"prices.card": 9}}, "prices.card was 3, and is now 9"),
        ({"players": 2}, "players was 4, and is now 2"),
        ({"rules": {}}, "limits.rounds was 40, and is now 500"),
        ({"bots": "random"}, "--bots was baseline, and is now random"),
        ({"fixed_seats": True}, "--fixed-seats was false"),
        ({"games": 499}, "500 or more"),
    ],
)
def test_resuming_names_what_differs(stored, options, message):
    before = contents(stored)
    with pytest.raises(vm_sim.InputError, match=message):
        vm_sim.simulate(out=stored, resume=True, **options)
    assert contents(stored) == before


def test_resuming_accepts_the_same_options_again(stored):
    before = tables_in(stored)
    vm_sim.simulate(**QUICK, out=stored, resume=True, rules={"Limits.Rounds": "40"})
    assert tables_in(stored) == before


def test_a_bots_file_is_stored_once_and_an_edit_is_noticed(tmp_path):
    file, out = tmp_path / "mine.py", tmp_path / "run"
    file.write_text(BOT_FILE)
    vm_sim.simulate(games=20, bots=[file, f"{file}:keen=false"], out=out, charts=False)
    assert (out / "run.json").read_text().count("class Mine") == 1
    file.write_text(BOT_FILE.replace("self.keen", "False"))
    with pytest.raises(vm_sim.InputError, match=r"mine\.py has been edited"):
        vm_sim.simulate(out=out, resume=True)
    with pytest.raises(vm_sim.InputError, match="code of the bot Mine has changed"):
        vm_sim.simulate(out=out, resume=True, bots=[file, f"{file}:keen=false"])
    file.unlink()
    assert vm_sim.simulate(games=40, out=out, resume=True, charts=False).games == 40


def test_an_edit_is_noticed_in_a_file_named_from_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "mine.py").write_text(BOT_FILE)
    vm_sim.simulate(games=5, bots="random,~/mine.py", out=tmp_path / "run", charts=False)
    (tmp_path / "mine.py").write_text(BOT_FILE.replace("self.keen", "False"))
    with pytest.raises(vm_sim.InputError, match="has been edited"):
        vm_sim.simulate(out=tmp_path / "run", resume=True)


@pytest.mark.versions
def test_a_live_bot_must_be_given_again(tmp_path):
    vm_sim.simulate(games=20, bots=Meek, out=tmp_path, charts=False)
    with pytest.raises(vm_sim.InputError, match="script or notebook"):
        vm_sim.simulate(games=40, out=tmp_path, resume=True)
    with pytest.raises(vm_sim.InputError, match="script or notebook"):
        vm_sim.replay(tmp_path, game=0)
    assert vm_sim.simulate(games=40, bots=Meek, out=tmp_path, resume=True, charts=False).games == 40
    assert "(Meek) wins" in vm_sim.replay(tmp_path, game=39, bots=Meek)


def test_a_failure_without_a_folder_gives_a_call_that_repeats_it():
    with pytest.raises(vm_sim.RunError, match="chose 60") as failure:
        vm_sim.simulate(bots=Lost, players=2)
    call = re.search(r"vm_sim\.replay\(.*\)", str(failure.value))[0]
    with pytest.raises(vm_sim.RunError) as again:
        eval(call.replace("...", "Lost"))
    assert str(again.value) in str(failure.value)


def test_force_replaces_only_our_files(stored):
    mine = [stored / "notes.txt", stored / "tables/mine.csv", stored / "games/mine.parquet"]
    for path in mine:
        path.write_text("mine")
    with pytest.raises(vm_sim.InputError, match="already holds a run"):
        vm_sim.simulate(**QUICK, out=stored)
    vm_sim.report(stored)
    assert (stored / "report.html").exists()
    vm_sim.simulate(**QUICK | {"games": 9}, out=stored, force=True)
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert list((stored / "games").iterdir()) == [mine[2]]
    assert not (stored / "report.html").exists() and not (stored / "charts").exists()
    assert vm_sim.report(stored, write=False).games == 9


def test_a_folder_with_other_files_is_refused_untouched(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(vm_sim.InputError, match="not empty"):
        vm_sim.simulate(**QUICK, out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


@pytest.mark.parametrize("option", ["resume", "force"])
@pytest.mark.versions
def test_two_runs_cannot_share_a_folder(stored, option):
    before = contents(stored)
    with Folder(stored).locked(), pytest.raises(vm_sim.InputError, match="Another vm-sim"):
        vm_sim.simulate(out=stored, **{option: True})
    assert contents(stored) == before


def test_report_and_replay_read_their_keywords_as_simulate_does(stored):
    before = contents(stored)
    assert not vm_sim.report(stored, charts="no", write="no").charts
    assert contents(stored) == before
    assert vm_sim.replay(stored, game=0, fixed_seats=False) == vm_sim.replay(stored, game=0)
    with pytest.raises(vm_sim.InputError, match="has no arm 3"):
        vm_sim.replay(stored, game=0, arm=3)
    with pytest.raises(vm_sim.InputError, match="Leave out --seed"):
        vm_sim.replay(stored, game=0, seed=0)


@pytest.mark.versions
def test_report_rebuilds_the_tables(stored):
    before = tables_in(stored)
    shutil.rmtree(stored / "tables")
    vm_sim.report(stored, charts=False)
    assert tables_in(stored) == before


@pytest.mark.parametrize("name", ["run.json", "tallies.sqlite"])
@pytest.mark.parametrize(
    "harm",
    [
        lambda data: b"",
        lambda data: b"[]",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-2_000] + bytes(2_000),
    ],
    ids=["empty", "other content", "cut short", "zeroed"],
)
def test_a_damaged_folder_is_called_damaged(stored, name, harm):
    (stored / name).write_bytes(harm((stored / name).read_bytes()))
    with pytest.raises(vm_sim.InputError, match=f"{name} is damaged"):
        vm_sim.report(stored, charts=False)


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [('"seed": 7', '"seed": 8', "changed since"), ('"format": 3', '"format": 4', "Upgrade")],
)
def test_an_edited_or_newer_run_is_refused(stored, before, after, message):
    (stored / "run.json").write_text((stored / "run.json").read_text().replace(before, after))
    with pytest.raises(vm_sim.InputError, match=message):
        vm_sim.simulate(out=stored, resume=True)


def test_another_engine_is_reported_but_never_extended(stored, monkeypatch):
    monkeypatch.setattr("simulator.storage.folder.ENGINE_VERSION", -1)
    assert vm_sim.report(stored, charts=False).games == 500
    with pytest.raises(vm_sim.InputError, match="other games from the same seed"):
        vm_sim.simulate(out=stored, resume=True)
    with pytest.warns(vm_sim.VmSimWarning, match="has changed the engine"):
        vm_sim.replay(stored, game=0)


def test_printed_rules_load_again(tmp_path):
    text = vm_sim.rules(players=3, set={"ending": "collect"})
    (tmp_path / "box.toml").write_text(text, "utf-8")
    assert "players = 3" in text
    assert vm_sim.rules(tmp_path / "box.toml") == text


@pytest.mark.parametrize("name", ["strategies", "reports", "simulator"])
def test_a_file_that_hides_a_package_is_named(tmp_path, name):
    (tmp_path / f"{name}.py").write_text("")
    (tmp_path / "script.py").write_text("import vm_sim")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert f"{name}.py hides vm-sim's own package" in done.stderr
