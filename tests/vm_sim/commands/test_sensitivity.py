import pytest

import vm_sim
from simulator.rules.keys import KEYS
from tests.vm_sim.changed_rules import BASELINE, rows, said

FIGURES = ["low", "high"]


def ends(result):
    table = result.tables["sensitivity"]
    return {row.key: (row.key_low, row.key_high) for row in table.itertuples()}


@pytest.mark.parametrize(
    ("key", "low", "high"), [("prices.meat", 3, 5), ("launch.chance", 0.6, 1), ("start_meat", 0, 1)]
)
def test_it_agrees_with_diff(key, low, high):
    effects = rows(vm_sim.sensitivity(key, games=1_000, **BASELINE), "sensitivity", "metric")
    diff = vm_sim.diff({key: high}, set={key: low}, games=1_000, **BASELINE)
    changes = rows(diff, "changes", "metric").drop("skill")
    assert effects.effect.tolist() == pytest.approx(changes.difference.tolist())
    assert effects[FIGURES].to_numpy() == pytest.approx(changes[FIGURES].to_numpy())
    assert effects.effect["turns"] != 0


def test_every_key_is_moved_or_said_to_be_skipped():
    result = vm_sim.sensitivity(games=20, metric="turns", **BASELINE)
    moved, skipped = ends(result), set(result.tables["skipped"]["key"])
    assert sorted([*moved, *skipped]) == sorted(KEYS)
    assert {key for key in KEYS if key.startswith("deck.")} <= set(moved)
    assert {"ending", "spinner.faces", "seconds_per_turn"} <= skipped
    assert moved["deck.storm"] == (3, 5)
    assert moved["launch.per_turn"] == (1, 2)  # At 0, nobody could win.
    assert moved["launch.falloff"] == (0.0375, 0.0625)


def test_the_ends_follow_the_rules_in_force_and_stay_legal():
    rules = {"players": 6, "islands": {"berrys": 4, "cards": 1, "kuro": 1, "meat": 1}}
    vary = ["players,islands.berrys", "launch.chance", "prices.card=2..9"]
    result = vm_sim.sensitivity(vary, rules=rules, set="launch.chance=0.96", games=20, **BASELINE)
    assert ends(result) == {
        "players": (4, 6),
        "islands.berrys": (4, 5),
        "launch.chance": (0.72, 1),
        "prices.card": (2, 9),
    }


def test_the_largest_effect_comes_first():
    result = vm_sim.sensitivity(["prices", "launch.chance"], games=2_000, **BASELINE)
    table = result.tables["sensitivity"].query("metric == 'turns'")
    assert len(table) == 4
    assert table["effect"].abs().is_monotonic_decreasing
    assert (table["key"].iloc[0], table["effect"].iloc[0] < 0) == ("launch.chance", True)


def test_a_bot_for_each_seat_fixes_the_player_count():
    options = BASELINE | {"bots": "baseline,baseline"}
    result = vm_sim.sensitivity(games=1, metric="turns", **options)
    assert "players (--bots names a bot for each seat)" in said(result)


def test_a_key_that_could_only_fall_to_zero_moves_when_its_ends_are_given():
    with pytest.raises(vm_sim.InputError, match=r"0 aside.*give the ends"):
        vm_sim.sensitivity("board.gap", games=20, **BASELINE)
    assert ends(vm_sim.sensitivity("board.gap=0..1", games=20, **BASELINE)) == {"board.gap": (0, 1)}
