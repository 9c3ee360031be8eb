"""Rules 12 to 21: the wheel, and fights."""

import pytest

from simulator.game.choices import BUY_CARD, Decision
from simulator.game.events import Event
from simulator.game.explore import spin_wheel
from simulator.rules.pieces import Card, Crew, Secret
from tests.simulator.game.scene import Face, Scene, arranged, assert_shares, evenly

ZORO, USOPP, NAMI = Crew


def holdings(scene):
    fields = ("berrys", "meat", "hand_size", "in_hand")
    return [scene.each(field) for field in fields], scene.ship, scene.known, scene.bag


def with_empty_bag():
    return arranged({"players": 2}).give(0, in_hand=Crew).give(1, in_hand=Crew)


def lose_fight(scene):
    return scene.rig_bag(0, ZORO).start().explore(Face.KURO).choose(NAMI)


@pytest.mark.parametrize("weights", [[1] * 7, [0, 0.5, 3, 1, 0, 2, 0]])
def test_the_wheel_follows_its_weights(weights):
    scene = Scene({f"wheel.{face.key}": weights[face] for face in Face})
    chances = {face: weights[face] / sum(weights) for face in Face}
    assert_shares((spin_wheel(scene.game, 0) for _ in range(7000)), chances)


@pytest.mark.parametrize(("changes", "berrys"), [({}, 4), ({"rewards.berrys": 9}, 9)])
def test_rule_12_berrys_are_gained_and_the_turn_ends(changes, berrys):
    scene = arranged(changes).start().explore(Face.BERRYS)
    assert (scene.each("berrys"), scene.view.active) == ([berrys, 0, 0, 0], 1)


def test_rule_13_bones_give_nothing():
    scene = arranged().start()
    before = holdings(scene)
    assert holdings(scene.explore(Face.BONES)) == before
    assert scene.counted(Event.WHEEL_BONES) == 1


@pytest.mark.parametrize(("changes", "drawn"), [({}, 2), ({"rewards.cards": 3}, 3)])
def test_rule_14_cards_come_from_the_top_of_the_deck(changes, drawn):
    deck = [Card.STORM, Card.VOUCHER, Card.MIRROR, Card.CURRENT]
    scene = arranged(changes).stack_deck(*deck).start().explore(Face.CARDS)
    assert (scene.hand(0), scene.deck) == (deck[:drawn], deck[drawn:])


@pytest.mark.parametrize("deck", [[], [Card.STORM]])
def test_rule_14_an_empty_deck_gives_none(deck):
    scene = arranged().stack_deck(*deck).start().explore(Face.CARDS)
    assert (scene.hand(0), scene.deck) == (deck, [])


def test_rule_15_the_flag_draws_a_token_to_keep():
    scene = arranged().rig_bag(0, USOPP).start().explore(Face.FLAG)
    assert (scene.in_hand(0), scene.bag) == ({USOPP}, [4, 3, 4])


@pytest.mark.parametrize("place", ["in_hand", "aboard"])
def test_rule_15_a_token_already_obtained_goes_back(place):
    scene = arranged().give(0, **{place: [USOPP]}).rig_bag(0, USOPP).start()
    before = holdings(scene)
    assert holdings(scene.explore(Face.FLAG)) == before
    assert scene.counted(Event.TOKENS_RETURNED) == 1


def test_rule_15_an_empty_bag_gives_nothing():
    scene = with_empty_bag().start().explore(Face.FLAG)
    assert (scene.bag, scene.counted(Event.EMPTY_BAG)) == ([0, 0, 0], 1)


def test_rule_15_every_token_in_the_bag_is_equally_likely():
    drawn = []
    for scene in Scene({"players": 3, "spinner.faces": [20]}).deals(400):
        scene.give(1, in_hand=[ZORO, USOPP]).give(2, in_hand=[ZORO]).start().explore(Face.FLAG)
        drawn += scene.in_hand(0)
    assert_shares(drawn, {ZORO: 1 / 6, USOPP: 2 / 6, NAMI: 3 / 6})


@pytest.mark.parametrize(
    ("secret", "changes", "gains"),
    [
        (Secret.BERRYS, {}, (4, 0, 0)),
        (Secret.BERRYS, {"rewards.berrys": 7}, (7, 0, 0)),
        (Secret.CARDS, {}, (0, 2, 0)),
        (Secret.CARDS, {"rewards.cards": 3}, (0, 3, 0)),
        (Secret.MEAT, {}, (0, 0, 1)),
        (Secret.MEAT, {"rewards.meat": 5}, (0, 0, 5)),
    ],
)
def test_rule_16_the_fruit_gives_what_the_island_hides(secret, changes, gains):
    scene = arranged(changes).hide(2, secret).stack_deck(*[Card.MIRROR] * 5).start()
    me = scene.explore(Face.FRUIT, 2).players[0]
    assert (me.berrys, me.hand_size, me.meat) == gains


def test_rule_16_an_island_that_hides_kuro_starts_a_fight():
    scene = arranged().hide(0, Secret.KURO).start().explore(Face.FRUIT)
    assert scene.asked == (0, Decision.GUESS)


def test_rule_16_everyone_sees_the_island_and_it_keeps_its_secret():
    scene = arranged(spin=20).hide(0, Secret.MEAT).start().explore(Face.FRUIT)
    assert scene.known == [Secret.MEAT] + [Secret.UNKNOWN] * 11
    assert scene.idle_until(6).explore(Face.FRUIT).each("meat") == [1, 1, 0, 0]


def test_rule_17_the_ship_moves_one_berth_clockwise():
    scene = arranged(spin=20).start()
    berths = [scene.explore(Face.SHIP, island).ship for island in range(8)]
    assert berths == [(15, -1), (15, 7), (15, 15), (7, 15), (-1, 15), (-1, 7), (-1, -1), (7, -1)]


def test_rule_18_kuro_asks_the_explorer_for_a_guess():
    scene = arranged().start().explore(Face.KURO)
    assert (scene.asked, scene.choices) == ((0, Decision.GUESS), set(Crew))


@pytest.mark.parametrize(
    ("berrys", "ages", "kuro"),
    [
        ([0, 5, 2, 3], [1, 2, 4, 3], 2),
        ([9, 1, 1, 1], [2, 4, 3, 1], 3),
        ([0, 0, 7, 0], [1, 3, 2, 4], 1),
        ([0, 1, 1, 1, 1, 0], [1, 2, 3, 4, 5, 6], 5),
    ],
)
def test_rule_19_the_poorest_opponent_plays_kuro_and_on_a_tie_the_youngest(berrys, ages, kuro):
    scene = arranged({"players": len(ages)}).give(0, in_hand=[USOPP])
    for seat, age in enumerate(ages):
        scene.give(seat, berrys=berrys[seat], age_rank=age)
    assert lose_fight(scene).in_hand(kuro) == {USOPP}


@pytest.mark.parametrize("guess", Crew)
def test_rule_20_the_guess_sees_the_whole_bag_and_the_token_goes_back(guess):
    scene = arranged().rig_bag(0, USOPP).start().explore(Face.KURO)
    assert scene.bag == [4, 4, 4]
    assert scene.choose(guess).bag == [4, 4, 4]
    assert scene.counted(Event.FIGHTS_WON) == (guess == USOPP)


def test_rule_20_an_empty_bag_means_no_fight():
    scene = with_empty_bag().start().explore(Face.KURO)
    assert (scene.asked, scene.counted(Event.FIGHTS)) == ((1, Decision.SAIL), 0)


@pytest.mark.parametrize(("changes", "prize"), [({}, 4), ({"rewards.fight": 6}, 6)])
def test_rule_21_a_right_guess_wins_berrys_from_the_bank(changes, prize):
    scene = arranged({"start_berrys": 3, **changes}).give(0, in_hand=[ZORO]).rig_bag(0, NAMI)
    scene.start().explore(Face.KURO).choose(NAMI)
    assert (scene.each("berrys"), scene.in_hand(0)) == ([3 + prize, 3, 3, 3], {ZORO})
    assert scene.actions == {BUY_CARD}


def test_rule_21_with_no_token_in_hand_kuro_gets_nothing_and_crew_aboard_is_safe():
    scene = lose_fight(arranged().give(0, berrys=2, aboard=[USOPP]))
    assert (scene.aboard(0), scene.in_hand(1), scene.each("berrys")) == (
        {USOPP},
        set(),
        [2, 0, 0, 0],
    )
    assert scene.view.active == 1


@pytest.mark.parametrize("place", ["in_hand", "aboard"])
def test_rule_21_a_token_that_kuro_has_obtained_goes_to_the_bag(place):
    scene = lose_fight(arranged().give(0, in_hand=[USOPP]).give(1, **{place: [USOPP]}))
    assert (scene.in_hand(0), scene.bag) == (set(), [4, 3, 4])
    assert scene.in_hand(1) == ({USOPP} if place == "in_hand" else set())


@pytest.mark.parametrize(
    ("reading", "asked"), [("loser", (0, Decision.GIVE_UP)), ("kuro", (1, Decision.TAKE))]
)
def test_reading_forfeit_decides_who_picks_the_token_of_rule_21(reading, asked):
    scene = arranged({"readings.forfeit": reading}).give(0, in_hand=[ZORO, NAMI], aboard=[USOPP])
    assert (lose_fight(scene).asked, scene.choices) == (asked, {ZORO, NAMI})
    scene.choose(NAMI)
    assert (scene.in_hand(0), scene.in_hand(1), scene.view.active) == ({ZORO}, {NAMI}, 1)
    assert (scene.counted(Event.TOKENS_FORFEITED), scene.counted(Event.TOKENS_STOLEN)) == (1, 0)


def test_reading_forfeit_random_picks_by_lot():
    lost = []
    for scene in Scene({"players": 2, "readings.forfeit": "random", "spinner.faces": [20]}).deals(
        300
    ):
        assert lose_fight(scene.give(0, in_hand=[ZORO, NAMI])).asked == (1, Decision.SAIL)
        lost += scene.in_hand(1)
    assert len(lost) == 300
    assert_shares(lost, evenly([ZORO, NAMI]))
