from dataclasses import replace
from math import nan
from pathlib import Path

import pytest

import vm_sim
from reports.measures.metrics import METRICS
from reports.measures.statistics import measure
from reports.measures.thresholds import THRESHOLDS, Threshold
from reports.measures.units import GAP, MINUTES, PERCENT, POINTS
from simulator.basics.errors import InputError
from simulator.records.arms import one_against
from simulator.rules.model import Rules
from tests.reports.playing import baselines, named, play

MANUAL = Path(__file__).parents[3] / "docs" / "statistics.md"


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("turns", 133.83),
        ("rounds", 133.83 / 4),
        ("minutes", 133.83 / 3),
        ("first_seat_edge", 0.0102),
        ("youngest_edge", 0.0124),
        ("seat_spread", 0.2602 - 0.2420),
        ("fights", 17.30),
        ("hit_rate", 6.05 / 16.11),
    ],
)
def test_metrics_agree_with_the_reference_figures(name, reference, long_run):
    found = measure(METRICS[name], long_run, confidence=0.999)
    assert found.low < reference < found.high
    assert found.high - found.low < 2 * METRICS[name].matters


@pytest.fixture(scope="module")
def long_run():
    """The reference counts twenty seconds for every turn."""
    free = {f"clock.{act}": 0 for act in ("explore", "purchase", "card", "launch", "fight")}
    return play(baselines(free | {"clock.turn": 20}), 60_000)


def test_skill_is_the_lone_bots_win_rate_less_a_fair_share():
    played = play(one_against("skill", Rules(), named("lone"), named("rest", "random")), 400)
    skill = measure(METRICS["skill"], played)
    assert skill.value == pytest.approx(played.tallies["bot_wins"][:, 0].sum() / 400 - 0.25)
    assert skill.low > 0


def test_unfinished_games_do_not_count_against_skill():
    rules = baselines({"limits.rounds": 30}).rules
    played = play(one_against("skill", rules, named("lone"), named("twin")), 2_000)
    assert played.tallies["unfinished"].sum() > 800
    skill = measure(METRICS["skill"], played, confidence=0.999)
    assert skill.low < 0 < skill.high  # A bot has no edge over its twins.


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_a_metric_needs_only_the_tallies_that_it_names(metric):
    arm = baselines()
    lean = play(replace(arm, keep=metric.needs), 200)
    assert measure(metric, lean) == measure(metric, play(replace(arm, counts_gains=True), 200))


def test_the_manual_explains_every_metric():
    manual = MANUAL.read_text(encoding="utf-8")
    for metric in METRICS.values():
        matters = replace(metric.unit.change, signed=False).show(metric.matters)
        assert f"| `{metric.name}` | {metric.meaning} | {matters} |" in manual


def test_an_unknown_metric_gets_a_suggestion():
    with pytest.raises(InputError, match=r"Did you mean minutes\?"):
        vm_sim.sweep("players=4", metric="minuts")


@pytest.mark.parametrize(
    ("low", "high", "level"),
    [
        (-0.01, 0.019, "fine"),
        (0.01, 0.03, "undecided"),
        (-0.06, 0.06, "undecided"),
        (0.03, 0.06, "watch"),
        (-0.04, -0.03, "watch"),
        (-0.09, -0.06, "problem"),
        (nan, nan, "undecided"),
    ],
)
def test_a_threshold_judges_the_whole_interval(low, high, level):
    assert THRESHOLDS["seat_edge"].judge(low, high) == level


def test_a_threshold_can_fear_small_figures():
    too_little = Threshold(0.05, 0.02, GAP, "", "")
    ends = [(0.06, 0.07), (0.04, 0.06), (0.03, 0.04), (-0.01, 0.01)]
    assert [too_little.judge(*pair) for pair in ends] == ["fine", "undecided", "watch", "problem"]
    assert str(too_little) == "watch under 5.0 points, problem under 2.0 points"


def test_figures_get_the_digits_that_their_interval_needs():
    assert PERCENT.with_interval(0.26, 0.257, 0.263) == "26.0% (25.7 to 26.3%)"
    assert PERCENT.with_interval(0.2602, 0.26, 0.2604) == "26.02% (26.00 to 26.04%)"
    assert MINUTES.with_interval(45.5, 45.2, 45.8) == "45.5 minutes (45.2 to 45.8)"
    assert POINTS.with_interval(0, 0, 0) == "0.0 points (0.0 to 0.0)"
    assert POINTS.with_interval(nan, nan, nan) == "n/a"
