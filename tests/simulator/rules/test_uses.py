"""What is of use, and what cannot be played at a table, read from the rules alone."""

import pytest

from simulator.rules.building import load_rules
from simulator.rules.edition import effects_of
from simulator.rules.unplayable import unplayable
from simulator.rules.uses import is_hostile, signs_of

CARDS = ("storm", "current", "steal_berrys", "steal_meat", "steal_crew", "recruit", "voucher")
NO_DECK = {f"deck.{card}": 0 for card in (*CARDS, "earthquake")}
FIND = {"counters.gems.max": 9, "faces.bones.do": "you gain 1 gem"}
BUY = {"actions.buy.do": "you gain 1 crew"}
EACH_TURN = {"house.rule.when": "turn end"}
ROB = {"cards.rob.target": "next", "cards.rob.do": "you steal 1 crew", "deck.rob": 2}
GEM_RULE = {"house.rule.if": "gems > 0", "house.rule.do": "cancel"}
SKIP = {"house.rule.do": "do skip", "options.skip.if": "gems > 0", "options.skip.do": "cancel"}
HEX = {"cards.rob.do": ["you steal 1 crew", "target gains 1 gem"]}


def sign(changes, key):
    rules = load_rules(changes)
    (thing,) = (good.thing for good in effects_of(rules).goods.values() if good.key == key)
    return signs_of(rules).get(thing, 0)


@pytest.mark.parametrize(
    ("changes", "key", "expected"),
    [
        ({}, "meat", 1),
        ({}, "current", -1),
        ({"launch.meat": 0}, "meat", 0),
        ({"ending": "collect"}, "meat", 0),
        ({"ending": "collect"}, "aim", 0),
        ({"ending": "collect", **BUY, "actions.buy.if": "meat >= 2"}, "meat", 1),
        # Only Mirrors are left, with no attack to turn, and so nothing is worth buying.
        ({"ending": "collect", **NO_DECK}, "cards", 0),
        ({"ending": "collect", **NO_DECK}, "berrys", 0),
        ({"ending": "collect", **NO_DECK, **BUY, "actions.buy.price": 2}, "berrys", 1),
        (FIND, "gems", 0),
        (FIND | BUY | {"actions.buy.if": "2 < gems"}, "gems", 1),
        (FIND | BUY | {"actions.buy.if": "not gems"}, "gems", -1),
        (FIND | EACH_TURN | {"house.rule.do": "if gems > 0: you lose 1 berry"}, "gems", -1),
        (FIND | EACH_TURN | {"house.rule.do": "you gain (gems) meat"}, "gems", 1),
        (FIND | EACH_TURN | {"house.rule.do": "you gain (gems) meat", "launch.meat": 0}, "gems", 0),
        (FIND | ROB | {"cards.rob.target_if": "gems == 0"}, "gems", 1),
        (FIND | ROB | HEX | {"cards.rob.target_if": "gems == 0"}, "gems", 0),
        (FIND | ROB | {"cards.rob.do": "you steal (target.gems) crew"}, "gems", -1),
        (FIND | GEM_RULE | {"house.rule.when": "attacked"}, "gems", 1),
        (FIND | GEM_RULE | {"house.rule.when": "landing"}, "gems", -1),
        (FIND | SKIP | {"house.rule.when": "attacked"}, "gems", 1),
        (FIND | SKIP | {"house.rule.when": "landing"}, "gems", -1),
        (FIND | {"progress": "gems"}, "gems", 0),
        (FIND | {"progress": "gems", "time_up": "leader"}, "gems", 1),
        (FIND | {"progress": "gems", "time_up": "leader", "ending": "own"}, "crew", 0),
    ],
)
def test_a_thing_is_of_use_if_it_leads_toward_a_win(changes, key, expected):
    assert sign(changes, key) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("target gains 1 berry", False),
        ("you give 1 crew", False),
        ("you steal 1 meat", False),
        ("you steal 1 berry", True),
        ("target gains storm", True),
    ],
)
def test_an_attack_costs_its_target_something_of_use(step, expected):
    rules = load_rules({"launch.meat": 0, "cards.new.target": "next", "cards.new.do": step})
    assert is_hostile(effects_of(rules).cards[-1], rules, signs_of(rules)) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("target choose pay or nothing", False),
        ("target choose pay or other", False),
        ("you choose pay or nothing", True),
        ("you give 1 curse", True),
    ],
)
def test_an_offer_is_no_attack_and_a_curse_is_one(step, expected):
    rules = {"counters.curses.max": 3, "house.cursed.do": "you lose (curses) berrys"}
    rules |= {"house.cursed.when": "turn end", "cards.new.target": "next", "cards.new.do": step}
    options = {"pay": "you steal 1 berry", "other": "ship moves 1"}
    rules = load_rules(rules | {f"options.{id}.do": options[id] for id in options if id in step})
    assert is_hostile(effects_of(rules).cards[-1], rules, signs_of(rules)) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"faces.bones.do": ["you roll 3", "you gain (roll) berrys"]}, []),
        ({"faces.bones.do": "you roll 7"}, [("die", "Bones", 7)]),
        ({"faces.bones.do": "you roll (berrys)"}, [("die", "Bones", 0)]),
        ({"faces.bones.do": "you gain 25 aim"}, [("aim", "Bones", 0)]),
        ({"faces.bones.do": "you gain 25 aim", "wheel.bones": 0}, []),
        ({"wheel.bones": 0.25}, [("wheel", "Bones", 0.04)]),
        ({"spinner.faces": [6] * 24 + [0]}, [("spinner", "0", 0.04)]),
    ],
)
def test_what_cannot_be_played_at_a_table(changes, expected):
    assert unplayable(load_rules(changes)) == expected


def test_a_real_die_stands_in_for_a_smaller_one():
    dice = load_rules({"cards.dice.do": [f"you roll {sides}" for sides in (2, 3, 5, 6, 7)]})
    assert [each.size for each in unplayable(dice)] == [7]
