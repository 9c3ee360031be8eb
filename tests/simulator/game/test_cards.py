"""Rules 22 to 30, and their readings."""

from collections import Counter

import pytest

from simulator.game.choices import BUY_CARD, SHIP, STOP, Decision
from simulator.game.events import Event, Fate
from simulator.rules.pieces import ATTACKS, Card, Crew, Secret
from tests.simulator.game.scene import ISLANDS, Face, arranged, play

ZORO, USOPP, NAMI = Crew
CHAIN = {"readings.mirror_chain": True}


def holding(card, changes=None, **fields):
    return arranged(changes).give(0, cards=[card], **fields)


def mirrored(card, changes=None, **attacker):
    """Seat 0 attacks seat 1, who holds one of everything, and mirrors."""
    scene = holding(card, changes, **attacker)
    scene.give(1, berrys=1, meat=1, in_hand=[USOPP], cards=[Card.MIRROR])
    return scene.start().choose(play(card, 1), True)


def test_a_card_goes_under_the_deck_as_it_is_played_before_any_mirror():
    scene = holding(Card.CURRENT).give(1, cards=[Card.MIRROR]).stack_deck(Card.VOUCHER).start()
    assert scene.choose(play(Card.CURRENT, 1)).deck == [Card.VOUCHER, Card.CURRENT]
    assert scene.choose(True).deck == [Card.VOUCHER, Card.CURRENT, Card.MIRROR]
    assert scene.hand(0) == scene.hand(1) == []


def test_the_deck_keeps_its_order_however_often_it_goes_round():
    scene = arranged({"limits.actions": 1000, "start_berrys": 1000})
    scene.stack_deck(Card.VOUCHER, Card.RECRUIT, Card.VOUCHER).handicap(
        0, blank_cards=[Card.RECRUIT]
    )
    scene.start().choose(
        *[BUY_CARD, play(Card.VOUCHER), BUY_CARD, BUY_CARD, play(Card.VOUCHER)] * 100
    )
    assert scene.deck == [Card.VOUCHER, Card.RECRUIT, Card.VOUCHER]


def test_the_view_shows_only_the_hand_of_the_seat_that_decides():
    scene = holding(Card.STORM).give(0, cards=[Card.VOUCHER]).give(1, cards=[Card.MIRROR] * 2)
    scene.start().choose(play(Card.STORM, 1))
    assert list(scene.view.hand) == [2 * (card == Card.MIRROR) for card in Card]
    assert scene.each("hand_size") == [1, 2, 0, 0]


@pytest.mark.parametrize(
    ("card", "fit", "unfit"),
    [
        (Card.STORM, {}, {"storm": True}),
        (Card.STEAL_BERRYS, {"berrys": 1}, {}),
        (Card.STEAL_MEAT, {"meat": 1}, {}),
        (Card.STEAL_CREW, {"in_hand": [NAMI]}, {"aboard": [NAMI]}),
        (Card.CURRENT, {}, {"current": True}),
    ],
)
def test_an_attack_is_playable_only_on_an_opponent_whom_it_can_hurt(card, fit, unfit):
    scene = holding(card, {"players": 6})
    for seat in range(6):
        scene.give(seat, **(fit if seat in (0, 2, 5) else unfit))
    assert scene.start().actions == {play(card, 2), play(card, 5)}


def test_rule_22_a_storm_stops_one_turn_s_sailing():
    scene = holding(Card.STORM).start().choose(play(Card.STORM, 1)).sail(SHIP)
    assert (scene.view.turn, scene.cell(1), scene.counted(Event.SPINS)) == (3, (7, 7), 2)
    assert scene.idle_until(6).asked == (1, Decision.SAIL)


def test_rule_22_a_storm_frees_the_island_but_it_stays_the_last_explored():
    scene = arranged({"players": 2}).give(1, cards=[Card.STORM]).start().explore(Face.BONES)
    scene.choose(play(Card.STORM, 0)).sail(SHIP)
    assert (scene.view.turn, scene.cell(0), 0 in scene.choices) == (4, (10, 7), True)
    assert 0 not in scene.idle_until(5).choices


def test_rule_22_storms_never_add_up():
    scene = mirrored(Card.STORM, storm=True)
    assert scene.idle_until(5).asked == (0, Decision.SAIL)


@pytest.mark.parametrize(
    ("reading", "asked"), [("sailing", (0, Decision.PREPARE)), ("turn", (1, Decision.SAIL))]
)
def test_reading_storm_decides_whether_the_target_still_prepares(reading, asked):
    assert holding(Card.VOUCHER, {"readings.storm": reading}, storm=True).start().asked == asked


@pytest.mark.parametrize(
    ("reading", "asked"), [("sailing", (0, Decision.PREPARE)), ("turn", (1, Decision.SAIL))]
)
def test_reading_storm_decides_whether_a_turned_storm_ends_preparing(reading, asked):
    assert mirrored(Card.STORM, {"readings.storm": reading}, berrys=3).asked == asked


@pytest.mark.parametrize(
    ("changes", "held", "taken"), [({}, 5, 2), ({}, 1, 1), ({"rewards.theft": 4}, 5, 4)]
)
def test_rule_23_steal_berrys_takes_two_or_what_is_left(changes, held, taken):
    scene = holding(Card.STEAL_BERRYS, changes).give(2, berrys=held).start()
    assert scene.choose(play(Card.STEAL_BERRYS, 2)).each("berrys") == [taken, 0, held - taken, 0]


def test_rule_24_steal_meat_takes_one():
    scene = holding(Card.STEAL_MEAT).give(3, meat=3).start().choose(play(Card.STEAL_MEAT, 3))
    assert scene.each("meat") == [1, 0, 0, 2]


def test_rule_25_steal_crew_takes_the_thief_s_choice_from_hand_after_any_mirror():
    scene = holding(Card.STEAL_CREW).give(
        2, in_hand=[ZORO, NAMI], aboard=[USOPP], cards=[Card.MIRROR]
    )
    scene.start().choose(play(Card.STEAL_CREW, 2), False)
    assert (scene.asked, scene.choices) == ((0, Decision.TAKE), {ZORO, NAMI})
    scene.choose(NAMI)
    assert (scene.in_hand(0), scene.in_hand(2), scene.view.active) == ({NAMI}, {ZORO}, 0)
    assert (scene.counted(Event.TOKENS_STOLEN), scene.counted(Event.TOKENS_FORFEITED)) == (1, 0)


def test_rule_25_a_stolen_token_already_obtained_goes_to_the_bag():
    scene = holding(Card.STEAL_CREW, aboard=[NAMI]).give(1, in_hand=[NAMI]).start()
    scene.choose(play(Card.STEAL_CREW, 1))
    assert (scene.in_hand(0), scene.in_hand(1), scene.bag) == (set(), set(), [4, 4, 3])


def test_rule_26_recruit_draws_a_token():
    scene = holding(Card.RECRUIT).rig_bag(0, NAMI).start().choose(play(Card.RECRUIT))
    assert (scene.in_hand(0), scene.bag) == ({NAMI}, [4, 4, 3])


def test_rule_26_recruit_is_not_playable_with_all_three_obtained():
    assert holding(Card.RECRUIT, in_hand=[ZORO], aboard=[USOPP, NAMI]).start().actions == set()


@pytest.mark.parametrize(("changes", "berrys"), [({}, 4), ({"rewards.voucher": 7}, 7)])
def test_rule_27_a_voucher_pays_from_the_bank(changes, berrys):
    scene = holding(Card.VOUCHER, changes).start().choose(play(Card.VOUCHER))
    assert scene.each("berrys") == [berrys, 0, 0, 0]


def test_rule_28_a_current_bars_diagonals_for_good():
    scene = holding(Card.CURRENT).start().choose(play(Card.CURRENT, 1)).idle_until(2)
    assert scene.sail(9).cell(1) == (9, 8)
    assert scene.idle_until(6).sail(9).cell(1) == (10, 10)
    assert scene.idle_until(40).each("current") == [False, True, False, False]


@pytest.mark.parametrize(
    ("lifts", "current", "playable"),
    [(False, True, False), (True, False, False), (True, True, True)],
)
def test_reading_mirror_lifts_current_decides_whether_a_mirror_is_an_action(
    lifts, current, playable
):
    scene = holding(Card.MIRROR, {"readings.mirror_lifts_current": lifts}, current=current).start()
    assert scene.actions == ({play(Card.MIRROR)} if playable else set())


def test_reading_mirror_lifts_current_turns_it_on_nobody():
    scene = holding(Card.MIRROR, {"readings.mirror_lifts_current": True}, current=True).start()
    scene.choose(play(Card.MIRROR))
    assert (any(scene.each("current")), scene.hand(0), scene.deck[-1]) == (False, [], Card.MIRROR)
    assert scene.explore(Face.BONES, 4).cell(0) == (10, 10)


def test_rule_29_an_earthquake_counts_as_a_card_drawn():
    scene = arranged().stack_deck(Card.EARTHQUAKE, Card.STORM, Card.MIRROR).start()
    scene.explore(Face.CARDS)
    assert (scene.hand(0), scene.deck) == ([Card.STORM], [Card.MIRROR, Card.EARTHQUAKE])


def test_rule_29_an_earthquake_goes_under_before_the_next_draw():
    scene = arranged().stack_deck(Card.EARTHQUAKE).start().explore(Face.CARDS)
    assert (scene.counted(Event.EARTHQUAKES), scene.deck) == (2, [Card.EARTHQUAKE])


def shaken_while_exploring(reading):
    """Seat 0 occupies island 1; seat 1 turns over island 0, and draws an Earthquake there."""
    scene = arranged({"readings.earthquake": reading}).hide(0, Secret.CARDS)
    scene.stack_deck(Card.EARTHQUAKE, Card.MIRROR).start().explore(Face.BONES, 1)
    before = scene.secrets
    scene.explore(Face.FRUIT, 0)
    assert scene.secrets != before
    assert Counter(scene.secrets) == Counter(before)
    assert scene.known == [Secret.UNKNOWN] * 12
    assert (scene.cell(0), scene.cell(1), scene.hand(1)) == ((4, 7), (10, 7), [Card.MIRROR])
    return scene


def test_reading_earthquake_contents_leaves_places_and_pawns():
    scene = shaken_while_exploring("contents")
    assert (scene.islands, scene.choices) == (ISLANDS, {*range(2, 12), SHIP})


def test_reading_earthquake_places_lays_islands_afresh_with_none_occupied_or_barred():
    scene = shaken_while_exploring("places")
    assert scene.islands != ISLANDS
    for turn in range(3, 7):
        assert scene.idle_until(turn).choices == {*range(12), SHIP}


@pytest.mark.parametrize("card", ATTACKS)
def test_rule_30_the_defender_may_decline_to_mirror(card):
    def attack(defence):
        scene = holding(card).give(1, berrys=2, meat=1, in_hand=[USOPP], cards=defence)
        return scene.start().choose(play(card, 1))

    declined, defenceless = attack([Card.MIRROR]), attack([])
    assert (declined.asked, declined.view.card, declined.view.rival) == (
        (1, Decision.MIRROR),
        card,
        0,
    )
    assert declined.choose(False).hand(1) == [Card.MIRROR]
    for field in ("berrys", "meat", "in_hand", "storm", "current"):
        assert declined.each(field) == defenceless.each(field)


@pytest.mark.parametrize(
    ("card", "field", "held", "after"),
    [
        (Card.STEAL_BERRYS, "berrys", 5, [3, 3]),
        (Card.STEAL_MEAT, "meat", 5, [4, 2]),
        (Card.CURRENT, "current", False, [True, False]),
        (Card.CURRENT, "current", True, [True, False]),
    ],
)
def test_rule_30_a_mirror_turns_the_effect_on_the_attacker(card, field, held, after):
    scene = mirrored(card, **{field: held})
    assert scene.each(field)[:2] == after
    assert +scene.counted_cards(0, Fate.MIRRORED) == {card: 1}


def test_rule_30_the_defender_picks_the_token_of_a_turned_steal_crew():
    scene = mirrored(Card.STEAL_CREW, in_hand=[ZORO, NAMI])
    assert (scene.asked, scene.choices) == ((1, Decision.TAKE), {ZORO, NAMI})
    scene.choose(ZORO)
    assert (scene.in_hand(0), scene.in_hand(1)) == ({NAMI}, {ZORO, USOPP})
    assert scene.asked == (0, Decision.SAIL)


@pytest.mark.parametrize("card", [Card.STEAL_BERRYS, Card.STEAL_MEAT, Card.STEAL_CREW])
def test_rule_30_a_turned_effect_with_nothing_to_take_does_nothing(card):
    scene = mirrored(card)
    assert scene.each("berrys") == scene.each("meat") == [0, 1, 0, 0]
    assert (scene.in_hand(0), scene.in_hand(1), scene.asked) == (set(), {USOPP}, (0, Decision.SAIL))


def test_rule_30_a_turned_storm_stops_the_attacker_s_present_turn_only():
    scene = mirrored(Card.STORM, berrys=3).choose(STOP)
    assert (scene.cell(0), scene.asked) == ((7, 7), (1, Decision.SAIL))
    assert scene.idle_until(5).choose(STOP).asked == (0, Decision.SAIL)


def test_reading_mirror_chain_false_lets_no_turned_card_be_mirrored():
    scene = holding(Card.CURRENT).give(0, cards=[Card.MIRROR]).give(1, cards=[Card.MIRROR])
    scene.start().choose(play(Card.CURRENT, 1), True)
    assert (scene.players[0].current, scene.hand(0)) == (True, [Card.MIRROR])


@pytest.mark.parametrize(
    ("answers", "meat"),
    [([1, 0], [0, 2]), ([1, 1, 0], [2, 0]), ([1, 1, 1, 0], [0, 2]), ([1, 1, 1, 1], [2, 0])],
)
def test_reading_mirror_chain_true_goes_on_until_somebody_stops_or_runs_out(answers, meat):
    scene = holding(Card.STEAL_MEAT, {**CHAIN, "players": 2, "start_meat": 1})
    scene.give(0, cards=[Card.MIRROR] * 2).give(1, cards=[Card.MIRROR] * 2).start()
    scene.choose(play(Card.STEAL_MEAT, 1))
    for number, answer in enumerate(answers):
        assert scene.asked == (1 - number % 2, Decision.MIRROR)
        scene.choose(answer)
    assert (scene.each("meat"), scene.asked) == (meat, (0, Decision.SAIL))
    assert sum(scene.each("hand_size")) == 4 - sum(answers)
