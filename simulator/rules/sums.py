"""Sums and conditions: read with `ast`, never run by Python, and turned into postfix programs."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from simulator.basics.errors import InputError, nearest, with_example
from simulator.basics.values import normal_key, shown
from simulator.rules import effects
from simulator.rules.effects import Opcode, Operation, Quantity, Role, Sum, Variable, Who
from simulator.rules.goods import Good, Kind
from simulator.rules.pieces import CREW_NAMES, LONGEST_TEXT, MAX_AMOUNT

T = TypeVar("T")
PLAYERS = {who.key: who for who in Who}
NEW_COUNTER = " A new one needs a table, such as [counters.pearls]."
SIGNS = {
    "<": Opcode.LESS,
    "<=": Opcode.AT_MOST,
    "==": Opcode.EQUAL,
    "!=": Opcode.UNEQUAL,
    ">=": Opcode.AT_LEAST,
    ">": Opcode.MORE,
    "+": Opcode.ADD,
    "-": Opcode.SUBTRACT,
    "*": Opcode.MULTIPLY,
    "/": Opcode.DIVIDE,
}
KEYWORDS = ("and", "or", "not", "min", "max")
_NODES = ast.Lt, ast.LtE, ast.Eq, ast.NotEq, ast.GtE, ast.Gt, ast.Add, ast.Sub, ast.Mult, ast.Div
_OPCODES: dict[type, Opcode] = dict(zip(_NODES, SIGNS.values(), strict=True))
_OPCODES |= {ast.And: Opcode.AND, ast.Or: Opcode.OR}
_MEANT = {"=": "==", "=>": ">=", "≥": ">=", "=<": "<=", "≤": "<=", "<>": "!=", "≠": "!="}
_MEANT |= {"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not"}
_MEANT |= {"×": "*", "÷": "/", "//": "/"}
_TOKEN = re.compile(r"\{[^{}]*\}|[\w.]+|[<>=!≤≥≠]+|[*/&|]+|\S")
_SAME_FOR_ALL = (Quantity.ROUND, Quantity.PLAYERS, Quantity.ROLL)


@dataclass(frozen=True)
class Vocabulary:
    """The names that one table may use."""

    number: Callable[[str], int]  # what a {name} stands for
    variables: Mapping[str, Variable]
    options: Mapping[str, str]  # each one's name, by its ID
    crew_kinds: int

    def check_token(self, token: int) -> int:
        if token >= self.crew_kinds:
            raise InputError(
                f"{CREW_NAMES[token]} is not in the game, as crew.kinds = {self.crew_kinds}. "
                f"Set it to {token + 1}, or name another token."
            )
        return token


def variables_of(counters: Iterable[Good], roles: Iterable[Role]) -> dict[str, Variable]:
    """Every quantity of an edition, by its name."""
    own = [Variable(good.thing, good.key, good=good) for good in counters]
    for quantity, role in enumerate(roles, effects.FIRST_ROLE):
        own.append(Variable(quantity, role.id, role=role.name))
    return effects.VARIABLES | {variable.key: variable for variable in own}


def singular(word: str) -> str:
    return {"berries": "berry", "does": "do"}.get(word) or word.removesuffix("s")


def look_up(word: str, known: Mapping[str, T], what: str, hint: str = "") -> T:
    """With or without a final s."""
    for spelling, meaning in known.items():
        if singular(spelling) == singular(word):
            return meaning
    raise InputError(f"{shown(word)} is no {what}.{nearest(word, known, hint)}")


def is_same_for_all(variable: Variable) -> bool:
    good = variable.good
    return good.kind == Kind.SHARED if good else variable.quantity in _SAME_FOR_ALL


def read_number(word: str, vocabulary: Vocabulary) -> int:
    if named := re.fullmatch(r"\{([^{}]*)\}", word):
        return vocabulary.number(normal_key(named[1]))
    if re.fullmatch("[0-9]{1,9}", word) and int(word) <= MAX_AMOUNT:
        return int(word)
    raise InputError(
        f"{shown(word)} is no whole number from 0 to {MAX_AMOUNT}. Write digits, a number's name "
        f"in braces, such as {{amount}}, or a sum in brackets, such as (2 * crew + 1)."
    )


def read_sum(text: str, vocabulary: Vocabulary, bare: Who | None, is_condition: bool) -> Sum:
    """`bare` says whose a quantity is that does not say; None, if that would be unclear."""
    if len(text := text.strip()) > LONGEST_TEXT:
        raise InputError(f"there are {len(text)} characters, and the limit is {LONGEST_TEXT}.")
    text = text.lower().replace("−", "-")
    if "age" not in vocabulary.variables:  # With such a counter, `age - rank` is a difference.
        text = re.sub(r"\bage[- ]+rank", "age_rank", text)
    # Python sees only signs, and names of our making: so an ID may be any word, even `class`.
    terms: dict[str, Sum] = {}
    tokens = _TOKEN.findall(text)
    for place, token in enumerate(tokens):
        if token not in (*SIGNS, *KEYWORDS, "(", ")", ","):
            tokens[place] = f"term{place}"
            terms[tokens[place]] = _term(token, vocabulary, bare)
    try:
        tree = ast.parse(" ".join(tokens), mode="eval").body
    except (SyntaxError, MemoryError):  # Python's parser gives the latter for very deep brackets.
        raise InputError("a number, a quantity, a sign or a bracket is missing.") from None
    return (_condition if is_condition else _sum)(tree, terms)


def read_condition(text: str, vocabulary: Vocabulary, bare: Who, knows_target: bool) -> Sum:
    """An effect's `if` or `target_if`."""
    try:
        condition = read_sum(text, vocabulary, bare, is_condition=True)
        if effects.speaks_of_target(condition) and not knows_target:
            raise InputError("there is no target yet. Test opponents in target_if.")
    except InputError as error:
        raise with_example(f"in {shown(text)}, {error}", '"berrys >= 3 and crew == 0"') from None
    return condition


def read_progress(text: str, vocabulary: Vocabulary) -> Sum:
    progress = read_sum(text, vocabulary, Who.YOU, is_condition=False)
    quantities = {variable.quantity for variable in effects.variables_in(progress)}
    if effects.speaks_of_target(progress) or quantities & {Quantity.BEHIND, Quantity.PROGRESS}:
        raise InputError("only one player's quantities can stand, and not behind or progress.")
    return progress


def _term(token: str, vocabulary: Vocabulary, bare: Who | None) -> Sum:
    if token.startswith("{") or re.fullmatch(r"[0-9.]+", token):
        return read_number(token, vocabulary)
    if not re.match(r"\w", token):
        fix = f" Did you mean {_MEANT[token]}?" if token in _MEANT else nearest("", SIGNS)
        raise InputError(f"{shown(token)} is no sign of a sum or a comparison.{fix}")
    owner, dot, name = token.rpartition(".")
    variable = look_up(name, vocabulary.variables, "quantity", NEW_COUNTER)
    if Quantity.HAS_ZORO <= variable.quantity <= Quantity.HAS_ROBIN:
        vocabulary.check_token(variable.quantity - Quantity.HAS_ZORO)
    if dot:
        return replace(variable, whose=look_up(owner, PLAYERS, "player"))
    if bare is None and not is_same_for_all(variable):
        raise InputError(f"it is unclear whose {name} is meant. Write you.{name} or target.{name}.")
    return replace(variable, whose=bare or Who.YOU)


def _condition(node: ast.expr, terms: Mapping[str, Sum]) -> Sum:
    match node:
        case ast.BoolOp(op, [*others, last]):
            first = ast.BoolOp(op, others) if len(others) > 1 else others[0]
            return Operation(_OPCODES[type(op)], _condition(first, terms), _condition(last, terms))
        case ast.UnaryOp(ast.Not(), operand):
            return Operation(Opcode.EQUAL, _condition(operand, terms), 0)
        case ast.Compare(left, [op], [right]):
            return Operation(_OPCODES[type(op)], _sum(left, terms), _sum(right, terms))
        case ast.Compare():
            raise InputError('comparisons cannot be chained. Join them with "and".')
    return _sum(node, terms)


def _sum(node: ast.expr, terms: Mapping[str, Sum]) -> Sum:
    match node:
        case ast.Name(name) if name in terms:
            return terms[name]
        case ast.UnaryOp(ast.UAdd(), operand):
            return _sum(operand, terms)
        case ast.UnaryOp(ast.USub(), operand):
            return Operation(Opcode.SUBTRACT, 0, _sum(operand, terms))
        case ast.BinOp(left, op, right):
            return Operation(_OPCODES[type(op)], _sum(left, terms), _sum(right, terms))
        case ast.Call(ast.Name("min" | "max" as name), [left, right]):
            return Operation(Opcode[name.upper()], _sum(left, terms), _sum(right, terms))
        case ast.Name() | ast.Call(ast.Name("min" | "max")):
            raise InputError("min and max each take two sums, as in min(berrys, 3).")
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp():
            raise InputError(
                'a condition cannot be used as a number. Put it before a step, as in "if '
                'berrys > 3: you gain 1 meat".'
            )
    raise InputError('a sign, "and" or "or" is missing between two parts.')


def postfix(expression: Sum) -> list[tuple[Opcode, int]]:
    """Its instructions, each with an operand, ending in END.

    Plain comparisons need no stack: each is its relation with its number, and then its variable.
    """
    program, tests = _postfix(expression)[0], comparisons_in(expression)
    if tests and (not isinstance(expression, Variable) or expression.role):  # It gives 0 or 1.
        program = [part for t in tests for part in [t[1:], *_postfix(t.variable)[0]]]
    return [*program, (Opcode.END, 0)]


def _postfix(expression: Sum) -> tuple[list[tuple[Opcode, int]], int]:
    """Also the depth of stack needed, which is least if the deeper side goes first (Sethi-Ullman).

    A depth of 9 would take 256 terms, more than a sum has characters.
    """
    if isinstance(expression, int):
        return [(Opcode.NUMBER, expression)], 1
    if isinstance(expression, Variable):
        opcode = Opcode.YOURS if expression.whose == Who.YOU else Opcode.TARGETS
        return [(opcode, expression.quantity)], 1
    (left, left_depth), (right, right_depth) = _postfix(expression.left), _postfix(expression.right)
    both = [*right, *left, (Opcode.SWAP, 0)] if right_depth > left_depth else [*left, *right]
    depth = max(left_depth, right_depth) + (left_depth == right_depth)
    return [*both, (expression.opcode, 0)], depth


class Comparison(NamedTuple):
    variable: Variable
    relation: Opcode
    number: int

    def passes(self, value: int) -> bool:
        ordering = Opcode.LESS if value < self.number else Opcode.MORE
        return bool(self.relation & (Opcode.EQUAL if value == self.number else ordering))


def comparisons_in(condition: Sum | None) -> list[Comparison] | None:
    """If it only compares quantities with numbers, joined by `and`: those comparisons."""
    match condition:
        case None:
            return []
        case Variable():
            return [Comparison(condition, Opcode.UNEQUAL, 0)]
        case Operation(opcode, Variable() as variable, int(number)) if opcode <= Opcode.AT_LEAST:
            return [Comparison(variable, opcode, number)]
        case Operation(Opcode.AND, left, right):
            first, second = comparisons_in(left), comparisons_in(right)
            return None if first is None or second is None else first + second
    return None
