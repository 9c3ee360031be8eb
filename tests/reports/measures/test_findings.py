from math import inf, nan

import pytest

from reports.measures.findings import (
    TOO_FEW,
    TOO_NEAR,
    UNFINISHED,
    Finding,
    change_finding,
    metric_finding,
    open_arms,
    worst,
)
from reports.measures.metrics import METRICS
from reports.measures.statistics import Estimate
from reports.measures.thresholds import THRESHOLDS, Range
from tests.reports.playing import NOBODY_WINS, baselines, play

TEN_TO_TWENTY = Range(10, 20, precision=1)
MINUTES = THRESHOLDS["minutes"]  # watch over 45, problem over 75, so ±15 can be read


def found(low, high, threshold=TEN_TO_TWENTY):
    return Finding.of(Estimate((low + high) / 2, low, high), threshold)


@pytest.mark.parametrize(
    ("low", "high", "threshold", "verdict", "holds", "matters", "is_settled"),
    [
        (11, 19, TEN_TO_TWENTY, "fine", "yes", "no", True),
        (21, 90, TEN_TO_TWENTY, "problem", "no", "yes", True),
        (1, 9, TEN_TO_TWENTY, "problem", "no", "yes", True),
        (19, 22, TEN_TO_TWENTY, "undecided", "undecided", "undecided", False),
        (19, 21, TEN_TO_TWENTY, "undecided", "undecided", "undecided", True),  # on the line
        (-90, 19, Range(-inf, 20), "fine", "yes", "no", True),
        (46, 74, MINUTES, "watch", "no", "yes", True),
        (46, 80, MINUTES, "watch", "no", "yes", False),  # It may yet be a problem.
        (50, 80, MINUTES, "watch", "no", "yes", True),
    ],
)
def test_a_verdict_needs_the_whole_interval_and_settles_once_clear_or_narrow(
    low, high, threshold, verdict, holds, matters, is_settled
):
    finding = found(low, high, threshold)
    assert (finding.verdict, finding.holds, finding.matters) == (verdict, holds, matters)
    assert finding.is_settled == is_settled


def test_games_are_asked_for_a_figure_without_an_interval_but_not_for_an_undefined_one():
    vague, undefined = (Finding.of(Estimate(value), TEN_TO_TWENTY) for value in (15, nan))
    assert vague.verdict == undefined.verdict == "undecided"
    assert not vague.is_settled and undefined.is_settled


def test_the_worst_case_is_the_worse_end_of_the_interval():
    finding = found(40, 80, MINUTES)
    assert (finding.verdict, finding.at_face_value) == ("undecided", "watch")
    assert finding.at_worst == "problem"
    assert finding.could_be_worse_than("watch") and not finding.could_be_worse_than("problem")
    assert not finding.withheld(TOO_FEW).could_be_worse_than("watch")
    assert worst([found(1, 2, MINUTES), finding]) is finding
    assert finding.says("Short.", "Long.") == TOO_NEAR


def test_few_games_stay_open_but_unfinished_ones_cannot_be_mended_by_more():
    few, stalled = play(baselines(), 10), play(baselines(NOBODY_WINS), 30)
    early = change_finding(METRICS["minutes"], few, few)
    hopeless = change_finding(METRICS["minutes"], few, stalled)
    assert early.matters == hopeless.matters == "undecided"
    assert hopeless.why_not == UNFINISHED
    assert list(open_arms([early, hopeless])) == [("run", "run")]
    assert metric_finding("minutes", few, THRESHOLDS).why_not == TOO_FEW
