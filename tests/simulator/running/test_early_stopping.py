from dataclasses import replace
from statistics import NormalDist

import pytest

from reports.measures.metrics import METRICS
from reports.measures.statistics import difference, measure, rate_in
from simulator.records.tallies import Played
from simulator.running.early_stopping import play_until_settled
from tests.reports.playing import baselines, play


class Counting:
    """A runner that plays nothing, and notes what it is asked for."""

    def __init__(self):
        self.asked = {}

    def play(self, arms, deals, stage):
        for arm, count in zip(arms, deals, strict=True):
            self.asked.setdefault(arm.name, []).append(count)
        return [Played(arm, 1, count, {}) for arm, count in zip(arms, deals, strict=True)]


def looks(still_open, **sizes):
    runner = Counting()
    sized = [(replace(baselines(), name=name), deals) for name, deals in sizes.items()]
    return play_until_settled(runner, sized, still_open), runner.asked


def test_only_the_arms_of_an_open_question_go_on_and_they_double():
    def still_open(arms):
        return [["control", "hard"]] * (arms["hard"].deals < 20_000)

    _, asked = looks(still_open, control=80_000, hard=80_000, easy=16_000)
    doubling = [5_000, 10_000, 20_000]
    assert asked == {"control": doubling, "hard": doubling, "easy": [1_000]}


def test_the_chance_of_error_is_split_over_all_the_looks():
    shares = []

    def never_settled(arms):
        shares.append(arms["one"].error_share)
        return [["one"]]

    played, asked = looks(never_settled, one=400_001)
    assert asked["one"][-1] == 400_001 and len(asked["one"]) == len(shares) + 1 == 7
    assert sum(shares) + played["one"].error_share == pytest.approx(1)


@pytest.mark.parametrize(("still_open", "deals"), [(None, 80_000), (lambda _: [], 9_999)])
def test_a_single_look_has_all_of_it(still_open, deals):
    played, asked = looks(still_open, one=deals)
    assert (asked["one"], played["one"].error_share) == ([deals], 1)


def test_every_interval_widens_with_a_smaller_share():
    before, after = play(baselines(), 1_000), play(baselines({"prices.card": 2}), 1_000)
    intervals = [
        lambda played: measure(METRICS["minutes"], played),
        lambda played: measure(METRICS["comeback"], played),
        lambda played: measure(METRICS["first_seat_edge"], played),
        lambda played: difference(METRICS["minutes_p95"], before, played),
        lambda played: rate_in(played, 250, 1_000),
    ]
    widening = NormalDist().inv_cdf(0.0025) / NormalDist().inv_cdf(0.025)
    for interval in intervals:
        whole, part = interval(after), interval(replace(after, error_share=0.1))
        assert (part.high - part.low) / (whole.high - whole.low) == pytest.approx(widening, 0.03)
