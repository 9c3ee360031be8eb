"""A sentence says what was measured, also under rules and players that are out of the ordinary."""

import pytest

import vm_sim
from simulator.rules.model import Deck
from tests.vm_sim.auditing import audited, verdicts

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
