"""An edition as data: what each card, face, house rule, option, action and secret does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import auto
from typing import NamedTuple

from simulator.basics.enums import GameEnum
from simulator.rules.goods import GOODS, MAX_THINGS, Good, Thing
from simulator.rules.pieces import Secret

NOTHING = "nothing"  # the option that every edition has


class Who(GameEnum):
    YOU = 0
    TARGET = 1


class Verb(GameEnum):
    GAIN = 0
    LOSE = 1
    STEAL = 2
    GIVE = 3
    MOVE_SHIP = 4
    EARTHQUAKE = 5
    FIGHT = 6
    TURN_ISLAND = 7
    SPIN_AGAIN = 8
    ROLL = 9
    DO = 10
    CHOOSE = 11
    SAIL = 12
    SWAP = 13
    RECRUIT = 14
    BOARD = 15
    WIN = 16
    CANCEL = 17


class Target(GameEnum):
    NOBODY = 0
    CHOSEN = 1
    OTHERS = 2
    NEXT = 3
    LEADER = 4
    LAST = 5
    RICHEST = 6
    POOREST = 7
    ATTACKER = 8


class When(GameEnum):
    PLAYED = 0
    DRAWN = auto()
    SPUN = auto()  # every face
    CALLED = auto()  # every option
    USED = auto()  # every action
    TURNED = auto()  # every secret
    GAME_START = auto()
    TURN_START = auto()
    HIT = auto()
    MISS = auto()
    FIGHT_WON = auto()
    FIGHT_LOST = auto()
    AT_SEA = auto()
    TURN_END = auto()
    LANDING = auto()
    ATTACKED = auto()
    CREW_LOST = auto()


class Quantity(GameEnum):
    """Each thing is a quantity too, with a number before these, and each role, after them."""

    ABOARD = MAX_THINGS
    OBTAINED = auto()
    BEHIND = auto()
    SEAT = auto()
    AGE_RANK = auto()
    ROUND = auto()
    PLAYERS = auto()
    ROLL = auto()
    DISTANCE = auto()
    PROGRESS = auto()
    HAS_ZORO = auto()
    HAS_USOPP = auto()
    HAS_NAMI = auto()
    HAS_SANJI = auto()
    HAS_CHOPPER = auto()
    HAS_ROBIN = auto()


FIRST_ROLE = int(max(Quantity)) + 1


class Opcode(GameEnum):
    # A comparison is the set of the orderings that pass: 1 for less, 2 for equal and 4 for more.
    LESS = 1
    EQUAL = 2
    AT_MOST = 3
    MORE = 4
    UNEQUAL = 5
    AT_LEAST = 6
    AND = auto()
    OR = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    MIN = auto()
    MAX = auto()
    # These stand only in a program: see `sums.postfix`.
    SWAP = auto()
    NUMBER = auto()
    YOURS = auto()
    TARGETS = auto()
    END = auto()


@dataclass(frozen=True)
class Variable:
    """A quantity, as a sum names it."""

    quantity: int
    key: str
    whose: Who = Who.YOU
    good: Good | None = None  # if the quantity is a thing
    role: str = ""  # its name, if the quantity is a role


@dataclass(frozen=True)
class Operation:
    """`not a` is held as a == 0, and `-a` as 0 - a."""

    opcode: Opcode
    left: "Sum"
    right: "Sum"


Sum = int | Variable | Operation  # A condition is a sum too, and holds when it is not 0.

VARIABLES = {good.key: Variable(thing, good.key, good=good) for thing, good in GOODS.items()}
VARIABLES |= {quantity.key: Variable(quantity, quantity.key) for quantity in Quantity}


def parts_of(*sums: Sum | None) -> Iterator[Sum]:
    """Every operation, quantity and number in them."""
    for each in sums:
        if each is not None:
            yield each
        if isinstance(each, Operation):
            yield from parts_of(each.left, each.right)


def variables_in(*sums: Sum | None) -> Iterator[Variable]:
    return (each for each in parts_of(*sums) if isinstance(each, Variable))


def speaks_of_target(*sums: Sum | None) -> bool:
    return any(variable.whose == Who.TARGET for variable in variables_in(*sums))


class Call(NamedTuple):
    """An option that a step names, or NOTHING."""

    id: str
    name: str


@dataclass(frozen=True)
class Step:
    who: Who
    verb: Verb
    good: Good | None = None
    amount: Sum = 1  # 1 where the step names none
    condition: Sum | None = None
    options: tuple[Call, ...] = ()  # of `do` and `choose`
    token: int = 0  # of `recruit`
    source: str = field(default="", compare=False)  # as the designer wrote it

    @property
    def thing(self) -> int:
        return self.good.thing if self.good else Thing.NOTHING

    @property
    def involves_target(self) -> bool:
        with_target = self.who == Who.TARGET or self.verb in (Verb.STEAL, Verb.GIVE, Verb.SWAP)
        return with_target or speaks_of_target(self.amount, self.condition)


@dataclass(frozen=True)
class Effect:
    """With each {number} filled in."""

    id: str
    name: str
    when: When
    steps: tuple[Step, ...] = ()
    condition: Sum | None = None
    target: Target = Target.NOBODY
    target_condition: Sum | None = None
    mirror: bool = False  # true only for an attack: a played card or action that a Mirror answers
    designed: bool = False  # the edition defines or replaces it; a new name or text does not count
    weight: float = 0  # a card's copies, a face's weight on the wheel, or a secret's islands
    text: str = ""  # the designer's own wording
    price: int = 0  # of an action
    per_turn: int = 0  # of an action

    @property
    def is_live(self) -> bool:
        """False for a card, a face or a secret of which there are none."""
        return self.weight > 0 or self.when not in (When.PLAYED, When.DRAWN, When.SPUN, When.TURNED)

    @property
    def is_mirror(self) -> bool:
        return self.id == "mirror" and self.when == When.PLAYED

    @property
    def sums(self) -> list[Sum]:
        """Its conditions, and those of its amounts that are no plain number."""
        conditions = self.condition, self.target_condition, *(s.condition for s in self.steps)
        amounts = [step.amount for step in self.steps if not isinstance(step.amount, int)]
        return [each for each in (*conditions, *amounts) if each is not None]


class Role(NamedTuple):
    id: str
    name: str
    text: str


@dataclass(frozen=True)
class Effects:
    """In each group the printed ones come first, then new IDs from a to z."""

    cards: tuple[Effect, ...]
    faces: tuple[Effect, ...]
    house: tuple[Effect, ...]
    options: tuple[Effect, ...]
    actions: tuple[Effect, ...]
    secrets: tuple[Effect, ...]
    counters: tuple[Good, ...]
    roles: tuple[Role, ...]
    progress: Sum | None  # None for the usual one

    @property
    def all(self) -> tuple[Effect, ...]:
        return self.cards + self.faces + self.house + self.options + self.actions + self.secrets

    @property
    def sums(self) -> list[Sum]:
        """Each only once."""
        sums = (self.progress, *(each for effect in self.all for each in effect.sums))
        return [each for each in dict.fromkeys(sums) if each is not None]

    @property
    def quantities(self) -> set[int]:
        """Those that its sums and conditions ask about."""
        return {variable.quantity for variable in variables_in(*self.sums)}

    @property
    def goods(self) -> dict[int, Good]:
        """The table of goods, with a row for each counter."""
        return GOODS | {counter.thing: counter for counter in self.counters}

    @property
    def numbered_secrets(self) -> dict[int, Effect]:
        """By the number that a view's `known` holds."""
        return {at + (at >= Secret.UNKNOWN): each for at, each in enumerate(self.secrets)}

    @property
    def island_count(self) -> int:
        return sum(int(secret.weight) for secret in self.secrets)

    def reached_from(
        self, root: Effect, stops_at: Callable[[Step], bool] = lambda _: False
    ) -> list[Effect]:
        """An effect, and then every option that it leads to."""
        options, reached = {each.id: each for each in self.options}, [root]
        for effect in reached:
            calls = (call for step in effect.steps if not stops_at(step) for call in step.options)
            reached += [options.pop(call.id) for call in calls if call.id in options]
        return reached

    def uses(self, *verbs: Verb) -> bool:
        return any(step.verb in verbs for effect in self.all for step in effect.steps)
