"""The command line as a process: streams, exit statuses, and what it imports."""

import json
import os
import pty
import shlex
import subprocess

import pytest

from tests.vm_sim.processes import command_line, run, started
from vm_sim.commands import summaries

SLOW_IMPORTS = """
import atexit, os, sys
output = os.fdopen(os.dup(1), "w")  # At exit, standard output itself is diverted.
loaded = lambda: {"numba", "pandas", "matplotlib"} & sys.modules.keys()
atexit.register(lambda: print(*loaded(), end="", file=output, flush=True))
"""
CHATTY = """\
import atexit, os
from vm_sim import Bot

print("loading")
atexit.register(print, "farewell")
atexit.register(os.write, 1, b"adieu")

class Chatty(Bot):
    def mirror(self, view):
        print("thinking")
        os.write(1, b"aloud")
        return True
"""
LOST = """\
from vm_sim import Bot

open(__file__ + ".ran", "w").close()

class Lost(Bot):
    def sail(self, view):
        return 60
"""


@pytest.mark.parametrize("command", ["", *summaries()])
def test_help_has_an_example_fits_80_columns_and_imports_nothing_slow(command):
    shown = run(*command.split(), "--help", prelude=SLOW_IMPORTS)
    assert shown.returncode == 0
    assert "Example" in shown.stdout
    assert shown.stdout.endswith("\n")
    assert max(map(len, shown.stdout.splitlines())) <= 80


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("rnu", "Did you mean run?"),
        ("--gmes 5", "--games"),
        ("--games 5 --games 6", "more than once"),
        ("--games 1e13", "10^12"),
        ("--out --force", "--out needs a value"),
        ("--seed 1 audit", "Start with: vm-sim audit"),
        ("--resume big", "--out DIR"),
        ("bots check raider --set players = 3", "in quotes if it has spaces"),
        ("--set prices.crad=1", "Did you mean prices.card?"),
        ("--bots baselin", "Did you mean baseline?"),
        ("--rules missing.toml", "missing.toml"),
        ("--out file/run", "a file is in the way"),
        ("--out .", "not empty"),
        ("--resume --out missing", "no stored run"),
        ("replay --game 0", "--seed"),
        ("replay --seed 1 --game -1", "counts from 0"),
        ("report missing", "no stored run"),
    ],
)
def test_bad_input_is_refused_before_any_slow_import_or_writing(args, message, tmp_path):
    (tmp_path / "file").write_text("")
    refused = run(*args.split(), prelude=SLOW_IMPORTS, cwd=tmp_path)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert message in refused.stderr
    assert refused.stderr.count("Error: ") == 1 and "Traceback" not in refused.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_cluster_without_dask_says_what_to_install():
    refused = run("--cluster", "local", prelude="import sys; sys.modules['distributed'] = None")
    assert refused.returncode == 2
    assert "pip install" in refused.stderr


def test_json_is_alone_on_standard_output_even_if_a_bot_prints(tmp_path):
    (tmp_path / "strategies.py").write_text(CHATTY)
    args = ["--games=30", "--bots=strategies.py", "--json", "--no-charts"]
    done = run(*args, cwd=tmp_path, prelude=SLOW_IMPORTS.replace('"numba", "pandas", ', ""))
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["games"]) == (0, 30)
    assert answer["out"].startswith("vm-sim-out")
    assert (tmp_path / answer["out"] / "tables/seats.csv").exists()
    assert f"Playing 30 games, on seed {answer['seed']}." in done.stderr
    for word in ("loading", "thinking", "aloud", "farewell", "adieu", "Warning: "):
        assert word in done.stderr
    assert "\x1b" not in done.stderr


def test_a_failing_bot_gives_the_command_that_replays_it(tmp_path):
    (tmp_path / "lost.py").write_text(LOST)
    failed = run("--bots", "lost.py", "--out", "it's a run", cwd=tmp_path)
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    fault, advice = failed.stderr[failed.stderr.index("Error: ") :].split("To watch that game: ")
    assert "lost.py, line 6" in fault
    (tmp_path / "lost.py").unlink()
    (tmp_path / "lost.py.ran").unlink()
    assert "not finished" in run("report", "it's a run", cwd=tmp_path).stderr
    assert not (tmp_path / "lost.py.ran").exists()
    replayed = run(*shlex.split(advice)[1:], cwd=tmp_path)
    assert (replayed.returncode, replayed.stderr) == (1, fault)
    assert "Seat 1" in replayed.stdout


def test_replay_takes_the_options_of_a_run(tmp_path):
    options = (
        "--games 9 --seed 4 --players 2 --workers 1 --out run --force --keep-games --no-charts"
    )
    assert run(*options.split(), cwd=tmp_path).returncode == 0
    pasted = run("replay", *options.split(), "--game", 8, cwd=tmp_path)
    assert "wins in" in pasted.stdout and "leaves --out alone" in pasted.stderr
    assert pasted.stdout == run("replay", "run", "--game", 8, cwd=tmp_path).stdout


def test_a_later_run_says_nothing_of_compiling_even_with_a_new_bot(tmp_path):
    assert run("bots", "new", "mine.py", cwd=tmp_path).returncode == 0
    options = ["--games", 5, "--seed", 1, "--no-charts", "--bots"]
    run(*options, "baseline,random", cwd=tmp_path)
    later = run(*options, "mine.py,random", cwd=tmp_path)
    assert later.stderr == "Playing 5 games, on seed 1.\n"


@pytest.mark.versions
def test_a_terminal_gets_a_bar_and_an_old_one_no_crash(tmp_path):
    ours, theirs = pty.openpty()
    line = command_line("--games", "100k", "--workers", 1, "--no-charts", "--out", tmp_path / "é")
    env = os.environ | {"PYTHONIOENCODING": "ascii", "TERM": "xterm", "COLUMNS": "80"}
    with started(line, stderr=theirs, env=env) as process, os.fdopen(ours, "rb", 0) as terminal:
        os.close(theirs)
        screen = b""
        with pytest.raises(OSError):  # how Linux says that the other end has closed
            while True:
                screen += terminal.read(4096)
        assert "100,000 games" in process.stdout.read()
        assert process.wait() == 0
    assert b" a second, 0:" in screen and screen.isascii()


@pytest.mark.parametrize(
    ("args", "status"),
    [
        ("rules", 0),
        ("rnu", 2),
        ("audit --strict --only length --threshold minutes.problem=30 --games 300 --no-charts", 1),
        ("replay --seed 1 --game 0 --bots lost.py", 1),
    ],
)
@pytest.mark.versions
def test_a_reader_that_leaves_changes_no_status(args, status, tmp_path):
    (tmp_path / "lost.py").write_text(LOST)
    reading, writing = os.pipe()
    os.close(reading)
    line = command_line(*args.split())
    alone = subprocess.run(line, stdout=writing, stderr=subprocess.PIPE, cwd=tmp_path)
    assert alone.returncode == status and b"Broken" not in alone.stderr
    if status != 1:  # as with 2>&1
        assert subprocess.run(line, stdout=writing, stderr=writing).returncode == status
    os.close(writing)


def test_numba_switched_off_gets_one_message_and_costs_no_cache_or_run(tmp_path):
    options = ["--games", 5, "--bots", "baseline", "--no-charts", "--out", tmp_path, "--force"]
    assert run(*options).returncode == 0
    stored = (tmp_path / "run.json").read_bytes()
    refused = run(*options, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert refused.returncode == 2 and "Traceback" not in refused.stderr
    assert "NUMBA_DISABLE_JIT is set" in refused.stderr
    assert (tmp_path / "run.json").read_bytes() == stored
    assert "Compiling" not in run(*options).stderr


def test_the_help_of_run_imports_neither_numpy_nor_pydantic():
    shown = run("run", "--help", prelude=SLOW_IMPORTS.replace('"numba"', '"numpy", "pydantic"'))
    assert "Example" in shown.stdout and shown.stdout.endswith("\n")
