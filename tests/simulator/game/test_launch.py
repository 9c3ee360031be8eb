"""Rules 31 to 34: launches, the three endings, and unfinished games."""

import pytest

from simulator.game.choices import BUY_LAUNCHER, Decision
from simulator.game.events import Event
from simulator.rules.pieces import Card, Crew
from tests.simulator.game.scene import Face, arranged, launch, play

ZORO, USOPP, NAMI = Crew
HIT, MISS = 0.01, 0.99
TOGETHER, COLLECT = {"ending": "launch-together"}, {"ending": "collect"}


def equipped(changes=None, luck=HIT, **fields):
    fields = {"launcher": True, "meat": 3, "in_hand": [ZORO, NAMI], **fields}
    return arranged(changes).give(0, **fields).rig(0, "launch", luck)


def test_rule_31_any_token_in_hand_can_be_launched():
    assert equipped(meat=1).start().actions == {launch(ZORO), launch(NAMI)}


@pytest.mark.parametrize(
    ("changes", "lack"),
    [({}, {"launcher": False}), ({}, {"meat": 0}), ({}, {"in_hand": []}), ({"launch.meat": 4}, {})],
)
def test_rule_31_a_launch_needs_a_launcher_a_token_and_meat(changes, lack):
    assert equipped(changes, **lack).start().actions == set()


@pytest.mark.parametrize("luck", [HIT, MISS])
@pytest.mark.parametrize(
    ("changes", "left"), [({}, 2), ({"launch.meat": 3}, 0), ({"launch.meat": 0}, 3)]
)
def test_rule_31_the_meat_is_spent_hit_or_miss(changes, left, luck):
    assert equipped(changes, luck).start().choose(launch(ZORO)).players[0].meat == left


def test_rule_31_a_turn_allows_one_launch():
    scene = equipped().start().choose(launch(ZORO))
    assert scene.actions == set()
    assert scene.idle_until(5).actions == {launch(NAMI)}


def test_rule_31_a_turn_can_be_allowed_more_launches():
    scene = equipped({"launch.per_turn": 2}, MISS).start()
    assert scene.choose(launch(ZORO), launch(NAMI)).actions == set()


@pytest.mark.parametrize(
    ("changes", "pawn", "chance"),
    [
        ({}, {"at": (0, 0)}, 0.8),
        ({}, {"at": (4, 2)}, 0.6),
        ({}, {"at": (4, 4), "current": True}, 0.6),
        ({}, {"at": (3, 13)}, 0.15),
        ({"launch.falloff": 0.1}, {"at": (14, 14)}, 0.1),
        ({"launch.chance": 0.5, "launch.falloff": 0.02}, {"at": (7, 7)}, 0.36),
        ({"launch.floor": 0.7}, {"at": (7, 7)}, 0.7),
    ],
)
def test_rule_32_the_chance_of_a_hit_falls_with_distance_to_the_berth(changes, pawn, chance):
    for luck, aboard in ((chance - 0.003, {NAMI}), (chance + 0.003, set())):
        scene = equipped(changes, luck, **pawn)
        scene.moor(0)
        scene.start().choose(launch(NAMI))
        assert (scene.aboard(0), scene.in_hand(0)) == (aboard, {ZORO, NAMI} - aboard)


@pytest.mark.parametrize(
    ("changes", "kept", "bag"),
    [
        ({"readings.miss": "keep"}, {ZORO, USOPP, NAMI}, [3, 3, 3]),
        ({"readings.miss": "bag"}, {ZORO, NAMI}, [3, 4, 3]),
        ({"readings.miss": "keep", **TOGETHER}, {ZORO, USOPP, NAMI}, [3, 3, 3]),
        ({"readings.miss": "bag", **TOGETHER}, set(), [4, 4, 4]),
    ],
)
def test_reading_miss_decides_where_a_missed_token_goes(changes, kept, bag):
    scene = equipped(changes, MISS, in_hand=Crew).start().choose(launch(USOPP))
    assert (scene.in_hand(0), scene.bag, scene.over) == (kept, bag, False)


@pytest.mark.parametrize("luck", [HIT, MISS])
@pytest.mark.parametrize(("reading", "kept"), [("kept", True), ("spent", False)])
def test_reading_launcher_decides_whether_a_launch_uses_it_up(reading, kept, luck):
    scene = equipped({"readings.launcher": reading}, luck, berrys=5).start().choose(launch(ZORO))
    assert (scene.players[0].launcher, BUY_LAUNCHER in scene.actions) == (kept, not kept)


def test_rule_33_ending_launch_is_won_by_the_third_token_aboard():
    assert not equipped(aboard=[USOPP]).start().choose(launch(NAMI)).over
    scene = equipped(in_hand=[NAMI], aboard=[ZORO, USOPP]).start().choose(launch(NAMI))
    assert (scene.over, scene.winner, scene.counted(Event.SPINS)) == (True, 0, 0)


def test_rule_33_ending_launch_together_needs_all_three_in_hand():
    assert equipped(TOGETHER).start().actions == set()


def test_rule_33_ending_launch_together_is_won_by_one_hit():
    scene = equipped(TOGETHER, in_hand=Crew).start().choose(launch(ZORO))
    assert (scene.winner, scene.aboard(0), scene.players[0].meat) == (0, set(Crew), 2)
    assert scene.counted(Event.LAUNCHES) == 1


@pytest.mark.parametrize(
    ("ending", "winner"), [("collect", 0), ("launch", None), ("launch-together", None)]
)
def test_rule_33_only_ending_collect_is_won_by_three_tokens_in_hand(ending, winner):
    scene = arranged({"ending": ending}).give(0, in_hand=[ZORO, NAMI]).rig_bag(0, USOPP).start()
    scene.explore(Face.FLAG)
    assert (scene.in_hand(0), scene.winner, scene.over) == (set(Crew), winner, winner == 0)


def test_rule_33_under_ending_collect_nobody_launches():
    assert equipped(COLLECT).start().actions == set()


@pytest.mark.parametrize("forfeit", ["loser", "kuro", "random"])
def test_rule_33_kuro_can_win_out_of_turn(forfeit):
    scene = arranged({**COLLECT, "readings.forfeit": forfeit})
    scene.give(0, in_hand=[USOPP]).give(1, in_hand=[ZORO, NAMI]).rig_bag(0, ZORO).start()
    scene.explore(Face.KURO).choose(NAMI)
    assert (scene.over, scene.winner, scene.view.turn) == (True, 1, 1)


def test_rule_33_a_mirror_can_win_out_of_turn():
    scene = arranged(COLLECT).give(0, in_hand=[USOPP], cards=[Card.STEAL_CREW])
    scene.give(2, in_hand=[ZORO, NAMI], cards=[Card.MIRROR]).start()
    scene.choose(play(Card.STEAL_CREW, 2), True)
    assert (scene.over, scene.winner, scene.counted(Event.SPINS)) == (True, 2, 0)


def test_rule_34_a_game_is_unfinished_once_its_last_round_is_played():
    scene = arranged({"limits.rounds": 2}).start()
    assert (scene.idle_until(8).over, scene.asked) == (False, (3, Decision.SAIL))
    assert (scene.idle_until(9).over, scene.winner, scene.view.turn) == (True, None, 8)


def test_rule_34_the_very_last_turn_can_still_win():
    scene = arranged({**COLLECT, "limits.rounds": 1}).give(3, in_hand=[ZORO, NAMI])
    assert scene.rig_bag(3, USOPP).start().idle_until(4).explore(Face.FLAG).winner == 3


def test_rule_34_length_counts_stormed_turns_and_the_winning_one():
    scene = arranged(COLLECT).give(0, storm=True).give(1, storm=True).give(2, in_hand=[ZORO, NAMI])
    scene.rig_bag(2, USOPP).start().explore(Face.FLAG)
    assert (scene.winner, scene.view.turn, scene.counted(Event.TURNS)) == (2, 3, 3)
