import sys

from simulator.running.processes import python_process


def test_another_python_starts_with_a_path_object_in_sys_path(tmp_path, monkeypatch):
    (tmp_path / "leaving.py").write_text("raise SystemExit(7)")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path), tmp_path / "other"])
    with python_process("leaving") as process:
        assert process.wait() == 7
