"""Each step of an effect, as docs/editions.md defines it."""

import pytest

from simulator.game.choices import BUY_CARD, BUY_MEAT, SHIP, STOP, Decision
from simulator.game.events import Event
from simulator.rules.pieces import Card, Crew, Secret
from tests.simulator.game.editions import holding, play_new
from tests.simulator.game.scene import ISLANDS, Face, Scene, arranged, assert_shares, launch, play

ZORO, USOPP, NAMI = Crew


@pytest.mark.parametrize("goods", ["berrys", "meat"])
@pytest.mark.parametrize(
    ("step", "mine", "theirs"),
    [
        ("you gain 2", 5, 4),
        ("target gains 2", 3, 6),
        ("you lose 2", 1, 4),
        ("you lose 9", 0, 4),
        ("target loses 3", 3, 1),
        ("target loses 9", 3, 0),
        ("you steal 2", 5, 2),
        ("you steal 9", 7, 0),
        ("you give 2", 1, 6),
        ("you give 9", 0, 7),
    ],
)
def test_berrys_and_meat_move_and_nobody_loses_more_than_they_hold(goods, step, mine, theirs):
    scene = holding([f"{step} {goods}", "target gains 0 wind"], target="chosen")
    play_new(scene.give(0, **{goods: 3}).give(2, **{goods: 4}), 2)
    assert scene.each(goods) == [mine, 0, theirs, 0]


@pytest.mark.parametrize("thing", ["launcher", "storm", "current"])
@pytest.mark.parametrize("before", [False, True])
@pytest.mark.parametrize(("verb", "after"), [("gains", True), ("loses", False)])
def test_a_launcher_storm_or_current_is_set_or_cleared(thing, before, verb, after):
    scene = holding([f"target {verb} {thing}"], target="chosen").give(1, **{thing: before})
    assert play_new(scene, 1).each(thing) == [False, after, False, False]


def test_cards_are_drawn_from_the_top_after_the_played_one_has_gone_under():
    scene = holding(["you gain 2 cards", "target gains 1 card"], target="chosen")
    play_new(scene.stack_deck(Card.VOUCHER, Card.MIRROR), 3)
    assert (scene.hand(0), scene.hand(3)) == ([Card.VOUCHER, Card.MIRROR], [scene.card("new")])


@pytest.mark.parametrize(
    ("step", "mine", "theirs", "deck"),
    [
        ("you lose 5 cards", [], [Card.STORM], [Card.VOUCHER]),
        ("target loses 1 card", [Card.VOUCHER], [], [Card.STORM]),
        ("you steal 2 cards", [Card.STORM, Card.VOUCHER], [], []),
        ("you give 2 cards", [], [Card.STORM, Card.VOUCHER], []),
    ],
)
def test_cards_go_under_the_deck_or_change_hands(step, mine, theirs, deck):
    scene = holding([step, "target gains 0 wind"], target="chosen").stack_deck()
    play_new(scene.give(0, cards=[Card.VOUCHER]).give(1, cards=[Card.STORM]), 1)
    assert (scene.hand(0), scene.hand(1), scene.deck[1:]) == (mine, theirs, deck)


def test_a_card_that_leaves_a_hand_is_picked_at_random():
    def stolen(scene):
        scene.give(0, cards=["new"]).give(1, cards=[Card.STORM] * 3 + [Card.VOUCHER])
        return play_new(scene, 1).hand(0)[0]

    scene = holding(["you steal 1 card"], target="chosen")
    assert_shares(map(stolen, scene.deals(400)), {Card.STORM: 0.75, Card.VOUCHER: 0.25})


def test_crew_is_drawn_from_the_bag_so_many_times():
    scene = holding(["target gains 3 crew"], target="chosen")
    scene.view.bag[ZORO] = scene.view.bag[NAMI] = 0
    play_new(scene, 1)
    assert (scene.in_hand(1), scene.bag, scene.counted(Event.TOKENS_DRAWN)) == (
        {USOPP},
        [0, 3, 0],
        3,
    )


@pytest.mark.parametrize(
    ("step", "asked", "token", "mine", "theirs", "bag"),
    [
        ("you lose", (0, Decision.GIVE_UP), ZORO, {USOPP}, {USOPP, NAMI}, [4, 2, 3]),
        ("target loses", (1, Decision.GIVE_UP), NAMI, {ZORO, USOPP}, {USOPP}, [3, 2, 4]),
        ("you steal", (0, Decision.TAKE), NAMI, {ZORO, USOPP, NAMI}, {USOPP}, [3, 2, 3]),
        ("you steal", (0, Decision.TAKE), USOPP, {ZORO, USOPP}, {NAMI}, [3, 3, 3]),
        ("you give", (0, Decision.GIVE_UP), ZORO, {USOPP}, {ZORO, USOPP, NAMI}, [3, 2, 3]),
        ("you give", (0, Decision.GIVE_UP), USOPP, {ZORO}, {USOPP, NAMI}, [3, 3, 3]),
    ],
)
def test_a_thief_or_else_its_owner_picks_a_token(step, asked, token, mine, theirs, bag):
    scene = holding([f"{step} 1 crew", "target gains 0 wind"], target="chosen")
    play_new(scene.give(0, in_hand=[ZORO, USOPP]).give(1, in_hand=[USOPP, NAMI]), 1)
    assert scene.asked == asked
    scene.choose(token)
    assert (scene.in_hand(0), scene.in_hand(1), scene.bag) == (mine, theirs, bag)


def test_tokens_aboard_are_never_lost():
    scene = play_new(holding(["you lose 3 crew"]).give(0, in_hand=[ZORO], aboard=[NAMI]))
    assert (scene.in_hand(0), scene.aboard(0)) == (set(), {NAMI})


@pytest.mark.parametrize(("draw", "hits"), [(0.54, 1), (0.56, 0)])
def test_aim_adds_points_to_the_next_launch_which_uses_it_up(draw, hits):
    rules = {"launch.chance": 0.2, "launch.floor": 0.2}
    scene = holding(["you gain 20 aim", "you gain 15 aim"], rules)
    scene.give(0, in_hand=[ZORO], launcher=True, meat=1).rig(0, "launch", draw)
    assert play_new(scene).players[0].aim == 35
    scene.choose(launch(ZORO))
    assert (scene.counted(Event.HITS), scene.players[0].aim) == (hits, 0)


def test_wind_lengthens_the_next_spin_which_uses_it_up():
    scene = play_new(holding(["you gain 2 wind", "you gain 4 wind"]))
    assert (scene.asked, scene.view.spin, scene.players[0].wind) == ((0, Decision.SAIL), 9, 0)


def test_a_storm_gained_while_preparing_stops_this_turns_sailing_and_keeps_the_wind():
    scene = holding(["you gain 2 wind", "you gain storm"]).give(0, berrys=9)
    assert BUY_MEAT in play_new(scene).actions
    scene.choose(STOP)
    assert (scene.view.active, scene.players[0].storm, scene.players[0].wind) == (1, False, 2)


def test_under_the_other_reading_that_storm_ends_preparing_too():
    scene = holding(["you gain storm"], {"readings.storm": "turn"}).give(0, berrys=9)
    assert play_new(scene).view.active == 1


def test_berrys_from_a_played_card_cannot_be_spent_until_the_next_turn():
    scene = play_new(holding(["you gain 20 berrys"]))
    assert scene.asked == (0, Decision.SAIL)
    assert BUY_CARD in scene.idle_until(5).actions


def test_the_ship_moves_clockwise():
    assert play_new(holding(["ship moves 10"])).ship == (15, 7)


def test_an_earthquake_hides_the_islands_again():
    scene = holding(["earthquake"])
    scene.view.known[0] = scene.secrets[0]
    assert set(play_new(scene).known) == {Secret.UNKNOWN}


def test_a_fight_is_settled_before_the_next_step():
    scene = holding(["you fight", "you lose 1 berry"]).rig_bag(0, NAMI)
    assert play_new(scene).asked == (0, Decision.GUESS)
    assert scene.choose(NAMI).players[0].berrys == scene.rules.rewards.fight - 1


def test_a_drawn_card_runs_to_its_end_before_the_next_step():
    cards = {
        "new": {"do": ["you gain 1 card", "you lose 3 berrys"]},
        "luck": {"when": "drawn", "do": ["you gain 5 berrys"]},
    }
    scene = play_new(holding([], {"cards": cards}).stack_deck("luck"))
    assert (scene.players[0].berrys, scene.hand(0)) == (2, [])


def test_a_win_ends_the_game_in_the_middle_of_an_effect():
    rules = {"ending": "collect", "crew.to_win": 1}
    scene = play_new(holding(["you gain 1 crew", "you gain 5 berrys"], rules))
    assert (scene.winner, scene.players[0].berrys) == (0, 0)


def test_a_face_can_turn_the_island():
    scene = arranged({"faces": {"bones": {"do": ["you turn the island"]}}}).hide(0, Secret.MEAT)
    scene.start().explore(Face.BONES)
    assert (scene.known[0], scene.players[0].meat) == (Secret.MEAT, scene.rules.rewards.meat)


def test_replacing_a_face_leaves_what_islands_hide():
    faces = {"berrys": {"do": ["you gain 1 meat"]}}
    scene = arranged({"faces": faces, "start_berrys": 0}).hide(0, Secret.BERRYS)
    scene.start().explore(Face.FRUIT)
    assert (scene.players[0].berrys, scene.players[0].meat) == (scene.rules.rewards.berrys, 0)


def only_face(*steps):
    wheel = {f"wheel.{face.key}": 0 for face in Face}
    return arranged({"faces": {"new": {"do": list(steps)}}, "start_berrys": 0, **wheel})


def test_spinning_again_nests_eight_deep_and_is_one_exploration():
    scene = only_face("you gain 1 berry", "you spin again").start().sail(0)
    assert (scene.players[0].berrys, scene.counted(Event.EXPLORATIONS)) == (8, 1)
    assert scene.counted(Event.EFFECTS_CUT_SHORT) == 1


def test_a_turn_runs_a_thousand_steps_at_most():
    scene = only_face(*["you gain 1 berry", "you spin again"] * 4).start().sail(0)
    # Every other step spins again, and those past the eighth level are counted though skipped.
    assert scene.players[0].berrys == 500
    assert scene.counted(Event.EFFECTS_CUT_SHORT) > 0
    assert scene.view.active == 1


def test_a_full_hand_draws_nothing_buys_nothing_and_sets_off_no_drawn_card():
    scene = holding(["you gain 3 cards"], {"hand_limit": 1}).give(0, berrys=9)
    scene.stack_deck(Card.MIRROR, Card.EARTHQUAKE).start()
    assert BUY_CARD not in scene.actions
    scene.choose(play(scene.card("new")))
    assert (scene.hand(0), scene.deck[0]) == ([Card.MIRROR], Card.EARTHQUAKE)
    assert BUY_CARD not in scene.actions


def test_a_card_stays_where_it_was_if_its_receivers_hand_is_full():
    scene = holding(["you give 1 card"], {"hand_limit": 2}, target="chosen")
    play_new(scene.give(0, cards=[Card.VOUCHER]).give(1, cards=[Card.STORM] * 2), 1)
    assert (scene.hand(0), scene.hand(1)) == ([Card.VOUCHER], [Card.STORM] * 2)


def test_fixed_places_stay_through_an_earthquake():
    places = [list(corner) for corner in reversed(ISLANDS)]
    rules = {"cards.new.do": "earthquake", "board.places": places, "readings.earthquake": "places"}
    scene = Scene(rules).give(0, cards=["new"])
    assert play_new(scene).islands == ISLANDS[::-1]


@pytest.mark.parametrize(
    ("second", "third", "winner"),
    [
        ({"in_hand": [ZORO], "berrys": 2}, {"aboard": [ZORO]}, 2),
        ({"in_hand": [ZORO, NAMI]}, {"aboard": [ZORO], "berrys": 1}, 2),
        ({"in_hand": [ZORO]}, {"in_hand": [ZORO]}, 1),
    ],
)
def test_when_time_is_up_progress_then_berrys_then_youth_wins(second, third, winner):
    scene = arranged({"time_up": "leader", "limits.rounds": 1, "start_berrys": 0})
    scene.give(1, **second).give(2, **third).start().idle_until(5)
    assert (scene.over, scene.winner) == (True, winner)


def test_launch_together_needs_enough_crew_and_takes_all_that_is_in_hand():
    rules = {"ending": "launch-together", "crew.kinds": 5, "crew.to_win": 2, "launch.floor": 1}
    rules |= {"launch.chance": 1, "start_launcher": True, "start_meat": 1, "start_berrys": 0}
    scene = arranged(rules).give(0, in_hand=[4]).give(1, in_hand=[ZORO, 3, 4]).start()
    assert scene.asked == (0, Decision.SAIL)
    scene.choose(SHIP, launch(3))
    assert (scene.winner, scene.aboard(1)) == (1, {ZORO, 3, 4})
