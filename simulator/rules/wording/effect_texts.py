"""The text to print on a card, a face, a counter or any other piece of an edition."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from simulator.rules import effects
from simulator.rules.effect_tables import group_of
from simulator.rules.effects import Effect, Opcode, Operation, Quantity, Sum, Variable, When, Who
from simulator.rules.goods import Good, Kind
from simulator.rules.pieces import CREW_NAMES
from simulator.rules.sums import Comparison, is_same_for_all
from simulator.rules.wording import ENGLISH, Catalogue, sentence

BEYOND_ANY_NUMBER = 10**9
ANY_ORDERING = Opcode.LESS | Opcode.EQUAL | Opcode.MORE  # less a comparison, it is its opposite


def effect_name(effect: Effect, say: Catalogue = ENGLISH) -> str:
    """The designer's name for it, or else the rulebook's in this language."""
    group = group_of(effect)
    printed = f"names.{group.name}.{effect.id}"
    is_renamed = effect.name != group.usual_name(effect.id)
    return say(printed) if printed in say and not is_renamed else effect.name


def counter_text(counter: Good, say: Catalogue = ENGLISH) -> str:
    phrase = "piece.shared" if counter.kind == Kind.SHARED else "piece.own"
    return counter.text or say(phrase, start=counter.start, most=counter.most)


def powers_of(role: effects.Role, edition: effects.Effects) -> list[Effect]:
    """The house rules and actions that only this role has."""
    rules = edition.house + edition.actions
    return [each for each in rules if any(_asks_for(role, x) for x in _terms_of(each.condition))]


def role_text(role: effects.Role, edition: effects.Effects, say: Catalogue = ENGLISH) -> str:
    texts = []
    for effect in powers_of(role, edition):
        rest = [term for term in _terms_of(effect.condition) if not _asks_for(role, term)]
        left = reduce(lambda a, b: Operation(Opcode.AND, a, b), rest) if rest else None
        texts.append(effect_text(replace(effect, condition=left), say))
    return role.text or " ".join(texts) or say("piece.no_power")


def _asks_for(role: effects.Role, term: Sum) -> bool:
    match term:
        case Variable(key=key) | Operation(Opcode.EQUAL, Variable(key=key), 1):
            return key == role.id
    return False


def effect_text(effect: Effect, say: Catalogue = ENGLISH) -> str:
    """When it happens, whom it is aimed at, and its steps."""
    if effect.text or effect.is_mirror:
        return effect.text or say("piece.mirror")
    # What holds for every player or for none reads better as a condition than as a choice.
    tests = _terms_of(effect.target_condition)
    of_all = [each for each in tests if all(map(is_same_for_all, effects.variables_in(each)))]
    condition = _all_of([*_terms_of(effect.condition), *of_all], Who.YOU, say)
    fitting = _all_of([each for each in tests if each not in of_all], Who.TARGET, say)
    steps = [*_steps(effect, fitting, say)]
    if effect.when == When.USED:
        usage = "when.paid" if effect.price else "when.used"
        said = [say(usage, n=effect.per_turn, price=effect.price)]
        said += [say("when.used_if", condition=condition), *steps] if condition else steps
        said += [say("step.mirror")] if effect.mirror else []
    elif effect.when == When.PLAYED:
        said = [say("when.played", condition=condition), *steps] if condition else steps
        if effect.target != effects.Target.NOBODY and not effect.mirror:
            said.append(say("step.no_mirror"))
        elif effect.mirror and not any(s.involves_target or s.options for s in effect.steps):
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
    if effect.target != effects.Target.NOBODY:
        phrases, is_all = f"target.{effect.target.key}", effect.target == effects.Target.OTHERS
        them = say(f"{phrases}.name")
        naming = [step for step in effect.steps if step.involves_target]
        is_hidden = not naming or any(step.condition is not None for step in naming)
        if among or is_hidden or (not is_all and len(naming) > 1):
            yield say(f"{phrases}.some", among=among) if among else say("target.pick", name=them)
            them = say("target.several" if is_all else "target.one")
    clauses: list[tuple[effects.Step, str]] = []
    for step in effect.steps:
        said = _step(step, effect.when, them, say)
        if clauses and _shares_its_if(clauses[-1][0], step):
            said = say("grammar.and", a=clauses.pop()[1], b=said)
        elif clauses and clauses[-1][0] == step:
            said = say("grammar.again", step=said)
        clauses.append((step, said))
    condition = ""
    for step, said in clauses:
        if condition and step.condition is None:  # Or the "if" before it would seem to cover it.
            said = say("grammar.anyway", step=said)
        condition = _condition_text(step.condition, Who.YOU, say)
        yield say("when.only_if", condition=condition, then=said) if condition else said
    if not clauses:
        yield say("step.nothing")


def _shares_its_if(first: effects.Step, second: effects.Step) -> bool:
    """Whether both test the same roll. Drawing a card or losing a token could set off another."""
    on_roll = {*effects.variables_in(first.condition)} == {effects.VARIABLES["roll"]}
    keeps_roll = first.good is not None and first.good.kind != Kind.PIECES
    return on_roll and keeps_roll and first.condition == second.condition


def _step(step: effects.Step, when: When, them: str, say: Catalogue) -> str:
    good, amount, verb = step.good, step.amount, step.verb.key
    number = amount if isinstance(amount, int) else "N"
    if good:
        own = "shared" if good.kind == Kind.SHARED else good.key
        phrase = f"step.{step.who.key}.{verb}.{own}"
        phrase = phrase if phrase in say else f"step.{step.who.key}.{verb}.any"
        is_all = isinstance(amount, Variable) and (amount.good, amount.whose) == (good, Who.YOU)
        if is_all and good.id and phrase == "step.you.lose.any":
            return say("step.lose_all", x=good.many)
        said = say(phrase, x=_amount_of(good, number, say), them=them)
    else:
        phrase = f"step.{'target.' if step.who == Who.TARGET else ''}{verb}"
        phrase = f"{phrase}_{when.key}" if f"{phrase}_{when.key}" in say else phrase
        special = {effects.NOTHING: say("step.decline")}
        names = (special.get(id) or say.quoted(name) for id, name in step.options)
        options = say("grammar.or").join(names)
        said = say(phrase, n=number, them=them, options=options, token=CREW_NAMES[step.token])
    return said if number != "N" else say("sum.where", step=said, x=sum_text(amount, say))


def _amount_of(good: Good, number: int | str, say: Catalogue) -> str:
    if (things := f"things.{good.key}") in say and not good.id:
        return say(things, n=number)
    return say("things.any", n=number, x=good.one if number == 1 else good.many)


def sum_text(expression: Sum, say: Catalogue, is_part: bool = False) -> str:
    match expression:
        case int():
            return say.number(expression)
        case Variable() if _is_flag(expression):
            return say("sum.flag", x=_condition_text(expression, Who.YOU, say))
        case Variable(good=good, whose=whose):
            phrase = f"sum.of.{expression.key}"
            if good and (good.id or phrase not in say):
                phrase = "sum.of.shared" if good.kind == Kind.SHARED else "sum.of.any"
            return say(phrase, whose=say(f"sum.{whose.key}"), x=good.many if good else "")
    opcode, parts = expression.opcode, (expression.left, expression.right)
    # Words have no precedence, so only a row of additions goes without brackets.
    is_row = opcode in (Opcode.ADD, Opcode.SUBTRACT)
    a, b = sum_text(parts[0], say, not is_row), sum_text(parts[1], say, True)
    whole = say(f"sum.{opcode.key}", a=a, b=b)
    return f"({whole})" if is_part else whole


def _terms_of(condition: Sum | None, joined_by: Opcode = Opcode.AND) -> list[Sum]:
    if isinstance(condition, Operation) and condition.opcode == joined_by:
        return _terms_of(condition.left, joined_by) + _terms_of(condition.right, joined_by)
    return [] if condition is None else [condition]


def _condition_text(condition: Sum | None, of: Who, say: Catalogue) -> str:
    """A clause about you, or words that follow "an opponent". Nothing, if it always holds."""
    return _all_of(_terms_of(condition), of, say)


def _all_of(terms: list[Sum], of: Who, say: Catalogue) -> str:
    parts = [part for term in terms if (part := _term(term, of, say, len(terms) > 1))]
    return say.listed([*parts[:1], *(say(f"if.{of.key}.also", x=part) for part in parts[1:])])


def _term(term: Sum, of: Who, say: Catalogue, is_part: bool) -> str:
    match term:
        case Operation(Opcode.OR):
            either = [_all_of(_terms_of(each), of, say) for each in _terms_of(term, Opcode.OR)]
            whole = say("grammar.either").join(either) if all(either) else ""
            return f"({whole})" if is_part and whole else whole
        case Operation(Opcode.EQUAL, Operation(opcode) as denied, 0) if opcode <= Opcode.OR:
            return _term(_opposite(denied), of, say, is_part)
        case Operation(Opcode.UNEQUAL, Operation(opcode) as twice_denied, 0) if opcode <= Opcode.OR:
            return _term(twice_denied, of, say, is_part)
        case Operation(Opcode.AND):
            return _all_of(_terms_of(term), of, say)
        case Operation(relation, Variable() as variable, int(number)) if relation < Opcode.AND:
            own = Who.YOU if is_same_for_all(variable) else variable.whose
            said = _comparison(Comparison(variable, relation, number), own.key, say)
        case Operation(relation, left, right) if relation < Opcode.AND:
            bound = say(f"rank.{relation.key}", n=sum_text(right, say))
            own, said = Who.YOU, say("sum.is", a=sum_text(left, say), b=bound)
        case _:
            return _term(Operation(Opcode.UNEQUAL, term, 0), of, say, is_part)
    return said if own == of or not said else say(f"if.{of.key}.other", x=said)


def _opposite(condition: Operation) -> Operation:
    if condition.opcode < Opcode.AND:
        return Operation(Opcode(ANY_ORDERING - condition.opcode), condition.left, condition.right)
    left, right = (Operation(Opcode.EQUAL, each, 0) for each in (condition.left, condition.right))
    return Operation(Opcode.OR if condition.opcode == Opcode.AND else Opcode.AND, left, right)


def _is_flag(variable: Variable) -> bool:
    """Whether it can only be 1 or 0. Roles are numbered after the tokens."""
    good = variable.good
    return good.kind == Kind.SWITCH if good else variable.quantity >= Quantity.HAS_ZORO


def _comparison(comparison: Comparison, of: str, say: Catalogue) -> str:
    """It says "no Berrys", not "fewer than 1 Berry"."""
    variable, relation, number = comparison
    quantity, good, key, name = variable.quantity, variable.good, variable.key, variable.role
    if name:
        key = "role"
    elif quantity >= Quantity.HAS_ZORO:
        key, name = "token", CREW_NAMES[quantity - Quantity.HAS_ZORO]
    elif good and (good.id or (f"things.{key}" not in say and f"if.{of}.{key}.least" not in say)):
        key, name = "shared" if good.kind == Kind.SHARED else "any", good.many
    phrases = f"if.{of}.{key}"

    least = int(quantity in (Quantity.SEAT, Quantity.AGE_RANK, Quantity.ROUND))
    samples = [least + 1, number - 1, number, number + 1, BEYOND_ANY_NUMBER]
    others = [1] if _is_flag(variable) else [value for value in samples if value > least]
    at_least, above = comparison.passes(least), set(map(comparison.passes, others))
    if above == {at_least}:
        return "" if at_least else say(f"if.{of}.never")
    if len(above) == 1 and (plain := f"{phrases}.{'least' if at_least else 'more'}") in say:
        return say(plain, x=name)
    if relation in (Opcode.MORE, Opcode.UNEQUAL) and number == 0:
        relation, number = Opcode.AT_LEAST, 1
    if good:
        bound = say(f"amount.{relation.key}", x=_amount_of(good, number, say))
    elif (things := f"things.{key}") in say:
        bound = say(f"amount.{relation.key}", x=say(things, n=number))
    else:
        bound = say(f"rank.{relation.key}", n=number)
    return say(f"{phrases}.is" if f"{phrases}.is" in say else f"if.{of}.any.is", x=bound)
