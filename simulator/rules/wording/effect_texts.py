"""The text of a card, a face of the wheel or a house rule, made from its effect."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

from simulator.rules.effect_tables import Group
from simulator.rules.effects import (
    Effect,
    Opcode,
    Operation,
    Quantity,
    Step,
    Sum,
    Target,
    Variable,
    When,
    Who,
)
from simulator.rules.goods import Good, Kind
from simulator.rules.pieces import CREW_NAMES
from simulator.rules.sums import SIGNS, Comparison, comparisons_in, is_same_for_all
from simulator.rules.wording import ENGLISH, Catalogue, sentence

BEYOND_ANY_NUMBER = 10**9


def effect_name(effect: Effect, group: Group, say: Catalogue = ENGLISH) -> str:
    """The designer's name for it, or else the rulebook's in this language."""
    printed = f"names.{group.name}.{effect.id}"
    is_renamed = effect.name != group.usual_name(effect.id)
    return say(printed) if printed in say and not is_renamed else effect.name


def effect_text(effect: Effect, say: Catalogue = ENGLISH) -> str:
    """When it happens, whom it is aimed at, and its steps."""
    if effect.text:
        return effect.text
    own, among = effect.condition, effect.target_condition
    tests, of_target = comparisons_in(own), comparisons_in(among)
    if tests is None or of_target is None:
        condition, fitting = _condition(own, "you", say), _condition(among, "target", say)
    else:  # What holds for every player or for none reads better as a condition than as a choice.
        of_all = [each for each in of_target if is_same_for_all(each.variable)]
        condition = _comparisons([*tests, *of_all], "you", say)
        fitting = _comparisons([each for each in of_target if each not in of_all], "target", say)
    steps = [*_steps(effect, fitting, say)]
    if effect.when == When.USED:
        said = [say("when.used", n=effect.per_turn, price=effect.price)]
        said += [say("when.used_if", condition=condition), *steps] if condition else steps
        said += [say("step.mirror")] if effect.mirror else []
    elif effect.when == When.PLAYED:
        said = [say("when.played", condition=condition), *steps] if condition else steps
        if effect.target != Target.NOBODY and not effect.mirror:
            said.append(say("step.no_mirror"))
    elif effect.when in (When.SPUN, When.CALLED, When.TURNED) and not condition:
        said = steps
    else:  # In one sentence, or the "when" and the "if" would seem to cover only the first step.
        then = reduce(lambda first, next: say("grammar.then", a=first, b=next), steps)
        then = say("when.only_if", condition=condition, then=then) if condition else then
        said = [say(f"when.{effect.when.key}", then=then)]
    return " ".join(map(sentence, said))


def _steps(effect: Effect, among: str, say: Catalogue) -> Iterator[str]:
    them = say("target.one")  # An option has its caller's.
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
    number = step.amount if isinstance(step.amount, int) else f"({_formula(step.amount, say)})"
    if step.good:
        phrase = _own_or_any(f"step.{step.who.key}.{step.verb.key}.{{}}", step.good.key, say)
        said = say(phrase, x=_amount_of(step.good, number, say), them=them)
    else:
        phrase = f"step.{'target.' if step.who == Who.TARGET else ''}{step.verb.key}"
        options = say("grammar.or").join(say.quoted(option.name) for option in step.options)
        said = say(phrase, n=number, them=them, options=options, token=CREW_NAMES[step.token])
    condition = _condition(step.condition, "you", say)
    return say("when.only_if", condition=condition, then=said) if condition else said


def _own_or_any(phrase: str, key: str, say: Catalogue) -> str:
    """A good with no phrase of its own is spoken of like any other."""
    return phrase.format(key if phrase.format(key) in say else "any")


def _amount_of(good: Good, number: int | str, say: Catalogue) -> str:
    if (things := f"things.{good.key}") in say and not good.id:
        return say(things, n=number)
    return (
        f"{number} {good.many}"
        if isinstance(number, str)
        else f"{say.number(number)} {good.noun(number)}"
    )


def _formula(expression: Sum, say: Catalogue, is_part: bool = False) -> str:
    """As a designer would write it."""
    if isinstance(expression, int):
        return say.number(expression)
    if isinstance(expression, Variable):
        return f"{'target.' if expression.whose == Who.TARGET else ''}{expression.key}"
    opcode, left, right = expression.opcode, expression.left, expression.right
    if opcode in (Opcode.MIN, Opcode.MAX):
        return f"{opcode.key}({_formula(left, say)}, {_formula(right, say)})"
    sign = next((sign for sign in SIGNS if SIGNS[sign] == opcode), opcode.key)
    whole = f"{_formula(left, say, True)} {sign} {_formula(right, say, True)}"
    return f"({whole})" if is_part else whole


def _condition(condition: Sum | None, of: str, say: Catalogue) -> str:
    if condition is not None and comparisons_in(condition) is None:
        return say(f"if.{of}.formula", x=_formula(condition, say))
    return _comparisons(comparisons_in(condition) or [], of, say)


def _comparisons(comparisons: Sequence[Comparison], of: str, say: Catalogue) -> str:
    parts = [part for each in comparisons if (part := _comparison(each, of, say))]
    return say.listed([*parts[:1], *(say(f"if.{of}.also", x=part) for part in parts[1:])])


def _passes(comparison: Comparison, value: int) -> bool:
    ordering = 1 if value < comparison.number else 2 if value == comparison.number else 4
    return bool(comparison.relation & ordering)


def _comparison(comparison: Comparison, of: str, say: Catalogue) -> str:
    """The plainest words that it allows: "no Berrys", not "fewer than 1 Berry"."""
    variable, relation, number = comparison
    quantity, good = variable.quantity, variable.good
    is_told = good is not None or (f"if.{of}.{variable.key}.is" in say and not variable.role)
    if is_same_for_all(variable):
        is_told = is_told and not good
    if not is_told or (variable.whose.key != of and not is_same_for_all(variable)):
        return say(f"if.{of}.formula", x=_formula(Operation(relation, variable, number), say))
    least = int(quantity in (Quantity.SEAT, Quantity.AGE_RANK, Quantity.ROUND))
    others = [least + 1, number - 1, number, number + 1, BEYOND_ANY_NUMBER]
    others = (
        [1] if good and good.kind == Kind.SWITCH else [value for value in others if value > least]
    )
    at_least, above = _passes(comparison, least), {_passes(comparison, n) for n in others}
    phrases = f"if.{of}.{variable.key}"
    if above == {at_least}:
        return "" if at_least else say(f"if.{of}.never")
    if len(above) == 1 and (plain := f"{phrases}.{'least' if at_least else 'more'}") in say:
        return say(plain)
    if relation == Opcode.MORE and number == 0:
        relation, number = Opcode.AT_LEAST, 1
    if good:
        bound = say(f"amount.{relation.key}", x=_amount_of(good, number, say))
    elif (things := f"things.{variable.key}") in say:
        bound = say(f"amount.{relation.key}", x=say(things, n=number))
    else:
        bound = say(f"rank.{relation.key}", n=number)
    return say(_own_or_any(f"if.{of}.{{}}.is", variable.key, say), x=bound)
