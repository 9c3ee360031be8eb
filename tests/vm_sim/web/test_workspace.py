from contextlib import closing

import pytest

import vm_sim
from vm_sim.web.saved import Report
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


def test_a_brief_of_the_printed_game_is_refused_in_the_studios_own_words(tmp_path):
    (path := tmp_path / "mine.toml").write_text('edition = "Mine"\nplayers = 3\n')
    with closing(Workspace(path, tmp_path)) as space:
        with pytest.raises(vm_sim.InputError, match="still the printed game"):
            space.start_report(Report(kind="editions"))
        assert space.desk.reports == []
