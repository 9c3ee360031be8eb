"""How the expert chooses. Under other rules it is lent the printed net, to save learning."""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from math import comb
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

import vm_sim
from simulator.engine.arm_player import ArmPlayer
from simulator.engine.chunks import play_chunk
from simulator.game.choices import BUY_CARD, BUY_LAUNCHER, BUY_MEAT, STOP, Decision
from simulator.records.arms import lineup_arm, one_against
from simulator.records.tallies import merge
from simulator.rules.building import load_rules
from simulator.rules.pieces import Card, Crew
from strategies.builtin import version_of
from strategies.builtin.expert.binding import Evaluator
from strategies.builtin.expert.features import CARD, OUTPUT
from strategies.builtin.expert.network import weights_of
from strategies.loading.binding import bind
from strategies.loading.bot_files import from_toml_file
from strategies.loading.entrants import builtin
from strategies.loading.trainer import shipped_net
from tests.leaks import assert_nothing_leaks
from tests.plain_games import plain_game
from tests.random_editions import legal_editions
from tests.random_rules import legal_rules
from tests.released.format_2.observing import FILES
from tests.simulator.game.scene import arranged, launch, play

SEED = 5
PRINTED = load_rules(None)


def expert():
    return replace(builtin("expert"), net=shipped_net())


def table(rules):
    return lineup_arm("test", rules, [expert()])


def values(scene):
    return Evaluator(shipped_net()).values(scene.start().view)


def test_a_new_shipped_net_needs_a_new_version():
    """Or a resumed run would go on with another player."""
    assert (version_of("expert"), shipped_net().digest) == (3, "7061a0b15d741827a339")
    assert not shipped_net().exam.failed


@settings(max_examples=12, derandomize=True, database=None, deadline=None)
@given(rules=legal_rules() | legal_editions())
def test_choices_are_legal_leak_nothing_and_are_the_same_compiled_or_not(rules):
    arm = table(rules)
    play_chunk(arm, SEED, range(30), bind)  # The driver raises at an illegal choice.
    expected = list(islice(plain_game(arm, SEED, 1).play_out(), 12))
    assert list(islice(ArmPlayer(arm, SEED, bind).choices(1), 12)) == expected
    assert_nothing_leaks(arm, games=1)


def test_it_wins_31_percent_against_three_champions():
    games, arm = 8_000, one_against("test", PRINTED, expert(), builtin("champion"))
    rate = play_chunk(arm, SEED, range(games), bind).tallies["bot_wins"][:, 0].sum() / games
    assert rate - 2 * (rate * (1 - rate) / games) ** 0.5 > 0.31


def test_a_launch_for_the_win_is_worth_its_chance_and_a_little_more():
    def worth(chance):
        scene = arranged({"launch.chance": chance, "launch.falloff": 0})
        scene.give(0, in_hand=[Crew.NAMI], aboard=[Crew.ZORO, Crew.USOPP], launcher=True, meat=1)
        return values(scene)[launch(Crew.NAMI)]

    assert worth(1) == pytest.approx(1)
    assert 0.6 < worth(0.6) < 1


def test_a_draw_from_the_bag_is_weighed_token_by_token():
    """Of the ten tokens left, the four Namis win at once."""
    scene = arranged({"ending": "collect"})
    scene.give(0, in_hand=[Crew.ZORO, Crew.USOPP], cards=[Card.RECRUIT])
    worth = values(scene)[play(Card.RECRUIT)]
    without = arranged({"ending": "collect", "rewards.voucher": 0})
    without.give(0, in_hand=[Crew.ZORO, Crew.USOPP], cards=[Card.VOUCHER])
    assert worth == pytest.approx(0.4 + 0.6 * values(without)[play(Card.VOUCHER)])


def test_an_attack_allows_for_the_odds_of_a_mirror():
    """Unanswered, the theft wins. Mirrored, it loses: 4 of the 31 unseen cards are Mirrors."""
    scene = arranged({"ending": "collect"})
    scene.give(0, in_hand=[Crew.ZORO, Crew.USOPP], cards=[Card.STEAL_CREW])
    scene.give(1, in_hand=[Crew.NAMI, Crew.USOPP], cards=[Card.STORM] * 3)
    no_mirror = comb(27, 3) / comb(31, 3)
    assert values(scene)[play(Card.STEAL_CREW, 1)] == pytest.approx(no_mirror)


def test_a_card_is_bought_for_what_the_deck_holds():
    """A drawn card that wins makes 12 of the deck's 48."""
    card = {"cards.jackpot.when": "drawn", "cards.jackpot.do": ["you gain 12 crew"]}
    scene = arranged({"ending": "collect", "crew.to_win": 1, "deck.jackpot": 12, **card})
    assert 0.25 < values(scene.give(0, berrys=3))[BUY_CARD] < 0.75
    empty = {f"deck.{card.key}": 0 for card in Card}
    scene = arranged({"ending": "collect", "crew.to_win": 1, **empty, **card})
    assert values(scene.give(0, berrys=3))[BUY_CARD] == pytest.approx(1)


@pytest.mark.parametrize(
    ("steps", "helps"),
    [
        (["you gain 2 crew", "you gain 5 berrys"], True),
        (["you gain 3 cards"], True),
        (["you lose 1 crew", "you lose launcher"], False),
        (["you lose 3 meat", "you lose 9 berrys"], False),
    ],
)
def test_it_knows_what_a_new_card_does_without_learning(steps, helps):
    scene = arranged({"cards.new.do": steps})
    worth = values(scene.give(0, cards=["new"], in_hand=[0], meat=2, berrys=2, launcher=True))
    assert (worth[play(scene.card("new"))] > worth[STOP]) == helps


def test_it_tries_a_new_card_before_it_has_learned_anything_of_it():
    arm = table(load_rules({"cards.jackpot.do": "you win", "deck.jackpot": 4}))
    tallies = play_chunk(arm, SEED, range(100), bind).tallies
    assert tallies["cards.jackpot.played"].sum() > 90


def test_it_plays_no_harmful_card_to_be_rid_of_it():
    """This net dreads the new card far more than the loss of a Berry."""
    scene = arranged({"cards.curse.do": ["you lose 1 berry"]})
    weights = weights_of(shipped_net()).copy()
    weights[CARD + scene.card("curse")] = -10 * weights[OUTPUT]
    evaluator = Evaluator(replace(shipped_net(), weights=weights.tobytes()))
    worth = evaluator.values(scene.give(0, cards=["curse"], berrys=2).start().view)
    assert worth[play(scene.card("curse"))] < worth[STOP] < 0.2


@pytest.mark.parametrize("earlier", [True, False])
def test_the_choice_that_it_makes_is_the_one_that_it_values_most(earlier):
    """A net of an earlier release tries every choice. Today's passes over the unpromising."""
    bot = FILES / "master.toml" if earlier else "expert"
    evaluator = Evaluator(from_toml_file(bot).net if earlier else shipped_net())
    losses, seen = [], set()
    for number in range(3):
        game = vm_sim.Game(seed=SEED, game=number, bots=[bot])
        while not game.over:
            worth, made = evaluator.values(game.view), game.ask()
            assert list(worth) == game.choices and all(0 <= each <= 1 for each in worth.values())
            losses.append(max(worth.values()) - worth[made])
            seen.add(game.view.decision)
            game.play(made)
    assert {Decision.PREPARE, Decision.SAIL, Decision.GUESS} <= seen
    assert np.mean(losses) <= (0 if earlier else 0.0003)


def test_it_buys_gear_for_the_launch_that_follows():
    scene = arranged({"launch.chance": 1, "launch.falloff": 0})
    worth = values(scene.give(0, in_hand=[Crew.NAMI], aboard=[Crew.ZORO, Crew.USOPP], berrys=9))
    assert worth[BUY_MEAT] == worth[BUY_LAUNCHER] == 1 > worth[BUY_CARD]


FACES = ("berrys", "bones", "cards", "flag", "fruit", "ship", "kuro")
GAMBLE = {
    "players": 2,
    "counters.pot.start": 1,
    "house.bet.when": "turn start",
    "house.bet.target": "next",
    "house.bet.do": "you choose push or bank",
    "options.push.do": [
        "you roll 4",
        "if roll == 1: target wins",
        "you gain 2 pot",
        "you choose push or bank",
    ],
    "options.bank.do": ["you roll 10", "if roll <= pot: you win", "target wins"],
}


def test_it_stops_a_gamble_where_the_arithmetic_says():
    """To bank wins pot / 10. To push once more wins 3/4 of (pot + 2) / 10: more, below 6."""
    push, bank, evaluator = 0, 1, Evaluator(shipped_net())
    for pot in (1, 3, 5, 7, 9):
        game = vm_sim.Game(seed=SEED, set=GAMBLE | {"counters.pot.start": pot})
        worth = evaluator.values(game.view)
        assert worth[bank] == pytest.approx(pot / 10)
        assert worth[push] == pytest.approx(0.75 * min(pot + 2, 10) / 10)
        assert game.ask("expert") == (push if pot < 6 else bank)


@pytest.mark.parametrize("forgoes", ["cancel", "you sail 0"])
def test_it_keeps_a_spin_that_an_option_would_forgo(forgoes):
    """Every face of the wheel wins, so no gift makes up for it."""
    rules = {f"faces.{face}.do": "you win" for face in FACES}
    rules |= {"house.ashore.when": "landing", "house.ashore.do": "you choose gift or spin"}
    rules |= {"options.gift.do": [forgoes, "you gain 9 berrys"], "options.spin.do": []}
    game = vm_sim.Game(seed=SEED, set=rules)
    while game.view.decision != Decision.CHOOSE:
        game.play(game.ask("baseline"))
    assert game.ask("expert") == 1


def test_it_expects_a_rival_to_choose_what_suits_that_rival():
    def worth_of_offering(*options):
        rules = {"actions.offer.target": "next", "actions.offer.do": "target chooses a or b"}
        scene = arranged(rules | dict(zip(["options.a.do", "options.b.do"], options, strict=True)))
        worth = values(scene)
        return worth[max(worth)] - worth[STOP]

    assert worth_of_offering("you win", "target wins") < -0.15
    assert worth_of_offering(["you gain 3 berrys", "target gains 6 berrys"], []) != 0
    assert worth_of_offering(["you gain 3 berrys", "target gains storm"], []) == 0


def test_win_chances_come_from_the_open_table():
    game, dice = vm_sim.Game(seed=SEED), Random(1)
    assert game.win_chances() == pytest.approx([0.25] * 4, abs=0.06)
    while not game.over:
        game.play(game.ask("baseline"))
        if dice.random() < 0.1:
            assert sum(game.win_chances()) == pytest.approx(1)
    assert game.win_chances() == [seat == game.winner for seat in range(4)]

    def chances(card):
        scene = arranged().give(0, cards=[card], berrys=3).give(2, aboard=[0, 1], launcher=True)
        return Evaluator(shipped_net()).win_chances(scene.start().view)

    assert chances(Card.RECRUIT) == chances(Card.CURRENT)
    assert chances(Card.RECRUIT)[2] > 0.5


def test_threads_that_ask_at_once_each_get_their_own_answer():
    early, late = games = [vm_sim.Game(seed=SEED, game=number) for number in range(2)]
    while late.turns < 40:
        late.play(late.ask("baseline"))
    evaluator = Evaluator(shipped_net())

    def answers(game, times=40):
        return [(game.win_chances(), evaluator.values(game.view)) for _ in range(times)]

    alone, usual = [answers(early, 1) * 40, answers(late, 1) * 40], sys.getswitchinterval()
    sys.setswitchinterval(1e-5)  # so that the threads take turns inside every call
    try:
        with ThreadPoolExecutor(2) as threads:
            assert list(threads.map(answers, games)) == alone
    finally:
        sys.setswitchinterval(usual)


@pytest.fixture(scope="module")
def followed():
    return play_chunk(replace(table(PRINTED), followed=True), SEED, range(1_500), bind).tallies


def test_its_chances_are_honest_and_beat_the_progress_count(followed):
    given, promised, won = (followed[f"chances.{name}"] for name in ("given", "promised", "won"))
    assert given.sum() == 4 * followed["turns"].sum() == 4 * followed["chances.turns"].sum()
    assert won.sum() == followed["turns"].sum() == pytest.approx(promised.sum() / 1e6, rel=1e-4)
    # A game's turns are not independent, so the standard error comes from the batches.
    gaps = (won - promised / 1e6)[:, :8]
    errors = gaps.std(axis=0) * len(gaps) ** 0.5
    assert (abs(gaps.sum(axis=0)) < 0.015 * given.sum(axis=0)[:8] + 3 * errors).all()
    called, led = followed["chances.called_at_half"], followed["chances.led_at_half"] / 60
    assert (called - led).sum() > 2 * (called - led).std() * len(led) ** 0.5


def test_following_changes_no_game_and_does_not_depend_on_chunks():
    arm = table(load_rules("tests/editions/example.toml"))
    plain = play_chunk(arm, SEED, range(60), bind).tallies
    whole, *parts = (
        play_chunk(replace(arm, followed=True), SEED, deals, bind).tallies
        for deals in (range(60), range(25), range(25, 60))
    )
    np.testing.assert_equal(whole, merge(*parts))
    np.testing.assert_equal({name: whole[name] for name in plain}, plain)


def test_with_no_real_choice_all_of_the_swing_is_luck():
    """No action is allowed and no pawn moves, so every goal is the same. Tokens come at sea."""
    rules = {"ending": "collect", "limits.actions": 0, "spinner.faces": [0]}
    rules |= {"house.net.when": "at sea", "house.net.do": ["you gain 1 crew"]}
    arm = replace(table(load_rules(rules)), followed=True)
    tallies = play_chunk(arm, SEED, range(50), bind).tallies
    assert tallies["chances.choices"].sum() == 0 < tallies["chances.luck"].sum()
