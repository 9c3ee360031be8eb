"""A named number, and a new card's copies, are rule keys in every command."""

from pathlib import Path

import pytest

import vm_sim
from simulator.rules.building import load_rules
from simulator.rules.keys import KEYS

TRIBUTE = Path(__file__).parents[3] / "seeds" / "editions" / "tribute.toml"
# The game stops after one round of doing nothing, so each player is left with just the gift.
GIFT = {
    "edition": "Gift",
    "limits": {"rounds": 1, "actions": 0},
    "spinner.faces": [0],
    "house.gift": {"when": "game start", "do": "you gain {amount} berrys", "amount": 4},
}
SMALL = {"games": 40, "seed": 1, "bots": "baseline", "workers": 1, "charts": False}


def test_sweep():
    result = vm_sim.sweep("house.gift.amount=1..3", metric="berrys_left", rules=GIFT, **SMALL)
    table = result.tables["sweep"]
    assert list(table["house.gift.amount"]) == list(table["value"]) == [1, 2, 3]


def test_a_sweep_of_steps_and_its_chart():
    steps = "house.gift.do=you gain {amount} meat;you gain {amount} berrys, you gain 1 berry"
    result = vm_sim.sweep(steps, metric="berrys_left", rules=GIFT, **SMALL | {"charts": True})
    assert list(result.tables["sweep"]["value"]) == [0, 5]
    assert result.charts["berrys_left"].axes


def test_diff_and_set():
    result = vm_sim.diff("house.gift.amount=9", set="house.gift.amount=2", rules=GIFT, **SMALL)
    row = result.tables["changes"].set_index("metric").loc["berrys_left"]
    assert (row.before, row.after) == (2, 9)


def test_diff_tells_an_edition_in_words():
    assert vm_sim.diff(against=TRIBUTE, **SMALL).findings[:2] == [
        "Changed: Nobody may hold more than 4 cards. The “Current” cards leave the deck.",
        "New card: “Tribute” (3 copies). Among the opponents with at least 1 Berry, pick the one "
        "who is furthest ahead. Steal 3 Berrys from that opponent.",
    ]


def test_sensitivity_takes_a_table_as_a_group():
    result = vm_sim.sensitivity("house.gift", metric="berrys_left", rules=GIFT, **SMALL)
    table = result.tables["sensitivity"]
    assert (list(table.key), list(table.effect)) == (["house.gift.amount"], [5 - 3])


def test_tune_writes_the_whole_edition(tmp_path):
    rules = GIFT | {"time_up": "leader"}
    vm_sim.tune(
        "berrys_left=6.5..7.5", vary="house.gift.amount", rules=rules, out=tmp_path, **SMALL
    )
    assert load_rules(tmp_path / "best.toml") == load_rules(rules, {"house.gift.amount": 7})


def test_readings_leaves_what_is_designed_alone():
    confirmed = [key for key in KEYS if key not in ("start_berrys", "start_meat", "hand_limit")]
    changes = {"start_berrys": 2, "confirmed": confirmed}
    result = vm_sim.readings(rules=TRIBUTE, set=changes, **SMALL)
    assert set(result.tables["readings"].reading) == {"in-force", "start_meat=1"}
    assert "Left alone, as designed: start_berrys and hand_limit." in result.findings


@pytest.mark.parametrize(
    "ask",
    [
        lambda key, **shared: vm_sim.sweep(f"{key}=1..2", **shared),
        lambda key, **shared: vm_sim.diff(f"{key}=1", **shared),
        lambda key, **shared: vm_sim.sensitivity(key, **shared),
        lambda key, **shared: vm_sim.tune("minutes=1..2", vary=key, **shared),
    ],
)
@pytest.mark.parametrize("key", ["cards.tribute.amont", "deck.tribut"])
def test_a_misspelt_key_gets_the_nearest(ask, key):
    with pytest.raises(vm_sim.InputError, match=r"Did you mean \S*(amount|deck\.tribute)\?"):
        ask(key, rules=TRIBUTE, **SMALL)


def test_tune_never_moves_the_clock():
    with pytest.raises(vm_sim.InputError, match=r"never moves clock\.turn"):
        vm_sim.tune("minutes=1..2", vary="clock.turn", **SMALL)
