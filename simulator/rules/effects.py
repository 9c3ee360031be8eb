"""Effects as data: what a card, a face of the wheel or a house rule does."""

from dataclasses import dataclass

from simulator.basics.enums import GameEnum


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


class Thing(GameEnum):
    NOTHING = 0  # for a verb that takes none
    BERRYS = 1
    MEAT = 2
    CARDS = 3
    CREW = 4
    LAUNCHER = 5
    STORM = 6
    CURRENT = 7
    AIM = 8
    WIND = 9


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
    BERRYS = 0
    MEAT = 1
    CARDS = 2
    AIM = 3
    WIND = 4
    CREW = 5
    ABOARD = 6
    OBTAINED = 7
    LAUNCHER = 8
    STORM = 9
    CURRENT = 10
    BEHIND = 11
    SEAT = 12
    AGE_RANK = 13
    ROUND = 14
    PLAYERS = 15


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
    quantity: Quantity
    relation: Relation
    number: int


@dataclass(frozen=True)
class Step:
    who: Who
    verb: Verb
    thing: Thing = Thing.NOTHING
    amount: int = 1  # 1 where the step names none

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
