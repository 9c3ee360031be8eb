"""Two different bots are never taken for one: not by a resumed run, a replay or the cache."""

import subprocess
import sys
from pathlib import Path

import pytest

import vm_sim
from simulator.native import code_cache
from strategies.loading import binding, compiler
from vm_sim import Bot, InputError
from vm_sim.pipeline.lineup import load_bot

pytestmark = pytest.mark.filterwarnings("ignore:The bot .* cannot be compiled")
GUESSER = """from vm_sim import Bot
{}
class Mine(Bot):
    def guess(self, view):
        return {}
"""


def run(bot=None, games=20, **options):
    return vm_sim.simulate(bots=bot, games=games, seed=1, out="run", charts=False, **options)


def guessed(bot):
    story = vm_sim.replay(game=0, seed=1, bots=bot, set={"wheel.kuro": 100, "limits.rounds": 4})
    return [name for name in ("Zoro", "Usopp", "Nami") if f"guesses {name}" in story]


@pytest.mark.parametrize("given", [None, "team/mate.py"])
def test_an_edited_helper_stops_a_resume_and_changes_no_replay(bots, given):
    run("team/mate.py")
    story = vm_sim.replay("run", game=3)
    Path("team/utils.py").write_text("LIMIT = 1000")
    with pytest.raises(InputError, match=r"utils.py has been edited|code of the bot Mate"):
        run(given, 40, resume=True)
    assert vm_sim.replay("run", game=3) == story
    Path("team/utils.py").unlink()
    assert run(None, 40, resume=True).games == 40


@pytest.mark.parametrize("given", [None, "reads_a_file.py"])
def test_an_edited_data_file_stops_a_resume(bots, given):
    before = run("reads_a_file.py").tables["length"]
    Path("weights.json").write_text('{"wait": 100}')
    with pytest.raises(InputError, match=r"reads weights.json, which .* changed"):
        run(given, 40, resume=True)
    assert not run("reads_a_file.py", force=True).tables["length"].equals(before)


def test_what_a_bot_reads_in_play_is_checked_by_playing_again(bots, monkeypatch):
    Path("mine.py").write_text(GUESSER.format("import os", "int(os.environ['TOKEN'])"))
    monkeypatch.setenv("TOKEN", "0")
    run("mine.py")
    assert run(None, 30, resume=True).games == 30
    monkeypatch.setenv("TOKEN", "2")
    for attempt in (lambda: run(None, 40, resume=True), lambda: vm_sim.replay("run", game=3)):
        with pytest.raises(InputError, match="Mine now plays the run's first games differently"):
            attempt()


def test_a_file_that_init_reads_is_read_again_for_the_next_run(bots):
    init = "    def __init__(self):\n        self.token = int(Path('token').read_text())\n"
    Path("mine.py").write_text(GUESSER.format("from pathlib import Path", "self.token") + init)
    for token, name in ((1, "Usopp"), (2, "Nami")):
        Path("token").write_text(str(token))
        assert guessed("mine.py") == [name]


def test_two_bots_each_have_their_own_helpers(bots):
    for token, folder in enumerate(map(Path, "ab")):
        (folder / "lib").mkdir(parents=True)
        (folder / "lib/tools.py").write_text("from .values import TOKEN")
        (folder / "lib/values.py").write_text(f"TOKEN = {token}")
        (folder / "mine.py").write_text(GUESSER.format("import lib.tools", "lib.tools.TOKEN"))
    assert (guessed("a/mine.py"), guessed("b/mine.py")) == (["Zoro"], ["Usopp"])


def test_a_fault_in_a_helper_has_the_helper_s_line(bots):
    Path("team/utils.py").write_text("\nLIMIT = 1 / 0")
    with pytest.raises(InputError, match=r"utils.py, line 2: ZeroDivisionError"):
        load_bot("team/mate.py")


@pytest.fixture
def new_process(monkeypatch):
    """Forgets all but what is on the disk. Gives the list of the bots that were compiled."""
    compiled, run_job = [], compiler._Job.run
    monkeypatch.setattr(
        compiler._Job, "run", lambda job, names: compiled.append(job) or run_job(job, names)
    )

    def forget():
        for memory in (binding._codes, binding._classes, compiler._made, compiled):
            memory.clear()
        return compiled

    return forget


@pytest.mark.parametrize(
    ("head", "value"),
    [
        (
            "import json\nwith open('token.json') as file: TABLE = {0: json.load(file)}",
            "TABLE[view.turn * 0]",
        ),
        ("def f(): pass\nwith open('token.json') as file: f.token = int(file.read())", "f.token"),
        ("import settings", "settings.Defaults.token"),
    ],
)
@pytest.mark.filterwarnings("error::vm_sim.VmSimWarning")
def test_cached_code_is_used_again_but_never_after_an_edit(bots, new_process, head, value):
    Path("mine.py").write_text(GUESSER.format(head, value))
    for token, name, is_new in ((1, "Usopp", True), (2, "Nami", True), (1, "Usopp", False)):
        Path("token.json").write_text(str(token))
        Path("settings.py").write_text(
            f"import dataclasses\n@dataclasses.dataclass\nclass Defaults:\n    token: int = {token}"
        )
        compiled = new_process()
        assert guessed(bots / "mine.py") == [name]
        assert len(compiled) == is_new


def test_damaged_cached_code_is_not_used(tmp_path):
    code_cache.save(tmp_path, "key", "notes", {})
    assert code_cache.load(tmp_path, "key") == ("notes", {})
    (file := tmp_path / "key.code").write_bytes(file.read_bytes().replace(b"notes", b"nates"))
    assert code_cache.load(tmp_path, "key") is None


@pytest.mark.versions
def test_a_script_s_bot_has_the_same_hash_in_every_process():
    script = """
from strategies.loading.reach import hash_of_class
from strategies.bot import Bot
class Taste: pass
class Mine(Bot):
    pull: float = 0.5
    taste, rules = Taste(), {0: lambda: 1}
    def guess(self, view):
        return self.rules[0]() + ("a" in {"a", "b", "c", "d"})
print(hash_of_class(Mine))
"""
    texts = script, script, script.replace("lambda: 1", "lambda: 0")
    first, again, edited = (subprocess.check_output([sys.executable, "-c", t]) for t in texts)
    assert first == again != edited


@pytest.mark.versions
def test_annotations_alone_do_not_change_a_script_s_hash():
    """From Python 3.14 on they are a function, whose cells hold addresses."""

    def bot():
        class Mine(Bot):
            pull: float = 0.5

            def guess(self, view):
                return 0

        return Mine

    first, second = bot(), bot()
    assert load_bot(first).source_hash == load_bot(second).source_hash
