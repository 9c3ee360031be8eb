"""Four editions, against 12,000 games each of an implementation that shares no code with ours."""

from math import sqrt
from pathlib import Path

import pytest

import vm_sim

EDITIONS = Path(__file__).parents[2] / "editions"
GAMES, REFERENCE_GAMES = 24_000, 12_000
ERRORS = 4 * sqrt(1 / GAMES + 1 / REFERENCE_GAMES)  # times a game's standard deviation
EVENTS = ("explorations", "fights", "launches", "hits")

ROWS = [
    ("broadside", 91.23, 39.1, [67.76, 12.14, 7.88, 2.96], 0.441),
    ("example", 117.33, 34.2, [90.64, 15.81, 18.78, 7.02], 0.253),
    ("half_hour", 45.73, 5.4, [30.76, 5.52, 5.75, 2.16], 0.284),
    ("weather", 46.37, 18.5, [25.07, 2.10, 6.77, 2.46], 0.639),
]


@pytest.mark.parametrize(("edition", "turns", "sd", "events", "youngest"), ROWS)
def test_baseline_gives_the_reference_figures(edition, turns, sd, events, youngest):
    rules = EDITIONS / f"{edition}.toml"
    result = vm_sim.simulate(games=GAMES, bots="baseline", rules=rules, seed=2, charts=False)
    length = result.tables["length"].set_index("unit").loc["turns"]
    assert result.unfinished == 0
    assert length["mean"] == pytest.approx(turns, abs=ERRORS * sd)
    assert length["sd"] == pytest.approx(sd, abs=ERRORS * sd + 0.05)
    won = result.tables["ages"]["win_rate"][0]
    assert won == pytest.approx(youngest, abs=ERRORS * sqrt(youngest * (1 - youngest)))
    per_game = result.tables["events"].set_index("event")["per_game"]
    for event, mean in zip(EVENTS, events, strict=True):
        # At most, a count varies as a Poisson count over a game of varying length.
        spread = sqrt(mean + (mean * sd / turns) ** 2)
        assert per_game[event] == pytest.approx(mean, abs=ERRORS * spread), event
