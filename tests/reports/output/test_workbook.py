"""The workbook, read back by a library that did not write it."""

import time
from dataclasses import replace
from io import BytesIO
from math import inf, nan

import pandas as pd
import pytest
from openpyxl import load_workbook

from reports.contents import Section, Table
from reports.measures.units import MINUTES, POINTS
from reports.output.files import report_files
from reports.output.workbook import workbook
from tests.reports.playing import AWKWARD_NAME, named, run_record
from vm_sim.commands import build_report

NAMES = [AWKWARD_NAME, "=1+1", "007", "https://example.org", "<r><t>ルフィ</r>", "{=SUM(1)}"]


def written(report):
    return BytesIO(dict(report_files(report, charts=False, xlsx=True))["tables.xlsx"])


@pytest.fixture(scope="module")
def report():
    changes = {"players": 6, "prices.card": 2}
    return build_report(run_record(300, changes, [named(name) for name in NAMES], seed=2**64 - 1))


@pytest.mark.versions
def test_each_sheet_equals_its_table(report):
    sheets = pd.read_excel(written(report), sheet_name=None, engine="openpyxl")
    assert list(sheets) == ["Summary", *report.tables]
    for name, frame in report.tables.items():
        # A spreadsheet holds 15 digits.
        pd.testing.assert_frame_equal(sheets[name], frame, check_dtype=False, rtol=1e-15, atol=0)


def test_names_stay_text_and_rates_are_numbers_shown_as_percentages(report):
    sheet = load_workbook(written(report))["bots"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(n, "s") for n in NAMES]
    assert not any(cell.hyperlink for cell in sheet["A"])
    assert (sheet["D1"].value, sheet["D2"].data_type) == ("win_rate", "n")
    assert [cell.number_format for cell in sheet[2][2:]] == ["#,##0"] + ["#,##0.0%"] * 3


def test_the_first_sheet_has_the_findings_and_the_assumptions(report):
    rows = list(load_workbook(written(report)).worksheets[0].values)
    sentences = [sentence for _, sentence in rows]
    assert all(said in sentences for said in [*report.findings, *report.caveats])
    assert "The deck is shuffled. The bank never runs out." in sentences
    about = dict(rows)
    assert about["prices.card = 2"].startswith("Changed.")
    assert about['ending = "launch"'].startswith("Assumed.")
    assert "seed 18446744073709551615" in about["vm-sim run"]


def test_each_row_has_its_own_unit_and_an_undefined_figure_is_empty(report):
    frame = pd.DataFrame(
        {"value": [-0.031, 44.5, nan], "high": [0.0, 45.0, inf], "met": [True, False, None]}
    )
    table = Table("changes", "Changes", frame, {"value": (POINTS, MINUTES, MINUTES)})
    sheet = load_workbook(written(replace(report, sections=[Section("", tables=[table])])))
    rows = list(sheet["changes"].iter_rows(min_row=2, max_row=4))
    assert [[cell.value for cell in row] for row in rows] == [
        [-0.031, 0, True],
        [44.5, 45, False],
        [None, None, None],
    ]
    formats = [row[0].number_format for row in rows[:2]]
    assert formats == ["+#,##0.0%;-#,##0.0%;#,##0.0%", "#,##0.0"]


def test_equal_results_give_equal_bytes():
    report = build_report(run_record(5))
    first = workbook(report)
    time.sleep(1.1)  # A workbook's times are in whole seconds.
    assert workbook(report) == first
