import json
import zipfile

import pytest

from tests.released.observing import HERE


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    """Puts a released run in the folder "run", and gives what the release made of it."""

    def unpack(case):
        monkeypatch.chdir(tmp_path)
        with zipfile.ZipFile(HERE / "runs" / f"{case}.zip") as archive:
            archive.extractall()
        return json.loads((tmp_path / "expected.json").read_text())

    return unpack
