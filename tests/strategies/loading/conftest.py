import shutil
from pathlib import Path

import pytest

BOTS = Path(__file__).parents[2] / "bots"


@pytest.fixture
def bots(tmp_path, monkeypatch):
    """Works in a copy of the folder of bots that people have written."""
    monkeypatch.chdir(shutil.copytree(BOTS, tmp_path / "bots"))
    return Path.cwd()
