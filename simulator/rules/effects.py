"""Effects as data: what a card, a face of the wheel or a house rule does."""

from dataclasses import dataclass
from enum import auto

from simulator.basics.enums import GameEnum
from simulator.rules.goods import GOODS, MAX_THINGS, Good, Thing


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


class Target(GameEnum):
    NOBODY = 0
    CHOSEN = 1
    OTHERS = 2
    NEXT = 3
    LEADER = 4
    LAST = 5
    RICHEST = 6
    POOREST = 7


class When(GameEnum):
    PLAYED = 0
    DRAWN = 1
    SPUN = 2  # every face
    GAME_START = 3
    TURN_START = 4
    HIT = 5
    MISS = 6
    FIGHT_WON = 7
    FIGHT_LOST = 8
    AT_SEA = 9
    TURN_END = 10


class Quantity(GameEnum):
    """Those that are no `Thing`. Each thing is a quantity too, under its own number."""

    ABOARD = MAX_THINGS
    OBTAINED = auto()
    BEHIND = auto()
    SEAT = auto()
    AGE_RANK = auto()
    ROUND = auto()
    PLAYERS = auto()


QUANTITIES: tuple[Thing | Quantity, ...] = (*map(Thing, GOODS), *Quantity)


class Relation(GameEnum):
    """Each is the set of the orderings that pass: 1 for less, 2 for equal and 4 for more."""

    LESS = 1
    EQUAL = 2
    AT_MOST = 3
    MORE = 4
    UNEQUAL = 5
    AT_LEAST = 6


@dataclass(frozen=True)
class Comparison:
    quantity: Thing | Quantity
    relation: Relation
    number: int


@dataclass(frozen=True)
class Step:
    who: Who
    verb: Verb
    good: Good | None = None
    amount: int = 1  # 1 where the step names none

    @property
    def thing(self) -> int:
        return self.good.thing if self.good else Thing.NOTHING

    @property
    def involves_target(self) -> bool:
        return self.who == Who.TARGET or self.verb in (Verb.STEAL, Verb.GIVE)


@dataclass(frozen=True)
class Effect:
    """With each {number} filled in."""

    id: str
    name: str
    when: When
    steps: tuple[Step, ...] = ()
    condition: tuple[Comparison, ...] = ()
    target: Target = Target.NOBODY
    target_condition: tuple[Comparison, ...] = ()
    mirror: bool = False  # true only for a played card with a target that a Mirror can answer
    designed: bool = False  # the edition defines or replaces it; a new name alone does not count
    weight: float = 0  # a card's copies in the deck, or a face's weight on the wheel


@dataclass(frozen=True)
class Effects:
    """A card's or a face's number is its place here: the printed ones, then new IDs from a to z."""

    cards: tuple[Effect, ...]
    faces: tuple[Effect, ...]
    house: tuple[Effect, ...]
