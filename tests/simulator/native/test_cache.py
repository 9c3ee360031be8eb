"""The cache never serves code that differs from the sources."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import simulator

SCRIPT = """
import sys
from pathlib import Path
from simulator.game import board, probe

if sys.argv[1:]:
    file = Path(board.__file__)
    file.write_text(file.read_text().replace("min(max(value, low), high)", sys.argv[1]))

import numba
from simulator.native.compiler import compile_cached

print(compile_cached(probe.probe, numba.int64(numba.int64)).entry_point(99))
"""


def test_an_edit_between_import_and_compiling_leaves_no_old_code_behind(tmp_path):
    shutil.copytree(Path(simulator.__file__).parent, tmp_path / "simulator")
    # Numba itself watches only the file of the function that it is given, not those of its helpers.
    (tmp_path / "simulator" / "game" / "probe.py").write_text(
        "from simulator.game.board import clamp\ndef probe(n):\n    return clamp(n, 0, 5)\n"
    )

    def run(*edit):
        return subprocess.check_output(
            [sys.executable, "-B", "-c", SCRIPT, *edit],
            cwd=tmp_path,
            env=os.environ | {"VM_SIM_CACHE": str(tmp_path / "cache")},
            text=True,
        )

    assert [run("low"), run()] == ["5\n", "0\n"]


def test_a_damaged_file_is_replaced_and_no_other_is_deleted(tmp_path):
    (tmp_path / "small.py").write_text("def one(n):\n    return 1\ndef two(n):\n    return 2\n")
    script = (
        "import numba, small; from simulator.native.compiler import compile_cached\n"
        "print(compile_cached(small.{}, numba.int64(numba.int64)).entry_point(0))"
    )

    def run(name):
        env = os.environ | {"VM_SIM_CACHE": str(tmp_path / "cache")}
        line = [sys.executable, "-c", script.format(name)]
        return subprocess.check_output(line, cwd=tmp_path, env=env, text=True)

    assert [run("one"), run("two")] == ["1\n", "2\n"]
    damaged, good = sorted(tmp_path.rglob("*.code"))
    damaged.write_text("damaged")
    before = good.read_bytes()
    assert run("one") == "1\n"
    assert good.read_bytes() == before and damaged.read_bytes() != b"damaged"
