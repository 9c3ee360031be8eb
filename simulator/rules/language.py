"""The words of an effect's steps and conditions, and how they are read."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import normal_key, printable, shown
from simulator.rules.effects import QUANTITIES, Comparison, Relation, Step, Verb, Who
from simulator.rules.goods import GOODS, Good, Kind
from simulator.rules.pieces import MAX_AMOUNT, MAX_COMPARISONS

T = TypeVar("T")
# Gives the number that a {name} stands for.
Numbers = Callable[[str], int]

MOVABLE = (Kind.STOCK, Kind.PIECES)


class Phrase(NamedTuple):
    """How a verb is written. In `form`, WHO is you or target, and N is a number."""

    form: str
    example: str
    meaning: str
    kinds: tuple[Kind, ...] = ()  # a thing of one of these kinds follows the form
    faces_only: bool = False

    @property
    def word(self) -> str:
        """The verb itself."""
        return self.form.split()[:2][-1]

    @property
    def goods(self) -> list[Good]:
        return [good for good in GOODS.values() if good.kind in self.kinds]


VERBS = {
    Verb.GAIN: Phrase("WHO gain", "you gain 2 berrys", "From the bank, deck or bag", tuple(Kind)),
    Verb.LOSE: Phrase(
        "WHO lose", "target loses 1 card", "To the bank, deck or bag", (*MOVABLE, Kind.SWITCH)
    ),
    Verb.STEAL: Phrase("you steal", "you steal 1 meat", "From the target", MOVABLE),
    Verb.GIVE: Phrase("you give", "you give 3 berrys", "To the target", MOVABLE),
    Verb.MOVE_SHIP: Phrase("ship moves N", "ship moves 2", "N berths clockwise"),
    Verb.EARTHQUAKE: Phrase("earthquake", "earthquake", "As the Earthquake card"),
    Verb.FIGHT: Phrase("you fight", "you fight", "A fight with Kuro"),
    Verb.TURN_ISLAND: Phrase(
        "you turn the island", "you turn the island", "You get what it hides", faces_only=True
    ),
    Verb.SPIN_AGAIN: Phrase(
        "you spin again", "you spin again", "The wheel, on the same island", faces_only=True
    ),
}
RELATIONS = {
    "<": Relation.LESS,
    "<=": Relation.AT_MOST,
    "==": Relation.EQUAL,
    "!=": Relation.UNEQUAL,
    ">=": Relation.AT_LEAST,
    ">": Relation.MORE,
}
_MEANT = {"=": "==", "=>": ">=", "≥": ">=", "=<": "<=", "≤": "<=", "<>": "!=", "≠": "!="}
_WORD = re.compile(r"\{[^{}]*\}(?!\S)|\S+")
_SIGN = re.compile("([<>=!≤≥≠]+)")
A_STEP = VERBS[Verb.GAIN].example
A_CONDITION = "berrys >= 3 and crew == 0"


def with_example(message: str, example: str) -> InputError:
    return InputError(f"{message} For example: {example}")


def nearest(word: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space: the nearest known word, or else all of them."""
    *others, last = known = list(known)
    choices = f"{', '.join(others)} or {last}" if others else last
    return did_you_mean(word, known) or f" Use {choices}."


def read_step(text: str, numbers: Numbers) -> Step:
    words = _WORD.findall(text.lower().strip().removesuffix("."))
    verb = None
    try:
        if re.search(r"[;,](?![0-9])|\b(and|then)\b(?![^{]*})", text.lower()):
            raise InputError(
                'write each step in its own quotes, as in ["you fight", "earthquake"].'
            )
        verb = _verb_in(words)
        return _step(verb, words, numbers)
    except InputError as error:
        example = A_STEP if verb is None else VERBS[verb].example
        raise with_example(f"in {shown(text)}, {error}", f'"{example}"') from None


def _singular(word: str) -> str:
    return "berry" if word == "berries" else word.removesuffix("s")


def _look_up(word: str, known: Mapping[str, T], what: str) -> T:
    for spelling, meaning in known.items():
        if _singular(spelling) == _singular(word):
            return meaning
    raise InputError(f"{shown(word)} is no {what}.{nearest(word, known)}")


def _verb_in(words: list[str]) -> Verb:
    verbs = {phrase.word: verb for verb, phrase in VERBS.items()}
    starts = [who.key for who in Who]
    starts += [phrase.form.split()[0] for phrase in VERBS.values() if "WHO" not in phrase.form]
    if not words:
        raise InputError("there is no step.")
    first = _singular(words[0])
    if first in starts and first in verbs:
        return verbs[first]
    if first not in starts:
        if first in map(_singular, verbs):
            raise InputError(f"say who does it, before {shown(words[0])}.")
        fix = nearest(first, dict.fromkeys(starts))
        raise InputError(f"a step cannot start with {shown(words[0])}.{fix}")
    if len(words) == 1:
        raise InputError("the verb is missing.")
    return _look_up(words[1], verbs, "verb")


def _step(verb: Verb, words: list[str], numbers: Numbers) -> Step:
    phrase = VERBS[verb]
    form = phrase.form.split()
    misfit = InputError(f'this step is written "{phrase.form}{" ..." if phrase.kinds else ""}".')
    if len(words) < len(form) or (len(words) > len(form) and not phrase.kinds):
        raise misfit
    who, amount = Who.YOU, 1
    for wanted, word in zip(form, words, strict=False):
        if wanted == "WHO":
            who = _look_up(word, {each.key: each for each in Who}, "player")
        elif wanted == "N":
            amount = _amount(word, numbers)
        elif _singular(wanted) != _singular(word):
            raise misfit
    if not phrase.kinds:
        return Step(who, verb, amount=amount)
    return Step(who, verb, *_object(phrase, words[len(form) :], numbers))


def _object(phrase: Phrase, words: list[str], numbers: Numbers) -> tuple[Good, int]:
    things = {good.key: good for good in phrase.goods}
    if len(words) > 2:
        raise InputError("there are too many words: a step ends with its number and its thing.")
    if not words or words[-1].isdecimal() or words[-1].endswith("}"):
        raise InputError(f"the step must end with what to {phrase.word}.{nearest('', things)}")
    good = _look_up(words[-1], things, f"thing to {phrase.word}")
    if good.kind == Kind.SWITCH:
        if len(words) > 1:
            raise InputError(f"a {good.key} is not counted. Leave out {shown(words[0])}.")
        return good, 1
    if len(words) == 1:
        raise InputError(f"a number is missing before {shown(words[0])}.")
    return good, _amount(words[0], numbers)


def _amount(word: str, numbers: Numbers) -> int:
    if (amount := _number(word, numbers)) > MAX_AMOUNT:
        raise InputError(f"{printable(word)} is {amount:,}, and the limit is {MAX_AMOUNT:,}.")
    return amount


def _number(word: str, numbers: Numbers) -> int:
    if named := re.fullmatch(r"\{([^{}]*)\}", word):
        return numbers(normal_key(named[1]))
    if re.fullmatch("[0-9]{1,9}", word) and int(word) <= MAX_AMOUNT:
        return int(word)
    raise InputError(
        f"{shown(word)} is no whole number from 0 to {MAX_AMOUNT}. "
        "Write digits, or a number's name in braces, such as {amount}."
    )


def read_condition(text: str, numbers: Numbers) -> tuple[Comparison, ...]:
    parts = re.split(r"(?<!\S)and(?!\S)", text.lower())
    try:
        if re.search(r"(?<!\S)(or|not)(?!\S)|[|&;]|,(?![0-9])", text.lower()):
            raise InputError('comparisons can be joined only by "and".')
        if len(parts) > MAX_COMPARISONS:
            raise InputError(
                f"there are {len(parts)} comparisons, and the limit is {MAX_COMPARISONS}."
            )
        return tuple(_comparison(part, numbers) for part in parts)
    except InputError as error:
        raise with_example(f"in {shown(text)}, {error}", f'"{A_CONDITION}"') from None


def _comparison(text: str, numbers: Numbers) -> Comparison:
    parts = [part.strip() for part in _SIGN.split(text)]
    if len(parts) != 3 or not all(parts):
        raise InputError(
            f"each comparison needs a quantity, one of {' '.join(RELATIONS)}, and a number."
        )
    name, sign, number = parts
    quantity = _look_up(normal_key(name), {each.key: each for each in QUANTITIES}, "quantity")
    if sign not in RELATIONS:
        fix = f" Did you mean {_MEANT[sign]}?" if sign in _MEANT else nearest("", RELATIONS)
        raise InputError(f"{shown(sign)} compares nothing.{fix}")
    return Comparison(quantity, RELATIONS[sign], _number(number, numbers))
