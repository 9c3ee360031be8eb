"""The reference figures come from a separate implementation, over 12,000 games of baseline."""

from math import sqrt
from pathlib import Path

import numpy as np
import pytest

import vm_sim
from reports.measures.metrics import FEEL_METRICS, METRICS
from reports.measures.statistics import spread
from reports.measures.totals import even_bars
from simulator.rules.model import Rules
from tests.reports.playing import baselines, play

EDITIONS = Path(__file__).parents[2] / "editions"
GAMES = 12_000
ERRORS = 3.5 * sqrt(2)  # standard errors of one of the two samples
PERCENTILES = ["p5", "p50", "p95", "p99"]


def tables(games=2_000, **options):
    return vm_sim.simulate(games=games, bots="baseline", seed=1, charts=False, **options).tables


def lengths(**options):
    return tables(**options)["length"].set_index("unit")


@pytest.fixture(scope="module")
def printed():
    return play(baselines(), GAMES)


@pytest.mark.parametrize(
    ("name", "reference", "rounding"),
    [
        ("dry_turns", 0.482, 0.0005),
        ("droughts", 0.499, 0.0005),
        ("setbacks", 2.52, 0.005),
        ("hobbled", 0.601, 0.0005),
        ("shut_out", 0.236, 0.0005),
    ],
)
def test_the_feel_of_the_printed_game(name, reference, rounding, printed):
    found = spread(METRICS[name].formula, printed)
    assert found.value == pytest.approx(reference, abs=ERRORS * found.error + rounding)


def test_where_every_turn_pays_and_nothing_is_lost_nothing_frustrates():
    no_attacks = dict.fromkeys(["storm", "current", "steal_crew", "steal_meat"], 0)
    rules = {"ending": "collect", "deck": no_attacks, "wheel": {"kuro": 0}, "islands": {"kuro": 0}}
    rules["house"] = {"wage": {"when": "turn end", "do": "you gain 1 meat"}}
    feel = tables(200, rules=rules)["feel"].set_index("metric")["value"]
    assert feel[["dry_turns", "droughts", "setbacks", "hobbled"]].tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("edition", "mean", "sd"),
    [
        ("broadside", 32.21, 13.5),
        ("example", 43.76, 13.2),
        ("half_hour", 15.63, 2.2),
        ("weather", 15.10, 6.0),
    ],
)
def test_the_minutes_of_the_reference_editions(edition, mean, sd):
    minutes = lengths(games=GAMES, rules=EDITIONS / f"{edition}.toml").loc["minutes"]
    error = ERRORS * sd / sqrt(GAMES)
    assert minutes["mean"] == pytest.approx(mean, abs=error + 0.005)
    assert minutes["sd"] == pytest.approx(sd, abs=error + 0.05)


def test_a_turn_of_the_printed_game_averages_twenty_seconds():
    mean = lengths()["mean"]
    assert 60 * mean["minutes"] / mean["turns"] == pytest.approx(20, abs=0.5)


def test_minutes_are_the_sum_of_what_happened_times_the_pace():
    found = tables(set={"seconds_per_turn": 30})
    count = found["events"].set_index("event")["per_game"]
    seconds = 8 * count["turns"] + 6 * count["explorations"]
    seconds += 5 * found["purchases"]["per_game"].sum() + 7 * found["card_use"]["played"].sum()
    seconds += 15 * count["launches"] + 17 * count["fights"]
    assert found["length"]["mean"][2] == pytest.approx(1.5 * seconds / 60)


def test_percentiles_follow_the_clock():
    free = dict.fromkeys(["explore", "purchase", "card", "launch", "fight"], 0)
    found = lengths(rules={"clock": free | {"turn": 60}})
    turns, minutes = found.loc["turns"], found.loc["minutes"]
    assert minutes[["mean", "max"]].tolist() == pytest.approx(turns[["mean", "max"]].tolist())
    binned = ["sd", *PERCENTILES]
    assert minutes[binned].tolist() == pytest.approx(turns[binned].tolist(), rel=0.01)


def test_a_single_game_is_every_percentile():
    minutes = lengths(games=1).loc["minutes"]
    assert minutes[[*PERCENTILES, "max"]].tolist() == pytest.approx([minutes["mean"]] * 5)


def test_a_flat_clock_counts_turns_alone():
    found = lengths(rules=Rules(flat_clock=True))
    assert (3 * found.loc["minutes"]).tolist() == pytest.approx(found.loc["turns"].tolist())


def test_the_bars_of_a_chart_hold_every_game_in_its_place(printed):
    edges, shares = even_bars(printed, 300, 300)
    mean = spread(METRICS["minutes"].formula, printed).value
    assert shares.sum() == pytest.approx(1)
    assert shares @ (edges[:-1] + np.diff(edges) / 2) == pytest.approx(mean, abs=0.05)


def test_a_diff_sees_a_slower_clock_and_the_same_feel():
    result = vm_sim.diff({"clock.fight": 77}, games=500, bots="baseline", seed=1, charts=False)
    changes = result.tables["changes"].set_index("metric")
    assert changes["difference"]["minutes"] == pytest.approx(changes["before"]["fights"])
    assert changes["difference"][["turns", *FEEL_METRICS]].tolist() == [0] * 6
