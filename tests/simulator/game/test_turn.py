"""The state machine, and the counts that describe a turn without changing it."""

import pytest

from simulator.game.choices import SHIP
from simulator.game.events import Event
from simulator.game.legal import is_legal
from simulator.rules.pieces import Card, Crew
from tests.simulator.game.scene import Face, arranged, play

READY = {"in_hand": [Crew.ZORO]}


def test_only_the_choices_on_offer_are_legal():
    view = arranged().start().explore(Face.BONES).view
    assert [choice for choice in range(-70, 140) if is_legal(view, choice)] == [*range(1, 12), SHIP]


def test_a_forced_choice_is_made_without_asking_and_is_no_decision():
    scene = arranged().give(0, cards=[Card.STEAL_CREW]).give(1, **READY).start()
    scene.choose(play(Card.STEAL_CREW, 1))
    assert scene.in_hand(0) == {Crew.ZORO}
    assert scene.counted(Event.DECISIONS) == 2  # the card, and the goal now asked for


@pytest.mark.parametrize(
    ("changes", "spin", "player", "idle"),
    [
        ({}, 2, {}, True),
        ({}, 3, {}, False),
        ({}, 2, {"berrys": 3}, False),
        ({}, 3, {"storm": True}, True),
        ({}, 3, {"storm": True, "berrys": 3}, False),
        ({"prices.card": 9}, 2, {"berrys": 5}, False),
        ({"prices.card": 9, "ending": "collect"}, 2, {"berrys": 5}, True),  # gear is of no use
    ],
)
def test_a_turn_is_idle_with_no_action_on_offer_and_no_island_in_reach(changes, spin, player, idle):
    scene = arranged(changes, spin).give(0, **player).start().idle_until(2)
    assert scene.counted(Event.IDLE_TURNS) == idle


@pytest.mark.parametrize(
    ("player", "of_gear", "of_a_card"),
    [
        ({"berrys": 2}, 0, 1),
        ({"berrys": 3}, 0, 0),
        ({**READY, "berrys": 4}, 1, 0),
        ({**READY, "berrys": 5}, 0, 0),
        ({**READY, "launcher": True, "berrys": 3}, 1, 0),
        ({**READY, "launcher": True, "berrys": 4}, 0, 0),
        ({**READY, "launcher": True, "meat": 1}, 0, 0),
    ],
)
def test_a_turn_is_short_of_the_next_thing_needed(player, of_gear, of_a_card):
    scene = arranged().give(0, **player).start()
    assert scene.counted(Event.TURNS_SHORT_OF_GEAR) == of_gear
    assert scene.counted(Event.TURNS_SHORT_OF_A_CARD) == of_a_card


@pytest.mark.parametrize(("berrys", "by_age"), [([0, 0, 1, 1], False), ([2, 0, 1, 0], True)])
def test_kuro_is_chosen_by_age_only_when_the_poorest_opponents_tie(berrys, by_age):
    scene = arranged()
    for seat, held in enumerate(berrys):
        scene.give(seat, berrys=held)
    assert scene.start().explore(Face.KURO).counted(Event.KURO_CHOSEN_BY_AGE) == by_age
