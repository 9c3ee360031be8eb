"""Sums and conditions, from their text to their value."""

import pytest

from simulator.game.conditions import evaluate
from simulator.game.packed import FIRST_HOUSE_RULE
from tests.simulator.game.scene import arranged


def value_of(text):
    scene = arranged({"house.a": {"when": "hit", "if": text, "do": []}}).give(0, berrys=7, meat=2)
    return evaluate(scene.view, scene.view.packed.effects[FIRST_HOUSE_RULE].condition, 0, 0, 0)


def balanced(depth):
    return "-1*-1" if depth == 0 else f"({balanced(depth - 1)}+{balanced(depth - 1)})"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 * meat + 1", 5),
        ("berrys - meat - 1", 4),
        ("1 - (berrys - meat * (meat + 1))", 0),
        ("100 / (berrys - meat * 2)", 33),
        ("-1 / 2", -1),
        ("berrys / crew", 0),
        ("min(berrys, 3) * max(meat, {prices.meat})", 12),
        ("1000 * 1000 * 1000 / 1000", 1000),
        ("-1000 * 1000 - 1", -1_000_000),
        ("not meat == 2 or berries and not crew", 1),
        ("meat and berrys and crew", 0),
        ("you.berrys > 2 * (1 + meat)", 1),
        (balanced(4), 16),
    ],
)
def test_a_sum_has_the_value_that_the_manual_says(text, value):
    assert value_of(text) == value
