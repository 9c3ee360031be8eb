"""Sums and conditions in the plainest words that they allow."""

from simulator.rules.effects import Opcode, Operation, Quantity, Sum, Variable, Who
from simulator.rules.goods import Good, Kind
from simulator.rules.pieces import CREW_NAMES
from simulator.rules.sums import Comparison, is_same_for_all
from simulator.rules.wording import Catalogue

BEYOND_ANY_NUMBER = 10**9
OPPOSITE = (
    Opcode.LESS | Opcode.EQUAL | Opcode.MORE
)  # Taken from a comparison, it leaves its opposite.


def amount_of(good: Good, number: int | str, say: Catalogue) -> str:
    if (things := f"things.{good.key}") in say and not good.id:
        return say(things, n=number)
    return say("things.any", n=number, x=good.one if number == 1 else good.many)


def sum_text(expression: Sum, say: Catalogue, is_part: bool = False) -> str:
    match expression:
        case int():
            return say.number(expression)
        case Variable() if _is_flag(expression):
            return say("sum.flag", x=condition_text(expression, Who.YOU, say))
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


def terms_of(condition: Sum | None, joined_by: Opcode = Opcode.AND) -> list[Sum]:
    if isinstance(condition, Operation) and condition.opcode == joined_by:
        return terms_of(condition.left, joined_by) + terms_of(condition.right, joined_by)
    return [] if condition is None else [condition]


def condition_text(condition: Sum | None, of: Who, say: Catalogue) -> str:
    """A clause about you, or words that follow "an opponent". Nothing, if it always holds."""
    return all_of(terms_of(condition), of, say)


def all_of(terms: list[Sum], of: Who, say: Catalogue) -> str:
    parts = [part for term in terms if (part := _term(term, of, say, len(terms) > 1))]
    return say.listed([*parts[:1], *(say(f"if.{of.key}.also", x=part) for part in parts[1:])])


def _term(term: Sum, of: Who, say: Catalogue, is_part: bool) -> str:
    match term:
        case Operation(Opcode.OR):
            either = [all_of(terms_of(each), of, say) for each in terms_of(term, Opcode.OR)]
            whole = say("grammar.either").join(either) if all(either) else ""
            return f"({whole})" if is_part and whole else whole
        case Operation(Opcode.EQUAL, Operation(opcode) as denied, 0) if opcode <= Opcode.OR:
            return _term(_opposite(denied), of, say, is_part)
        case Operation(Opcode.UNEQUAL, Operation(opcode) as twice_denied, 0) if opcode <= Opcode.OR:
            return _term(twice_denied, of, say, is_part)
        case Operation(Opcode.AND):
            return all_of(terms_of(term), of, say)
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
        return Operation(Opcode(OPPOSITE - condition.opcode), condition.left, condition.right)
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

    def passes(value: int) -> bool:
        ordering = Opcode.LESS if value < number else Opcode.MORE
        return bool(relation & (Opcode.EQUAL if value == number else ordering))

    least = int(quantity in (Quantity.SEAT, Quantity.AGE_RANK, Quantity.ROUND))
    others = (
        [1]
        if _is_flag(variable)
        else [least + 1, number - 1, number, number + 1, BEYOND_ANY_NUMBER]
    )
    at_least, above = passes(least), {passes(value) for value in others if value > least}
    if above == {at_least}:
        return "" if at_least else say(f"if.{of}.never")
    if len(above) == 1 and (plain := f"{phrases}.{'least' if at_least else 'more'}") in say:
        return say(plain, x=name)
    if relation in (Opcode.MORE, Opcode.UNEQUAL) and number == 0:
        relation, number = Opcode.AT_LEAST, 1
    if good:
        bound = say(f"amount.{relation.key}", x=amount_of(good, number, say))
    elif (things := f"things.{key}") in say:
        bound = say(f"amount.{relation.key}", x=say(things, n=number))
    else:
        bound = say(f"rank.{relation.key}", n=number)
    return say(f"{phrases}.is" if f"{phrases}.is" in say else f"if.{of}.any.is", x=bound)
