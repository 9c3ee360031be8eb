"""Holds the tables in the page about bots against the code."""

import inspect
import re
from pathlib import Path

import pytest

import vm_sim
from vm_sim import bot_kit

BOTS = (Path(__file__).parents[2] / "docs" / "bots.md").read_text("utf-8")


def test_every_public_name_is_documented_and_each_helper_with_its_arguments():
    for name in [name for name in dir(bot_kit) if not name.startswith("_")]:
        value = getattr(vm_sim, name)
        if name.islower():
            assert f"`{name}({', '.join(inspect.signature(value).parameters)})`" in BOTS
        else:
            assert re.search(rf"`{name}\b", BOTS), name


@pytest.mark.filterwarnings("error::simulator.basics.errors.VmSimWarning")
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
