import re

import pytest

import vm_sim
from tests.vm_sim.changed_rules import BASELINE, NOBODY_WINS, rows, said


def moves(result):
    return dict(zip(result.tables["moves"]["key"], result.tables["moves"]["tuned"], strict=True))


def test_it_meets_a_target_and_another_seed_confirms_it(tmp_path):
    vary = ["prices", "launch.chance"]
    result = vm_sim.tune("turns=80..90", vary=vary, games=500, out=tmp_path, **BASELINE)
    targets = rows(result, "targets", "metric")
    assert targets.met.to_dict() == {"turns": True, "unfinished": True}
    assert 81 < targets.value["turns"] < 89
    assert all(key.startswith(tuple(vary)) for key in moves(result))
    again = vm_sim.simulate(rules=tmp_path / "best.toml", games=5_000, **BASELINE | {"seed": 2})
    length = rows(again, "length", "unit").loc["turns"]
    assert 80 < length.low < length.high < 90


def test_only_fresh_games_are_reported():
    result = vm_sim.tune({"turns": (100, 160)}, games=400, **BASELINE)
    same_seed = rows(vm_sim.simulate(games=4_000, **BASELINE), "length", "unit")["mean"]["turns"]
    reported = rows(result, "targets", "metric").value["turns"]
    assert reported != same_seed
    assert reported == pytest.approx(same_seed, abs=4 * 41.27 * (2 / 4_000) ** 0.5)
    assert moves(result) == {}
    assert result.findings[0] == "The rules in force already meet every target."


def test_it_prefers_a_small_change():
    """Two players take 75 turns, whatever else is set."""
    vary = {"players": None, "deck.earthquake": None, "wheel.ship": (0.5, 2)}
    assert moves(vm_sim.tune("turns=65..85", vary=vary, games=300, **BASELINE)) == {"players": "2"}


def test_an_impossible_target_shows_the_nearest_rules(tmp_path):
    result = vm_sim.tune("turns=1..5", vary="prices.meat", games=300, out=tmp_path, **BASELINE)
    assert not rows(result, "targets", "metric").met["turns"]
    assert moves(result) == {"prices.meat": "1"}
    assert result.findings[0].startswith("No rules were found that meet the targets")
    assert "Not met: turns" in (tmp_path / "best.toml").read_text("utf-8")


def test_by_default_it_moves_only_prices_rewards_and_starting_goods():
    moved = moves(vm_sim.tune("minutes=1..2", games=40, **BASELINE))
    assert moved
    assert all(key.startswith(("prices.", "rewards.", "start_")) for key in moved)


def test_it_does_not_buy_a_target_with_unfinished_games():
    """Only games that never end have so many fights."""
    options = {"vary": "launch.per_turn=0..2", "set": "limits.rounds=150", "games": 300}
    result = vm_sim.tune("fights=50..200", **options, **BASELINE)
    assert rows(result, "targets", "metric").met.to_dict() == {"fights": False, "unfinished": True}


def test_a_length_of_few_finished_games_is_not_met():
    options = {"vary": "start_meat=0..1", "set": "limits.rounds=20", "games": 300}
    result = vm_sim.tune("turns=50..80", **options, **BASELINE)
    turns = rows(result, "targets", "metric").loc["turns"]
    assert 50 < turns.low < turns.high < 80
    assert not turns.met


def test_rules_that_nobody_wins_get_few_games():
    result = vm_sim.tune("turns=50..80", vary="prices.card", set=NOBODY_WINS, **BASELINE)
    assert not result.tables["targets"]["met"].any()
    candidates, games = re.search(r"(\d+) candidates, in ([\d,]+) games", said(result)).groups()
    assert int(games.replace(",", "")) == 200 * int(candidates)
    assert result.games == 8_000


def test_met_needs_the_whole_interval():
    result = vm_sim.tune("turns=133..134.5", vary="deck.earthquake=4,250", games=100, **BASELINE)
    turns = rows(result, "targets", "metric").loc["turns"]
    assert turns.high - turns.low > 1.5
    assert not turns.met
