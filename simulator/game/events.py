"""What can happen in a game. Tallies store these by name, so their order is free to change."""

from enum import auto

from simulator.basics.enums import GameEnum


class Event(GameEnum):
    """Something to count. A comment gives the `detail` that comes with it, for transcripts."""

    TURNS = 0
    DECISIONS = auto()  # put to a bot; forced choices are not
    STORMED_TURNS = auto()
    IDLE_TURNS = auto()  # no action was on offer, and no island in reach
    TURNS_SHORT_OF_GEAR = auto()  # began ready to launch, but too poor for the launcher or meat
    TURNS_SHORT_OF_A_CARD = auto()  # began with nothing to launch, and too poor for a card
    ACTION_LIMITS_REACHED = auto()
    SPINS = auto()  # the spin
    EXPLORATIONS = auto()  # the island
    TURNS_AT_SEA = auto()  # the goal
    WHEEL_BERRYS = auto()
    WHEEL_BONES = auto()
    WHEEL_CARDS = auto()
    WHEEL_FLAG = auto()
    WHEEL_FRUIT = auto()
    WHEEL_SHIP = auto()
    WHEEL_KURO = auto()
    ISLAND_BERRYS = auto()
    ISLAND_CARDS = auto()
    ISLAND_KURO = auto()
    ISLAND_MEAT = auto()
    FIGHTS = auto()  # Kuro's seat
    FIGHTS_WON = auto()  # the token
    FIGHTS_LOST = auto()  # Kuro's token
    KURO_CHOSEN_BY_AGE = auto()
    TOKENS_DRAWN = auto()  # the token
    TOKENS_FORFEITED = auto()  # the token
    TOKENS_STOLEN = auto()  # the token; the seat is the one that loses it
    TOKENS_RETURNED = auto()  # the token, which its receiver had already obtained
    TOKENS_SUNK = auto()  # the set of tokens that a miss sent to the bag
    EMPTY_BAG = auto()
    EMPTY_DECK = auto()
    CARDS_BOUGHT = auto()
    MEAT_BOUGHT = auto()
    LAUNCHERS_BOUGHT = auto()
    ATTACKS = auto()  # the target
    STORMS_RAISED = auto()
    CURRENTS_RAISED = auto()
    CURRENTS_LIFTED = auto()
    EARTHQUAKES = auto()
    LAUNCHES = auto()  # the set of tokens
    HITS = auto()  # the set of tokens
    # These count Berrys and meat, not occasions.
    BERRYS_AT_START = auto()
    BERRYS_FROM_WHEEL = auto()
    BERRYS_FROM_ISLANDS = auto()
    BERRYS_FROM_FIGHTS = auto()
    BERRYS_FROM_VOUCHERS = auto()
    BERRYS_ON_CARDS = auto()
    BERRYS_ON_MEAT = auto()
    BERRYS_ON_LAUNCHERS = auto()
    BERRYS_STOLEN = auto()  # the victim
    MEAT_AT_START = auto()
    MEAT_FROM_ISLANDS = auto()
    MEAT_ON_LAUNCHES = auto()
    MEAT_STOLEN = auto()  # the victim
    # Only an edition has these.
    FULL_HANDS = auto()  # a card was not drawn or received
    CARDS_DISCARDED = auto()  # the card
    CARDS_PASSED = auto()  # the giver; stolen or given
    TOKENS_GIVEN = auto()  # the token; the seat is the one that loses it
    TOKENS_DISCARDED = auto()  # the token
    LAUNCHERS_GAINED = auto()
    LAUNCHERS_LOST = auto()
    STORMS_LIFTED = auto()
    AIM_GAINED = auto()
    WIND_GAINED = auto()
    FURTHER_SPINS = auto()  # of the wheel, on the same island
    EFFECTS_CUT_SHORT = auto()  # the effect; by the limits on nesting and on steps in a turn
    WINS_ON_TIME = auto()


EVENTS = len(Event)
FIRST_EDITION_EVENT = Event.FULL_HANDS


class Fate(GameEnum):
    """What befell a card."""

    DRAWN = 0
    PLAYED = 1
    MIRRORED = 2  # counted for the seat on which it was turned


FATES = len(Fate)
