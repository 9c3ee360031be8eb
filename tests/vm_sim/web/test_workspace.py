from contextlib import closing

import pytest

import vm_sim
from vm_sim.web.workspace import Workspace

SOUND, BROKEN = "players = 3\n", "players = 5\nprices.card = = 2\n"


def test_a_text_with_a_mistake_is_kept_but_never_measured(tmp_path):
    with closing(Workspace(path := tmp_path / "mine.toml", tmp_path)) as space:

        def version_of(text, exactly=False):
            path.write_text(text)
            space.file.refresh()
            return space.remember(exactly)

        version_of(SOUND)
        broken = version_of(BROKEN, exactly=True)
        assert broken.text == BROKEN
        for route in (space.pin, space.compare):
            with pytest.raises(vm_sim.InputError, match="Version 2 has a mistake"):
                route(broken.number)
        assert (space.desk.pinned, space.compared) == (0, None)
        assert version_of(SOUND).text == SOUND
