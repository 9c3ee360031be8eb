"""Steps that move pawns, and the house rules for landings, attacks and crew lost."""

import pytest

from simulator.game.choices import SHIP, Decision
from simulator.game.events import Event
from simulator.game.turn import clock_seconds
from simulator.rules.pieces import NO_ISLAND, Card, Crew, Secret
from tests.simulator.game.editions import holding, play_new
from tests.simulator.game.scene import Face, arranged, launch, play

ZORO, USOPP, NAMI = Crew
YES = 1
ALWAYS_BERRYS = {f"wheel.{face.key}": 0 for face in Face if face != Face.BERRYS}


def house(when, id="a", **fields):
    fields = {name.rstrip("_"): value for name, value in fields.items()}
    return {f"house.{id}": {"when": when, **fields}}


def appending(digit):
    """A step that writes a digit after those of your meat, to show what ran in what order."""
    return f"you gain (9 * meat + {digit}) meat"


def test_a_step_sails_and_explores_and_the_turn_s_own_sailing_still_happens():
    scene = play_new(holding(["you sail 3"], ALWAYS_BERRYS | {"spinner.faces": [1]}))
    scene.choose(0)
    assert (scene.cell(0), scene.players[0].berrys) == ((10, 7), 4)
    assert (scene.asked, scene.view.spin, scene.view.turn) == ((0, Decision.SAIL), 1, 1)
    assert 0 not in scene.choices


@pytest.mark.parametrize(("steps", "cell"), [(0, (7, 7)), (2, (9, 7))])
def test_a_step_that_sails_short_is_at_sea_and_leaves_wind_and_storm_alone(steps, cell):
    rules = house("at sea", do="you gain (wind + storm) meat")
    scene = play_new(holding([f"you sail {steps}"], rules).give(0, wind=5, storm=True)).choose(0)
    assert (scene.cell(0), scene.players[0].meat, scene.players[0].wind) == (cell, 6, 5)
    assert (scene.view.turn, scene.counted(Event.STORMED_TURNS)) == (2, 1)


def test_a_player_can_sail_and_explore_out_of_turn():
    rules = ALWAYS_BERRYS | {"cards.storm": {"target": "next", "do": "if target.seat: you sail 3"}}
    scene = arranged(rules).give(0, cards=[Card.STORM]).give(1, cards=[Card.MIRROR])
    scene.start().choose(play(Card.STORM), YES)
    assert scene.asked == (1, Decision.SAIL)
    scene.choose(2)
    assert (scene.cell(1), scene.each("berrys")) == ((7, 4), [0, 4, 0, 0])
    assert (scene.asked, 2 in scene.choices) == ((0, Decision.SAIL), False)


def test_a_swap_frees_both_islands_keeps_each_last_one_and_sets_off_nothing():
    rules = house("landing", do=[]) | house("at sea", "b", do=[]) | ALWAYS_BERRYS
    do = ["you swap places", "you spin again"]
    scene = holding(do, rules | {"players": 2, "prices.card": 9}, target="next").start()
    scene.sail(0).sail(1).choose(play(scene.card("new")))
    assert (scene.cell(0), scene.cell(1)) == ((4, 7), (10, 7))
    assert (scene.view.occupied, scene.each("last_island")) == (0, [0, 1])
    assert (scene.counted("uses_of_house_a"), scene.counted("uses_of_house_b")) == (2, 0)
    assert scene.each("berrys") == [4, 4]


@pytest.mark.parametrize("step", ["you spin again", "you turn the island"])
@pytest.mark.parametrize(
    ("when", "before", "gained"),
    [
        ("turn start", [], 4),
        ("turn start", ["earthquake"], 4),
        ("turn start", ["you swap places"], 0),
        ("turn end", [], 0),  # after a Storm's sail step
    ],
)
def test_the_island_is_the_last_one_landed_on_until_a_sail_step(step, when, before, gained):
    rules = house(when, if_="round == 2 and seat == 1", target="next", do=[*before, step])
    rules |= {"islands": {"berrys": 12, "cards": 0, "kuro": 0, "meat": 0}, "prices.card": 99}
    scene = arranged(rules | ALWAYS_BERRYS | {"readings.earthquake": "places"}).start().sail(0)
    assert scene.give(0, storm=True).idle_until(6).players[0].berrys == 4 + gained


def test_before_any_landing_there_is_no_island_to_turn_or_spin_on():
    scene = play_new(holding(["you turn the island", "you spin again"], ALWAYS_BERRYS))
    assert (scene.players[0].berrys, set(scene.known)) == (0, {Secret.UNKNOWN})


def test_landing_rules_come_before_the_wheel_and_spinning_again_is_no_landing():
    rules = house("landing", do=appending(1))
    rules["faces.berrys.do"] = [appending(2), "if meat < 100: you spin again"]
    assert arranged(ALWAYS_BERRYS | rules).start().sail(0).players[0].meat == 122


def test_cancel_spares_one_spin_and_stops_no_step_or_rule():
    rules = house("landing", if_="seat == 1", do=["do skip", appending(1), "cancel"])
    rules |= house("landing", "b", do=appending(2)) | {"options.skip.do": "cancel"}
    scene = arranged(ALWAYS_BERRYS | rules).start().sail(0).sail(1)
    assert (scene.each("meat"), scene.each("berrys")) == ([12, 2, 0, 0], [0, 4, 0, 0])
    assert (scene.counted(Event.EXPLORATIONS), scene.players[0].island) == (2, 0)
    assert sum(clock_seconds(scene.game)) == 3 * 8 + 6


@pytest.mark.parametrize(
    ("do", "goals", "berrys"),
    [
        ("you swap places", [], 0),
        ("you sail 0", [SHIP], 0),
        ("you sail 3", [4], 4),  # Only the second landing has its spin.
        (["you sail 3", "cancel"], [4], 4),
    ],
)
def test_the_wheel_is_not_spun_for_a_landing_that_you_have_left(do, goals, berrys):
    rules = house("landing", if_="not meat", target="next", do=["you gain 1 meat", "do go"])
    scene = arranged(ALWAYS_BERRYS | rules | {"options.go.do": do}).start().sail(0).choose(*goals)
    assert (scene.view.turn, scene.players[0].berrys) == (2, berrys)
    assert scene.players[0].island == (4 if berrys else NO_ISLAND)


def test_cancel_is_for_the_landing_that_set_off_its_rule():
    rules = house("landing", do=["you gain 1 meat", "if meat == 1: you sail 3", "do once"])
    rules["options.once"] = {"if": "not wind", "do": ["you gain 1 wind", "cancel"]}
    scene = arranged(ALWAYS_BERRYS | rules).start().sail(0).choose(4)
    assert (scene.players[0].berrys, scene.counted(Event.LANDINGS_CANCELLED)) == (0, 1)


PARRY = house("attacked", if_="launcher", target="attacker", do=["cancel", "target gains 1 aim"])


def test_a_target_that_cancels_is_spared_and_does_not_mirror():
    scene = holding(["target gains 1 wind", "you gain 1 meat"], PARRY, target="others")
    play_new(scene.give(2, launcher=True, cards=[Card.MIRROR]))
    assert (scene.each("wind"), scene.each("aim")) == ([0, 1, 0, 1], [1, 0, 0, 0])
    assert (scene.players[0].meat, scene.hand(2)) == (1, [Card.MIRROR])


def test_with_every_target_gone_the_other_steps_still_run():
    rules = PARRY | {"options.a.do": ["target gains 1 wind", "you gain 1 meat"]}
    scene = play_new(holding(["do a"], rules, target="next").give(1, launcher=True))
    assert (scene.each("wind"), scene.each("meat")) == ([0] * 4, [1, 0, 0, 0])


def test_a_printed_attack_can_be_cancelled():
    scene = arranged(PARRY).give(0, cards=[Card.STORM]).give(3, launcher=True)
    scene.start().choose(play(Card.STORM, 3))
    assert (scene.each("storm"), scene.deck[-1]) == ([False] * 4, Card.STORM)


def test_each_target_s_rules_come_just_before_its_mirror_and_a_turned_card_sets_off_none():
    rules = house("attacked", do="you gain 1 meat") | {"readings.mirror_chain": True}
    scene = holding(["target gains 1 aim"], rules, target="others").give(0, cards=[Card.MIRROR])
    play_new(scene.give(2, cards=[Card.MIRROR]))
    assert (scene.asked, scene.each("meat")) == ((2, Decision.MIRROR), [0, 1, 1, 0])
    scene.choose(YES, YES)
    assert (scene.each("meat"), scene.each("aim")) == ([0, 1, 1, 1], [0, 1, 1, 1])


def test_a_card_that_no_mirror_answers_is_no_attack():
    scene = holding(["target gains 1 wind"], PARRY, target="next", mirror=False)
    assert play_new(scene.give(1, launcher=True)).each("wind") == [0, 1, 0, 0]


def test_attacked_rules_do_not_nest_in_the_card_nor_have_it_tested_again():
    rules = house("attacked", do=["do deeper", "you gain 0 meat"])
    rules["options.deeper.do"] = ["you gain 1 meat", "do deeper", "you gain 0 meat"]
    scene = holding(["target gains 1 wind"], rules, target="next", target_if="meat == 0")
    assert (play_new(scene).players[1].meat, scene.players[1].wind) == (7, 1)


@pytest.mark.parametrize(
    ("step", "meat"),
    [
        ("you lose 1 crew", [1, 0]),
        ("you give 1 crew", [1, 0]),  # The receiver has it already, and loses nothing.
        ("you steal 1 crew", [0, 1]),
        ("you board 1 crew", [0, 0]),
    ],
)
def test_crew_is_lost_by_any_way_out_of_a_hand_but_aboard(step, meat):
    scene = holding([step], house("crew lost", do="you gain 1 meat"), target="next")
    assert play_new(scene.give(0, in_hand=[ZORO]).give(1, in_hand=[ZORO])).each("meat")[:2] == meat


def test_crew_lost_comes_after_each_token_has_reached_its_new_place():
    rules = house("crew lost", target="next", do=appending("target.crew"))
    scene = holding(["you give 2 crew"], rules, target="next").give(0, in_hand=[ZORO, NAMI])
    assert play_new(scene).choose(NAMI).players[0].meat == 12


def test_crew_lost_comes_before_fight_lost():
    rules = house("fight lost", do=appending(2)) | house("crew lost", "b", do=appending(1))
    scene = holding(["you fight"], rules).give(0, in_hand=[ZORO]).rig_bag(0, NAMI)
    assert play_new(scene).choose(USOPP).players[0].meat == 12


@pytest.mark.parametrize(("ending", "meat"), [("launch", 12), ("launch-together", 112)])
def test_crew_lost_comes_after_the_launch_has_used_its_aim_and_before_miss(ending, meat):
    rules = house("miss", do=appending(2)) | house("crew lost", "b", do=appending("1 + aim"))
    rules |= {"readings.miss": "bag", "ending": ending, "crew.to_win": 2}
    scene = arranged(rules).give(0, in_hand=[ZORO, NAMI], launcher=True, meat=1, aim=3)
    assert scene.rig(0, "launch", 0.99).start().choose(launch(ZORO)).players[0].meat == meat
