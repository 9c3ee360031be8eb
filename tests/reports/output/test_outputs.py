"""The files, the page, the terminal and JSON."""

import csv
import json
import pickle
import subprocess
import sys
from dataclasses import replace
from html import escape
from io import BytesIO, StringIO
from math import nan
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pandas as pd
import pytest
from rich.cells import cell_len

from reports.contents import Report, Section, Table, Verdict
from reports.measures.findings import Finding
from reports.measures.statistics import Estimate
from reports.measures.thresholds import THRESHOLDS
from reports.measures.units import MINUTES, POINTS
from reports.output.files import as_json, report_files
from reports.output.page import page
from reports.output.terminal import summary
from reports.wording.replays import NotableGame
from tests.reports.playing import AWKWARD_NAME, NOBODY_WINS, named, run_record
from vm_sim.commands import build_report
from vm_sim.commands.run import RunOutcome

OUT = Path("out")
NAMES = [AWKWARD_NAME, "=1+1", "W" * 60, "ルフィ海賊" * 6, "@Луффи\x1b[31m", "-2+3"]


def without_charts(report):
    return replace(report, sections=[replace(section, charts=()) for section in report.sections])


def every_output(report):
    """The terminal's text as one line, the page and the JSON."""
    terminal = " ".join(summary(report, OUT, True, 80).split())
    return terminal, page(without_charts(report)), as_json(report, OUT, {})


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


@pytest.fixture(scope="module")
def awkward():
    return build_report(run_record(300, {"players": 6}, [named(name) for name in NAMES]))


@pytest.fixture(scope="module")
def audit_like():
    frame = pd.DataFrame(
        {"metric": ["edge", "minutes"], "value": [-0.031, nan], "low": [-0.04, 1], "high": [0, 2]}
    )
    units = dict.fromkeys(["value", "low"], (POINTS, MINUTES))
    table = Table("changes", "Changes", frame, units, headline=True)
    edge = Estimate(0.06, 0.055, 0.065)
    line = THRESHOLDS["seat_edge"]
    verdicts = [
        Verdict(f"Is it {level}?", Finding(edge, line, level, (), "Edge", POINTS), "So.", "Seats")
        for level in ("fine", "undecided", "problem", "watch")
    ]
    sections = [Section("Seats", tables=[table], bots="gunner in every seat")]
    return Report(run_record(1), "Audit", [], sections, verdicts, files={"best.toml": "a = 1\n"})


def test_a_run_writes_tables_charts_and_a_page_that_holds_them(awkward):
    files = dict(report_files(awkward, charts=True))
    names = (
        "win_rates",
        "profiles",
        "length",
        "time",
        "economy",
        "cards",
        "arc",
        "holdings",
        "feel",
    )
    charts = {f"charts/{name}.png" for name in names}
    drawings = {name.replace(".png", ".svg") for name in charts}
    tables = {f"tables/{name}.csv" for name in awkward.tables}
    assert set(files) == tables | charts | drawings | {"report.html"}
    assert all(fromstring(files[name]).tag.endswith("svg") for name in drawings)
    assert all(files[name].startswith(b"\x89PNG") for name in charts)
    assert files["report.html"].count(b'src="data:image/svg+xml;base64,') == len(charts)


def test_tables_alone_load_no_matplotlib_and_no_engine(tmp_path):
    stored = tmp_path / "record"
    stored.write_bytes(pickle.dumps(replace(run_record(30), outcome=None)))
    script = f"""
import dataclasses, pickle, sys
import reports.measures.findings
assert "pandas" not in sys.modules
from reports.contents import Report
from reports.output import files, terminal
from reports.subjects import economy, length, race, wins

def write(report, unwanted):
    assert all(name.endswith(".csv") for name, _ in files.report_files(report, charts=False))
    terminal.summary(report, None, False, 80), files.as_json(report, None, {{}})
    print(sorted({{"matplotlib", "numba", *unwanted}} & set(sys.modules)))

record = pickle.load(open({str(stored)!r}, "rb"))
sections = [each.section(record.arms["run"], "") for each in (wins, length, economy, race)]
write(Report(record, "", [], sections), ["strategies", "vm_sim"])
from vm_sim.commands.run import RUN, RunOutcome
write(RUN.report(dataclasses.replace(record, outcome=RunOutcome())), [])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "[]\n[]\n")


def test_a_name_is_no_formula_in_a_csv(awkward):
    text = dict(report_files(awkward, charts=False))["tables/bots.csv"].decode("utf-8-sig")
    names = [row["bot"] for row in csv.DictReader(StringIO(text))]
    assert names == [AWKWARD_NAME, "'=1+1", *NAMES[2:4], "'" + NAMES[4], "'-2+3"]
    assert awkward.tables["bots"]["bot"].tolist() == NAMES


def test_negative_numbers_stay_numbers_and_extra_files_are_written(audit_like):
    files = dict(report_files(audit_like, charts=False))
    assert pd.read_csv(BytesIO(files["tables/changes.csv"]))["value"][0] == -0.031
    assert files["best.toml"] == b"a = 1\n"


def test_a_name_stays_text(awkward):
    terminal, html, _ = every_output(awkward)
    assert AWKWARD_NAME in terminal
    assert "\x1b" not in terminal
    assert escape(AWKWARD_NAME) in html
    assert "<b>" not in html


@pytest.mark.parametrize("width", [40, 60, 80, 100])
def test_the_terminal_is_never_overrun(awkward, width):
    text = summary(awkward, OUT, True, width)
    assert max(map(cell_len, text.splitlines())) <= width
    assert f"{awkward.tables['length']['max'][0]:.1f}" in text


def test_a_run_takes_about_a_screen():
    report = build_report(run_record(500, bots=[named(name) for name in "abcd"]))
    lines = summary(report, OUT, True, 80).splitlines()
    assert len(lines) <= 35
    assert lines[0] == "vm-sim run: 500 games, 0 unfinished, 4 players, seed 1"
    assert lines[-1] == f"Report: {OUT / 'report.html'}"
    assert summary(report, OUT, False, 80).endswith(f"Tables: {OUT / 'tables'}")


def test_every_output_says_what_is_assumed_and_changed():
    report = build_report(run_record(30, {"prices.card": 2}))
    for output in every_output(report):
        assert "The ending is assumed" in output
        assert "Changed from the defaults: prices.card=2." in output
    for chart in report.charts.values():
        assert chart.footer.endswith("30 games · seed 1 · ending assumed · prices.card=2")


def test_a_confirmed_ending_is_not_called_assumed():
    report = build_report(run_record(30, {"confirmed": ["ending"]}))
    for output in every_output(report):
        assert "The ending is assumed" not in output
        assert "The ending is confirmed" in output


def test_the_page_marks_each_rule():
    html = every_output(build_report(run_record(1, {"prices.card": 2, "confirmed": ["players"]})))[
        1
    ]
    marks = {"prices.card": "changed", "prices.meat": "stated", "ending": "assumed"}
    for key, mark in (marks | {"players": "confirmed"}).items():
        assert f">{mark}</span>" in html.partition(f"<code>{key} = ")[2].partition("</tr>")[0]
    assert "The bank never runs out." in html


@pytest.mark.parametrize(("games", "changes"), [(1, {}), (50, NOBODY_WINS)])
def test_undefined_figures_are_null_or_not_available(games, changes):
    report = build_report(run_record(games, changes, seed=2**64 - 1))
    content = json.loads(as_json(report, OUT, {"total": 1.5}), parse_constant=refuse)
    assert (content["seed"], content["games"], content["out"]) == (2**64 - 1, games, "out")
    assert content["unfinished"] == games * bool(changes)
    assert content["seconds"] == {"total": 1.5}
    assert content["tables"]["length"][0]["low"] is None
    terminal, html, _ = every_output(report)
    assert "n/a" in html
    assert "nan" not in terminal
    assert ">nan" not in html


def test_verdicts_come_worst_first_with_their_evidence(audit_like):
    for output in every_output(audit_like):
        places = [output.index(f"Is it {n}?") for n in ("problem", "watch", "undecided", "fine")]
        assert places == sorted(places)
    terminal, html, _ = every_output(audit_like)
    assert "Edge: +6.0 points (+5.5 to +6.5); watch over ±2.0 points" in terminal
    assert "edge -3.1 points -4.0 to 0.0 points minutes n/a 1.0 to 2.0 minutes" in terminal
    assert "gunner in every seat" in html


def test_games_worth_replaying_come_with_their_command():
    outcome = RunOutcome((NotableGame("longest", game=7, turns=300),))
    report = build_report(replace(run_record(10), outcome=outcome))
    terminal = summary(report, Path("my run"), True, 80).replace('"', "'")
    assert "The longest game (300 turns): vm-sim replay 'my run' --game 7" in terminal
    assert "vm-sim replay DIR --game 7" in every_output(report)[1]
