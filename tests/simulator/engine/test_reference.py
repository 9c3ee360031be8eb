"""The reference figures of docs/rules.md, which come from 4,000,000 games of yardstick.c."""

from math import sqrt

import pytest

import vm_sim

GAMES = 200_000
REFERENCE_GAMES = 4_000_000
ERRORS = 4 * sqrt(1 / GAMES + 1 / REFERENCE_GAMES)  # times a game's standard deviation
ROUNDING = 0.005
EVENTS = ("explorations", "fights", "fights_won", "launches", "hits")

ROWS = [
    ({}, 133.83, 41.27, [26.02, 25.19, 24.59, 24.20], 26.24, [99.24, 17.30, 7.82, 16.11, 6.05]),
    ({"players": 3}, 104.40, 34.01, [34.44, 33.08, 32.48], 34.06, [78.8, 12.9, 6.2, 13.64, 5.14]),
    ({"players": 2}, 74.82, 27.33, [51.02, 48.98], 50.01, [57.47, 7.64, 3.98, 10.88, 4.11]),
    (
        {"ending": "collect"},
        42.95,
        16.99,
        [26.56, 25.29, 24.49, 23.66],
        28.33,
        [30.50, 5.45, 2.15, 0, 0],
    ),
]


def near_percent(percent):
    return pytest.approx(percent, abs=ERRORS * sqrt(percent * (100 - percent)) + ROUNDING)


@pytest.mark.parametrize(("rules", "turns", "sd", "seats", "youngest", "events"), ROWS)
def test_baseline_gives_the_reference_figures(rules, turns, sd, seats, youngest, events):
    result = vm_sim.simulate(games=GAMES, bots="baseline", rules=rules, seed=2, charts=False)
    tables = result.tables
    length = tables["length"].set_index("unit").loc["turns"]
    assert result.unfinished == 0
    assert length["mean"] == pytest.approx(turns, abs=ERRORS * sd + ROUNDING)
    # The error of an sd is under that of the mean, for any kurtosis below 5.
    assert length["sd"] == pytest.approx(sd, abs=ERRORS * sd + ROUNDING)
    assert list(100 * tables["seats"]["win_rate"]) == [near_percent(share) for share in seats]
    assert 100 * tables["ages"]["win_rate"][0] == near_percent(youngest)
    per_game = tables["events"].set_index("event")["per_game"]
    for event, mean in zip(EVENTS, events, strict=True):
        # At most, a count varies as a Poisson count over a game of varying length.
        spread = sqrt(mean + (mean * sd / turns) ** 2)
        assert per_game[event] == pytest.approx(mean, abs=ERRORS * spread + ROUNDING), event
