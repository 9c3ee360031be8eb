"""The decisions that players face. A choice is a number below 63, so a set of them is one word."""

from itertools import accumulate

from simulator.basics.enums import GameEnum
from simulator.native import compiled
from simulator.rules.limits import MAX_ISLANDS, MAX_PLAYERS
from simulator.rules.pieces import ATTACKS, CREW_SIZE, Card

CHOICE_LIMIT = 63


class Decision(GameEnum):
    """Each is answered by the bot's method of that name."""

    PREPARE = 0  # an action, or STOP
    SAIL = 1  # an open island, or SHIP
    GUESS = 2  # a crew token
    GIVE_UP = 3  # one of your tokens
    TAKE = 4  # one of the rival's tokens
    MIRROR = 5  # true or false


DECISIONS = len(Decision)

SHIP = MAX_ISLANDS

STOP = 0
BUY_CARD = 1
BUY_MEAT = 2
BUY_LAUNCHER = 3
FIRST_LAUNCH = 4  # one action for each token
FIRST_PLAY = FIRST_LAUNCH + CREW_SIZE  # then one for each card; for an attack, one for each seat

_WIDTHS = [MAX_PLAYERS if card in ATTACKS else 1 for card in Card]
FIRST_PLAY_OF = tuple(accumulate(_WIDTHS[:-1], initial=FIRST_PLAY))
CARD_PLAYED_BY = (-1,) * FIRST_PLAY + tuple(int(c) for c in Card for _ in range(_WIDTHS[c]))
PLAYS_OF = tuple((1 << _WIDTHS[card]) - 1 << FIRST_PLAY_OF[card] for card in Card)
ATTACK_PLAYS = sum(PLAYS_OF[card] for card in ATTACKS)
CARD_PLAYS = sum(PLAYS_OF)
GEAR_PURCHASES = 1 << BUY_MEAT | 1 << BUY_LAUNCHER
assert len(CARD_PLAYED_BY) <= CHOICE_LIMIT, "the actions no longer fit in one word"


@compiled
def is_attack(card: int) -> bool:
    return PLAYS_OF[card] & ATTACK_PLAYS != 0
