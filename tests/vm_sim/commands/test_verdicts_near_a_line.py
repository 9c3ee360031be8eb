"""What is called undecided, and whether a reader can see why."""

import vm_sim
from tests.vm_sim.changed_rules import rows

QUICK = {"bots": "baseline", "games": 300, "seed": 1, "charts": False, "workers": 1}
ON_TIME = {"time_up": "leader"}


def test_no_game_can_be_unfinished_where_the_leader_wins_on_time():
    changes = rows(vm_sim.diff("prices.card=2", set=ON_TIME, **QUICK), "changes", "metric")
    assert list(changes.loc["unfinished", ["low", "high", "matters"]]) == [0, 0, "no"]
    swept = vm_sim.sweep("prices.card=2,3", metric="unfinished", set=ON_TIME, **QUICK)
    assert swept.findings == ["Too little change to notice: unfinished."]


def test_the_side_without_that_rule_may_still_leave_games_unfinished():
    unfinished = rows(vm_sim.diff(ON_TIME, **QUICK), "changes", "metric").loc["unfinished"]
    assert unfinished.low < 0 == unfinished.high and unfinished.matters == "undecided"


def test_an_undecided_interval_is_seen_to_lie_across_its_line():
    options = QUICK | {"only": "length", "set": ON_TIME}
    lax = {"minutes_p95": 999, "idle_turns": 0.99}
    low = vm_sim.audit(threshold=lax | {"minutes": 1}, **options).tables["verdicts"]["low"][0]
    line = round(low, 2) + 0.01
    assert f"{line:.1f}" == f"{low:.1f}"
    result = vm_sim.audit(threshold=lax | {"minutes": line}, **options)
    assert result.tables["verdicts"]["verdict"][0] == "undecided"
    assert f"({low:.2f} to " in " ".join(result.summary().split())
