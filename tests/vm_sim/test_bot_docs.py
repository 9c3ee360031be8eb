"""Runs the examples in the pages about bots, and holds their tables against the code."""

import inspect
import re
import shlex
from pathlib import Path

import pytest

import vm_sim
from vm_sim import bot_kit
from vm_sim.cli import vm_sim as command_line

DOCS = Path(__file__).parents[2] / "docs"
BOTS = (DOCS / "bots.md").read_text("utf-8")


def shrunk(words):
    """The same command with few games, if it plays any."""
    if not {"compare", "check", "train"} & {*words[:2]}:
        return words
    small = {"--games": "8"} | ({"--generations": "1"} if "train" in words else {})
    kept = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if not small.keys() & {before, word}
    ]
    return [*kept, *(word for pair in small.items() for word in pair), "--no-charts"]


@pytest.mark.filterwarnings("error::simulator.errors.VmSimWarning")  # so every bot compiles
@pytest.mark.parametrize("page", ["bots.md", "compare.md"])
def test_every_example_runs(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    for language, text in blocks:
        if file := re.match(r"# (\w+\.(py|toml))\n", text):
            Path(file[1]).write_text(text, "utf-8")
        elif language == "python":
            exec(text, {"__name__": "notebook"})
        else:
            for line in text.replace("\\\n", "").splitlines():
                words = shlex.split(line, comments=True)[1:]
                assert not command_line.main(shrunk(words), standalone_mode=False), line
    assert "Ranking" in capsys.readouterr().out


def test_every_public_name_is_documented_and_each_helper_with_its_arguments():
    for name in bot_kit.__all__:
        value = getattr(vm_sim, name)
        if name.islower():
            assert f"`{name}({', '.join(inspect.signature(value).parameters)})`" in BOTS
        else:
            assert re.search(rf"`{name}\b", BOTS), name


@pytest.mark.filterwarnings("error::simulator.errors.VmSimWarning")
def test_a_compiled_bot_can_read_every_documented_field(tmp_path):
    fields = set(re.findall(r"`(view\.[\w.\[\]]+)`", BOTS))
    assert len(fields) > 25
    lines = ["from vm_sim import *", "class Reader(Bot):", "  def sail(self, view):"]
    lines += [f"    seen{place} = {field}" for place, field in enumerate(sorted(fields))]
    (file := tmp_path / "reader.py").write_text(
        "\n".join([*lines, "    return nearest_island(view)"])
    )
    tables = [vm_sim.simulate(bots=bot, games=50, seed=1).tables for bot in (file, "baseline")]
    assert tables[0]["events"].equals(tables[1]["events"])
