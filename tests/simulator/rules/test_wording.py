"""Card texts and rulebook sentences, in each language."""

import re
from dataclasses import replace
from itertools import product

import pytest

from simulator.rules.building import load_rules
from simulator.rules.edition import effects_of
from simulator.rules.effects import (
    VARIABLES,
    Call,
    Effect,
    Opcode,
    Operation,
    Step,
    Target,
    When,
    Who,
)
from simulator.rules.ideas import all_ideas
from simulator.rules.keys import KEYS
from simulator.rules.language import VERBS
from simulator.rules.model import Rules
from simulator.rules.printing import rules_file
from simulator.rules.wording import ENGLISH, LANGUAGES
from simulator.rules.wording.effect_texts import effect_text
from simulator.rules.wording.rulebook import assumed_in_words, changes_in_words, notes_on

FRENCH = LANGUAGES["fr"]
in_each_language = pytest.mark.parametrize("say", LANGUAGES.values(), ids=list(LANGUAGES))


def plain(text):
    return text.replace("\u00a0", " ")


def told(changes, say=ENGLISH, before=None):
    sentences, pieces = changes_in_words(load_rules(before), load_rules(changes), say)
    return [*map(plain, [*sentences, *(piece.in_one_line(say) for piece in pieces)])]


@in_each_language
def test_every_catalogue_has_the_same_phrases_with_the_same_blanks(say):
    def blanks(catalogue):
        return {name: set(re.findall(r"{(\w+)", text)) for name, text in catalogue.phrases.items()}

    assert blanks(say) == blanks(ENGLISH)


def test_numbers():
    assert ENGLISH.number(-1234.56, 1) == "−1,234.6"
    assert FRENCH.number(1234.56, 1, signed=True) == "+1\u202f234,6"
    assert FRENCH.percent(0.125) == "12,5\u00a0%"
    assert ENGLISH.number(-0.04, 1, signed=True) == "0.0"
    assert [ENGLISH("things.cards", n=n) for n in (0, 1, 2)] == ["0 cards", "1 card", "2 cards"]
    assert [FRENCH("things.cards", n=n) for n in (0, 1, 2)] == ["0 carte", "1 carte", "2 cartes"]


@pytest.mark.parametrize(
    ("table", "english", "french"),
    [
        (
            {"target": "others", "do": "target loses 1 card", "mirror": False},
            "Each opponent discards 1 card at random. No Mirror can answer this card.",
            "Chaque adversaire défausse 1 carte au hasard. "
            "Aucun Miroir ne peut contrer cette carte.",
        ),
        (
            {"target": "last", "do": ["you give 2 meat", "you steal 1 berry"]},
            "Pick the opponent who is furthest behind. Give 2 meat to that opponent. "
            "Steal 1 Berry from that opponent.",
            "Désignez l’adversaire le moins avancé. Donnez 2 viandes à cet adversaire. "
            "Volez 1 Berry à cet adversaire.",
        ),
        (
            {"if": "berrys < 1 and launcher != 0 and age_rank <= 1", "do": "you fight"},
            "Play this only if you have no Berrys, you have a launcher and you are the youngest. "
            "Fight Kuro.",
            "Ne jouez cette carte que si vous n’avez aucun Berry, si vous avez un lanceur et si "
            "vous êtes le plus jeune. Combattez Kuro.",
        ),
        (
            {"when": "drawn", "if": "meat > 1", "do": ["you lose 1 meat", "you gain 2 crew"]},
            "As soon as you draw this card, if you have more than 1 meat, return 1 meat to the "
            "bank; then draw 2 crew tokens from the bag.",
            "Dès que vous piochez cette carte, si vous avez plus de 1 viande, remettez 1 viande "
            "dans la réserve, puis tirez 2 jetons d’équipage du sac.",
        ),
    ],
)
def test_card_texts(table, english, french):
    card = effects_of(load_rules({"cards.new": table})).cards[-1]
    assert (effect_text(card), effect_text(card, FRENCH)) == (english, french)


@in_each_language
def test_every_step_target_and_when_has_words_of_its_own(say):
    steps = [
        Step(who, verb, thing, 2, options=(Call("a", "A"),))
        for verb, phrase in VERBS.items()
        for who in (Who if "WHO" in phrase.form else [Who.YOU])
        for thing in phrase.goods or [None]
    ]
    effects = [Effect("", "", When.PLAYED, (step,), target=Target.NEXT) for step in steps]
    some = Operation(Opcode.MORE, replace(VARIABLES["meat"], whose=Who.TARGET), 0)
    whens = set(When) - {When.CALLED, When.TURNED}  # These read as a face does.
    effects += [
        Effect("", "", when, (Step(Who.TARGET, steps[0].verb, steps[0].good),), None, target, among)
        for when, target, among in product(whens, list(Target)[1:], [None, some])
    ]
    assert len({effect_text(effect, say) for effect in effects}) == len(effects)


@in_each_language
@pytest.mark.parametrize("field", ["condition", "target_condition"])
def test_conditions_that_read_alike_mean_the_same(say, field):
    tests = {
        1: int.__lt__,
        2: int.__eq__,
        3: int.__le__,
        4: int.__gt__,
        5: int.__ne__,
        6: int.__ge__,
    }
    meanings = {}
    for quantity, relation, number in product(VARIABLES.values(), tests, range(4)):
        values = range(quantity.key in ("seat", "age_rank", "round"), 6)
        values = range(2) if re.match("launcher|storm|current|has_", quantity.key) else values
        passing = [value for value in values if tests[relation](value, number)]
        meaning = (quantity, passing) if 0 < len(passing) < len(values) else bool(passing)
        variable = replace(quantity, whose=Who(field == "target_condition"))
        comparison = {field: Operation(Opcode(relation), variable, number)}
        text = effect_text(Effect("", "", When.PLAYED, target=Target.NEXT, **comparison), say)
        assert meanings.setdefault(text, meaning) == meaning, text


def another_value(key):
    if key.words:
        return next(word for word in key.words if word != key.default)
    if key.name == "progress":
        return "berrys"
    if key.name == "board.places":
        return [[x, y] for x in (0, 3, 9, 12) for y in (0, 3, 12)]
    if isinstance(key.default, bool | list):
        return [2, 3] if key.kind is tuple else not key.default
    return key.default / 2 if key.kind is float else abs(key.default - 1)


@in_each_language
def test_a_change_to_any_key_is_told_in_its_own_words(say):
    said = [told({name: another_value(key)}, say) for name, key in KEYS.items()]
    assert all(said) and len({sentences[0] for sentences in said}) == len(KEYS)
    assert not re.search(r"[_{}#|]", str([said, *assumed_in_words(Rules(), say)]))


def test_changes():
    changes = {"prices.card": 1, "launch.chance": 0.625, "wheel.flag": 2, "deck.storm": 0}
    assert told(changes) == [
        "A card costs 1 Berry, instead of 3.",
        "From next to the ship, the chance of a hit is 62.5%, instead of 80%.",
        "The “Storm” cards leave the deck.",
        "The face “Flag” takes up 25% of the wheel, instead of 14%.",
    ]
    assert told(changes, FRENCH)[1:3] == [
        "Tout près du navire, la probabilité de réussir un lancer est de 62,5 %, au lieu de 80 %.",
        "Les cartes « Avis de Tempête » sont retirées du jeu.",
    ]


def test_changes_from_one_edition_to_another():
    gift = {"cards.gift": {"do": "you gain {rewards.theft} meat"}, "deck.steal_berrys": 0}
    assert told(gift | {"rewards.theft": 5}, before=gift) == [
        "Rewritten card: “Gift” (4 copies). Take 5 meat from the bank."
    ]
    assert told({"cards.storm.name": "Squall"}, before=gift) == [
        "The “Gift” cards leave the deck.",
        "The card “Storm” is now called “Squall”.",
        "New card: “Steal Berrys” (4 copies). Choose an opponent with at least 1 Berry. "
        "Steal 2 Berrys from that opponent.",
    ]


def test_what_is_confirmed_is_not_said_to_be_assumed():
    ending, *_ = assumed = list(assumed_in_words(Rules()))
    assert ending.startswith("The first player to launch 3 crew tokens")
    assert list(assumed_in_words(load_rules({"confirmed": ["ending"]}))) == assumed[1:]


@pytest.mark.parametrize(
    ("card", "openings"),
    [
        ({"do": "you gain 1 meat"}, []),
        ({"target": "next", "do": "you give 1 meat"}, ["Unless it says otherwise"]),
        (
            {"target": "next", "target_if": "meat > 0", "mirror": False, "do": "you gain 1 meat"},
            ["If a text asks for an opponent and none fits"],
        ),
    ],
)
def test_notes_say_what_a_cards_text_leaves_out(card, openings):
    notes = notes_on(load_rules({"cards": {"new": card}}))
    assert [note.partition(",")[0] for note in notes] == openings


@pytest.mark.parametrize(
    ("table", "text"),
    [
        (
            {"do": "you gain (2 * crew + 1) berrys"},
            "Take N Berrys from the bank, where N is 2 times your number of crew in hand plus 1.",
        ),
        (
            {"do": ["you roll 6", "if roll > 4: you gain 1 meat", "if roll > 4: you fight"]},
            "Roll a die with 6 sides. If the roll is over 4, take 1 meat from the bank and "
            "fight Kuro.",
        ),
        (
            {"if": "not (has_nami or meat > 1)", "do": "you fight"},
            "Play this only if you do not have Nami and you have at most 1 meat. Fight Kuro.",
        ),
        (
            {"target": "next", "do": "if target.berrys > you.berrys: you steal 1 berry"},
            "Pick the opponent on your left. If their total of Berrys is over your total of "
            "Berrys, steal 1 Berry from that opponent.",
        ),
        (
            {"target": "richest", "do": "you gain 3 berrys"},
            "Pick the richest opponent. Take 3 Berrys from the bank. This counts as an attack, "
            "but a Mirror changes nothing.",
        ),
    ],
)
def test_sums_dice_and_unnamed_targets_are_told_in_words(table, text):
    assert effect_text(effects_of(load_rules({"cards.new": table})).cards[-1]) == text


def test_the_order_of_house_rules_is_told():
    wage = {"when": "turn start", "do": "you gain 2 berrys"}
    rules = {"house.wage": wage, "house.tax": wage, "house.prize": wage | {"when": "hit"}}
    order = "Rules that happen at the same moment apply in this order: “Tax”, “Wage”."
    assert told(rules)[0] == order and f"# {order}" in rules_file(load_rules(rules))


def test_a_character_is_told_with_its_power():
    assert "New character: “Doctor”. When you lose a crew token, take 2 Berrys from the bank." in (
        told(all_ideas()["characters"].path)
    )


@in_each_language
def test_no_idea_shows_a_sign_of_the_language(say):
    for idea in all_ideas().values():
        assert not re.search(r"[_{}#|<>=*]|target\.", " ".join(told(idea.path, say))), idea.name


@in_each_language
def test_a_steps_condition_does_not_read_as_its_rules(say):
    steps = ["you gain 1 meat", "you gain 3 berrys"]
    whole = {"when": "hit", "if": "berrys == 0", "do": steps}
    first = {"when": "hit", "do": [f"if berrys == 0: {steps[0]}", steps[1]]}
    rules = effects_of(load_rules({"house.a": whole, "house.b": first})).house
    assert effect_text(rules[0], say) != effect_text(rules[1], say)


@pytest.mark.parametrize(
    ("name", "one"),
    [("Pearls", "Pearl"), ("Bouées", "Bouée"), ("Bois", "Bois"), ("Lives", "Lives")],
)
def test_a_counters_name_loses_only_a_plain_plural(name, one):
    rules = load_rules({"counters.x.name": name, "cards.new.do": "you gain 1 x"})
    assert effects_of(rules).counters[0].one == one


def test_a_power_is_told_once_and_a_character_that_goes_is_told():
    characters = all_ideas()["characters"].path
    assert sum("When you lose a crew token" in each for each in told(characters)) == 1
    assert any("characters" in each and "“Doctor”" in each for each in told({}, before=characters))
