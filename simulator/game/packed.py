"""One set of rules, packed into the numbers and tables that the engine reads.

`packing.py` fills it. Nothing in it changes in play, and nothing in it is secret.
"""

from typing import Annotated

from simulator.basics.enums import GameEnum
from simulator.basics.structs import Room, Row, Size, Small
from simulator.rules.effects import When
from simulator.rules.goods import MAX_THINGS
from simulator.rules.pieces import (
    BERTHS,
    MAX_AMOUNT,
    MAX_CARD_KINDS,
    MAX_COMPARISONS,
    MAX_FACES,
    MAX_HOUSE_RULES,
    MAX_ISLANDS,
    MAX_STEPS,
)

DECK_RING = 256  # a power of two with room for every card
SECTORS = 256  # equal parts of the wheel, so that a spin seldom has to look for its face

# Where each kind of effect stands in `PackedRules.effects`. A card's place is its own number.
FIRST_FACE = MAX_CARD_KINDS
FIRST_HOUSE_RULE = FIRST_FACE + MAX_FACES
ISLAND_CARDS = FIRST_HOUSE_RULE + MAX_HOUSE_RULES  # the draws of rule 16
EFFECTS = ISLAND_CARDS + 1
NO_EFFECT = NO_VERB = -1

PerIsland = Annotated[Row[Small], Size(MAX_ISLANDS)]
Deck = Annotated[Row[Small], Size(DECK_RING)]


class Trait(GameEnum):
    """What a player has any of, spelt as a `Thing`. Most attacks ask no more than that."""

    BERRYS = 0
    MEAT = 1
    CREW = 2
    STORM = 3
    CURRENT = 4


TRAIT_SETS = 1 << len(Trait)


class PackedComparison:
    quantity: Small
    relation: Small
    number: int


Condition = Annotated[Row[PackedComparison], Room(MAX_COMPARISONS)]


class PackedStep:
    who: Small
    verb: Small
    thing: Small
    amount: Small
    involves_target: bool
    times: Small  # cards and crew move one at a time, if anything can come between two
    at_once: Small  # the amount that moves each time
    event: Small  # that counts what it moves


class PackedEffect:
    id_key: int  # the `text_key` of its ID
    when: Small
    target: Small
    mirror: bool
    designed: bool
    is_immediate: bool  # printed, and done once: it needs a frame only to wait for a Mirror
    spins: Small  # the event that counts a face
    uses: Small  # and a designed effect
    next_rule: Small  # the next house rule with the same `when`, or NO_EFFECT
    first_step: PackedStep  # of such an effect; with NO_VERB if it has no step
    steps: Annotated[Row[PackedStep], Room(MAX_STEPS)]
    condition: Condition
    target_condition: Condition


class PackedGood:
    most: int
    enough: int
    price: float


class PackedRules:
    whole_crew: int  # the set of all kinds of token
    tokens_to_launch: int  # the fewest in hand that the ending launches
    last_turn: int
    event_count: int  # how many are in use
    has_fixed_places: bool
    affordable: Annotated[Row[Small], Size(MAX_AMOUNT + 1)]  # by Berrys, a set of purchases
    useful_actions: int  # a set: all but the gear, where the ending has no use for it
    berth_x: Annotated[Row[int], Size(BERTHS)]
    berth_y: Annotated[Row[int], Size(BERTHS)]
    wheel_edges: Annotated[Row[int], Size(MAX_FACES)]  # where each face ends
    sector_faces: Annotated[Row[Small], Size(SECTORS)]  # the face on which each sector begins
    first_rule: Annotated[Row[Small], Size(len(When))]  # or NO_EFFECT

    # `prepare.py` looks most plays up, and works out only those of `conditional_cards`.
    looked_up_plays: Annotated[Row[int], Size(MAX_CARD_KINDS)]  # by card, a set of actions
    free_plays: int  # the set of plays that ask for nothing
    recruiting_plays: int  # the set of those that ask only that a token be lacking
    attacks_on: Annotated[Row[int], Size(TRAIT_SETS)]  # by a target's traits, as if in seat 0
    conditional_cards: int

    drawn_cards: int  # the set of those that happen at once
    printed_plays: int  # the set of actions of the cards that are as printed
    designed_cards: Annotated[Row[Small], Room(MAX_CARD_KINDS)]  # in the order of their IDs
    deck_size: int
    deck: Deck
    secrets: PerIsland
    goods: Annotated[Row[PackedGood], Size(MAX_THINGS)]
    effects: Annotated[Row[PackedEffect], Size(EFFECTS)]
