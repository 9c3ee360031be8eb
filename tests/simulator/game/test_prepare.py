"""Rule 8, the limit on actions, and handicaps."""

import pytest

from simulator.game.choices import BUY_CARD, BUY_LAUNCHER, BUY_MEAT, STOP, Decision
from simulator.game.events import Event
from simulator.rules.pieces import Card, Crew
from tests.simulator.game.scene import Face, arranged, launch, play


@pytest.mark.parametrize(
    ("berrys", "purchases"),
    [
        (2, set()),
        (3, {BUY_CARD}),
        (4, {BUY_CARD, BUY_MEAT}),
        (5, {BUY_CARD, BUY_MEAT, BUY_LAUNCHER}),
    ],
)
def test_rule_8_a_price_must_be_covered(berrys, purchases):
    assert arranged({"start_berrys": berrys}).start().actions == purchases


@pytest.mark.parametrize(
    ("prices", "left"),
    [({}, [17, 13, 8]), ({"prices.card": 1, "prices.meat": 2, "prices.launcher": 7}, [19, 17, 10])],
)
def test_rule_8_each_purchase_costs_its_price(prices, left):
    scene = arranged(prices).give(0, berrys=20).stack_deck(Card.MIRROR).start()
    me = scene.players[0]
    assert [
        scene.choose(buy).players[0].berrys for buy in (BUY_CARD, BUY_MEAT, BUY_LAUNCHER)
    ] == left
    assert (scene.hand(0), me.meat, me.launcher) == ([Card.MIRROR], 1, True)


def test_rule_8_berrys_won_this_turn_wait_for_the_next():
    scene = arranged().give(0, berrys=3, cards=[Card.VOUCHER]).start().choose(play(Card.VOUCHER))
    assert scene.actions == {BUY_CARD}
    assert scene.idle_until(5).actions == {BUY_CARD, BUY_MEAT, BUY_LAUNCHER}


def test_rule_8_what_the_turn_has_spent_is_not_refilled_by_theft():
    scene = arranged().give(0, berrys=6, cards=[Card.STEAL_BERRYS]).give(1, berrys=2).start()
    scene.choose(BUY_MEAT, play(Card.STEAL_BERRYS, 1))
    assert (scene.players[0].berrys, scene.actions) == (4, set())


def test_rule_8_berrys_lost_to_a_mirror_cannot_be_spent_until_replaced():
    scene = arranged().give(0, berrys=4, cards=[Card.STEAL_BERRYS, Card.VOUCHER])
    scene.give(1, berrys=1, cards=[Card.MIRROR]).start().choose(play(Card.STEAL_BERRYS, 1), True)
    assert scene.actions == {play(Card.VOUCHER)}
    assert scene.choose(play(Card.VOUCHER)).actions == {BUY_CARD, BUY_MEAT}


def test_rule_8_a_card_just_bought_can_be_played_at_once():
    scene = arranged().give(0, berrys=3).stack_deck(Card.VOUCHER).start().choose(BUY_CARD)
    assert scene.actions == {play(Card.VOUCHER)}


def test_rule_8_nobody_buys_a_second_launcher_or_from_an_empty_deck():
    scene = arranged().give(0, berrys=50).stack_deck(Card.MIRROR).start()
    assert scene.choose(BUY_LAUNCHER, BUY_CARD).actions == {BUY_MEAT}


def test_rule_8_hands_have_no_limit():
    scene = arranged().give(0, berrys=120).stack_deck(*[Card.MIRROR] * 40).start()
    assert scene.choose(*[BUY_CARD] * 40).hand(0) == [Card.MIRROR] * 40


def test_stopping_leads_to_sailing():
    assert arranged({"start_berrys": 9}).start().choose(STOP).asked == (0, Decision.SAIL)


def test_purchases_launches_and_cards_count_towards_the_limit_on_actions():
    scene = arranged({"limits.actions": 3})
    scene.give(0, berrys=50, launcher=True, in_hand=[Crew.NAMI], cards=[Card.VOUCHER]).start()
    assert scene.choose(BUY_MEAT, launch(Crew.NAMI)).asked == (0, Decision.PREPARE)
    assert scene.choose(play(Card.VOUCHER)).asked == (0, Decision.SAIL)
    assert scene.counted(Event.ACTION_LIMITS_REACHED) == 1
    assert scene.idle_until(5).asked == (0, Decision.PREPARE)


def test_a_mirror_in_answer_and_an_earthquake_are_no_actions():
    scene = arranged({"limits.actions": 3}).stack_deck(Card.EARTHQUAKE)
    scene.give(0, berrys=50, cards=[Card.CURRENT]).give(1, cards=[Card.MIRROR]).start()
    assert scene.choose(BUY_CARD, play(Card.CURRENT, 1), True).asked == (0, Decision.PREPARE)


def test_the_last_action_allowed_can_still_be_mirrored():
    scene = arranged({"limits.actions": 1}).give(0, cards=[Card.CURRENT])
    scene.give(1, cards=[Card.MIRROR]).start()
    assert scene.choose(play(Card.CURRENT, 1)).asked == (1, Decision.MIRROR)


def test_a_limit_of_no_actions_skips_preparing():
    scene = arranged({"limits.actions": 0, "start_berrys": 9, "ending": "collect"}).start()
    assert scene.asked == (0, Decision.SAIL)


def test_a_forbidden_action_is_offered_to_other_seats_only():
    scene = arranged({"start_berrys": 4}).handicap(0, forbidden=[BUY_CARD, play(Card.STORM, 2)])
    scene.give(0, cards=[Card.STORM]).start()
    assert scene.actions == {BUY_MEAT, play(Card.STORM, 1), play(Card.STORM, 3)}
    assert scene.idle_until(2).actions == {BUY_CARD, BUY_MEAT}


def test_handicaps_outlast_a_new_deal():
    scene = arranged({"start_berrys": 4}).handicap(0, forbidden=[BUY_CARD]).redeal(1).start()
    assert scene.actions == {BUY_MEAT}


def test_a_blank_card_goes_under_the_deck_for_its_seat_only():
    scene = arranged().handicap(0, blank_cards=[Card.VOUCHER])
    scene.stack_deck(Card.VOUCHER, Card.MIRROR, Card.STORM).start().explore(Face.CARDS)
    assert (scene.hand(0), scene.deck) == ([Card.MIRROR], [Card.STORM, Card.VOUCHER])
    assert scene.explore(Face.CARDS, 1).hand(1) == [Card.STORM, Card.VOUCHER]


def test_a_blank_earthquake_shakes_nothing():
    scene = arranged().handicap(0, blank_cards=[Card.EARTHQUAKE]).stack_deck(Card.EARTHQUAKE)
    before = scene.secrets
    scene.start().explore(Face.CARDS)
    assert (scene.secrets, scene.deck) == (before, [Card.EARTHQUAKE])
