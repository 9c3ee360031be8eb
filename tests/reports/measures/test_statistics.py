from dataclasses import replace
from math import isnan, sqrt

import numpy as np
import pytest

from reports.measures.metrics import METRICS
from reports.measures.statistics import (
    bot_win_rate,
    difference,
    jackknife,
    measure,
    student_t,
    wilson,
)
from reports.measures.totals import quantile
from simulator.records.arms import lineup_arm, one_against
from simulator.records.tallies import BATCHES, Played
from simulator.rules.model import Rules
from tests.reports import playing
from tests.reports.playing import NOBODY_WINS, baselines, named

COLLECT = {"ending": "collect"}
ORDINARY = [metric for metric in METRICS.values() if not metric.own_arm]


def play(arm, deals, seed=1):
    """With the tallies of every metric."""
    return playing.play(replace(arm, counts_gains=True), deals, seed)


def test_wilson_gives_the_textbook_intervals():
    # Newcombe (1998), table II.
    assert wilson(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20)[1:] == pytest.approx((0, 0.1611), abs=5e-5)
    assert wilson(29, 29)[1:] == pytest.approx((0.8830, 1), abs=5e-5)


@pytest.mark.parametrize(
    ("tail", "freedom", "tabled"), [(0.025, 19, 2.093), (0.025, 60, 2.000), (0.0005, 20, 3.850)]
)
def test_students_t_matches_its_table(tail, freedom, tabled):
    assert student_t(tail, freedom) == pytest.approx(tabled, abs=1e-3)


def test_the_jackknife_of_a_mean_is_students_interval():
    turns = np.arange(30) ** 2
    games = np.zeros(BATCHES, np.int64)
    games[:30] = 1
    played = Played(baselines(), 0, 30, {"games": games, "turns": np.pad(turns, (0, BATCHES - 30))})
    reach = 2.0452 * turns.std(ddof=1) / sqrt(30)
    found = jackknife(lambda samples: samples["turns"] / samples["games"], played)
    assert found == pytest.approx(turns.mean() + np.array([0, -reach, reach]), rel=1e-4)


def test_a_quantile_is_interpolated_within_its_bin():
    ten_of_each_from_1_to_10 = np.array([[0.0] + [10.0] * 10])
    assert quantile(ten_of_each_from_1_to_10, 0.5)[0] == pytest.approx(5.5)
    assert quantile(ten_of_each_from_1_to_10, 0.93)[0] == pytest.approx(9.8)


def test_a_bot_in_three_seats_has_a_third_of_the_interval_of_its_games():
    played = play(one_against("run", Rules(), named("lone", "gunner"), named("rest")), 1000)
    wins = int(played.tallies["bot_wins"][:, 1].sum())
    assert bot_win_rate(played, 1) == pytest.approx(np.array(wilson(wins, 1000)) / 3)


def test_a_bot_in_every_seat_has_no_interval():
    rate = bot_win_rate(play(baselines(), 100), 0)
    assert rate.value == 0.25
    assert not rate.has_interval


def test_a_deal_played_in_every_rotation_is_one_trial():
    # Twins win exactly one rotation of each deal, so there is no luck left in their rates.
    arm = lineup_arm("run", baselines({"players": 2}).rules, [named("one"), named("two")])
    played = play(replace(arm, games_per_deal=2), 200)
    assert bot_win_rate(played, 0) == pytest.approx(wilson(100, 200))


@pytest.mark.parametrize("price", [1, 9])
def test_a_change_that_cannot_matter_moves_no_metric(price):
    before = play(baselines(COLLECT), 1000)
    after = play(baselines(COLLECT | {"prices.launcher": price}), 1000)
    found = {metric.name: difference(metric, before, after) for metric in ORDINARY}
    assert isnan(found.pop("hit_rate").value)  # nobody launches
    assert found == dict.fromkeys(found, (0, 0, 0))


def test_pairing_narrows_the_interval():
    before, changed = play(baselines(), 4000), baselines({"launch.chance": 0.85})
    paired, apart = (difference(METRICS["turns"], before, play(changed, 4000, s)) for s in (1, 2))
    assert paired.high < 0
    assert paired.high - paired.low < 0.7 * (apart.high - apart.low)


def test_arms_with_other_player_counts_can_be_compared():
    four, two = play(baselines(), 4000), play(baselines({"players": 2}), 4000)
    for metric in ORDINARY:
        change = difference(metric, four, two, confidence=0.999)
        assert change.value == pytest.approx(
            measure(metric, two).value - measure(metric, four).value
        )
        assert change.low <= change.value <= change.high
    turns = difference(METRICS["turns"], four, two, confidence=0.999)
    assert turns.low < 74.82 - 133.83 < turns.high


def test_more_confidence_takes_a_wider_interval():
    played = play(baselines(), 500)
    for metric in ORDINARY:
        if metric.name != "chores":  # The printed game has none, in any deal.
            assert measure(metric, played, 0.999).high > measure(metric, played).high


def test_an_event_never_seen_may_still_happen():
    assert measure(METRICS["unfinished"], play(baselines(), 1000)) == wilson(0, 1000)


@pytest.mark.parametrize("games", [1, 5])
def test_a_tiny_run_gives_no_interval(games):
    played = play(baselines(), games)
    for metric in ORDINARY:
        assert not measure(metric, played).has_interval
        assert not difference(metric, played, played).has_interval


def test_a_few_finished_games_among_many_give_no_interval_of_length():
    played = play(baselines({"limits.rounds": 13}), 1000)
    assert 0 < played.tallies["seat_wins"].sum() < 20
    assert not measure(METRICS["turns"], played).has_interval


def test_with_no_finished_game_lengths_and_edges_are_undefined():
    played = play(baselines(NOBODY_WINS), 100)
    for name in ("turns", "minutes_p95", "first_seat_edge", "seat_spread", "comeback", "hit_rate"):
        assert np.isnan(measure(METRICS[name], played)).all()
    assert measure(METRICS["unfinished"], played) == wilson(100, 100)


def test_totals_beyond_64_bits_give_the_same_figures():
    played = play(baselines(), 500)
    tallies = {name: tally.astype(object) * 10**18 for name, tally in played.tallies.items()}
    huge = replace(played, tallies=tallies)
    for name in ("turns", "first_seat_edge", "hit_rate"):
        assert measure(METRICS[name], huge) == pytest.approx(measure(METRICS[name], played))
