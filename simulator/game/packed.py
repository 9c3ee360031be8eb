"""One set of rules, packed into the numbers and tables that the engine reads.

`packing.py` fills it. Nothing in it changes in play, and nothing in it is secret.
"""

from typing import Annotated

from simulator.basics.enums import GameEnum
from simulator.basics.structs import Room, Row, Size, Small
from simulator.game.choices import FIRST_ACTION
from simulator.rules import pieces
from simulator.rules.effects import Effect, Effects, When
from simulator.rules.goods import MAX_THINGS

DECK_RING = 256  # a power of two with room for every card
CURVE_POINTS = 17
SECTORS = 256  # equal parts of the wheel, so that a spin seldom has to look for its face

# Where each kind of effect stands in `PackedRules.effects`. A card's place is its own number.
FIRST_FACE = FIRST_ACTION + pieces.MAX_ACTION_KINDS
FIRST_SECRET = FIRST_FACE + pieces.MAX_FACES
FIRST_HOUSE_RULE = FIRST_SECRET + pieces.MAX_SECRETS + 1  # Secret.UNKNOWN has a number too.
FIRST_OPTION = FIRST_HOUSE_RULE + pieces.MAX_HOUSE_RULES
EFFECTS = FIRST_OPTION + pieces.MAX_OPTIONS
NO_EFFECT = NO_VERB = -1
NO_SUM = 0  # in place of where a sum's program starts in `PackedRules.programs`

PerIsland = Annotated[Row[Small], Size(pieces.MAX_ISLANDS)]
PerThing = Annotated[Row[Small], Size(MAX_THINGS)]
Options = Annotated[Row[Small], Size(pieces.MAX_OFFERED)]  # effects; NO_EFFECT stands for nothing
Deck = Annotated[Row[Small], Size(DECK_RING)]


class Trait(GameEnum):
    """What a player has any of, spelt as a `Thing`. Most attacks ask no more than that."""

    BERRYS = 0
    MEAT = 1
    CREW = 2
    STORM = 3
    CURRENT = 4


TRAIT_SETS = 1 << len(Trait)


class Instruction:
    opcode: Small
    operand: Small


class PackedStep:
    who: Small
    verb: Small
    thing: Small
    amount: Small  # 1, if `sum` gives it
    sum: Small
    condition: Small  # a sum
    event: Small  # that counts what it moves
    token: Small
    involves_target: bool
    one_at_a_time: bool  # as cards and crew move, if anything can come between two
    option_count: Small
    options: Options


class PackedEffect:
    id_key: int  # the `text_key` of its ID
    when: Small
    target: Small
    mirror: bool
    designed: bool
    is_immediate: bool  # printed, and done once: it needs a frame only to wait for a Mirror
    # The events that count it: see events.py.
    spins: Small
    uses: Small
    offers: Small
    picks: Small
    payments: Small

    price: Small
    per_turn: Small
    condition: Small  # a sum
    target_condition: Small
    goods_asked: int  # the set of things that its `if` names
    next_rule: Small  # the next house rule with the same `when`, or NO_EFFECT
    first_step: PackedStep  # of an immediate effect; with NO_VERB if it has no step
    steps: Annotated[Row[PackedStep], Room(pieces.MAX_STEPS)]


class PackedGood:
    id_key: int
    is_shared: bool
    at_start: Small  # the event that counts a counter at set-up
    most: int
    enough: int
    price: float


class PackedRole:
    id_key: int
    deals: Small  # the events that count it
    wins: Small


class Curve:
    """What it is worth to hold each of some evenly spaced amounts of a counter, from 0."""

    spacing: float
    last: float  # the last place in use
    worth: Annotated[Row[float], Size(CURVE_POINTS)]


class Worths:
    """In Berrys, and all 0 unless a bot has measured them. No rule reads them."""

    is_being_measured: bool
    progress: float  # of a point, where progress wins
    spin: float  # of the wheel
    landing: float
    lure: float  # what a Berry hidden on an island adds to landing there, in landings
    secrets: Annotated[Row[float], Size(pieces.MAX_SECRETS + 1)]
    counters: Annotated[Row[Curve], Size(pieces.MAX_COUNTERS)]


class PackedRules:
    whole_crew: int  # the set of all kinds of token
    tokens_to_launch: int  # the fewest in hand that the ending launches
    aboard_to_win: int
    last_turn: int
    face_count: int
    progress: int  # a sum, or NO_SUM for the usual one
    progress_goods: int  # the set of things that it names
    unwatched_seats: int  # everybody, if progress can change while no crew or counter does
    event_count: int  # how many are in use
    has_fixed_places: bool
    affordable: Annotated[Row[Small], Size(pieces.MAX_AMOUNT + 1)]  # by Berrys, a set of purchases
    useful_actions: int  # a set: all but the gear, where the ending has no use for it
    berth_x: Annotated[Row[int], Size(pieces.BERTHS)]
    berth_y: Annotated[Row[int], Size(pieces.BERTHS)]
    wheel_edges: Annotated[Row[int], Size(pieces.MAX_FACES)]  # where each face ends
    sector_faces: Annotated[Row[Small], Size(SECTORS)]  # the face on which each sector begins
    first_rule: Annotated[Row[Small], Size(len(When))]  # or NO_EFFECT

    # `prepare.py` looks most plays up, and works out only those of `conditional_cards`.
    looked_up_plays: Annotated[Row[int], Size(pieces.MAX_CARD_KINDS)]  # by card, a set of actions
    free_plays: int  # the set of plays that ask for nothing
    recruiting_plays: int  # the set of those that ask only that a token be lacking
    attacks_on: Annotated[Row[int], Size(TRAIT_SETS)]  # by a target's traits, as if in seat 0
    conditional_cards: int

    drawn_cards: int  # the set of those that happen at once
    printed_plays: int  # the set of actions of the cards that are as printed
    actions: int  # the set of the edition's, numbered as cards
    designed_plays: Annotated[Row[Small], Room(FIRST_FACE)]  # cards, then actions, each by ID
    prizes: int  # the set of house rules that can win the game, counted from the first
    deck_size: int
    deck: Deck
    secrets: PerIsland
    goods: Annotated[Row[PackedGood], Size(MAX_THINGS)]
    counter_count: int
    start_goods: PerThing
    roles: Annotated[Row[PackedRole], Room(pieces.MAX_ROLES)]

    # Most editions fill little of these two.
    effects: Annotated[Row[PackedEffect], Size(EFFECTS)]
    program_length: int
    programs: Annotated[Row[Instruction], Size(pieces.MAX_INSTRUCTIONS)]
    worths: Worths


def numbered_effects(effects: Effects) -> dict[int, Effect]:
    """By their places in `PackedRules.effects`."""
    groups = {
        0: effects.cards,
        FIRST_ACTION: effects.actions,
        FIRST_FACE: effects.faces,
        FIRST_HOUSE_RULE: effects.house,
        FIRST_OPTION: effects.options,
    }
    numbered = {place: each for first in groups for place, each in enumerate(groups[first], first)}
    return numbered | {FIRST_SECRET + at: each for at, each in effects.numbered_secrets.items()}
