import json
import shlex

from tests.vm_sim.processes import run

# It fails only with six players.
FRAGILE = """from vm_sim import Bot, nearest_island

class Fragile(Bot):
    def sail(self, view):
        return 31 if len(view.players) == 6 else nearest_island(view)
"""


def test_bots_lists_and_shows_within_80_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    listed, shown = run("bots").stdout, run("bots", "child:slips=0.5").stdout
    assert "\nchampion " in listed and "Makes any legal choice" in listed
    assert ["slips", "0.5", "0", "to", "1"] in [line.split()[:5] for line in shown.splitlines()]
    assert max(map(len, (listed + shown).splitlines())) <= 80


def test_a_misspelt_command_or_bot_gets_a_suggestion():
    for args, meant in [(["chek", "mine.py"], "check"), (["raidr"], "raider")]:
        done = run("bots", *args)
        assert done.returncode == 2 and f"Did you mean {meant}?" in done.stderr


def test_a_fault_under_other_rules_gives_a_replay_command_that_works(tmp_path):
    (tmp_path / "fragile.py").write_text(FRAGILE)
    done = run("bots", "check", "fragile.py", "--games", 12, cwd=tmp_path)
    assert done.returncode == 1 and "fragile.py, line 4" in done.stderr
    command = shlex.split(done.stderr.rpartition("To watch that game: ")[2])
    assert command[-2:] == ["--arm", "players=6"]
    replayed = run(*command[1:], cwd=tmp_path)
    assert "Fragile" in replayed.stdout and "chose 31" in replayed.stdout + replayed.stderr


def test_a_trained_bot_is_saved_resumed_and_compared(tmp_path):
    small = ["--games", 40, "--set", "ending=collect", "--no-charts", "--json"]
    training = ["bots", "train", "child", "--generations", 1, "--save", "best.toml", "--out", "run"]
    first = run(*training, *small, cwd=tmp_path)
    again = run("--resume", "--out", "run", "--no-charts", "--json", cwd=tmp_path)
    assert json.loads(first.stdout)["tables"] == json.loads(again.stdout)["tables"]
    compared = json.loads(run("compare", "best.toml", "child", *small, cwd=tmp_path).stdout)
    assert {row["bot"] for row in compared["tables"]["ranking"]} == {"trained child", "child"}


def test_the_command_that_an_interrupted_learn_prints_finishes_it(tmp_path):
    interrupt = (
        "import simulator.running.runner as r\n"
        "def play(*_): raise KeyboardInterrupt\n"
        "r.Runner.play = play"
    )
    learning = ["bots", "learn", "--games", 8, "--workers", 1, "--save", "my expert.toml"]
    stopped = run(*learning, "--out", "my run", prelude=interrupt, cwd=tmp_path)
    assert stopped.returncode == 130
    resumed = run(*shlex.split(stopped.stderr.split("To go on: ")[1])[1:], cwd=tmp_path)
    assert resumed.returncode == 0 and "Win rates on fresh deals" in resumed.stdout
    assert 'from = "expert"' in (tmp_path / "my expert.toml").read_text("utf-8")
