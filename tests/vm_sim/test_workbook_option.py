"""--xlsx, from the command line and from Python."""

import pandas as pd
import pytest

import vm_sim
from vm_sim.cli import vm_sim as command_line

SMALL = {"games": 40, "seed": 1, "bots": "baseline", "charts": False, "workers": 1}


def assert_workbook_equals(result):
    sheets = pd.read_excel(result.out / "tables.xlsx", sheet_name=None, engine="openpyxl")
    assert list(sheets) == ["Summary", *result.tables]
    for name, frame in result.tables.items():
        wanted = frame.replace("", None).fillna(float("nan"))  # Both are an empty cell.
        pd.testing.assert_frame_equal(sheets[name], wanted, check_dtype=False, rtol=1e-15, atol=0)


@pytest.mark.parametrize(
    "words", [["diff", "--change", "prices.card=2"], ["sweep", "--vary", "ending=launch,collect"]]
)
def test_a_command_writes_a_workbook_that_equals_its_tables(words, tmp_path, capsys):
    small = ["--games", "40", "--bots", "baseline", "--no-charts", "--out", str(tmp_path)]
    command_line.main([*words, *small, "--xlsx"], standalone_mode=False)
    assert f"Workbook: {tmp_path / 'tables.xlsx'}" in capsys.readouterr().out
    stored = vm_sim.report(tmp_path, write=False, charts=False)
    stored.out = tmp_path
    assert_workbook_equals(stored)


def test_report_adds_a_workbook_and_a_longer_run_keeps_it_up_to_date(tmp_path):
    vm_sim.simulate(**SMALL, out=tmp_path)
    assert not (tmp_path / "tables.xlsx").exists()
    assert_workbook_equals(vm_sim.report(tmp_path, charts=False, xlsx=True))
    assert_workbook_equals(vm_sim.simulate(**SMALL | {"games": 80}, out=tmp_path, resume=True))
    vm_sim.simulate(**SMALL, out=tmp_path, force=True)
    assert not (tmp_path / "tables.xlsx").exists()


def test_an_edited_workbook_is_kept(tmp_path):
    vm_sim.simulate(**SMALL, out=tmp_path, xlsx=True)
    (tmp_path / "tables.xlsx").write_bytes(b"my own charts")
    with pytest.warns(vm_sim.VmSimWarning, match="holds changes of yours"):
        vm_sim.simulate(**SMALL | {"games": 80}, out=tmp_path, resume=True)
    assert (tmp_path / "tables-yours-1.xlsx").read_bytes() == b"my own charts"


def test_a_workbook_needs_a_folder():
    with pytest.raises(vm_sim.InputError, match="xlsx needs out="):
        vm_sim.simulate(**SMALL, xlsx=True)
