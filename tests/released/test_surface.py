"""Programs written against release 0.1.0 keep working."""

import json

import pytest

import vm_sim
from strategies.builtin import version_of
from tests.released import observing, script
from tests.released.comparing import assert_holds, assert_same_arguments

RELEASED = json.loads((observing.HERE / "surface.json").read_text())


def test_the_script_uses_every_public_name():
    text = (observing.HERE / "script.py").read_text()
    assert [name for name in RELEASED["names"] if name not in text] == []
    assert set(RELEASED["names"]) <= set(vm_sim.__all__)


def test_the_script_finds_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found, released = script.main(), dict(RELEASED["script"])
    for command, tables in released.pop("columns").items():
        for table, columns in tables.items():
            assert set(columns) <= set(found["columns"][command][table]), (command, table)
    assert_holds(found, released)


def test_functions_keep_their_arguments():
    assert_same_arguments(observing.arguments(), RELEASED["arguments"])


def test_commands_keep_their_flags():
    today = observing.flags()
    for command, flags in RELEASED["flags"].items():
        assert set(flags) <= set(today[command]), command


@pytest.mark.parametrize("bot", RELEASED["play"])
def test_a_built_in_plays_as_its_version_did(bot, tmp_path):
    recorded = RELEASED["play"][bot].get(str(version_of(bot)))
    assert observing.digest_of_play(bot, tmp_path) == recorded, (
        f"{bot} plays other games. If that is meant, raise its version in "
        "strategies/builtin/__init__.py, and add the new digest to surface.json."
    )
