"""The decisions that players face, and the numbers of their choices.

A number means the same under all rules. The printed game's are below 64, so a set of them is one
word. Plays that only an edition has come after those, eight numbers to a card.
"""

from itertools import accumulate

from simulator.basics.enums import GameEnum
from simulator.native import compiled
from simulator.rules.pieces import (
    ATTACKS,
    CARD_KINDS,
    CREW_SIZE,
    MAX_ACTION_KINDS,
    MAX_CARD_KINDS,
    MAX_CREW,
    MAX_ISLANDS,
    MAX_PLAYERS,
    Card,
)


class Decision(GameEnum):
    """Each is answered by the bot's method of that name."""

    PREPARE = 0  # an action, or STOP
    SAIL = 1  # an open island, or SHIP
    GUESS = 2  # a crew token
    GIVE_UP = 3  # one of your tokens
    TAKE = 4  # one of the rival's tokens
    MIRROR = 5  # true or false
    CHOOSE = 6  # an option, by its place in the step


DECISIONS = len(Decision)

SHIP = MAX_ISLANDS

STOP = 0
BUY_CARD = 1
BUY_MEAT = 2
BUY_LAUNCHER = 3
GEAR_PURCHASES = 1 << BUY_MEAT | 1 << BUY_LAUNCHER
FIRST_LAUNCH = 4  # one action for each printed token
FIRST_PLAY = FIRST_LAUNCH + CREW_SIZE  # then one for each card; for an attack, one for each seat

# These five describe the printed cards, played in the printed way.
_WIDTHS = [MAX_PLAYERS if card in ATTACKS else 1 for card in Card]
FIRST_PLAY_OF = tuple(accumulate(_WIDTHS[:-1], initial=FIRST_PLAY))
CARD_PLAYED_BY = (-1,) * FIRST_PLAY + tuple(int(c) for c in Card for _ in range(_WIDTHS[c]))
PLAYS_OF = tuple((1 << _WIDTHS[card]) - 1 << FIRST_PLAY_OF[card] for card in Card)
ATTACK_PLAYS = sum(PLAYS_OF[card] for card in ATTACKS)

FIRST_NEW_LAUNCH = len(CARD_PLAYED_BY)  # one action for each further token
LAUNCHES_END = FIRST_NEW_LAUNCH + MAX_CREW - CREW_SIZE
WORD_BITS = 64
FIRST_NEW_PLAY = WORD_BITS
PLAYS_PER_CARD = 8  # one for each seat, then UNAIMED
UNAIMED = MAX_PLAYERS  # in place of a seat, for a card whose player chooses no target
FIRST_ACTION = MAX_CARD_KINDS  # An edition's actions are numbered, and played, as further cards.
FIRST_USE = FIRST_NEW_PLAY + FIRST_ACTION * PLAYS_PER_CARD
CHOICE_LIMIT = FIRST_USE + MAX_ACTION_KINDS * PLAYS_PER_CARD
NEW_PLAY_WORDS = CHOICE_LIMIT // WORD_BITS - 1

PRINTED_CREW = (1 << CREW_SIZE) - 1


@compiled
def is_printed_attack(card: int) -> bool:
    return card < CARD_KINDS and PLAYS_OF[card] & ATTACK_PLAYS != 0


@compiled
def play_of(card: int, seat: int) -> int:
    """The action that plays a card on a seat, or UNAIMED."""
    if card < CARD_KINDS and is_printed_attack(card) == (seat != UNAIMED):
        return FIRST_PLAY_OF[card] + seat % UNAIMED
    return FIRST_NEW_PLAY + card * PLAYS_PER_CARD + seat


@compiled
def is_play(action: int) -> bool:
    return FIRST_PLAY <= action < FIRST_NEW_LAUNCH or action >= FIRST_NEW_PLAY


@compiled
def card_and_seat(play: int) -> tuple[int, int]:
    """Undoes `play_of`."""
    if play >= FIRST_NEW_PLAY:
        return (play - FIRST_NEW_PLAY) // PLAYS_PER_CARD, play % PLAYS_PER_CARD
    card = CARD_PLAYED_BY[play]
    return card, play - FIRST_PLAY_OF[card] if ATTACK_PLAYS >> play & 1 else UNAIMED


@compiled
def launch_of(token: int) -> int:
    """The action that launches a token."""
    return token + (FIRST_LAUNCH if token < CREW_SIZE else FIRST_NEW_LAUNCH - CREW_SIZE)


@compiled
def launches_of(tokens: int) -> int:
    """The set of actions that launch a set of tokens."""
    return (tokens & PRINTED_CREW) << FIRST_LAUNCH | tokens >> CREW_SIZE << FIRST_NEW_LAUNCH


@compiled
def is_launch(action: int) -> bool:
    return FIRST_LAUNCH <= action < FIRST_PLAY or FIRST_NEW_LAUNCH <= action < LAUNCHES_END


@compiled
def token_launched_by(launch: int) -> int:
    """Undoes `launch_of`."""
    return launch - (FIRST_LAUNCH if launch < FIRST_PLAY else FIRST_NEW_LAUNCH - CREW_SIZE)
