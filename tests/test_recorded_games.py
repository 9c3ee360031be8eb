"""Each recorded game in seeds/games starts with the command that prints the rest."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]


@pytest.mark.parametrize("name", ["launch", "launch-together", "collect", "edition"])
def test_a_recorded_game_replays_word_for_word(name):
    recorded = (PROJECT / "seeds" / "games" / f"{name}.txt").read_text(encoding="utf-8")
    command, transcript = recorded.split("\n", 1)
    arguments = shlex.split(command.removeprefix("$ vm-sim"))
    replayed = subprocess.check_output(
        [sys.executable, "-m", "vm_sim", *arguments], cwd=PROJECT, encoding="utf-8"
    )
    assert replayed == transcript
