"""What an edition adds is told step by step, in its designer's names."""

import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings

from simulator.engine.one_game import steps_of
from simulator.game.choices import SHIP, STOP
from simulator.narration.transcript import transcribe
from simulator.narration.words import describe_choice
from simulator.rules.building import load_rules
from simulator.rules.pieces import Card, Crew
from tests.random_editions import legal_editions
from tests.simulator.game.scene import Face, Scene, launch, play

EDITIONS = sorted((Path(__file__).parents[2] / "editions").glob("*.toml"))
NEW = len(Card)
FAR = {"players": 3, "spinner.faces": [20]}


def told(scene, choices=(), seat=None, you=None):
    steps = steps_of(scene.stepped, choices, you)
    return [sentence for step in steps for sentence in step.sentences(seat)]


def with_card(*steps, rules=(), **fields):
    """Seat 1 holds a new card, called "the {Gift}"."""
    table = {"name": "the {Gift}", "do": list(steps), **fields}
    changes = {f"cards.gift.{field}": value for field, value in table.items()}
    return Scene(FAR | changes | dict(rules)).give(0, cards=["gift"])


@pytest.mark.parametrize(
    ("step", "sentence"),
    [
        ("you gain 1 berry", "Seat 1 gains 1 Berry."),
        ("target gains 2 meat", "Seat 2 gains 2 meat."),
        ("you gain 0 berrys", "Seat 1 gains 0 Berrys."),
        ("you gain 10 aim", "Seat 1 gains 10 aim, for the next launch."),
        ("target gains 2 wind", "Seat 2 gains 2 wind, for the next spin."),
        ("you gain launcher", "Seat 1 gains a launcher."),
        ("target gains launcher", "Seat 2 already has a launcher."),
        ("target loses launcher", "Seat 2 loses the launcher."),
        ("target loses storm", "The Storm no longer waits for seat 2."),
        ("you lose current", "Seat 1 has no Current to lose."),
        ("target loses 5 berrys", "Seat 2 loses 2 Berrys."),
        ("target loses 1 card", "Seat 2 loses Voucher."),
        ("target loses 1 crew", "Seat 2 loses Robin to the bag."),
        ("you steal 5 berrys", "Seat 1 steals 2 Berrys from seat 2."),
        ("you steal 1 meat", "Seat 2 has no meat to steal."),
        ("you steal 1 card", "Seat 1 steals Voucher from seat 2."),
        ("you steal 1 crew", "Seat 2 loses Robin to seat 1."),
        ("you give 3 meat", "Seat 1 gives 1 meat to seat 2."),
        ("you give 0 meat", "Seat 1 gives 0 meat to seat 2."),
        ("you give 1 card", "Seat 1 has no cards to give."),
        ("you give 1 crew", "Seat 1 gives Sanji to seat 2."),
        ("ship moves 2", "The ship moves to (15,-1)."),
        ("ship moves 8", "The ship moves 8 berths, to where it was."),
        ("earthquake", "What the islands hide is shuffled and forgotten."),
    ],
)
def test_each_step_has_its_sentence(step, sentence):
    scene = with_card(step, target="next", rules={"crew.kinds": 6})
    scene.give(0, meat=1, in_hand=[3]).moor(0)
    scene.give(1, berrys=2, launcher=True, storm=True, cards=[Card.VOUCHER], in_hand=[5])
    assert told(scene, [play(NEW)])[:2] == ["Seat 1 plays the {Gift} on seat 2.", sentence]


def test_each_target_is_told_and_a_mirror_turns_only_its_own():
    scene = with_card("you steal 1 berry", target="others", rules={"start_berrys": 2})
    assert told(scene.give(1, cards=[Card.MIRROR]), [play(NEW), True])[:5] == [
        "Seat 1 plays the {Gift} on seat 2 and seat 3.",
        "Seat 2 plays Mirror.",
        "the {Gift} is turned on seat 1.",
        "Seat 2 steals 1 Berry from seat 1.",
        "Seat 1 steals 1 Berry from seat 3.",
    ]


def test_a_seat_is_told_only_what_it_may_know():
    def story(seat):
        steps = "you steal 1 card", "target loses 1 card", "target gains 1 card"
        scene = with_card(*steps, target="next", rules={"deck.earthquake": 0})
        scene.give(1, cards=[Card.MIRROR] * 2)
        return told(scene, [play(NEW), False], seat, you=seat)[1:-1]

    assert story(2) == [
        "Seat 1 steals a card from seat 2.",
        "Seat 2 loses a card.",
        "Seat 2 draws a card.",
    ]
    assert story(0) == ["You steal Mirror from seat 2.", *story(2)[1:]]
    assert story(1)[:3] == [
        "You hold a Mirror, but keep it.",
        "Seat 1 steals Mirror from you.",
        "You lose Mirror.",
    ]


def test_aim_wind_and_dexterity_show_where_they_count():
    scene = Scene(FAR).give(0, in_hand=[Crew.ZORO], launcher=True, meat=1)
    scene.give(0, aim=15, wind=2, dexterity=0.5).rig(0, "launch", 0.9).moor(1)
    assert told(scene, [launch(Crew.ZORO)]) == [
        "Seat 1 launches Zoro from 8 cells, with 15 aim: 30% chance.",  # (45% + 15%) / 2
        "A miss.",
        "Seat 1 spins 20, and 2 wind makes it 22.",
    ]


def test_a_full_hand():
    scene = with_card("you gain 1 card", rules={"hand_limit": 1}).give(0, cards=[Card.MIRROR])
    assert told(scene, [play(NEW)])[1] == "Seat 1 has a full hand of 1 card, and gets no more."


@pytest.mark.parametrize(
    ("table", "sentences"),
    [
        ({"name": "Os"}, ["The wheel shows Os."]),
        ({"do": []}, ["The wheel shows Bones.", "Nothing happens."]),
        (
            {"if": "meat > 1", "do": ["you fight"]},
            ["The wheel shows Bones.", "Nothing happens, as its condition is not met."],
        ),
        (
            {"target": "next", "target_if": "meat > 1", "do": ["you fight"]},
            ["The wheel shows Bones.", "Nothing happens, as it finds no target."],
        ),
        (
            {"target": "next", "do": ["target gains 1 meat"]},
            ["The wheel shows Bones.", "It is aimed at seat 2.", "Seat 2 gains 1 meat."],
        ),
    ],
)
def test_a_face(table, sentences):
    scene = Scene(FAR | {f"faces.bones.{field}": value for field, value in table.items()})
    assert told(scene.rig(0, "wheel", (Face.BONES + 0.5) / 7), [0])[2:-1] == sentences


def test_an_endless_wheel_is_told_to_its_limit():
    wheel = {f"wheel.{face.key}": 0 for face in Face} | {"faces.loop.do": ["you spin again"]}
    sentences = told(Scene(FAR | wheel), [0])
    assert sentences.count("Seat 1 spins again.") == 8
    assert sentences[-2].startswith("Loop is cut short")


def test_a_house_rule_and_time_up():
    rule = {"when": "game start", "if": "seat == 2", "do": ["you gain 1 berry"]}
    changes = {f"house.head_start.{field}": value for field, value in rule.items()}
    sentences = told(Scene(FAR | changes | {"limits.rounds": 1, "time_up": "leader"}), [SHIP] * 3)
    assert sentences[:2] == [
        "The house rule Head start applies to seat 2.",
        "Seat 2 gains 1 Berry.",
    ]
    assert sentences[-1] == (
        "Time is up, after 1 round. Of those with the most progress, seat 2 is the richest."
    )


def test_choices_use_the_designer_s_words():
    steps = "target gains storm", "you give 1 crew", "ship moves 2"
    scene = with_card(*steps, target="chosen", target_if="meat == 0", mirror=False)
    scene.give(0, in_hand=[Crew.ZORO, Crew.NAMI]).start()
    assert describe_choice(scene.view, play(NEW, 2), scene.rules) == "play the {Gift} on seat 3"
    assert describe_choice(scene.view, STOP, scene.rules) == "stop preparing"
    assert describe_choice(scene.choose(play(NEW, 2)).view, 0, scene.rules) == "give Zoro to seat 3"


@pytest.mark.parametrize("edition", EDITIONS, ids=lambda path: path.stem)
def test_a_whole_game_of_an_edition_is_told_in_sentences(edition):
    scene, luck = Scene(load_rules(edition)), Random(1)
    choices = iter(lambda: luck.choice(sorted(scene.choices)), None)
    lines = list(transcribe(scene.game, scene.rules, "abcdef", steps_of(scene.stepped, choices)))
    assert f"  Edition: {scene.rules.edition}" in lines and max(map(len, lines)) <= 80
    for rule in scene.effects.house:
        uses = sum(f"The house rule {rule.name} applies" in line for line in lines)
        assert uses == scene.counted(f"uses_of_house_{rule.id}")


@settings(max_examples=25, derandomize=True, database=None, deadline=None)
@given(legal_editions(rounds=4))
def test_the_story_of_any_edition_accounts_for_every_berry(rules):
    scene, luck = Scene(rules), Random(1)
    purses = [rules.start_berrys] * rules.players
    for sentence in told(scene, iter(lambda: luck.choice(sorted(scene.choices)), None)):
        assert not re.match(r"Seat \d: ", sentence), "an event has no sentence"
        if found := re.match(
            r"Seat (\d) (\w+) (?:.* for )?(\d+) Berrys?(?: \w+ seat (\d))?", sentence
        ):
            seat, verb, berrys, other = found.groups()
            gain = -int(berrys) if verb in ("buys", "pays", "loses", "gives") else int(berrys)
            purses[int(seat) - 1] += gain
            if other:
                purses[int(other) - 1] -= gain
    assert purses == scene.each("berrys")
