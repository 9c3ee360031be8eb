from math import ceil, hypot

import pytest

import vm_sim
from tests.vm_sim.changed_rules import (
    BASELINE,
    NOBODY_WINS,
    REFERENCE,
    rate_tolerance,
    rows,
    said,
    turns_tolerance,
)


def test_a_change_that_cannot_matter_gives_exact_zeros():
    result = vm_sim.diff("prices.launcher=9", set="ending=collect", games=2_000, **BASELINE)
    changes = result.tables["changes"]
    assert {"turns", "seat_spread", "skill", "comeback"} <= set(changes["metric"])
    assert (changes[["difference", "low", "high"]] == 0).all().all()
    assert "exactly the same" in said(result)


def test_pairing_narrows_the_interval():
    paired = rows(vm_sim.diff("launch.chance=0.85", games=10_000, **BASELINE), "changes", "metric")
    runs = [
        vm_sim.simulate(games=10_000, set={"launch.chance": chance}, **BASELINE | {"seed": seed})
        for seed, chance in enumerate((0.8, 0.85))
    ]
    lengths = [rows(run, "length", "unit").loc["turns"] for run in runs]
    apart = hypot(*(length.high - length.low for length in lengths))
    assert 0 < paired.high["turns"] - paired.low["turns"] <= 0.6 * apart
    assert paired.high["turns"] < 0


@pytest.mark.parametrize("change", ["players=3", "ending=collect"])
def test_it_agrees_with_the_reference_figures(change):
    games = 20_000
    result = vm_sim.diff(change, games=games, **BASELINE)
    changes = rows(result, "changes", "metric")
    for side, rules in (("before", "defaults"), ("after", change)):
        turns, _, first, youngest = REFERENCE[rules]
        assert changes[side]["turns"] == pytest.approx(turns, abs=turns_tolerance(rules, games))
        edges = changes[side][["first_seat_edge", "youngest_edge"]].tolist()
        assert edges == pytest.approx([first, youngest], abs=rate_tolerance(games))
    assert changes.difference["turns"] == pytest.approx(
        changes.after["turns"] - changes.before["turns"]
    )
    assert changes.matters["turns"] == "yes"
    assert "share little luck" in said(result)
    answers = result.tables["changes"]["matters"].tolist()
    assert answers == sorted(answers, key=["yes", "undecided", "no"].index)


def test_a_slower_table_changes_minutes_and_no_turn():
    changes = rows(
        vm_sim.diff({"seconds_per_turn": 30}, games=500, **BASELINE), "changes", "metric"
    )
    assert changes.after["minutes"] == pytest.approx(1.5 * changes.before["minutes"])
    assert changes.loc["turns", ["difference", "low", "high"]].tolist() == [0, 0, 0]


def test_what_was_never_seen_is_not_called_impossible():
    changes = rows(vm_sim.diff("prices.card=2", games=500, **BASELINE), "changes", "metric")
    assert changes.low["unfinished"] < -0.001 < 0.001 < changes.high["unfinished"]
    assert changes.matters["unfinished"] == "undecided"


def test_against_replaces_the_rules_file_and_set_applies_to_both_sides(tmp_path):
    (tmp_path / "a.toml").write_text("prices.card = 2")
    (tmp_path / "b.toml").write_text("prices.meat = 3")
    files = {"rules": tmp_path / "a.toml", "against": tmp_path / "b.toml"}
    result = vm_sim.diff("start_meat=1", set="players=3", games=100, **files, **BASELINE)
    assert result.findings[0] == (
        "Changed: start_meat from 0 to 1, prices.card from 2 to 3 and prices.meat from 4 to 3."
    )


def test_set_overriding_the_other_file_is_not_silent():
    with pytest.warns(vm_sim.VmSimWarning, match="overrides prices.card"):
        vm_sim.diff(
            against={"prices.card": 2, "start_meat": 1}, set="prices.card=5", games=20, **BASELINE
        )


def test_a_bot_for_each_seat_sets_the_count_on_both_sides():
    options = BASELINE | {"bots": "baseline,random", "fixed_seats": True}
    result = vm_sim.diff(against={"start_meat": 1}, games=100, **options)
    assert result.findings[0] == "Changed: start_meat from 0 to 1."
    assert not {"first_seat_edge", "seat_spread"} & set(result.tables["changes"]["metric"])
    assert "kept their seats" in said(result)


@pytest.mark.parametrize("change", [NOBODY_WINS, {"limits.rounds": 30}])
def test_unfinished_games_are_flagged_and_give_no_verdict_on_length(change):
    result = vm_sim.diff(change, games=600, **BASELINE)
    changes = rows(result, "changes", "metric")
    assert (changes.matters["unfinished"], changes.matters["minutes"]) == ("yes", "undecided")
    assert "unfinished for: after" in said(result)


def test_a_figure_that_one_side_lacks_is_not_put_down_to_too_few_games():
    findings = vm_sim.diff("ending=collect", games=300, **BASELINE).findings
    assert [each for each in findings if "hit_rate" in each] == [
        "Not compared, as one side has nothing to measure: hit_rate."
    ]


def test_one_unfinished_game_does_not_prove_that_they_are_too_rare_to_matter():
    games = 4_000
    longest = rows(vm_sim.simulate(games=games, **BASELINE), "length", "unit")["max"]["rounds"]
    result = vm_sim.diff({"limits.rounds": ceil(longest) - 1}, games=games, **BASELINE)
    unfinished = rows(result, "changes", "metric").loc["unfinished"]
    assert unfinished.after == 1 / games
    assert unfinished.high > 5.57 / games * 0.95  # Poisson's upper limit for a count of 1
    assert unfinished.matters == "undecided"


# One game in 200 is longer than that, but none of these 250.
RARE_CHANGE = {"games": 250, "seed": 5, "bots": "allrounder", "charts": False}


def test_a_change_that_altered_no_sampled_game_may_still_matter():
    result = vm_sim.diff("limits.rounds=70", **RARE_CHANGE)
    changes = rows(result, "changes", "metric")
    assert (changes.difference == 0).all()
    assert (changes.low < 0).all() and (changes.high > 0).all()
    assert changes.high["unfinished"] == pytest.approx(
        1.96**2 / (250 + 1.96**2), rel=1e-3
    )  # Wilson
    assert changes.matters["unfinished"] == "undecided"
    assert "could still alter a rare one" in said(result)


def test_sweep_and_sensitivity_allow_for_that_too():
    options = RARE_CHANGE | {"metric": "unfinished"}
    assert "cannot tell" in said(vm_sim.sweep("limits.rounds=70,500", **options))
    (effect,) = vm_sim.sensitivity("limits.rounds=70..500", **options).tables["sensitivity"].iloc
    assert (effect.effect, effect.matters) == (0, "undecided")


def test_gear_that_nobody_needs_can_still_be_bought_by_mistake():
    options = BASELINE | {"bots": "allrounder:slips=0.00001", "set": "ending=collect", "games": 200}
    turns = rows(vm_sim.diff("prices.launcher=9", **options), "changes", "metric").loc["turns"]
    assert turns.low < turns.difference == 0 < turns.high
