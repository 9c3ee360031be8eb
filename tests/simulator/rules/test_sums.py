"""Sums and conditions, from their text to their value."""

import operator
from random import Random

import pytest

from simulator.basics.errors import InputError
from simulator.game.conditions import evaluate
from simulator.game.packed import FIRST_HOUSE_RULE
from simulator.rules.building import load_rules
from simulator.rules.edition import effects_of
from simulator.rules.effects import VARIABLES, Who
from simulator.rules.pieces import LONGEST_TEXT
from simulator.rules.sums import Vocabulary, read_sum
from simulator.rules.wording.effect_texts import effect_text
from tests.simulator.game.scene import arranged


def values_of(texts, rules=None):
    """Of up to 32 conditions, for a player with 7 Berrys and 2 meat."""
    house = {f"{at:02}": {"when": "hit", "if": text, "do": []} for at, text in enumerate(texts)}
    scene = arranged({"house": house, **(rules or {})}).give(0, berrys=7, meat=2)
    assert all(effect_text(rule) for rule in scene.effects.house)
    packed = (scene.view.packed.effects[FIRST_HOUSE_RULE + at] for at in range(len(texts)))
    return [evaluate(scene.view, rule.condition, 0, 0, 0) for rule in packed]


def balanced(depth):
    return "-1*-1" if depth == 0 else f"({balanced(depth - 1)}+{balanced(depth - 1)})"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 * meat + 1", 5),
        ("berrys - meat - 1", 4),
        ("1 - (berrys - meat * (meat + 1))", 0),
        ("100 / (berrys - meat * 2)", 33),
        ("-1 / 2", -1),
        ("berrys / crew", 0),
        ("min(berrys, 3) * max(meat, {prices.meat})", 12),
        ("1000 * 1000 * 1000 / 1000", 1000),
        ("-1000 * 1000 - 1", -1_000_000),
        ("not meat == 2 or berries and not crew", 1),
        ("meat and berrys and crew", 0),
        ("you.berrys > 2 * (1 + meat)", 1),
        (balanced(4), 16),
        ("-" * 199 + "1", -1),
        ("(" * 97 + "berrys" + ")" * 97, 7),
        ("not " * 49 + "meat", 0),
        ("1" + "+1" * 99, 100),
        ("Age rank + 007", 8),
    ],
)
def test_a_sum_has_the_value_that_the_manual_says(text, value):
    assert values_of([text]) == [value]


def test_a_counter_may_have_any_id_that_the_language_has_no_use_for():
    counters = {
        "age": {"start": 9},
        "rank": {"start": 2},
        "class": {"start": 3},
        "1e3": {"start": 1},
    }
    assert values_of(["age - rank", "class + 1e3"], {"counters": counters}) == [7, 4]


TERMS = {"berrys": 7, "you.meat": 2, "crew": 0, "{prices.meat}": 4, "0": 0, "3": 3, "1000": 1000}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
# Each sign's precedence and meaning.
ARITHMETIC = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "*": (2, operator.mul),
    "/": (2, lambda left, right: left // right if right else 0),
}


def random_sum(dice, depth, precedence=0):
    """Its text, with only the brackets that it needs, and its value. No parser has a part in it."""
    if depth == 0 or dice.random() < 0.15:
        return dice.choice(list(TERMS.items()))
    sign = dice.choice([*ARITHMETIC, *ARITHMETIC, "negative", min, max])
    if sign == "negative":
        text, value = random_sum(dice, depth - 1, 3)
        return f"-{text}", -value
    own, operate = ARITHMETIC.get(sign, (-1, sign))
    (left, a), (right, b) = random_sum(dice, depth - 1, own), random_sum(dice, depth - 1, own + 1)
    value = max(-1_000_000, min(operate(a, b), 1_000_000))
    if sign not in ARITHMETIC:
        return f"{sign.__name__}({left},{right})", value
    return ("({}{}{})" if own < precedence else "{} {} {}").format(left, sign, right), value


def random_condition(dice, depth, precedence=0):
    if depth == 0 or dice.random() < 0.2:
        (left, a), (right, b) = random_sum(dice, 1), random_sum(dice, 1)
        sign = dice.choice([*COMPARISONS, None])
        return (f"{left} {sign} {right}", COMPARISONS[sign](a, b)) if sign else (left, a != 0)
    own = dice.randrange(3)
    (left, a), (right, b) = (random_condition(dice, depth - 1, own) for _ in "ab")
    text = [f"{left} or {right}", f"{left} and {right}", f"not {left}"][own]
    return f"({text})" if own < precedence else text, [a or b, a and b, not a][own]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("write", "depth", "kind"), [(random_sum, 4, int), (random_condition, 3, bool)]
)
def test_random_sums_have_the_values_that_they_were_built_to_have(write, depth, kind, seed):
    dice = Random(seed)
    written = [write(dice, depth) for _ in range(100)]
    texts, values = zip(
        *[each for each in written if len(each[0]) <= LONGEST_TEXT][:32], strict=True
    )
    assert tuple(map(kind, values_of(texts))) == values


PIECES = [*TERMS, *COMPARISONS, *ARITHMETIC, *"(((())),", "and", "or", "not", "min", "max"]
NOISE = [
    *"'\"\\#:;[]{}.%@~^=!&|_\n\t\x00\x1b²٣é−×\u202e\ud800",
    *("if", "else", "in", "is", "for", "lambda", "await", "None", "True", "term0", "target."),
    *("__import__('os')", "berrys.real", "1.5", "1e9", "0x1", "1_0", "9" * 50, "**", "//", ":="),
]


def test_any_text_is_read_or_gets_one_printable_message():
    dice, read = Random(1), 0
    vocabulary = Vocabulary(lambda name: 4, VARIABLES, {}, 3)
    for _ in range(4000):
        pieces = random_condition(dice, 1)[0].split()
        slips = dice.choices(dice.choice([PIECES, NOISE]), k=dice.randint(0, 3))
        at = dice.randrange(len(pieces))
        pieces[at : at + dice.randrange(3)] = slips
        text = dice.choice([" ", ""]).join(pieces) * dice.choice([1, 1, 1, 30])
        try:
            read_sum(text, vocabulary, Who.YOU, dice.random() < 0.5)
            read += 1
        except InputError as error:
            assert str(error).isprintable(), text
    assert 100 < read < 3000


def test_any_step_loads_and_is_put_into_words_or_gets_one_printable_message():
    dice, read = Random(2), 0
    steps = "if meat > 1 : target gains ( you.meat * 2 ) meat", "you choose a or nothing", "do a"
    for _ in range(200):
        words = dice.choice(steps).split()
        words[dice.randrange(len(words))] = dice.choice(
            dice.choice([PIECES, NOISE, ["", "you", "a"]])
        )
        card = {"target": "next", "do": ["do a", " ".join(words)]}
        try:
            effects = effects_of(load_rules({"cards.new": card, "options.a.do": []}))
            read += bool(effect_text(effects.cards[-1]))
        except InputError as error:
            assert str(error).isprintable() and "For example" in str(error), words
    assert read > 3
