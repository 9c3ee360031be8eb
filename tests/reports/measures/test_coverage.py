"""Over many seeds, a 95% interval covers a long run's value about 95% of the time."""

from dataclasses import replace
from math import sqrt

import numpy as np
import pytest

from reports.measures.metrics import METRICS, tallies_for
from reports.measures.statistics import difference, measure, wilson
from tests.reports.playing import baselines, play

SEEDS, GAMES, LONG_RUN = 400, 500, 100_000
TOLERANCE = 3 * sqrt(0.95 * 0.05 / SEEDS)
COLLECT = {"ending": "collect"}


@pytest.fixture(scope="module")
def runs():
    """Pairs of arms, before and after a change: a long one, then the short ones."""
    arms = [
        replace(baselines(changes), keep=tallies_for(METRICS.values()))
        for changes in (COLLECT, COLLECT | {"prices.card": 4})
    ]
    sizes = [LONG_RUN, *[GAMES] * SEEDS]
    return [[play(arm, games, seed) for arm in arms] for seed, games in enumerate(sizes)]


def coverage(runs, estimate):
    truth, *short = (estimate(before, after) for before, after in runs)
    covered = np.mean([found.low <= truth.value <= found.high for found in short])
    print(f"covered {covered:.1%}")
    return covered


def test_a_win_rate(runs):
    def first_seat(before, _):
        return wilson(int(before.tallies["seat_wins"][:, 0].sum()), before.games)

    assert coverage(runs, first_seat) == pytest.approx(0.95, abs=TOLERANCE)


@pytest.mark.parametrize("name", ["turns", "minutes_p95", "first_seat_edge", "comeback"])
def test_a_metric(runs, name):
    covered = coverage(runs, lambda before, _: measure(METRICS[name], before))
    assert covered == pytest.approx(0.95, abs=TOLERANCE)


@pytest.mark.parametrize("name", ["turns", "first_seat_edge"])
def test_a_paired_difference(runs, name):
    covered = coverage(runs, lambda before, after: difference(METRICS[name], before, after))
    assert covered == pytest.approx(0.95, abs=TOLERANCE)


def test_the_intervals_that_err_on_the_wide_side(runs):
    gap, long_game = METRICS["seat_spread"], METRICS["minutes_p95"]
    assert coverage(runs, lambda before, _: measure(gap, before)) > 0.95 - TOLERANCE
    assert coverage(runs, lambda *arms: difference(gap, *arms)) > 0.95 - TOLERANCE
    assert coverage(runs, lambda *arms: difference(long_game, *arms)) > 0.95 - TOLERANCE
