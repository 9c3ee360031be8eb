"""What holds in every edition, however odd."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings

from simulator.engine.arm_player import ArmPlayer
from simulator.engine.chunks import play_chunk
from simulator.game.events import Event, designed_flows
from simulator.records.arms import lineup_arm
from simulator.rules.building import load_rules
from simulator.rules.edition import effects_of
from simulator.rules.effects import Target, Verb, When
from simulator.rules.goods import Kind
from simulator.rules.pieces import MAX_STEPS_IN_A_TURN, Card
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin
from tests.leaks import assert_nothing_leaks
from tests.plain_games import plain_game, scene_of
from tests.random_editions import legal_editions, random_edition
from tests.simulator.game.scene import Face
from tests.simulator.game.test_random_play import check_board, total

SEED = 4
BOTS = ["random", "champion", "baseline", "child", "raider", "allrounder"]
SIGNS = {"source": 1, "sink": -1, "transfer": 0}


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, database=None, deadline=None)


def mixed_table(rules):
    bots = [builtin(name) for name in BOTS[: rules.players]]
    return lineup_arm("test", rules, bots, fixed_seats=True)


def check_conservation(scene):
    rules = scene.rules
    tokens, cards = Counter(dict(enumerate(scene.bag))), Counter(scene.deck)
    for seat in range(rules.players):
        assert not scene.in_hand(seat) & scene.aboard(seat)
        assert len(scene.hand(seat)) <= rules.hand_limit
        tokens.update(scene.in_hand(seat) | scene.aboard(seat))
        cards.update(scene.hand(seat))
    assert tokens == dict.fromkeys(range(rules.crew.kinds), rules.players)
    assert cards == Counter({card: scene.effects.cards[card].weight for card in scene.cards})
    assert min(*scene.bag, *scene.each("berrys"), *scene.each("meat")) >= 0
    for counter in scene.effects.counters:
        numbers = {player.goods[counter.thing] for player in scene.players}
        assert 0 <= min(numbers) <= max(numbers) <= counter.most
        assert counter.kind != Kind.SHARED or len(numbers) == 1
    assert len(set(scene.each("role"))) == rules.players
    assert scene.view.steps_taken <= MAX_STEPS_IN_A_TURN
    assert not rules.board.face_up or scene.known == scene.secrets


def check_economy(scene):
    held = Counter(meat=scene.counted(Event.MEAT_BOUGHT))
    for goods in ("BERRYS", "MEAT"):
        gained = total(scene, f"{goods}_AT") + total(scene, f"{goods}_FROM")
        held[goods.lower()] += gained - total(scene, f"{goods}_ON")
    for flow in designed_flows(scene.rules):
        held[flow.good.key] += SIGNS[flow.kind] * scene.counted(flow.event)
    assert (held["berrys"], held["meat"]) == (sum(scene.each("berrys")), sum(scene.each("meat")))
    for counter in scene.effects.counters:
        numbers = [player.goods[counter.thing] for player in scene.players]
        on_the_table = numbers[0] if counter.kind == Kind.SHARED else sum(numbers)
        assert scene.counted(f"{counter.id}_at_start") + held[counter.id] == on_the_table


def test_random_editions_have_every_construct():
    editions = [effects_of(random_edition(Random(seed), 8)) for seed in range(30)]
    effects = [effect for edition in editions for effect in edition.all if effect.designed]
    assert {step.verb for effect in effects for step in effect.steps} == set(Verb)
    assert {effect.target for effect in effects} == set(Target)
    assert {effect.when for effect in effects} == set(When)


@seeded(40)
@given(legal_editions())
def test_pieces_are_conserved_and_compiled_and_plain_games_agree(rules):
    arm = mixed_table(rules)
    game = plain_game(arm, SEED, 0)
    scene = scene_of(game)
    for _ in game.play_out():
        check_conservation(scene)
    check_economy(scene)
    check_board(scene)
    assert list(ArmPlayer(arm, SEED, bind).choices(0)) == game.history


@seeded(60)
@given(legal_editions(rounds=30))
def test_every_game_stops_and_no_bot_chooses_illegally(rules):
    tallies = play_chunk(mixed_table(rules), SEED, range(30), bind).tallies
    assert tallies["games"].sum() == 30
    assert tallies["events.turns"].sum() <= 30 * 30 * rules.players


@seeded(15)
@given(legal_editions(rounds=4))
def test_nothing_leaks(rules):
    assert_nothing_leaks(mixed_table(rules), games=2)


@pytest.mark.parametrize(
    "endless",
    [
        {"cards.again": {"when": "drawn", "do": ["you gain 1000 cards"] * 8}}
        | {f"deck.{card.key}": 0 for card in Card},
        {"faces.again": {"do": ["you spin again"] * 8}} | {f"wheel.{f.key}": 0 for f in Face},
        {"house.again": {"when": "at sea", "do": ["you sail 0"] * 12}},
        {"house.again": {"when": "landing", "do": ["you sail 99"] * 12}},
        {"house.again": {"when": "turn end", "do": "do again"}, "options.again.do": "do again"},
        {
            "house.again": {"when": "crew lost", "do": ["you recruit zoro", "you lose 9 crew"]},
            "house.first": {"when": "turn end", "do": ["you recruit zoro", "you lose 9 crew"]},
        },
    ],
)
def test_effects_that_set_themselves_off_are_cut_short(endless):
    arm = lineup_arm("test", load_rules(endless | {"limits.rounds": 20}), [builtin("baseline")])
    tallies = play_chunk(arm, SEED, range(20), bind).tallies
    assert tallies["games"].sum() == 20
    assert tallies["events.effects_cut_short"].sum() >= 20
