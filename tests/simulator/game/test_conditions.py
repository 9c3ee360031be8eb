"""Each target, quantity and `when` of an effect, and Mirrors, as docs/editions.md defines them."""

import pytest

from simulator.game.choices import BUY_CARD, SHIP, STOP, Decision
from simulator.rules.pieces import Card, Crew
from tests.simulator.game.editions import can_play_new, holding, play_new
from tests.simulator.game.scene import Face, arranged, launch, play

ZORO, USOPP, NAMI = Crew
MARK = "target gains 1 wind"


def marked(scene):
    return [seat for seat, wind in enumerate(scene.each("wind")) if wind]


@pytest.mark.parametrize(
    ("target", "only_if", "seats"),
    [
        ("others", None, [0, 1, 3, 4]),
        ("others", "berrys > 1", [0, 1, 4]),
        ("next", None, [3]),
        ("next", "seat < 3", [0]),
        ("leader", None, [4]),  # level with seat 0, which is further clockwise
        ("leader", "aboard == 0", [0]),
        ("last", None, [1]),
        ("richest", None, [0]),  # level with seat 1
        ("richest", "seat > 1", [1]),
        ("poorest", None, [3]),
    ],
)
def test_targets_are_opponents_and_a_tie_goes_clockwise(target, only_if, seats):
    rule = {"when": "game start", "if": "seat == 3", "target": target, "do": [MARK]}
    rule |= {"target_if": only_if} if only_if else {}
    scene = arranged({"players": 5, "house": {"mark": rule}, "start_berrys": 0})
    scene.give(2, berrys=9, aboard=[ZORO, NAMI]).give(3, berrys=1, in_hand=[ZORO])
    scene.give(4, berrys=2, aboard=[ZORO]).give(0, berrys=5, in_hand=[ZORO, NAMI])
    assert marked(scene.give(1, berrys=5).start()) == seats


def test_a_chosen_target_must_pass_target_if_and_is_never_you():
    scene = holding([MARK], target="chosen", target_if="meat == 0").give(2, meat=1).start()
    assert [seat for seat in range(4) if can_play_new(scene, seat)] == [1, 3]


def test_a_card_that_finds_no_target_cannot_be_played():
    assert not can_play_new(holding([MARK], target="leader", target_if="meat > 0").start())


def test_targets_are_picked_before_the_first_step_and_other_steps_run_once():
    steps = ["target loses 9 berrys", "you gain 1 meat", MARK]
    scene = holding(steps, target="others", target_if="berrys > 0")
    play_new(scene.give(1, berrys=1).give(3, berrys=1))
    assert (marked(scene), scene.players[0].meat) == ([1, 3], 1)


QUANTITIES = {
    "berrys": 7, "meat": 5, "cards": 2, "aim": 30, "wind": 9, "crew": 1, "aboard": 2,
    "obtained": 3, "launcher": 1, "storm": 1, "current": 1, "behind": 3, "seat": 1,
    "age_rank": 4, "round": 1, "players": 6,
}  # fmt: skip


@pytest.mark.parametrize(("quantity", "value"), QUANTITIES.items())
def test_each_quantity(quantity, value):
    for number in (value - 1, value, value + 1):
        rules = {"players": 6, "crew.kinds": 5}
        scene = holding(["you gain 1 meat"], rules, if_=f"{quantity} == {number}")
        scene.give(0, berrys=7, meat=5, aim=30, wind=9, age_rank=4, cards=[Card.MIRROR])
        scene.give(0, in_hand=[0], aboard=[1, 2], launcher=True, storm=True, current=True)
        scene.give(3, aboard=[0, 1, 2, 3], age_rank=1)
        assert can_play_new(scene.start()) == (number == value)


@pytest.mark.parametrize(
    ("condition", "passing"),
    [
        ("meat < 2", [1]),
        ("meat <= 2", [1, 2]),
        ("meat == 2", [2]),
        ("meat != 2", [1, 3]),
        ("meat >= 2", [2, 3]),
        ("meat > 2", [3]),
        ("meat > 1 and meat < 3", [2]),
    ],
)
def test_each_comparison(condition, passing):
    scene = holding([MARK], target="others", target_if=condition)
    assert marked(play_new(scene.give(1, meat=1).give(2, meat=2).give(3, meat=3))) == passing


def with_rule(when, rules=None, **fields):
    """A house rule that gives a meat."""
    rule = {"when": when, "do": ["you gain 1 meat"]} | fields
    return arranged({"house": {"rule": rule}, "start_berrys": 0, **(rules or {})})


def test_a_round_counts_from_one():
    scene = with_rule("turn start", **{"if": "round == 2"}).start()
    assert scene.idle_until(4).each("meat") == [0, 0, 0, 0]
    assert scene.idle_until(12).each("meat") == [1, 1, 1, 1]


def test_game_start_runs_all_of_one_seats_rules_in_the_order_of_their_ids_then_the_next_seats():
    house = {
        "b": {
            "when": "game start",
            "if": "berrys > 0",
            "target": "next",
            "do": "you give 9 berrys",
        },
        "a": {"when": "game start", "if": "round == 1", "do": "you gain 1 berry"},
    }
    assert arranged({"house": house, "start_berrys": 0}).start().each("berrys") == [4, 0, 0, 0]


def test_turn_start_comes_before_the_storm_and_its_berrys_can_be_spent():
    scene = with_rule("turn start", do=["you lose storm", "you gain 9 berrys"])
    assert BUY_CARD in scene.give(0, storm=True).start().actions
    assert scene.choose(STOP).asked == (0, Decision.SAIL)


@pytest.mark.parametrize("when", ["hit", "miss"])
@pytest.mark.parametrize(("draw", "outcome"), [(0.01, "hit"), (0.99, "miss")])
def test_hit_and_miss_follow_a_launch(when, draw, outcome):
    scene = with_rule(when).give(0, in_hand=[ZORO], launcher=True, meat=1).rig(0, "launch", draw)
    assert scene.start().choose(launch(ZORO)).players[0].meat == (when == outcome)


def test_a_hit_that_wins_sets_off_nothing():
    scene = with_rule("hit").give(0, in_hand=[ZORO], aboard=[USOPP, NAMI], launcher=True, meat=1)
    scene.rig(0, "launch", 0.01).start().choose(launch(ZORO))
    assert (scene.winner, scene.players[0].meat) == (0, 0)


@pytest.mark.parametrize("when", ["fight won", "fight lost"])
@pytest.mark.parametrize(("guess", "outcome"), [(NAMI, "fight won"), (ZORO, "fight lost")])
def test_a_fights_rules_follow_the_reward_or_the_forfeit(when, guess, outcome):
    settled = {"fight won": "berrys > 0", "fight lost": "crew == 0"}[outcome]
    scene = with_rule(when, **{"if": settled}).give(0, in_hand=[USOPP]).rig_bag(0, NAMI)
    assert scene.start().explore(Face.KURO).choose(guess).players[0].meat == (when == outcome)


def test_with_an_empty_bag_there_is_no_fight():
    scene = with_rule("fight lost")
    for token in Crew:
        scene.view.bag[token] = 0
    assert scene.start().explore(Face.KURO).players[0].meat == 0


@pytest.mark.parametrize(("when", "meat"), [("at sea", [0, 1, 0]), ("turn end", [1, 1, 1])])
def test_after_a_landing_a_turn_at_sea_and_a_stormed_turn(when, meat):
    scene = with_rule(when).give(2, storm=True).start().explore(Face.BONES).sail(SHIP)
    assert (scene.view.active, scene.each("meat")[:3]) == (3, meat)


def broadside(rules=None, **fields):
    scene = holding(["target loses 2 berrys", "you gain 1 meat"], rules, target="others", **fields)
    for seat in range(4):
        scene.give(seat, berrys=10)
    return scene.give(1, cards=[Card.MIRROR]).give(3, cards=[Card.MIRROR])


def test_each_target_may_mirror_before_the_first_step_and_changes_places_for_itself():
    scene = play_new(broadside())
    assert (scene.asked, scene.each("berrys")) == ((1, Decision.MIRROR), [10] * 4)
    assert scene.choose(True).asked == (3, Decision.MIRROR)
    scene.choose(False)
    assert (scene.each("berrys"), scene.each("meat")) == ([8, 10, 8, 8], [1, 0, 0, 0])


def test_a_chain_of_mirrors_ends_before_the_next_target_is_asked():
    scene = broadside({"readings.mirror_chain": True}).give(0, cards=[Card.MIRROR])
    assert play_new(scene).choose(True).asked == (0, Decision.MIRROR)
    assert scene.choose(True).asked == (3, Decision.MIRROR)
    assert scene.choose(True).each("berrys") == [8, 8, 8, 10]


def test_no_mirror_answers_a_card_that_says_so():
    assert play_new(broadside(mirror=False)).each("berrys") == [10, 8, 8, 8]


def test_a_gift_can_be_mirrored():
    scene = holding(["you give 1 meat"], target="chosen").give(0, meat=1)
    play_new(scene.give(1, meat=3, cards=[Card.MIRROR]), 1).choose(True)
    assert scene.each("meat") == [2, 2, 0, 0]


def test_a_table_with_a_printed_id_replaces_that_card_whole():
    scene = arranged({"cards": {"storm": {"do": "you gain 2 meat"}}, "start_berrys": 0})
    scene.give(0, cards=[Card.STORM]).start()
    assert scene.actions == {play(Card.STORM)}
    assert scene.choose(play(Card.STORM)).each("meat") == [2, 0, 0, 0]
