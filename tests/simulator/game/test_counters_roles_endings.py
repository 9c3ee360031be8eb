"""Counters, roles, secrets, named crew and endings: scenes worked out by hand."""

import pytest

from simulator.game.choices import Decision
from simulator.game.events import Event
from simulator.rules.goods import FIRST_COUNTER
from simulator.rules.pieces import Card, Crew, Secret
from tests.simulator.game.editions import holding, play_new
from tests.simulator.game.scene import Face, Scene, arranged, assert_shares, evenly, launch

ZORO, USOPP, NAMI = Crew
ROLES = {"roles": {id: {} for id in ("cook", "doctor", "sniper")}, "players": 2}


def pearls(scene):
    return [player.goods[FIRST_COUNTER] for player in scene.players]


@pytest.mark.parametrize(
    ("do", "held"),
    [
        (["you gain 1 pearl"], [4, 3, 3, 3]),
        (["target gains 9 pearls"], [3, 5, 5, 5]),
        (["you lose 9 pearls"], [0, 3, 3, 3]),
        (["you steal 1 pearl"], [5, 2, 2, 3]),
        (["you give 9 pearls"], [0, 5, 4, 3]),
        (["target loses (target.seat - you.pearls) pearls"], [3, 3, 3, 2]),
    ],
)
def test_a_counter_stays_within_its_bounds_and_none_is_moved_that_has_no_room(do, held):
    scene = holding(do, {"counters.pearls": {"start": 3, "max": 5}}, target="others")
    assert pearls(play_new(scene)) == held


def test_a_shared_counter_is_one_for_the_table_and_needs_no_owner_in_a_sum():
    do = ["target gains 2 navy", "you lose 1 navy", "target gains (navy) meat"]
    rules = {"counters.navy": {"shared": True, "start": 1, "max": 6}}
    scene = play_new(holding(do, rules, target="others"))
    assert (pearls(scene), scene.each("meat")) == ([5] * 4, [0, 5, 5, 5])
    assert pearls(scene.redeal(1)) == [1] * 4


def test_players_are_dealt_different_roles_at_random():
    deals = (tuple(scene.each("role")) for scene in Scene(ROLES).deals(180))
    assert_shares(deals, evenly((a, b) for a in range(3) for b in range(3) if a != b))


def test_a_role_is_a_quantity_and_dealing_roles_changes_no_other_luck():
    rule = {"when": "game start", "do": "you gain (cook + 2 * doctor + 4 * sniper) meat"}
    scene, printed = Scene(ROLES | {"house.a": rule}), Scene({"players": 2})
    assert scene.give(0, role=2).give(1, role=0).start().each("meat") == [4, 1]
    assert (scene.deck, scene.islands, scene.ship) == (printed.deck, printed.islands, printed.ship)


@pytest.mark.parametrize(
    ("quantity", "value"),
    [("distance", 5), ("progress", 3), ("has_zoro", 1), ("has_usopp", 0), ("has_nami", 1)],
)
def test_a_quantity(quantity, value):
    scene = holding([f"you gain ({quantity}) meat"])
    scene.give(0, in_hand=[ZORO], aboard=[NAMI], at=(2, 2), current=True)  # The ship is at (7,-1).
    assert play_new(scene).players[0].meat == value


def test_new_secrets_add_islands_and_a_replaced_one_keeps_its_three():
    secrets = {id: {"do": []} for id in ("chest", "kuro", "wreck")}
    scene = Scene({"secrets": secrets, "islands.wreck": 2})
    assert sorted(scene.secrets) == [*[0] * 3, *[1] * 3, *[2] * 3, *[3] * 3, 5, 6, 6]


@pytest.mark.parametrize(("secret", "meat"), [(Secret.BERRYS, [2, 0]), (5, [0, 3])])
def test_turning_an_island_runs_its_secret_and_shows_it(secret, meat):
    chest = {"target": "next", "do": "target gains 3 meat"}
    secrets = {"berrys": {"do": "you gain 2 meat"}, "chest": chest}
    scene = arranged({"secrets": secrets, "islands.meat": 2, "players": 2}).hide(0, secret)
    scene.start().explore(Face.FRUIT)
    assert (scene.each("meat"), scene.each("berrys"), scene.known[0]) == (meat, [0, 0], secret)


def test_islands_that_lie_face_up_stay_so_after_an_earthquake():
    scene = holding(["earthquake"], {"board.face_up": True})
    before = scene.secrets
    assert scene.known == before
    assert play_new(scene).known == scene.secrets != before


def test_a_text_or_a_name_replaces_nothing():
    rules = {"cards.voucher.text": "Take {rewards.voucher}.", "secrets.meat.name": "Feast"}
    effects = Scene(rules).effects
    assert effects.cards[Card.VOUCHER].text == "Take 4."
    assert not any(effect.designed for effect in effects.all)


@pytest.mark.parametrize(
    ("mine", "theirs", "in_hand", "left"),
    [([], [], {NAMI}, 1), ([NAMI], [], set(), 1), ([], [NAMI], {NAMI}, 0)],
)
def test_a_named_token_is_recruited_unless_it_is_obtained(mine, theirs, in_hand, left):
    scene = holding(["you recruit nami"], {"players": 2})
    play_new(scene.give(0, aboard=mine).give(1, in_hand=theirs))
    assert (scene.in_hand(0), scene.bag) == (in_hand, [2, 2, left])


def test_a_recruit_needs_the_token_in_the_bag_and_can_win_a_collection():
    rules = {"ending": "collect", "crew.to_win": 1}
    scene = holding(["target recruits usopp"], rules, target="next")
    scene.view.bag[USOPP] = 0
    assert not play_new(scene).over
    assert play_new(scene.redeal(1).give(0, cards=["new"])).winner == 1


@pytest.mark.parametrize(
    ("rules", "number", "aboard", "winner"),
    [
        ({}, 1, {ZORO}, None),
        ({}, 9, {ZORO, USOPP, NAMI}, 0),
        ({"crew.to_win": 2}, 3, {ZORO, USOPP}, 0),
        ({"ending": "own", "time_up": "leader"}, 3, {ZORO, USOPP, NAMI}, None),
    ],
)
def test_the_first_tokens_go_aboard_one_at_a_time_with_no_hit(rules, number, aboard, winner):
    on_hit = {"house.a": {"when": "hit", "do": "you gain 1 meat"}}
    scene = holding([f"you board {number} crew"], rules | on_hit).give(0, in_hand=Crew, aim=5)
    play_new(scene)
    assert (scene.aboard(0), scene.winner) == (aboard, winner)
    assert (scene.players[0].meat, scene.players[0].aim, scene.counted(Event.HITS)) == (0, 5, 0)


@pytest.mark.parametrize(("step", "winner"), [("you win", 0), ("if target.meat: target wins", 2)])
def test_a_win_ends_the_game_at_once(step, winner):
    scene = holding([step, "you gain 1 meat"], target="others").give(2, meat=1).give(3, meat=1)
    assert (play_new(scene).winner, scene.players[0].meat, scene.over) == (winner, 0, True)


def test_under_an_own_ending_the_third_hit_wins_nothing():
    rule = {"when": "turn end", "if": "aboard == 3", "do": "you win"}
    scene = arranged({"ending": "own", "house.a": rule}).rig(0, "launch", 0.01)
    scene.give(0, in_hand=[NAMI], aboard=[ZORO, USOPP], launcher=True, meat=1).start()
    assert (scene.choose(launch(NAMI)).asked, len(scene.aboard(0))) == ((0, Decision.SAIL), 3)
    assert scene.idle_until(2).winner == 0


def scored(**fields):
    """Progress is -2, -1, -7 and -4, though seat 2 has the most crew."""
    rules = {"progress": "-aim", "time_up": "leader", "limits.rounds": 1}
    scene = holding(rules=rules, **fields).give(2, aboard=[ZORO])
    for seat, aim in enumerate([2, 1, 7, 4]):
        scene.give(seat, aim=aim)
    return play_new(scene)


@pytest.mark.parametrize(("target", "meat"), [("leader", [1, 9, 0, 0]), ("last", [1, 0, 3, 0])])
def test_progress_decides_the_leader_the_last_who_is_behind_and_who_wins_on_time(target, meat):
    do = ["you gain (behind) meat", "target gains (10 + target.progress) meat"]
    scene = scored(do=do, target=target)
    assert (scene.each("meat"), scene.idle_until(5).winner) == (meat, 1)
