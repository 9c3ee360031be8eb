"""What a folder does with files that are the user's, and with a start that fails."""

import errno
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import vm_sim
from simulator.basics.errors import InputError, RunError
from simulator.storage.folder import Folder

QUICK = {"seed": 1, "bots": "baseline", "charts": False}
EDITED = "prices.card = 9  # after a play test\n"


def tune(out, target="turns=1..5", games=10, **options):
    return vm_sim.tune(target, vary="prices.meat=3..4", games=games, out=out, **QUICK, **options)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    tune(out := tmp_path_factory.mktemp("tuned"))
    return out


@pytest.fixture
def best(tuned, tmp_path):
    return shutil.copytree(tuned, tmp_path / "run") / "best.toml"


def test_report_and_resume_leave_edited_rules_and_rebuild_missing_ones(best):
    original = best.read_text("utf-8")
    best.write_text(EDITED)
    with pytest.warns(vm_sim.VmSimWarning, match="left as it is"):
        vm_sim.report(best.parent, charts=False)
    with pytest.warns(vm_sim.VmSimWarning, match="left as it is"):
        tune(best.parent, resume=True)
    assert best.read_text() == EDITED
    best.unlink()
    vm_sim.report(best.parent, charts=False)
    assert best.read_text("utf-8") == original


def test_a_new_result_moves_edited_rules_aside(best):
    for number, target in enumerate(["turns=1..6", "turns=1..7"], 1):
        best.write_text(EDITED * number)
        with pytest.warns(vm_sim.VmSimWarning, match=f"kept as best-yours-{number}.toml"):
            tune(best.parent, target, force=True)
        assert "Not met: turns" in best.read_text("utf-8")
    kept = [path.read_text() for path in sorted(best.parent.glob("best-*"))]
    assert kept == [EDITED, EDITED * 2]


@pytest.mark.parametrize("edited", [False, True])
def test_force_deletes_rules_only_as_it_wrote_them(best, edited):
    if edited:
        best.write_text(EDITED)
    vm_sim.simulate(games=5, rules=best, out=best.parent, force=True, **QUICK)
    assert [path.read_text() for path in best.parent.glob("*.toml")] == [EDITED] * edited


def test_a_start_that_fails_leaves_no_folder_in_the_way(tmp_path, monkeypatch):
    def full_disk(*_):
        raise RunError("no room")

    monkeypatch.setattr("simulator.storage.folder.write_whole", full_disk)
    with pytest.raises(RunError, match="no room"):
        vm_sim.simulate(games=5, out=tmp_path / "new" / "run", **QUICK)
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def open_in_excel(tmp_path, monkeypatch):
    """A run, with one table held as Windows holds a file: it cannot be moved or deleted."""
    vm_sim.simulate(games=5, out=tmp_path, **QUICK)

    def refusing(act):
        def call(*paths, **options):
            if tmp_path / "tables/seats.csv" in map(Path, paths):
                raise PermissionError(errno.EACCES, "It is being used by another process")
            return act(*paths, **options)

        return call

    for name in ("rename", "replace", "unlink"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    return tmp_path


def test_a_table_that_is_open_elsewhere_is_named_and_force_deletes_nothing(open_in_excel):
    def contents():
        return {path: path.read_bytes() for path in open_in_excel.rglob("*") if path.is_file()}

    before = contents()
    with pytest.raises(RunError, match=r"seats\.csv.*Excel, close it") as raised:
        vm_sim.simulate(games=9, out=open_in_excel, force=True, **QUICK)
    assert "disk" not in str(raised.value)
    assert contents() == before
    with pytest.raises(RunError, match=r"seats\.csv.*Excel, close it"):
        vm_sim.report(open_in_excel, charts=False)


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
@pytest.mark.versions
def test_a_drive_without_locks_gets_a_warning_and_its_run(tmp_path, monkeypatch, code):
    def no_locks(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", no_locks)
    out = tmp_path / "50% of #1?"
    with pytest.warns(vm_sim.VmSimWarning, match="without file locks"):
        vm_sim.simulate(games=5, out=out, **QUICK)
        assert vm_sim.simulate(games=9, out=out, resume=True, charts=False).games == 9


def test_report_says_to_wait_for_a_run_that_is_still_going(tmp_path):
    vm_sim.simulate(games=10, out=tmp_path, **QUICK)
    going = Folder(tmp_path)
    settings = going.settings()
    with going.locked():
        going.save(replace(settings, games=20))
        with pytest.warns(vm_sim.VmSimWarning, match="--games 10. .*still playing"):
            vm_sim.report(tmp_path, charts=False, write=False)
        going.begin(settings)
        with pytest.raises(InputError, match="still playing") as error:
            vm_sim.report(tmp_path)
        assert "--resume" not in str(error.value)
    with pytest.raises(InputError, match=r"Finish it: .*--resume"):
        vm_sim.report(tmp_path)
