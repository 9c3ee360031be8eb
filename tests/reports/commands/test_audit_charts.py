"""No text of the audit's charts overlaps or is cut off, however odd the run."""

import pytest

from tests.reports.looking import flaws, written
from tests.reports.playing import AWKWARD_NAME, NOBODY_WINS
from tests.vm_sim.auditing import audited, bot_file

LONG_NAME = f"{AWKWARD_NAME} {'W' * 80}"


@pytest.mark.parametrize(
    ("games", "rules"),
    [(1_500, {"players": 6}), (1, {"players": 2}), (30, NOBODY_WINS)],
    ids=["six players", "one game", "no winner"],
)
def test_charts_are_clean(tmp_path, monkeypatch, games, rules):
    monkeypatch.setattr("vm_sim.commands.audit.questions.EXPERT_DEALS", 200)
    result = audited(None, games, rules, bots=bot_file(tmp_path, LONG_NAME), charts=True)
    assert len(result.charts) >= 9
    assert {name: found for name, chart in result.charts.items() if (found := flaws(chart))} == {}
    assert any(AWKWARD_NAME in text for text, _ in written(result.charts["turn_order"]))
