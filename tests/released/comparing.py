"""Whether today's results hold all of the released ones. More tables and columns are welcome."""

import pytest

# Columns of prose, which may be reworded.
PROSE = {"sentence", "why"}


def corrected(command, table, row):
    """The columns of a row in which the release was wrong."""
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


def assert_same_figures(found, released):
    def binding(table, rows):
        return [
            {name: row[name] for name in row if name not in PROSE and name not in wrong}
            for row in rows
            for wrong in [corrected(released["command"], table, row)]
        ]

    tables = {name: binding(name, rows) for name, rows in released["tables"].items()}
    verdicts = binding("verdicts", released["verdicts"])
    assert_holds(found, released | {"tables": tables, "verdicts": verdicts})
