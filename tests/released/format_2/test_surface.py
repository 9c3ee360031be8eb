"""Programs written against release 753c1d0 keep working, and its bots play the same games."""

import json
import shutil

import pytest

import vm_sim
from strategies.builtin import version_of
from tests.released import observing
from tests.released.comparing import assert_holds, assert_same_arguments
from tests.released.format_2 import script
from tests.released.format_2.observing import FILES, HERE, digest_of_play, members

RELEASED = json.loads((HERE / "surface.json").read_text())
# The digests of versions that are newer than the release, as in {"expert": {"3": "..."}}.
NEWER_PLAY = {"expert": {"3": "8dde95b18440fc83"}}


@pytest.fixture
def among_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FILES, ".", dirs_exist_ok=True)


def test_the_scripts_use_every_public_name():
    text = (HERE / "script.py").read_text() + (observing.HERE / "script.py").read_text()
    assert [name for name in RELEASED["names"] if name not in text] == []
    assert set(RELEASED["names"]) <= set(vm_sim.__all__)


def test_the_script_finds_the_same(among_the_files):
    found, released = script.main(), dict(RELEASED["script"])
    for command, tables in released.pop("columns").items():
        for table, columns in tables.items():
            assert set(columns) <= set(found["columns"][command][table]), (command, table)
    assert_holds(found, released)


def test_functions_keep_their_arguments():
    assert_same_arguments(observing.arguments(), RELEASED["arguments"])


@pytest.mark.parametrize(("kind", "today"), [("flags", observing.flags), ("members", members)])
def test_commands_keep_their_flags_and_classes_their_members(kind, today):
    found = today()
    for owner, names in RELEASED[kind].items():
        assert set(names) <= set(found[owner]), owner


@pytest.mark.parametrize("bot", RELEASED["play"])
def test_a_bot_plays_the_printed_game_as_its_version_did(bot, among_the_files):
    digests = RELEASED["play"][bot] | NEWER_PLAY.get(bot, {})
    version = 2 if bot == "master.toml" else version_of(bot)  # A saved net plays as it always did.
    assert digest_of_play(bot, "run") == digests.get(str(version)), (
        f"{bot} plays other games. If that is meant, raise its version in "
        "strategies/builtin/__init__.py, and add the new digest to NEWER_PLAY."
    )


@pytest.mark.parametrize("edition", RELEASED["editions"])
def test_baseline_plays_each_edition_as_it_did(edition, tmp_path):
    assert digest_of_play("baseline", tmp_path, edition) == RELEASED["editions"][edition]
