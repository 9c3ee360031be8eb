"""Whether today's results hold all the released ones. Additions are welcome."""

import csv
import re
from pathlib import Path

import pytest

# Columns of prose, which may be reworded.
PROSE = {"sentence", "why"}


def corrected(command, table, row):
    """The columns of a row in which release 0.1.0 was wrong."""
    # Where no sampled game differed, it gave an interval of no width, and was sure of that.
    if command in ("diff", "sweep", "sensitivity") and row.get("low", 0) == row.get("high", 1):
        return {"low", "high", "matters"}
    # An edge's interval went below winning no game at all. These runs have four players.
    if command in ("audit", "readings") and _is_edge(table, row) and (row.get("low") or 0) < -0.25:
        return {"low"}
    return set()


def _is_edge(table, row):
    return table in ("styles", "style_pairs", "ladder") or row.get("finding", "").endswith("_edge")


def assert_holds(found, released, where="result"):
    """`found` may have more keys, but a list must have just the same items."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert key in found, f"{where} has lost {key}"
            assert_holds(found[key], value, f"{where}.{key}")
    elif isinstance(released, list):
        assert len(found) == len(released), f"{where} had {len(released)} items, not {len(found)}"
        for index, (item, value) in enumerate(zip(found, released, strict=True)):
            assert_holds(item, value, f"{where}[{index}]")
    elif isinstance(released, float):
        assert found == pytest.approx(released, rel=1e-7, abs=1e-10), where
    else:
        assert found == released, f"{where} was {released!r}, and is now {found!r}"


def assert_has_rows(found, released, where):
    """The released rows are all there, in their order. New ones may lie among them."""
    if len(found) <= len(released):
        return assert_holds(found, released, where)
    rest = iter(found)
    for row in released:
        assert any(_holds(other, row) for other in rest), f"{where} has lost or changed {row}"
    return None


def _holds(found, released):
    try:
        assert_holds(found, released)
    except AssertionError:
        return False
    return True


def assert_same_figures(found, released, corrected=lambda command, table, row: set()):
    def binding(table, rows):
        return [
            {name: row[name] for name in row if name not in PROSE and name not in wrong}
            for row in rows
            for wrong in [corrected(released["command"], table, row)]
        ]

    assert_holds(found, {key: released[key] for key in released.keys() - {"tables", "verdicts"}})
    assert_has_rows(found["verdicts"], binding("verdicts", released["verdicts"]), "verdicts")
    for name, rows in released["tables"].items():
        assert name in found["tables"], f"the table {name} is lost"
        assert_has_rows(found["tables"][name], binding(name, rows), name)


def assert_same_arguments(today, released):
    for name, then in released.items():
        now = today[name]
        assert now["positional"][: len(then["positional"])] == then["positional"], name
        assert set(then["named"]) <= {*now["named"], *now["positional"]}, name


def headers():
    return {
        path.name: next(csv.reader(path.read_text("utf-8-sig").splitlines()))
        for path in Path("run/tables").glob("*.csv")
    }


def game_in(transcript):
    """Its turns and its end. The heading may say more about the rules."""
    return transcript[re.search(r"^Turn 1\b", transcript, re.MULTILINE).start() :]
