"""The audit knows an edition's cards, faces and house rules."""

import re
from math import isnan

import pytest

import vm_sim
from tests.vm_sim.auditing import column, verdicts
from tests.vm_sim.changed_rules import rows

PICKPOCKET = {"target": "chosen", "target_if": "berrys > 0", "do": "you steal 2 berrys"}
CURSE = {"name": "Cursed_coin $x^2$", "do": "you lose 3 berrys"}


def audited(only, games, rules, bots="baseline"):
    options = {"seed": 1, "charts": False, "workers": 1}
    return vm_sim.audit(only=only, games=games, rules=rules, bots=bots, **options)


def test_a_copy_of_a_card_has_its_value_and_a_card_that_gains_nothing_has_none():
    cards = {"pickpocket": PICKPOCKET, "dud": {"do": "you gain 0 berrys"}}
    result = audited("cards", 15_000, {"cards": cards})
    values = rows(result, "cards", "card")
    copy, printed, dud = (values.loc[card] for card in ("pickpocket", "steal_berrys", "dud"))
    assert copy.low > 0
    assert (copy.value, copy.note) == (printed.value, "judged as one with steal_berrys")
    assert dud.low < 0 < dud.high and dud.played > 1
    sentence = verdicts(result).sentence["cards"]
    said = re.findall(r"(\w+) is worth .*? the average card: ([\w ]+)\.", sentence)
    assert dict(said) == {"Dud": dud.rating}


def test_a_card_that_the_bots_never_play_is_flagged_and_has_no_value():
    result = audited("cards,board", 500, {"cards": {"curse": CURSE}}, "allrounder")
    curse = rows(result, "cards", "card").loc["curse"]
    assert isnan(curse.value) and (curse.played, curse.note) == (0, "never played")
    said = verdicts(result)
    assert f"Never played, so not measured: {CURSE['name']}." in said.sentence["cards"]
    assert f"Never seen in these games: playing {CURSE['name']}" in said.sentence["board"]


def test_it_counts_how_often_each_face_and_house_rule_comes_into_play():
    rules = {
        "faces": {"calm": {"do": "you gain 1 wind"}},
        "house": {
            "gift": {"when": "game start", "if": "seat >= 3", "do": "you gain 1 berry"},
            "never": {"when": "turn start", "if": "seat == 9", "do": "you gain 1 berry"},
        },
    }
    result = audited("board", 1_000, rules)
    per_game = column(result, "rule_use", "event", "value")
    assert per_game["the house rule Gift"] == 2
    spins = per_game["exploring an island"]
    assert per_game["the wheel's calm face"] == pytest.approx(spins / 8, rel=0.04)
    assert verdicts(result).sentence["board"].endswith("games: the house rule Never.")


def test_a_rule_that_an_edition_takes_away_is_not_missed():
    faces = {name: {"do": "you gain 1 berry"} for name in ("fruit", "kuro")}
    marks = column(audited("board", 300, {"faces": faces}), "rule_use", "event", "verdict")
    assert marks["winning a fight"] == marks["an island that hides meat"] == "switched off"


def test_a_fight_that_only_an_option_starts_is_not_switched_off():
    faces = {"fruit": {"do": "you gain 1 berry"}, "kuro": {"do": "do brawl"}}
    result = audited("board", 300, {"faces": faces, "options": {"brawl": {"do": "you fight"}}})
    assert column(result, "rule_use", "event", "verdict")["winning a fight"] == "fine"


@pytest.mark.parametrize(
    "rules",
    [{"rewards.voucher": 30}, {"rewards.voucher": 30, "deck.voucher": 36}, {"deck.voucher": 36}],
)
def test_a_card_that_nobody_can_do_without_is_a_problem(rules):
    result = audited("cards", 1_000, rules, "allrounder")
    said = verdicts(result).loc["cards"]
    assert (said.verdict, said.figure) == ("problem", "Wins lost without Voucher")
    voucher = rows(result, "cards", "card").loc["voucher"]
    assert voucher.rating == "too strong"
    assert said.value == pytest.approx(voucher.value / 0.25, rel=0.12)


def test_a_card_is_judged_for_each_bot_that_plays_it():
    # allrounder keeps a harmful card in hand, but a child plays it by mistake.
    result = audited("cards", 60, {"cards": {"curse": CURSE}}, bots=None)
    opinions = rows(result, "opinions", "metric", "bot")
    assert set(opinions.loc["wins_lost.voucher"].index) == {"child", "allrounder", "expert"}
    assert "child" in opinions.loc["wins_lost.curse"].index
    assert "allrounder" not in opinions.loc["wins_lost.curse"].index
