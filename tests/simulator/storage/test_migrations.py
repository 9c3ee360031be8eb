"""A next format takes one function. tests/released holds the migration of the real ones."""

import json
from contextlib import closing
from dataclasses import replace

import pytest

from simulator.records.arms import lineup_arm
from simulator.records.record import Record, Settings
from simulator.rules.building import load_rules
from simulator.running.runner import Runner
from simulator.running.threads import Threads
from simulator.storage import folder as folders
from simulator.storage import migrations
from simulator.storage.folder import Folder
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin

TODAY = migrations.FORMAT
RAIDER = builtin("raider")
# Its `aim` stands for a parameter that the next format brings, with another value for new runs.
OLDER = replace(RAIDER, parameters={k: v for k, v in RAIDER.parameters.items() if k != "aim"})
NEWER = replace(RAIDER, parameters={**RAIDER.parameters, "aim": 0.01})


def from_today(run):
    run.untallied.add("comebacks")
    run.parameters["raider"] = {"aim": RAIDER.parameters["aim"]}
    run.settings["options"]["only"] = run.settings["options"]["only"] or ["length"]
    run.outcome["checked"] = False


def play(folder, settings, bot, players):
    """The games that had to be played, and the result. The run is then finished."""
    arm = lineup_arm(f"{players} players", load_rules({"players": players}), [bot])
    with closing(folder.store()) as store, closing(Threads(bind, 1)) as pool:
        runner = Runner(1, bind, pool, store)
        (played,) = runner.play([arm], settings.games)
        runner.finish()
        store.finish(Record(settings, {arm.name: played}, {}))
    return runner.games_played, played


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A run of today's format, as a release with one more format finds it."""
    settings = Settings("audit", load_rules({}), 1, 20, (OLDER,), options={"only": []})
    older = Folder(tmp_path)
    older.begin(settings)
    play(older, settings, OLDER, players=4)
    monkeypatch.setitem(migrations.MIGRATIONS, TODAY, from_today)
    for module in (migrations, folders):
        monkeypatch.setattr(module, "FORMAT", TODAY + 1)
    return Folder(tmp_path)


def test_it_is_loaded_with_what_it_lacks(folder):
    settings = folder.settings()
    assert (settings.bots, settings.options) == ((RAIDER,), {"only": ["length"]})
    with closing(folder.store()) as store:
        assert store.arm("4 players")[0].entrants == (RAIDER,)
        assert store.record(settings).outcome == {"checked": False}


def test_it_goes_on_from_its_stored_games_with_the_bots_and_tallies_of_its_day(folder):
    settings = replace(folder.settings(), games=30)
    assert play(folder, settings, NEWER, players=4)[0] == 10
    _, fresh = play(folder, settings, NEWER, players=3)
    assert fresh.arm.entrants == (RAIDER,)
    assert "turns" in fresh.tallies and "comebacks" not in fresh.tallies


def test_it_is_still_migrated_once_it_has_been_saved_but_its_replacement_is_not(folder):
    folder.save(settings := folder.settings())
    assert json.loads((folder.path / "run.json").read_text())["format"] == TODAY
    assert Folder(folder.path).settings() == settings and settings.untallied == {"comebacks"}
    folder.begin(settings)
    assert not Folder(folder.path).settings().untallied
