"""The words of an effect's steps, and how a step is read."""

import re
from dataclasses import replace
from typing import NamedTuple

from simulator.basics.errors import InputError, did_you_mean, nearest, with_example
from simulator.basics.values import normal_key, printable, shown
from simulator.rules import sums
from simulator.rules.effects import NOTHING, VARIABLES, Call, Step, Sum, Verb, Who
from simulator.rules.goods import GOODS, Good, Kind
from simulator.rules.pieces import CREW_NAMES, MAX_AMOUNT, MAX_OFFERED
from simulator.rules.sums import PLAYERS, Vocabulary, look_up, singular

MOVABLE = (Kind.STOCK, Kind.PIECES)
LOSABLE = (*MOVABLE, Kind.SWITCH, Kind.SHARED)


class Phrase(NamedTuple):
    """How a verb is written. In `form`, capitals stand for what the designer fills in."""

    form: str
    example: str
    meaning: str
    kinds: tuple[Kind, ...] = ()  # a thing of one of these kinds follows the form

    @property
    def word(self) -> str:
        """The verb itself."""
        return next(word for word in self.form.split() if word not in ("WHO", "you", "ship"))

    @property
    def goods(self) -> list[Good]:
        return [good for good in GOODS.values() if good.kind in self.kinds]


VERBS = {
    Verb.GAIN: Phrase("WHO gain", "you gain 2 berrys", "From the bank, deck or bag", tuple(Kind)),
    Verb.LOSE: Phrase("WHO lose", "target loses 1 card", "To the bank, deck or bag", LOSABLE),
    Verb.STEAL: Phrase("you steal", "you steal 1 meat", "From the target", MOVABLE),
    Verb.GIVE: Phrase("you give", "you give 3 berrys", "To the target", MOVABLE),
    Verb.MOVE_SHIP: Phrase("ship moves N", "ship moves 2", "N berths clockwise"),
    Verb.EARTHQUAKE: Phrase("earthquake", "earthquake", "As the Earthquake card"),
    Verb.FIGHT: Phrase("you fight", "you fight", "A fight with Kuro"),
    Verb.TURN_ISLAND: Phrase("you turn the island", "you turn the island", "You get what it hides"),
    Verb.SPIN_AGAIN: Phrase("you spin again", "you spin again", "The wheel, on the same island"),
    Verb.ROLL: Phrase("you roll N", "you roll 6", "`roll` becomes 1 to N"),
    Verb.DO: Phrase("do ID", "do dive", "That option, if its `if` holds"),
    Verb.CHOOSE: Phrase("WHO choose IDS", "you choose dive or nothing", "One of 2 to 4 options"),
    Verb.SAIL: Phrase("you sail N", "you sail 4", "As with a spin of N"),
    Verb.SWAP: Phrase("you swap places", "you swap places", "Your pawn and the target's"),
    Verb.RECRUIT: Phrase("WHO recruit TOKEN", "you recruit zoro", "That token, from the bag"),
    Verb.BOARD: Phrase("you board N crew", "you board 1 crew", "From your hand, with no launch"),
    Verb.WIN: Phrase("WHO win", "you win", "The game ends at once"),
    Verb.CANCEL: Phrase("cancel", "cancel", "The wheel's spin, or an attack on you"),
}
_VERB_OF = {phrase.word: verb for verb, phrase in VERBS.items()}
_OPPOSITE = {Verb.GIVE: Verb.STEAL, Verb.STEAL: Verb.GIVE}
_TOKENS = {name.lower(): token for token, name in enumerate(CREW_NAMES)}
WORDS = (
    *(word for phrase in VERBS.values() for word in phrase.form.split() if word.islower()),
    *(*VARIABLES, *sums.KEYWORDS, *_TOKENS, "if", "then", "else", "target", NOTHING),
)


def masked(text: str) -> str:
    """The text with all that stands inside brackets or braces blanked out, and of equal length."""
    letters, depth = [], 0
    for letter in text:
        depth -= depth > 0 and letter in ")}"
        letters.append("_" if depth else letter)
        depth += letter in "({"
    return "".join(letters)


def read_step(source: str, vocabulary: Vocabulary) -> Step:
    text = source.lower().strip().removesuffix(".")
    example = VERBS[Verb.GAIN].example
    try:
        condition = None
        if re.match(r"if\b", text):
            example = "if roll > 2: you gain 1 meat"
            condition, colon, text = text.removeprefix("if").partition(":")
            if not colon:
                raise InputError("a colon must stand between the condition and the step.")
            if re.match(r"\s*if\b", text):
                raise InputError('a step has only one if. Join the conditions with "and".')
        words = _words_of(text)
        verb = _verb_in(words)
        example = VERBS[verb].example
        who = Who.TARGET if singular(words[0]) == "target" else Who.YOU
        if who == Who.TARGET and verb in _OPPOSITE:
            same = VERBS[_OPPOSITE[verb]]
            example = same.example
            raise InputError(f'only you can {VERBS[verb].word}. Write "{same.form}" for this.')
        step = _filled(Step(who, verb, source=source), words, vocabulary)
        if condition is None:
            return step
        example = f"if {'target.' if who else ''}berrys > 2: {example}"
        return replace(step, condition=_sum_in(step, condition, vocabulary, is_condition=True))
    except InputError as error:
        raise with_example(f"in {shown(source)}, {error}", f'"{example}"') from None


def _words_of(text: str) -> list[str]:
    """A sum in brackets is one word."""
    outline = masked(text)
    if re.search(r"[;,](?![0-9])|\b(and|then)\b", outline) and not re.search(r"\bchoose", outline):
        raise InputError('write each step in its own quotes, as in ["you fight", "earthquake"].')
    if re.search(r"\b(if|else)\b", outline) and not re.search(r"\b(choose|do)", outline):
        raise InputError('a condition comes first, as in "if roll > 2: you win", and has no else.')
    if outline.count("(") != outline.count(")"):
        raise InputError("a bracket is missing.")
    return [text[slice(*word.span())] for word in re.finditer(r"\(_*\)|[^\s(]+", outline)]


def _verb_in(words: list[str]) -> Verb:
    starts = [*PLAYERS]
    starts += [phrase.form.split()[0] for phrase in VERBS.values() if "WHO" not in phrase.form]
    if not words:
        raise InputError("there is no step.")
    first = singular(words[0])
    if first in starts and first in _VERB_OF:
        return _VERB_OF[first]
    if first not in starts:
        if first in map(singular, _VERB_OF):
            raise InputError(f"say who does it, before {shown(words[0])}.")
        fix = nearest(first, dict.fromkeys(starts))
        raise InputError(f"a step cannot start with {shown(words[0])}.{fix}")
    if len(words) == 1:
        raise InputError("the verb is missing.")
    return look_up(words[1], _VERB_OF, "verb")


def _filled(step: Step, words: list[str], vocabulary: Vocabulary) -> Step:
    """With what stands in the blanks of its verb's form."""
    phrase = VERBS[step.verb]
    form = phrase.form.split()
    goes_on = phrase.kinds or form[-1] == "IDS"
    misfit = InputError(f'this step is written "{phrase.form}{" ..." if goes_on else ""}".')
    if len(words) < len(form) or (len(words) > len(form) and not goes_on):
        raise misfit
    for place, (wanted, word) in enumerate(zip(form, words, strict=False)):
        if wanted == "WHO":
            look_up(word, PLAYERS, "player")
        elif wanted == "N":
            step = replace(step, amount=_amount(step, word, vocabulary))
        elif wanted == "TOKEN":
            step = replace(step, token=vocabulary.check_token(look_up(word, _TOKENS, "crew token")))
        elif wanted == "ID":
            step = replace(step, options=(_option(word, vocabulary),))
        elif wanted == "IDS":
            step = replace(step, options=_options(words[place:], vocabulary))
        elif singular(wanted) != singular(word):
            raise misfit
    return _with_thing(step, words[len(form) :], vocabulary) if phrase.kinds else step


def _with_thing(step: Step, words: list[str], vocabulary: Vocabulary) -> Step:
    phrase = VERBS[step.verb]
    goods = {key: each.good for key, each in vocabulary.variables.items() if each.good}
    taken = {key: good for key, good in goods.items() if good.kind in phrase.kinds}
    if len(words) > 2:
        raise InputError(
            "there are too many words: a step ends with its number, or a sum in brackets, and its "
            "thing."
        )
    if not words or words[-1].isdecimal() or words[-1].endswith(("}", ")")):
        raise InputError(f"the step must end with what to {phrase.word}.{nearest('', taken)}")
    name = normal_key(words[-1])
    for key in goods.keys() - taken.keys():
        if goods[key].kind == Kind.SHARED and singular(key) == singular(name):
            raise InputError(f"{key} is shared, so nobody can {phrase.word} it. Use gain or lose.")
        if singular(key) == singular(name):
            raise InputError(f"nobody can {phrase.word} {key}.{nearest('', taken)}")
    good = look_up(name, taken, f"thing to {phrase.word}", sums.NEW_COUNTER)
    if good.kind == Kind.SWITCH:
        if len(words) > 1:
            raise InputError(f"a {good.key} is not counted. Leave out {shown(words[0])}.")
        return replace(step, good=good)
    if len(words) == 1:
        raise InputError(f"a number is missing before {shown(words[0])}.")
    return replace(step, good=good, amount=_amount(step, words[0], vocabulary))


def _amount(step: Step, word: str, vocabulary: Vocabulary) -> Sum:
    if word.startswith("("):
        amount = _sum_in(step, word[1:-1], vocabulary, is_condition=False)
        return min(amount, MAX_AMOUNT) if isinstance(amount, int) else amount
    if word in vocabulary.variables:
        raise InputError(f"a quantity needs brackets here. Write ({word}).")
    if (number := sums.read_number(word, vocabulary)) > MAX_AMOUNT:
        raise InputError(f"{printable(word)} is {number:,}, and the limit is {MAX_AMOUNT:,}.")
    return number


def _sum_in(step: Step, text: str, vocabulary: Vocabulary, is_condition: bool) -> Sum:
    bare = None if step.who == Who.TARGET else Who.YOU
    return sums.read_sum(text, vocabulary, bare, is_condition)


def _options(words: list[str], vocabulary: Vocabulary) -> tuple[Call, ...]:
    if len(words) % 2 == 0 or set(words[1::2]) != {"or"} or len(words[::2]) > MAX_OFFERED:
        raise InputError(f'name 2 to {MAX_OFFERED} options, with "or" between each two.')
    options = tuple(_option(word, vocabulary) for word in words[::2])
    if len(set(options)) < len(options):
        raise InputError("an option is named twice. Keep only one.")
    return options


def _option(word: str, vocabulary: Vocabulary) -> Call:
    names = {**vocabulary.options, NOTHING: NOTHING.capitalize()}
    if (id := normal_key(word)) not in names:
        fix = did_you_mean(id, names) or f" Add a table for it, [options.{printable(id)}]."
        raise InputError(f"there is no option called {shown(word)}.{fix}")
    return Call(id, names[id])
