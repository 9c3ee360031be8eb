"""The text of a card, a face of the wheel or a house rule, made from its effect."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

from simulator.rules.effect_tables import Group
from simulator.rules.effects import Comparison, Effect, Quantity, Relation, Step, Target, When
from simulator.rules.goods import GOODS, Good
from simulator.rules.wording import ENGLISH, Catalogue, sentence

SAME_FOR_ALL = (Quantity.ROUND, Quantity.PLAYERS)
BEYOND_ANY_NUMBER = 10**9


def effect_name(effect: Effect, group: Group, say: Catalogue = ENGLISH) -> str:
    """The designer's name for it, or else the rulebook's in this language."""
    printed = f"names.{group.name}.{effect.id}"
    is_renamed = effect.name != group.usual_name(effect.id)
    return say(printed) if printed in say and not is_renamed else effect.name


def effect_text(effect: Effect, say: Catalogue = ENGLISH) -> str:
    """When it happens, whom it is aimed at, and its steps."""
    # What holds for every player or for none reads better as a condition than as a choice.
    of_all = [each for each in effect.target_condition if each.quantity in SAME_FOR_ALL]
    of_target = [each for each in effect.target_condition if each not in of_all]
    condition = _condition([*effect.condition, *of_all], "you", say)
    steps = [*_steps(effect, _condition(of_target, "target", say), say)]
    if effect.when == When.PLAYED:
        said = [say("when.played", condition=condition), *steps] if condition else steps
        if effect.target != Target.NOBODY and not effect.mirror:
            said.append(say("step.no_mirror"))
    elif effect.when == When.SPUN and not condition:
        said = steps
    else:  # In one sentence, or the "when" and the "if" would seem to cover only the first step.
        then = reduce(lambda first, next: say("grammar.then", a=first, b=next), steps)
        then = say("when.only_if", condition=condition, then=then) if condition else then
        said = [say(f"when.{effect.when.key}", then=then)]
    return " ".join(map(sentence, said))


def _steps(effect: Effect, among: str, say: Catalogue) -> Iterator[str]:
    them = ""
    if effect.target != Target.NOBODY:
        phrases, is_all = f"target.{effect.target.key}", effect.target == Target.OTHERS
        them = say(f"{phrases}.name")
        if among or (not is_all and sum(step.involves_target for step in effect.steps) > 1):
            yield say(f"{phrases}.some", among=among) if among else say("target.pick", name=them)
            them = say("target.several" if is_all else "target.one")
    said = [_step(step, them, say) for step in effect.steps] or [say("step.nothing")]
    for before, step in pairwise(["", *said]):
        yield say("grammar.again", step=step) if step == before else step


def _step(step: Step, them: str, say: Catalogue) -> str:
    if step.good is None:
        return say(f"step.{step.verb.key}", n=step.amount)
    phrase = _own_or_any(f"step.{step.who.key}.{step.verb.key}.{{}}", step.good.key, say)
    return say(phrase, x=_amount_of(step.good, step.amount, say), them=them)


def _own_or_any(phrase: str, key: str, say: Catalogue) -> str:
    """A good with no phrase of its own is spoken of like any other."""
    return phrase.format(key if phrase.format(key) in say else "any")


def _amount_of(good: Good, number: int, say: Catalogue) -> str:
    things = f"things.{good.key}"
    return say(things, n=number) if things in say else f"{say.number(number)} {good.noun(number)}"


def _condition(comparisons: Sequence[Comparison], of: str, say: Catalogue) -> str:
    parts = [part for each in comparisons if (part := _comparison(each, of, say))]
    return say.listed([*parts[:1], *(say(f"if.{of}.also", x=part) for part in parts[1:])])


def _passes(comparison: Comparison, value: int) -> bool:
    ordering = 1 if value < comparison.number else 2 if value == comparison.number else 4
    return bool(comparison.relation & ordering)


def _comparison(comparison: Comparison, of: str, say: Catalogue) -> str:
    """The plainest words that it allows: "no Berrys", not "fewer than 1 Berry"."""
    quantity, number = comparison.quantity, comparison.number
    least = int(quantity in (Quantity.SEAT, Quantity.AGE_RANK, Quantity.ROUND))
    others = [least + 1, number - 1, number, number + 1, BEYOND_ANY_NUMBER]
    good = GOODS.get(quantity)
    others = [1] if good and good.most == 1 else [value for value in others if value > least]
    at_least, above = _passes(comparison, least), {_passes(comparison, n) for n in others}
    phrases = f"if.{of}.{quantity.key}"
    if above == {at_least}:
        return "" if at_least else say(f"if.{of}.never")
    if len(above) == 1 and (plain := f"{phrases}.{'least' if at_least else 'more'}") in say:
        return say(plain)
    relation = comparison.relation
    if relation == Relation.MORE and number == 0:
        relation, number = Relation.AT_LEAST, 1
    if good:
        bound = say(f"amount.{relation.key}", x=_amount_of(good, number, say))
    elif (things := f"things.{quantity.key}") in say:
        bound = say(f"amount.{relation.key}", x=say(things, n=number))
    else:
        bound = say(f"rank.{relation.key}", n=number)
    return say(_own_or_any(f"if.{of}.{{}}.is", quantity.key, say), x=bound)
