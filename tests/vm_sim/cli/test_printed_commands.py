"""Runs the commands that vm-sim prints: in its help, its messages, its reports and its files."""

import ast
import re
import shlex
import shutil
from pathlib import Path

import pytest

import vm_sim
from simulator.running.runner import Runner
from tests.test_docs import PROJECT, commands_in, shorten_tune, shrunk
from vm_sim.cli import vm_sim as command_line
from vm_sim.commands import each_command, summaries

STORED = "vm-sim-out/run-20260101-120000"  # the examples' folder
FILLED_IN = {"DIR": STORED, "NAME": "raider", "BOT": "mine.py", "FILE": "new.toml"}
FILLED_IN |= {"FILE.py": "new.py"}
# These wait for a person, and have tests of their own. Their options are still checked.
WAITING = ("play", "studio")
ODD_FOLDER = "R&D 'one'"


@pytest.fixture(scope="module")
def stored_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("stored")
    return vm_sim.simulate(games=20, bots="baseline", out=out, charts=False).out


@pytest.fixture(autouse=True)
def readers_files(tmp_path, monkeypatch, stored_run):
    monkeypatch.chdir(tmp_path)
    shorten_tune(monkeypatch)
    shutil.copytree(PROJECT / "seeds", "seeds")
    for name in ("my-box.toml", "my-edition.toml", "short.toml", "gentle.toml"):
        Path(name).write_text(f'edition = "{name}"\nstart_berrys = {len(name)}\n')
    shutil.copy("seeds/three-players.toml", "best.toml")
    for name in ("playtests.csv", "parties.csv", "plays.csv"):
        Path(name).write_text("game name,players,minutes\n" + "Grand Line,4,50\n" * 3)
    Path("mine.py").write_text(
        "from vm_sim import Bot\n\n\nclass Mine(Bot):\n    pull: float = 1.0\n"
    )
    shutil.copytree(stored_run, STORED)


def run(words, shrink=shrunk):
    if words[0] in WAITING:
        command_line.get_command(None, words[0]).make_context(words[0], words[1:])
        return
    if "new" in words:
        Path(words[-1]).unlink(missing_ok=True)
    status = command_line.main(words if "--help" in words else shrink(words), standalone_mode=False)
    assert not status or "--strict" in words, words


def quoted_in_the_source():
    """Commands in backticks. One that is only a command's name speaks of it, and is not advice."""
    packages = ("vm_sim", "reports", "strategies", "simulator")
    for file in (file for name in packages for file in (PROJECT / name).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                found = re.findall(r"(?:`|as in: )vm-sim ([^`]+)`?", node.value)
                yield from (each for each in found if each.strip() and not each.endswith(" "))


@pytest.mark.parametrize("name", ["", *summaries()])
def test_each_example_in_the_help(name):
    helps = {"": command_line.help} | {each.name: each.help for each in each_command()}
    lines = "\n".join(line.strip() for line in helps[name].partition("Example")[2].splitlines())
    examples = [*commands_in(re.sub(r" > \S+", "", lines), left_out=["tcp://"])]
    assert examples
    for words in examples:
        run(words)


@pytest.mark.parametrize("command", sorted(set(quoted_in_the_source()) - summaries().keys()))
def test_each_command_in_a_message(command):
    run([FILLED_IN.get(word, word) for word in shlex.split(command)])


@pytest.mark.parametrize("file", ["new.py", "baseline.toml"])
def test_the_commands_of_a_new_bot(file, capsys):
    run(["bots", "new", file])
    said = capsys.readouterr().out + Path(file).read_text()
    commands = re.findall(r"(?m)^[# ]*vm-sim (.*?)(?:  .*)?$", said)
    assert len(commands) >= 2
    for command in commands:
        run(shlex.split(command))


def test_the_commands_that_replay_a_runs_notable_games(capsys):
    run(["--keep-games", "--out", ODD_FOLDER])
    found = re.findall(r"\((\d+) turns\): vm-sim (.*)", capsys.readouterr().out)
    assert found
    for turns, command in found:
        run(shlex.split(command))
        assert f"turn {turns}" in capsys.readouterr().out.lower()


@pytest.mark.parametrize(
    "command",
    [
        "run --replays --no-expert",
        "compare baseline raider",
        "audit --only length --strict",
        "diff --against best.toml",
        "sweep --vary players=2..3",
        "sensitivity --vary prices.card",
        "readings --bots baseline",
        "tune --target minutes=5..90",
        "editions short.toml --lang fr",
        "playtests playtests.csv",
        "bots check raider",
        "bots train raider --save better.toml",
    ],
)
def test_the_command_that_resumes(command, monkeypatch):
    def disk_fails(_):
        raise vm_sim.RunError("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(vm_sim.RunError) as stopped:
        patch.setattr(Runner, "finish", disk_fails)
        run([*command.split(), "--out", ODD_FOLDER])
    words = shlex.split(stopped.value.__notes__[0].partition("To go on: vm-sim ")[2])
    run(words, shrink=lambda words: [*words, "--no-charts"])
    assert Path(ODD_FOLDER, "tables").is_dir()
    assert Path("better.toml").exists() == ("--save" in command)


def test_a_report_gives_no_command_for_a_run_that_only_python_can_resume(monkeypatch):
    class Live(vm_sim.Bot):
        pass

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Runner, "finish", lambda _: 1 / 0)
        vm_sim.simulate(games=8, bots=Live, out="live")
    with pytest.raises(vm_sim.InputError, match=r"out='live' and resume=True"):
        vm_sim.report("live")
