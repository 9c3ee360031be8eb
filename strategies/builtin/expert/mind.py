"""What an expert thinks with. It remembers nothing of the game: a decision rests on its view."""

from typing import Annotated

from simulator.basics.structs import Row, Size
from simulator.game.choices import CHOICE_LIMIT
from simulator.game.state import Game, Player
from simulator.native.float_vectors import StoredVector
from simulator.rules.limits import MAX_CARD_KINDS, MAX_PLAYERS
from simulator.rules.luck import Stream
from strategies.builtin.expert.describing import Scales
from strategies.builtin.expert.net import Inputs


class Impression:
    """What the hidden units get from one player as the real table stands. Most trials leave it."""

    race: StoredVector
    place: StoredVector
    shot: float
    means: int
    odds: float  # with its hand hidden


class Mind:
    luck: Stream  # every bot's memory starts with one; this one deals the imagined games
    net: int  # the address of the weights, which all seats and threads share
    knows_rules: bool  # Clear it for each game, so that no trial depends on an earlier game's.
    explains: bool  # whether `values` must be exact, and chances even for sailing
    work: int  # tables judged so far

    scales: Scales
    copies: Annotated[Row[int], Size(MAX_CARD_KINDS)]  # of each card in the box
    impressions: Annotated[Row[Impression], Size(MAX_PLAYERS)]
    inputs: Inputs
    pawn: Player

    standing: float  # the chance if it stops preparing now
    # Of the latest table judged.
    own_sums: StoredVector
    rivals_odds: float
    # Of the latest trial.
    luck_met: int
    could_mirror: int  # a set of seats

    values: Annotated[Row[float], Size(CHOICE_LIMIT)]  # of the legal choices
    game: Game  # in which choices are tried
