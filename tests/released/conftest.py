import json
import zipfile

import pytest

from simulator.running.runner import Runner
from tests.released.observing import HERE


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    """Puts a released run in the folder "run", and gives what the release made of it."""

    def unpack(case, release=HERE):
        monkeypatch.chdir(tmp_path)
        with zipfile.ZipFile(release / "runs" / f"{case}.zip") as archive:
            archive.extractall()
        return json.loads((tmp_path / "expected.json").read_text())

    return unpack


@pytest.fixture
def games_played(monkeypatch):
    counts, finish = [], Runner.finish
    monkeypatch.setattr(
        Runner, "finish", lambda self: (counts.append(self.games_played), finish(self))
    )
    return counts
