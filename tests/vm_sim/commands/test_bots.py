import pytest

import vm_sim
from strategies.builtin import BUILTINS
from tests.vm_sim.contenders import QUICK, Clumsy


def check(bot, **options):
    return vm_sim.check_bot(bot, **{"games": 20, "seed": 1, "charts": False} | options)


def test_every_builtin_is_listed_with_a_description():
    listed = vm_sim.list_bots()
    assert listed["bot"].tolist() == list(BUILTINS)
    assert listed["description"].is_unique and listed["description"].str.endswith(".").all()


def test_a_parameter_without_a_range_gets_one_from_its_default():
    class Plain(vm_sim.Bot):
        up: float = 2.0
        down: int = -2
        nought: float = 0.0
        count: int = 0

    table = vm_sim.list_bots(Plain(up=10))
    assert table[["least", "most"]].to_numpy().tolist() == [[0, 10], [-6, 0], [-1, 1], [0, 10]]


@pytest.mark.parametrize("file", ["mine.py", "mine.toml", 'Rusé "1" \\n.py', "a b'.toml"])
def test_a_starter_works_under_all_rules_and_is_named_after_its_file(tmp_path, file):
    path = vm_sim.new_bot(tmp_path / file)
    result = check(path)
    assert not result.failed and result.findings[2].startswith("Compiled")
    assert f"Bots: {path.stem}\n" in result.summary()


def test_new_bot_never_overwrites(tmp_path):
    (tmp_path / "mine.py").write_text("precious")
    for file, message in [("mine.py", "already exists"), ("mine", r"\.py or \.toml")]:
        with pytest.raises(vm_sim.InputError, match=message):
            vm_sim.new_bot(tmp_path / file)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_check_tries_each_ending_reading_and_player_count():
    trials = check("baseline").tables["trials"]["trial"]
    counts = [trials.str.startswith(kind).sum() for kind in ("ending", "readings.", "players")]
    assert counts == [2, 9, 4]


def test_check_reports_weakness_stalling_and_what_it_could_not_try():
    result = check(Clumsy(slips=1), set=QUICK | {"limits.rounds": 30})
    assert 'at worst 100.0%, in the trial "against itself"' in result.findings[3]
    assert result.findings[4].startswith("Weaker than baseline")
    assert "players=5, players=6" in result.caveats[0]


def test_check_catches_memory_that_outlives_a_game():
    calls = []

    class Leaky(vm_sim.Bot):
        def sail(self, view):
            calls.append(1)
            return vm_sim.SHIP if len(calls) < 40 else vm_sim.nearest_island(view)

    with pytest.warns(vm_sim.VmSimWarning, match="cannot be compiled"):
        result = check(Leaky, games=8, set=QUICK)
    assert result.failed and result.findings[1].startswith("NOT repeatable")
    assert result.findings[2].startswith("Not compiled")
