"""Every command tells of a card that loops, and of one that is never played."""

import pytest

import vm_sim
from simulator.records.loops import AT_THE_LIMIT
from vm_sim.pipeline.result import record_of

QUICK = {"bots": "baseline", "seed": 1, "workers": 1, "charts": False}
CHART = {"deck.chart": 24, "cards.chart": {"name": "Chart", "do": "you gain 3 cards"}}
LOOP = CHART | {"cards.doubloon.do": "you gain 1 berry", "limits.rounds": 40}
MISSION = {"cards.mission": {"if": "meat >= 900", "do": "you gain 1 crew"}}


def caveat(result, words):
    return next((each for each in result.caveats if words in each), "")


def test_a_loop_is_named_at_once_and_in_the_report_and_few_of_its_games_are_played(caplog):
    result = vm_sim.simulate(rules=LOOP, games=20_000, **QUICK)
    said = caveat(result, "limits.actions")
    assert "The card Chart" in said and "Doubloon" not in said and "stops early" in said
    assert sum("The card Chart" in line for line in caplog.messages) == 1
    assert result.games == 2_000


def test_a_small_run_of_a_loop_is_played_in_full():
    result = vm_sim.simulate(rules=LOOP, games=300, **QUICK)
    assert result.games == 300 and caveat(result, "The card Chart")


def test_where_a_loop_stops_depends_neither_on_threads_nor_on_resuming(tmp_path):
    first = vm_sim.simulate(rules=LOOP, games=3_000, out=tmp_path, **QUICK)
    again = vm_sim.simulate(out=tmp_path, resume=True, charts=False)
    fresh = vm_sim.simulate(rules=LOOP, games=3_000, **QUICK | {"workers": 2})
    for other in (again, fresh, vm_sim.report(tmp_path, charts=False)):
        assert other.tables["seats"].equals(first.tables["seats"]) and other.games < 3_000


def test_only_the_side_that_loops_is_stopped():
    result = vm_sim.diff(LOOP, games=3_000, **QUICK)
    games = {name: played.games for name, played in record_of(result).arms.items()}
    assert games["before"] == 3_000 and games["after"] < 1_000
    assert " of 4 runs" in caveat(result, "The card Chart")


@pytest.mark.parametrize("rules", [{"limits.actions": 1}, {"start_berrys": 1000}])
def test_a_limit_that_is_reached_without_a_loop_blames_no_card(rules):
    rules = rules | {"cards.coin.do": "you gain 1 berry"}
    result = vm_sim.simulate(rules=rules, games=3_000, **QUICK)
    assert result.games == 3_000 and not caveat(result, "The card Coin")


def test_effects_that_cannot_fill_a_turn_are_not_blamed_for_a_long_one():
    rules = {
        "house.windfall": {"when": "game start", "if": "seat == 1", "do": "you gain 300 berrys"},
        "actions.dive.do": "you gain 1 aim",
        "cards.tidy.do": "you lose 1 card",
        "limits.actions": 8,
    }
    result = vm_sim.simulate(rules=rules, games=20, **QUICK)
    assert any(each.tallies[AT_THE_LIMIT].any() for each in record_of(result).arms.values())
    assert not caveat(result, "seems to loop")


def test_a_cut_is_blamed_on_what_can_set_itself_off_and_not_on_the_busiest():
    rules = {"faces.whirl.do": "you spin again", "wheel.whirl": 100, "limits.rounds": 3}
    rules |= {"house.wage": {"when": "turn start", "do": ["do pay"] * 12}}
    result = vm_sim.simulate(rules=rules | {"options.pay.do": "you roll 6"}, games=20, **QUICK)
    said = caveat(result, "cut short")
    assert "The face Whirl" in said and "Pay" not in said and "Wage" not in said


@pytest.mark.parametrize(
    "command",
    [
        lambda: vm_sim.simulate(rules=MISSION, games=200, **QUICK),
        lambda: vm_sim.diff(MISSION, games=200, **QUICK),
        lambda: vm_sim.sweep("players=2..3", rules=MISSION, games=200, **QUICK),
        lambda: vm_sim.compare("baseline", "raider", rules=MISSION, games=200, charts=False),
    ],
    ids=["run", "diff", "sweep", "compare"],
)
def test_a_card_that_is_never_played_is_named(command):
    assert "only takes up room" in caveat(command(), "The card Mission was never played")


def test_a_house_rule_that_never_applies_is_named_and_effects_in_use_are_not():
    rules = {
        "house.late": {"when": "turn start", "if": "round > 900", "do": "you gain 1 berry"},
        "house.wage": {"when": "turn start", "do": "you gain 1 berry"},
        "cards.coin.do": "you gain 1 berry",
        "faces.blank.do": [],
        "deck.mission": 0,
    }
    result = vm_sim.simulate(rules=rules | MISSION, games=200, **QUICK)
    assert [each for each in result.caveats if "never" in each] == [
        "The house rule Late never came into play, so these games do not test it."
    ]


def test_an_option_that_is_never_taken_is_named_as_one():
    rules = {
        "cards.mission": {"if": "meat >= 900", "do": "you choose rest or nothing"},
        "options.rest.do": "you gain 1 meat",
    }
    result = vm_sim.simulate(rules=rules, games=20, **QUICK)
    assert caveat(result, "The option Rest never came into play")


def test_a_card_that_loops_through_a_house_rule_is_named():
    rules = {"deck.tip": 12, "cards.tip": {"target": "next", "do": "you steal 1 berry"}}
    comfort = {"when": "attacked", "target": "attacker", "do": "target gains 3 cards"}
    result = vm_sim.simulate(rules=rules | {"house.comfort": comfort}, games=40, **QUICK)
    assert caveat(result, "The card Tip seems to loop")


def test_a_rule_that_loses_the_crew_it_answers_to_is_named():
    rules = {"house.grief": {"when": "crew lost", "do": ["you gain 1 crew", "you lose 1 crew"]}}
    assert caveat(vm_sim.simulate(rules=rules, games=40, **QUICK), "Grief can set itself off")
