import shutil
import tomllib
from math import sqrt

import pytest

import vm_sim
from tests.reports.looking import flaws
from tests.vm_sim.contenders import QUICK, Clumsy
from vm_sim.pipeline.result import record_of

# It never wastes a turn at x = 0.6, n = 5 and awake = true, and is then `baseline`.
PUZZLE = """
from vm_sim import SHIP, Bot, nearest_island, random_fraction

class Puzzle(Bot):
    x: float = 0.3
    n: int = 2
    awake: bool = False

    def sail(self, view):
        slips = abs(self.x - 0.6) + 0.08 * abs(self.n - 5) + 0.2 * (not self.awake)
        return SHIP if random_fraction(self.luck) < slips else nearest_island(view)
"""
SMALL = {"set": QUICK, "seed": 1, "charts": False, "games": 200, "generations": 2}


def train(*bots, **options):
    return vm_sim.train_bot(*bots, **SMALL | options)


def values(result):
    return result.tables["parameters"].set_index("parameter")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train")
    (folder / "puzzle.py").write_text(PUZZLE)
    (folder / "saved").mkdir()
    return folder


@pytest.fixture(scope="module")
def solved(folder):
    options = {"out": folder / "out", "save": folder / "saved" / "best.toml", "charts": True}
    return train(folder / "puzzle.py", games=1_000, generations=15, **options)


def test_it_finds_a_planted_optimum_of_a_float_an_int_and_a_bool(solved):
    found = values(solved)
    assert found["after"].tolist() == [pytest.approx(0.6, abs=0.03), 5, 1]
    assert found["most"].tolist() == pytest.approx([0.9, 6, 1])
    row = solved.tables["training"].iloc[0]
    assert row["after"] == pytest.approx(0.25, abs=0.02)
    assert 0.15 < row["low"] < row["after"] - row["before"] < row["high"]
    assert solved.findings[0].startswith("Training raised")
    assert "exploited? Not by this search" in solved.findings[1]
    assert flaws(solved.charts["progress"]) == []


def test_both_files_load_as_the_winner_even_when_the_folder_moves(solved, folder, tmp_path):
    moved = shutil.copytree(folder / "out", tmp_path / "moved")
    for file in (folder / "saved" / "best.toml", moved / "trained.toml"):
        assert vm_sim.list_bots(file)["value"].tolist() == values(solved)["after"].tolist()
    x = tomllib.loads((moved / "trained.toml").read_text())["parameters"]["x"]
    assert x == round(x, 3)


def test_seeds_are_shared_within_a_stage_and_fresh_in_each(solved):
    stages = {
        (name.partition(":")[0], played.seed) for name, played in record_of(solved).arms.items()
    }
    assert len(stages) == len(dict(stages)) == len({seed for _, seed in stages}) == 15 + 2


def test_picking_the_luckiest_of_equal_bots_reports_no_gain_on_average():
    class Restless(vm_sim.Bot):
        draws: int = 20  # It shifts the bot's stream, and nothing else.

        def sail(self, view):
            for _ in range(self.draws):
                vm_sim.random_fraction(self.luck)
            slips = vm_sim.random_fraction(self.luck) < 0.3
            return vm_sim.SHIP if slips else vm_sim.nearest_island(view)

    seeds, games = 20, 16 * 40
    results = [train(Restless, games=40, seed=seed, generations=1) for seed in range(seeds)]
    mean = sum(result.tables["training"]["gain"][0] for result in results) / seeds
    assert abs(mean) < 3 * sqrt(2 * 0.1 * 0.9 / (games * seeds))  # It wins about 10%.


def test_a_bot_that_is_already_best_is_kept():
    result = train(Clumsy, vary="slips=0.3..0.6")
    assert values(result).loc["slips"].tolist() == [0, 0, 0.3, 0.6]
    assert result.findings[0].startswith("Training found nothing better")


def test_an_exploit_must_beat_every_table():
    weak = Clumsy(slips=0.6)
    assert "exploited? Yes" in train(Clumsy(slips=0.2), weak).findings[1]
    both = train(Clumsy(slips=0.2), [weak, "baseline"], games=1_000)
    assert "Not by this search" in both.findings[1] and "table, baseline" in both.findings[1]
    stalled = train(Clumsy, set={"limits.rounds": 1})
    assert "cannot say" in stalled.findings[1]


def test_unfinished_games_do_not_pass_for_rules_that_cannot_be_exploited():
    result = train(Clumsy, set={"limits.rounds": 40})
    assert 0.05 < result.unfinished / result.games < 0.5
    assert "too many against baseline never finished" in result.findings[1]


def test_vary_moves_only_what_it_names(tmp_path):
    result = train("allrounder:slips=0.5", vary=["slips=0.1..0.4", "pull,aim"], out=tmp_path)
    assert sorted(values(result).index) == ["aim", "pull", "slips"]
    before, after = (
        vm_sim.list_bots(bot).set_index("parameter")["value"]
        for bot in ("allrounder", tmp_path / "trained.toml")
    )
    assert 0.1 <= after["slips"] <= 0.4
    assert set(after.index[before != after]) <= {"aim", "pull", "slips"}


def test_an_interrupted_search_resumes_to_the_same_result(tmp_path, monkeypatch):
    whole = train("child", workers=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def interrupt(*_):
            raise KeyboardInterrupt

        patch.setattr("cmaes.CMA.tell", interrupt)
        train("child", out=tmp_path)
    resumed = vm_sim.train_bot(out=tmp_path, resume=True, charts=False, workers=2)
    assert all(resumed.tables[name].equals(table) for name, table in whole.tables.items())


@pytest.mark.versions
def test_a_bot_on_another_windows_drive_is_saved_with_its_whole_path(folder, tmp_path, monkeypatch):
    def other_drive(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    with monkeypatch.context() as windows:
        windows.setattr("os.path.relpath", other_drive)
        result = train(folder / "puzzle.py", games=20, generations=1, save=tmp_path / "far.toml")
    saved = vm_sim.list_bots(tmp_path / "far.toml")
    assert saved["value"].tolist() == values(result)["after"].tolist()


def test_save_never_overwrites(tmp_path):
    (file := tmp_path / "mine.toml").write_text("precious")
    with pytest.raises(vm_sim.InputError, match="already exists"):
        train("child", save=file, out=tmp_path / "out")
    assert file.read_text() == "precious" and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("bot", "options", "message"),
    [
        (None, {}, "Name the bot"),
        ("baseline", {}, "no parameters to train"),
        ("child", {"vary": "pul"}, "Did you mean pull"),
        ("child", {"vary": "slips=0..2"}, "from 0 to 1"),
        ("child", {"vary": "slips=1..0"}, "reversed"),
        ("child", {"vary": "docks=0..1"}, "true or false"),
        ("child", {"vary": "patience=0.5..3"}, "whole number"),
        ("child", {"vary": ["aim=0..1", "aim"]}, "two ranges"),
        ("child", {"vary": 3}, "takes a list"),
        ("child", {"generations": 0}, "from 1 to"),
        ("child", {"step": 2}, "share of each range"),
        ("child", {"save": "mine.py"}, r"must end in \.toml"),
        ("child", {"save": "no/such/mine.toml"}, "no folder"),
        ("child", {"bots": "random"}, "takes no bots"),
        (Clumsy, {"save": "mine.toml"}, "only in this script"),
    ],
)
def test_bad_input_is_refused(bot, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(vm_sim.InputError, match=message):
        train(bot, **options)
    assert list(tmp_path.iterdir()) == []
