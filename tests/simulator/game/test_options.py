"""Dice, conditional steps, options and actions: scenes worked out by hand from docs/editions.md."""

import pytest

from simulator.game.choices import BUY_CARD, FIRST_ACTION, Decision
from simulator.game.events import Event
from simulator.game.turn import clock_seconds
from simulator.rules.pieces import Card
from strategies.builtin.styles import Baseline
from tests.simulator.game.editions import holding, play_new
from tests.simulator.game.scene import arranged, assert_shares, evenly, play

YES = 1
USE = play(FIRST_ACTION)


def options(**steps):
    return {f"options.{id}.do": do for id, do in steps.items()}


def test_a_die_is_fair():
    scene = holding(["you roll 4", "you gain (roll) meat"], {"players": 2})
    rolls = (play_new(each.give(0, cards=["new"])).each("meat")[0] for each in scene.deals(160))
    assert_shares(rolls, evenly([1, 2, 3, 4]))


@pytest.mark.parametrize(
    ("do", "meat"),
    [
        (["you gain (roll + 1) meat"], 1),
        (["you roll 6", "you gain (roll) meat", "you gain (roll) meat"], 10),
        (["you roll 6", "you roll 0", "you gain (roll + 1) meat"], 1),
        (["you roll (5 * players)", "you gain (roll) meat"], 16),
        (["you gain 2 meat", "if meat == 2: you gain 1 meat", "if meat == 2: you gain 9 meat"], 3),
        (["you gain 2 meat", "you gain (1 - meat) meat", "you lose (-5) meat"], 2),
        (["you gain (50 * 50) meat"], 1000),
    ],
)
def test_a_step_reads_the_table_as_it_runs(do, meat):
    assert play_new(holding(do).rig(0, "dice", 0.78)).players[0].meat == meat


def test_the_last_roll_is_anybody_s_until_the_game_ends():
    rule = {"when": "turn start", "if": "seat == 2", "do": "you gain (roll) meat"}
    scene = play_new(holding(["you roll 6"], {"house.a": rule}).rig(0, "dice", 0.78))
    assert scene.idle_until(2).each("meat") == [0, 5, 0, 0]
    assert scene.redeal(1).view.roll == 0


@pytest.mark.parametrize(
    ("step", "berrys"),
    [
        ("you gain (target.meat) berrys", [6, 0, 0, 0]),
        ("if target.meat > 1: you gain 1 berry", [2, 0, 0, 0]),
        ("you gain (you.meat + 1) berrys", [1, 0, 0, 0]),
        ("target gains (you.berrys + target.meat + players) berrys", [0, 5, 6, 7]),
        ("you gain (berrys + target.meat) berrys", [11, 0, 0, 0]),  # 1, then 3, then 7
    ],
)
def test_a_step_that_speaks_of_the_target_runs_afresh_for_each(step, berrys):
    scene = holding([step], target="others").give(1, meat=1).give(2, meat=2).give(3, meat=3)
    assert play_new(scene).each("berrys") == berrys


def test_a_mirror_turns_the_whole_step_and_its_condition():
    scene = holding(["if target.meat > meat: you steal 1 meat"], target="others")
    scene.give(0, meat=2).give(1, meat=0, cards=[Card.MIRROR]).give(2, meat=2).give(3, meat=2)
    # Seat 1 robs the attacker, who is then poor enough to rob seat 2, but no longer seat 3.
    assert play_new(scene).choose(YES).each("meat") == [2, 1, 1, 2]


def test_target_if_is_about_the_opponent_unless_it_says_you():
    scene = holding(["target gains 1 wind"], target="others", target_if="meat > you.meat")
    scene.give(0, meat=1).give(1, meat=1).give(3, meat=2)
    assert play_new(scene).each("wind") == [0, 0, 0, 1]


@pytest.mark.parametrize(("meat", "berrys"), [(0, 1), (1, 8)])
def test_do_runs_an_option_if_its_condition_holds_and_with_its_own_numbers(meat, berrys):
    option = {"if": "meat", "do": "you gain {amount} berrys", "amount": 7}
    scene = holding(["do a", "you gain {amount} berrys"], {"options.a": option}, amount=1)
    assert play_new(scene.give(0, meat=meat)).players[0].berrys == berrys


def three_ways(step="you choose c or nothing or a or b"):
    rules = options(a="you gain 1 berry", b="you gain 2 berrys", c="you gain 4 berrys")
    return holding([step], rules | {"options.c.if": "meat >= 2", "options.a.if": "meat >= 1"})


@pytest.mark.parametrize(("place", "berrys"), [(1, 0), (2, 1), (3, 2)])
def test_a_choice_is_among_the_options_whose_condition_holds(place, berrys):
    scene = play_new(three_ways().give(0, meat=1))
    assert (scene.asked, scene.choices) == ((0, Decision.CHOOSE), {1, 2, 3})
    assert scene.choose(place).players[0].berrys == berrys


@pytest.mark.parametrize(("meat", "berrys"), [(0, 0), (1, 1)])
def test_with_one_option_on_offer_it_just_happens_and_with_none_nothing_does(meat, berrys):
    rules = options(a="you gain 1 berry", c="you gain 4 berrys")
    scene = holding(["you choose c or a"], rules | {"options.c.if": "0", "options.a.if": "meat"})
    play_new(scene.give(0, meat=meat))
    assert (scene.asked, scene.players[0].berrys) == ((0, Decision.SAIL), berrys)
    assert scene.counted(Event.CHOICES) == 0


def ransom(step):
    pay = {"if": "target.berrys >= 3", "do": ["you steal 3 berrys", "you gain 1 meat"]}
    rules = {"options.pay": pay} | options(drift="target gains 1 wind")
    return holding([step], rules, target="others")


def test_each_target_chooses_in_turn_and_the_option_is_between_that_pair():
    scene = ransom("target chooses pay or drift")
    play_new(scene.give(1, berrys=3).give(2, berrys=2).give(3, berrys=5))
    assert (scene.asked, scene.view.rival) == ((1, Decision.CHOOSE), 0)
    assert scene.choose(0).asked == (3, Decision.CHOOSE)  # Seat 2 cannot pay.
    scene.choose(1)
    assert scene.each("berrys") == [3, 0, 2, 5]
    assert (scene.each("meat"), scene.each("wind")) == ([1, 0, 0, 0], [0, 0, 1, 1])


def test_after_a_mirror_the_attacker_chooses_and_the_defender_is_you():
    scene = ransom("target chooses pay or drift").give(0, berrys=3)
    play_new(scene.give(2, cards=[Card.MIRROR])).choose(YES)
    assert (scene.asked, scene.view.rival) == ((0, Decision.CHOOSE), 2)
    scene.choose(0)
    assert (scene.each("berrys"), scene.each("meat")) == ([0, 0, 3, 0], [0, 0, 1, 0])
    assert scene.each("wind") == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("step", "meat"), [("do raid", [1, 0, 0, 0]), ("if target.seat: do raid", [2, 0, 1, 0])]
)
def test_an_option_has_all_its_caller_s_targets_unless_called_for_each(step, meat):
    rules = options(raid=["you gain 1 meat", "you steal 1 berry"])
    scene = holding([step], rules, target="others").give(2, cards=[Card.MIRROR])
    for seat in range(4):
        scene.give(seat, berrys=1)
    play_new(scene).choose(YES)
    assert (scene.each("berrys"), scene.each("meat")) == ([2, 0, 2, 0], meat)


def test_an_option_s_condition_is_about_its_you_even_when_the_target_chooses():
    rules = {"options.a": {"if": "meat", "do": "you lose 1 meat"}}
    scene = holding(["target chooses a or nothing"], rules, target="next").give(1, meat=1)
    assert play_new(scene).asked == (0, Decision.SAIL)


@pytest.mark.parametrize(
    ("loop", "meat", "cut_short"),
    [
        # The card's one step, and then two a round: the thousandth is the 500th gain.
        (["you gain 1 meat", "do loop"], 500, 1),
        (["you gain 1 meat", "if 0: you gain 1 meat", "do loop"], 333, 1),
        (["you gain 1 meat", "if meat < 20: do loop"], 20, 0),
        (["you gain 1 meat", "if meat < 20: you choose loop or never"], 20, 0),
        # These nest, the first in the card's place.
        (["you gain 1 meat", "do loop", "you gain 0 meat"], 8, 1),
        (["you gain 1 meat", "if target.seat: do loop"], 8, 1),
    ],
)
def test_only_a_last_step_with_no_target_can_go_round_and_round(loop, meat, cut_short):
    never = {"options.never": {"if": "0", "do": []}} if "never" in loop[-1] else {}
    scene = play_new(holding(["do loop"], options(loop=loop) | never, target="next"))
    assert (scene.players[0].meat, scene.counted(Event.EFFECTS_CUT_SHORT)) == (meat, cut_short)
    assert scene.asked == (0, Decision.SAIL)


def test_a_step_counts_once_however_many_targets_it_has_and_each_turn_starts_afresh():
    rule = {"when": "turn start", "target": "others", "do": "do loop"}
    scene = arranged({"house.a": rule} | options(loop=["target gains 1 aim", "do loop"]))
    assert scene.start().each("aim") == [0, 500, 500, 500]
    assert scene.idle_until(2).each("aim") == [500, 500, 1000, 1000]


def with_action(rules=None, **fields):
    table = {name.rstrip("_"): value for name, value in fields.items()}
    return arranged({"actions.a": table, "prices.card": 9, "prices.meat": 9, **(rules or {})})


@pytest.mark.parametrize(
    ("fields", "rules", "uses"),
    [
        ({}, {}, 1),
        ({"per_turn": 3}, {}, 3),
        ({"per_turn": 0}, {}, 0),
        ({"per_turn": 9}, {"limits.actions": 2}, 2),
        ({"per_turn": 9, "if_": "meat < 4"}, {}, 4),
        ({"per_turn": 9, "price": 2}, {}, 2),  # What it brings waits until the next turn.
    ],
)
def test_an_action_can_be_used_so_many_times_in_a_turn(fields, rules, uses):
    scene = with_action(rules, do=["you gain 1 meat", "you gain 2 berrys"], **fields)
    scene.give(0, berrys=4).start()
    while USE in scene.actions:
        scene.choose(USE)
    assert scene.players[0].meat == uses
    assert (USE in scene.idle_until(2).actions) == (uses > 0 and "price" not in fields)


def test_an_action_s_condition_and_target_are_settled_before_its_price_is_paid():
    do = ["target gains 1 meat", "you gain (berrys) wind"]
    fields = {"if_": "berrys == 4", "target": "others", "target_if": "berrys < you.berrys"}
    scene = with_action(do=do, price=3, **fields).give(0, berrys=4).give(2, berrys=4)
    scene.give(1, berrys=3).start().choose(USE)
    assert (scene.each("meat"), scene.view.spin) == ([0, 1, 0, 1], 3 + 1)


def test_a_price_is_spent_and_no_purchase_but_berrys_that_a_step_takes_are_not_spent():
    def can_then_buy(**action):
        scene = with_action({"prices.card": 3}, **action).give(0, berrys=3).start().choose(USE)
        assert (scene.players[0].berrys, scene.counted(Event.CARDS_BOUGHT)) == (3, 0)
        return BUY_CARD in scene.actions

    assert not can_then_buy(price=1, do="you gain 1 berry")
    assert can_then_buy(do=["you lose 1 berry", "you gain 1 berry"])


@pytest.mark.parametrize(("fields", "meat"), [({}, [1, 0, 0, 0]), ({"mirror": True}, [0, 0, 1, 0])])
def test_an_action_is_an_attack_only_if_it_says_so_and_is_never_repaid(fields, meat):
    do = "if target.seat: you gain 1 meat"
    scene = with_action(do=do, target="chosen", price=2, **fields).give(0, berrys=2)
    scene.give(2, cards=[Card.MIRROR]).start().choose(play(FIRST_ACTION, 2))
    if fields:
        scene.choose(YES)
    assert (scene.each("meat"), scene.each("berrys")) == (meat, [0] * 4)


def test_the_clock_counts_actions_rolls_and_real_choices():
    do = ["you roll 6", "you roll 0", "do b", "target chooses b or nothing"]
    scene = with_action(options(b=[]), do=do, target="others").start().choose(USE, 0, 1, 1)
    assert scene.asked == (0, Decision.SAIL)
    assert sum(clock_seconds(scene.game)) == 8 + 7 + 2 * 3 + 3 * 4


def test_baseline_plays_the_edition_s_cards_then_actions_by_id_and_picks_the_first_option():
    rules = {
        "actions.b": {"do": "you choose z or nothing or y"},
        "actions.a": {"target": "chosen", "target_if": "seat != 2", "do": "target gains 1 meat"},
        "options.z": {"if": "0", "do": []},
        "options.y": {"do": []},
    }
    scene, bot, made = holding([], rules).give(0, berrys=3).stack_deck().start(), Baseline(), []
    while scene.asked[1] != Decision.SAIL and len(made) < 5:
        made.append(getattr(bot, scene.asked[1].key)(scene.view))
        scene.choose(made[-1])
    new, a, b = play(scene.card("new")), play(FIRST_ACTION, 2), play(FIRST_ACTION + 1)
    assert made == [new, a, b, 1, BUY_CARD]
