"""The text to print on a card, a face, a counter or any other piece of an edition."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from simulator.rules.effect_tables import Group
from simulator.rules.effects import (
    NOTHING,
    VARIABLES,
    Effect,
    Effects,
    Opcode,
    Operation,
    Role,
    Step,
    Sum,
    Target,
    Variable,
    When,
    Who,
    variables_in,
)
from simulator.rules.goods import Good, Kind
from simulator.rules.pieces import CREW_NAMES
from simulator.rules.sums import is_same_for_all
from simulator.rules.wording import ENGLISH, Catalogue, sentence
from simulator.rules.wording.sum_texts import all_of, amount_of, condition_text, sum_text, terms_of


def effect_name(effect: Effect, group: Group, say: Catalogue = ENGLISH) -> str:
    """The designer's name for it, or else the rulebook's in this language."""
    printed = f"names.{group.name}.{effect.id}"
    is_renamed = effect.name != group.usual_name(effect.id)
    return say(printed) if printed in say and not is_renamed else effect.name


def counter_text(counter: Good, say: Catalogue = ENGLISH) -> str:
    phrase = "piece.shared" if counter.kind == Kind.SHARED else "piece.own"
    return counter.text or say(phrase, start=counter.start, most=counter.most)


def powers_of(role: Role, effects: Effects) -> list[Effect]:
    """The house rules and actions that only this role has."""
    rules = effects.house + effects.actions
    return [each for each in rules if any(_asks_for(role, x) for x in terms_of(each.condition))]


def role_text(role: Role, effects: Effects, say: Catalogue = ENGLISH) -> str:
    texts = []
    for effect in powers_of(role, effects):
        rest = [term for term in terms_of(effect.condition) if not _asks_for(role, term)]
        left = reduce(lambda a, b: Operation(Opcode.AND, a, b), rest) if rest else None
        texts.append(effect_text(replace(effect, condition=left), say))
    return role.text or " ".join(texts) or say("piece.no_power")


def _asks_for(role: Role, term: Sum) -> bool:
    match term:
        case Variable(key=key) | Operation(Opcode.EQUAL, Variable(key=key), 1):
            return key == role.id
    return False


def effect_text(effect: Effect, say: Catalogue = ENGLISH) -> str:
    """When it happens, whom it is aimed at, and its steps."""
    if effect.text:
        return effect.text
    # What holds for every player or for none reads better as a condition than as a choice.
    tests = terms_of(effect.target_condition)
    of_all = [each for each in tests if all(map(is_same_for_all, variables_in(each)))]
    condition = all_of([*terms_of(effect.condition), *of_all], Who.YOU, say)
    fitting = all_of([each for each in tests if each not in of_all], Who.TARGET, say)
    steps = [*_steps(effect, fitting, say)]
    if effect.when == When.USED:
        said = [
            say("when.paid" if effect.price else "when.used", n=effect.per_turn, price=effect.price)
        ]
        said += [say("when.used_if", condition=condition), *steps] if condition else steps
        said += [say("step.mirror")] if effect.mirror else []
    elif effect.when == When.PLAYED:
        said = [say("when.played", condition=condition), *steps] if condition else steps
        if effect.target != Target.NOBODY and not effect.mirror:
            said.append(say("step.no_mirror"))
        elif effect.mirror and not any(
            step.involves_target or step.options for step in effect.steps
        ):
            said.append(say("step.idle_mirror"))
    elif effect.when == When.CALLED:
        said = [say("when.called", condition=condition), *steps] if condition else steps
    elif effect.when in (When.SPUN, When.TURNED) and not condition:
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
        naming = [step for step in effect.steps if step.involves_target]
        is_hidden = not naming or any(step.condition is not None for step in naming)
        if among or is_hidden or (not is_all and len(naming) > 1):
            yield say(f"{phrases}.some", among=among) if among else say("target.pick", name=them)
            them = say("target.several" if is_all else "target.one")
    clauses: list[tuple[Step, str]] = []
    for step in effect.steps:
        said = _step(step, effect.when, them, say)
        if clauses and _shares_its_if(clauses[-1][0], step):
            said = say("grammar.and", a=clauses.pop()[1], b=said)
        elif clauses and clauses[-1][0] == step:
            said = say("grammar.again", step=said)
        clauses.append((step, said))
    for step, said in clauses:
        condition = condition_text(step.condition, Who.YOU, say)
        yield say("when.only_if", condition=condition, then=said) if condition else said
    if not clauses:
        yield say("step.nothing")


def _shares_its_if(first: Step, second: Step) -> bool:
    """Whether both test the same roll. Drawing a card or losing a token could set off another."""
    on_roll = {*variables_in(first.condition)} == {VARIABLES["roll"]}
    keeps_roll = first.good is not None and first.good.kind != Kind.PIECES
    return on_roll and keeps_roll and first.condition == second.condition


def _step(step: Step, when: When, them: str, say: Catalogue) -> str:
    good, amount, verb = step.good, step.amount, step.verb.key
    number = amount if isinstance(amount, int) else "N"
    if good:
        own = "shared" if good.kind == Kind.SHARED else good.key
        phrase = f"step.{step.who.key}.{verb}.{own}"
        phrase = phrase if phrase in say else f"step.{step.who.key}.{verb}.any"
        is_all = isinstance(amount, Variable) and (amount.good, amount.whose) == (good, Who.YOU)
        if is_all and good.id and phrase == "step.you.lose.any":
            return say("step.lose_all", x=good.many)
        said = say(phrase, x=amount_of(good, number, say), them=them)
    else:
        phrase = f"step.{'target.' if step.who == Who.TARGET else ''}{verb}"
        phrase = f"{phrase}_{when.key}" if f"{phrase}_{when.key}" in say else phrase
        names = (
            say("step.decline") if id == NOTHING else say.quoted(name) for id, name in step.options
        )
        options = say("grammar.or").join(names)
        said = say(phrase, n=number, them=them, options=options, token=CREW_NAMES[step.token])
    return said if number != "N" else say("sum.where", step=said, x=sum_text(amount, say))
