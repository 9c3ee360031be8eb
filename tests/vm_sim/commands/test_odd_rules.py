"""Rules that hardly make a game get no verdict or sentence that they do not bear out."""

import pytest

import vm_sim
from simulator.rules.model import Deck
from tests.vm_sim.auditing import audited, column, verdicts

QUICK = {"seed": 1, "charts": False, "workers": 1}
WHEEL = ("berrys", "bones", "cards", "flag", "fruit", "ship", "kuro")
ONE_FACE = {f"wheel.{face}": int(face == "flag") for face in WHEEL} | {"ending": "collect"}
NO_DECK = {f"deck.{card}": 0 for card in Deck.model_fields}
# The first player buys Recruits until the crew is whole.
WON_ON_TURN_ONE = NO_DECK | {"deck.recruit": 20, "ending": "collect", "start_berrys": 1000}
WON_ON_TURN_ONE |= {"prices.card": 1, "limits.actions": 1000}
WON_ON_TURN_ONE |= {"clock.turn": 20, "clock.purchase": 0, "clock.card": 0}
NEVER_ENDS = {"launch.per_turn": 0, "limits.rounds": 30}


@pytest.mark.parametrize("rules", [ONE_FACE, WON_ON_TURN_ONE])
def test_choices_that_never_arise_are_not_fine(rules):
    result = audited("choices", 1_000, rules)
    assert "fine" in column(result, "choices", "restriction", "verdict").values()
    assert verdicts(result).verdict["choices"] == "undecided"
    assert "some never came up" in verdicts(result).sentence["choices"]


def test_a_game_of_one_turn_is_told_as_it_is():
    result = audited("length,skill,cards", 400, WON_ON_TURN_ONE, threshold={"unfinished": 0.05})
    said = verdicts(result).sentence
    assert "an expert wins just about a fair share" in said["skill"]
    assert "none ran past 0.3 minutes" in said["length"]
    long = column(result, "drag", "figure", "value")["One game in twenty runs past"]
    assert long == pytest.approx(20 / 60)
    # The only card has no other to be judged against, but nobody wins without it.
    assert column(result, "cards_per_copy", "card", "verdict")["recruit"] == "undecided"
    assert "Without Recruit, a player loses 100.0% of their wins" in said["cards"]


def test_a_run_of_one_turn_has_no_long_game():
    result = vm_sim.simulate(games=300, bots="baseline", set=WON_ON_TURN_ONE, **QUICK)
    assert "None ran past 0.3 minutes." in " ".join(result.findings)
    assert "Of 4,000 Berrys a game, 100% stay unspent." in result.findings


def test_a_short_length_is_not_rounded_to_nothing():
    result = vm_sim.readings(games=200, bots="baseline", set=WON_ON_TURN_ONE, **QUICK)
    assert "within 25% of 0.33 minutes" in " ".join(result.findings)


def test_nobody_is_short_of_a_card_where_there_is_no_deck():
    result = audited("money", 300, ONE_FACE | NO_DECK)
    assert column(result, "money", "figure", "value")["Turns too poor for the next need"] == 0


@pytest.mark.parametrize("games", [8, 200, 1_000])
def test_more_games_are_not_advised_where_none_ends(games):
    result = vm_sim.compare("baseline", "random", games=games, set=NEVER_ENDS, **QUICK)
    said = " ".join(result.findings)
    assert "so that games finish" in said
    assert "--games" not in said and "Its lead" not in said
    assert set(result.tables["pairs"]["verdict"]) == {"undecided"}


def test_a_bot_has_no_strength_where_no_game_ends():
    result = vm_sim.check_bot("baseline", games=4, set=NEVER_ENDS, **QUICK)
    assert "strength was not measured" in result.findings[-1]


def test_a_game_that_seat_one_always_wins_is_neither_tense_nor_broken_by_dawdling():
    said = verdicts(audited("exploits,tension", 200, WON_ON_TURN_ONE)).verdict
    assert said["tension"] in ("problem", "undecided")
    assert said["exploits"] in ("fine", "undecided")
