"""What each row of the net's weights stands for.

An input is an amount, which scales its row, or a pick, which takes one row of several. Inputs come
in four parts that change at different times, so that a part which has not changed is not weighed
again: the race for the crew, the player's goods, its place on the board, and its turn.
"""

from enum import auto
from itertools import accumulate

from simulator.basics.enums import GameEnum
from simulator.rules.limits import MAX_CARD_KINDS, MAX_CREW, MAX_PLAYERS
from simulator.rules.pieces import Secret

# Raise this when a row changes its meaning, so that no stored net plays with the wrong ones.
LAYOUT = 1


class Stage(GameEnum):
    """How far the mover's turn has come."""

    PREPARING = 0
    SPINNING = 1  # it has stopped preparing
    AT_SEA = 2
    RESTING = 3  # it has sailed and explored
    LANDED = 4  # and has yet to spin the wheel; one for each Secret


WAITING = Stage.LANDED + len(Secret)  # then one for each other player, by turns to wait


class Amount(GameEnum):
    # The race.
    TO_BOARD = 0
    TO_FIND = auto()
    BAG_ODDS = auto()  # that a token from the bag is a new one
    ROUND = auto()
    LATE_LEAD = auto()  # where the leader wins on time
    # Goods.
    BERRYS = auto()
    MEAT = auto()
    SHORTFALL = auto()  # of the price of a launch
    AIM = auto()
    WIND = auto()
    # Place. A shot is the chance of a hit.
    SHOT = auto()
    SHOT_ONE_BERTH_ON = auto()
    SHOT_TWO_BERTHS_ON = auto()
    SHOT_THREE_BERTHS_ON = auto()
    SHOT_FROM_NEXT_ISLAND = auto()
    LANDING_ODDS = auto()
    NEAREST = auto()
    SECOND_NEAREST = auto()
    COMPANY = auto()  # islands within one spin
    # Turn.
    EQUIPPED_SHOT = auto()
    ARMED_SHOT = auto()
    SHOT_THIS_TURN = auto()


class Pick(GameEnum):
    # The race.
    CREW = 0
    SOURCES = auto()  # rivals who hold a token that this player lacks
    COVETED = auto()  # rivals who lack a token that this player holds
    THREAT = auto()  # how near the best rival is to winning
    LEAD = auto()
    TIME = auto()
    SEAT = auto()
    AGE = auto()
    # Goods.
    BERRYS = auto()
    GEAR = auto()
    SHOTS = auto()  # the launches that it could pay for, and the tokens to launch
    PURSE = auto()  # what it can still do in this turn
    MEANS = auto()  # its place in line for playing Kuro, and whether any rival has meat
    # Place.
    NEAREST = auto()
    # Turn.
    STAGE = auto()


AMOUNTS, PICKS = len(Amount), len(Pick)
# Each part's first amount and the one after its last; then the same for its picks.
RACE = (0, int(Amount.BERRYS), 0, int(Pick.BERRYS))
GOODS = (RACE[1], int(Amount.SHOT), RACE[3], int(Pick.NEAREST))
PLACE = (GOODS[1], int(Amount.EQUIPPED_SHOT), GOODS[3], int(Pick.STAGE))
TURN = (PLACE[1], AMOUNTS, PLACE[3], PICKS)
Part = tuple[int, int, int, int]

FEW, SOME, MANY = 4, 8, 16  # a count is told apart up to one of these

_CHOICES = {
    Pick.CREW: (MAX_CREW + 1) ** 2,
    Pick.SOURCES: FEW,
    Pick.COVETED: FEW,
    Pick.THREAT: SOME,
    Pick.LEAD: SOME,
    Pick.TIME: 1 + 3 * SOME,
    Pick.SEAT: MAX_PLAYERS,
    Pick.AGE: MAX_PLAYERS,
    Pick.BERRYS: MANY,
    Pick.GEAR: 4 * FEW,
    Pick.SHOTS: 2 * FEW * FEW,
    Pick.PURSE: 1 + 16,
    Pick.MEANS: 2 * FEW,
    Pick.NEAREST: 2 * SOME,
    Pick.STAGE: WAITING + MAX_PLAYERS - 1,
}
# The amounts' rows come first, in their order.
FIRST_ROW = tuple(accumulate((_CHOICES[pick] for pick in Pick), initial=AMOUNTS))
HIDDEN_HAND = FIRST_ROW[PICKS]  # one for each size
SHOWN_HAND = HIDDEN_HAND + SOME  # the same
CARD = SHOWN_HAND + SOME  # one for each kind
OUTPUT = CARD + MAX_CARD_KINDS  # what each hidden unit adds to a player's strength
ROWS = OUTPUT + 1
