"""A sentence says what was measured, also under rules and players that are out of the ordinary."""

import pytest

import vm_sim
from reports.subjects.sides import compared
from simulator.rules.model import Deck
from strategies.loading.entrants import description_of
from tests.vm_sim.auditing import audited, verdicts
from vm_sim.pipeline.lineup import load_bot
from vm_sim.pipeline.result import record_of

PAYS_AND_FINDS = {
    "start_berrys": 1000,
    "limits.rounds": 20,
    "prices": {"card": 1000, "meat": 1000, "launcher": 1000},
    "wheel": {"berrys": 0, "cards": 0, "flag": 0, "fruit": 0, "kuro": 0},
    "house.pay": {"when": "turn start", "do": "you lose 3 berrys"},
    "house.find": {"when": "turn end", "do": "you gain 2 berrys"},
    "time_up": "leader",
}
ONLY_HIRE = {
    "deck": dict.fromkeys(Deck.model_fields, 0) | {"hire": 20},
    "cards.hire.do": "you gain 1 crew",
    "wheel": {"flag": 0, "fruit": 0, "kuro": 0},
    "ending": "collect",
}


@pytest.mark.parametrize(("dexterity", "all_hit"), [(0.3, False), (1, True), (2, True)])
def test_every_launch_is_said_to_hit_only_if_no_player_is_clumsy(dexterity, all_hit):
    causes = set(audited("frustration", 200, dexterity=dexterity).tables["causes"].cause)
    assert ("if every launch hit" in causes) == all_hit
    assert ("if only clumsiness made launches miss" in causes) != all_hit


def test_a_turn_that_pays_more_than_it_finds_is_not_said_to_bring_nothing():
    run = vm_sim.simulate(games=200, rules=PAYS_AND_FINDS, bots="baseline", seed=1, charts=False)
    audit = audited("frustration", 200, PAYS_AND_FINDS)
    found, judged = " ".join(run.findings), verdicts(audit).sentence["frustration"]
    assert "% of turns leave the player with no more than before" in found
    assert "% of turns leave the player no better off" in judged
    assert "nothing" not in found + judged


@pytest.mark.parametrize("others", [{}, {"recruit": 1}])
def test_a_card_that_is_too_strong_outright_is_not_blamed_on_its_ratio_to_the_rest(others):
    result = audited("cards", 4_000, ONLY_HIRE | {"deck": ONLY_HIRE["deck"] | others}, charts=True)
    said = verdicts(result).sentence["cards"]
    assert "Hire is too strong" in said and "Without Hire, a player loses" in said
    assert "average card: too strong" not in said
    assert "too strong" not in result._report.charts["cards_per_copy"].title


def test_berrys_that_are_the_score_are_a_gain_and_are_not_hoarded():
    rules = {"ending": "own", "time_up": "leader", "progress": "berrys", "limits.rounds": 10}
    rules |= {"prices": dict.fromkeys(("card", "meat", "launcher"), 100), "wheel.cards": 0}
    rules |= {"islands.cards": 0, "house.wage": {"when": "turn end", "do": "you gain 2 berrys"}}
    result = audited("frustration,money", 200, rules)
    assert "No: 0.0% of turns" in verdicts(result).sentence["frustration"]
    assert "Berrys never spent" not in set(result.tables["money"].figure)


def test_the_assumed_ending_allows_for_an_editions_own_win():
    rules = {"house.rich": {"when": "turn end", "do": "if berrys >= 8: you win"}}
    result = vm_sim.simulate(games=20, rules=rules, bots="baseline", seed=1, charts=False)
    assert "unless a rule of the edition gives the win first" in " ".join(result.caveats)


def test_a_bot_with_another_parameter_is_not_described_by_its_default():
    said = description_of(load_bot("child:slips=0.12"))
    assert "made at random: 0.12" in said and "one choice in four" not in said


def test_a_chart_of_editions_names_the_one_that_moves_most():
    lineup = {"games": 200, "bots": "baseline", "seed": 1, "charts": False}
    sides = {"Printed": {}, "Short": {"crew.to_win": 1}, "Same": {"clock.launch": 16}}
    runs = {name: record_of(vm_sim.simulate(set=each, **lineup)) for name, each in sides.items()}
    chart, _ = compared("time", {name: run.arms["run"] for name, run in runs.items()}, "")
    assert "Sailing (Short): from" in chart.title
