"""The state of one game. `View` is the part that the deciding player may know.

Change a player only through `holdings.py`, which keeps all that follows from it in step.
"""

from typing import Annotated

from simulator.basics.enums import GameEnum
from simulator.basics.structs import Pick, Room, Row, Size, Small, Word
from simulator.game.choices import NEW_PLAY_WORDS
from simulator.game.events import EVENTS, FATES, MAX_EVENTS, Milestone
from simulator.game.packed import Deck, Options, PackedRules, PerIsland, PerThing
from simulator.rules import pieces
from simulator.rules.luck import Stream
from simulator.rules.model import Rules

# Between two designed effects lie at most a face, a secret, a landing and house rules that wait.
# Under them all may wait house rules for each seat, or for each token that a miss has sunk.
MAX_FRAMES = 5 * (pieces.MAX_NESTING + 1) + max(pieces.MAX_PLAYERS, pieces.MAX_CREW)

Hand = Annotated[Row[Small], Room(pieces.MAX_CARD_KINDS)]


class Player:
    """All that lies open on the table about one player."""

    # The fields before the distances fit in one cache line.
    berrys: int
    meat: int
    aim: int
    wind: int
    dexterity: float
    x: Small
    y: Small
    in_hand: Small  # a set of crew tokens
    aboard: Small  # a set of crew tokens
    crew_progress: Small  # one for each token in hand, and two for each aboard
    hand_size: Small
    age_rank: Small  # 1 is the youngest
    island: Small  # the one that this player occupies, or NO_ISLAND
    last_island: Small
    ashore: Small  # as `island`, but no Earthquake changes it
    launcher: bool
    storm: bool
    current: bool
    distances: PerIsland  # by rule 11
    goods: PerThing  # of the things with no field above. Everybody has a copy of a shared one.
    role: Small  # if the rules have any


class Frame:
    """An effect in progress."""

    effect: Small
    you: Small
    step: Small  # the one in hand, or a stage before the first: see frames.py
    seat: Small  # the target in hand; for a step that involves none, `you`
    repeats: Small  # the cards or tokens still to move for that seat
    nesting: Small  # the designed effects that it lies within; once it has begun, itself too
    # Sets of seats.
    targets: Small
    unwarned: Small  # targets whose `attacked` house rules are still to come
    unasked: Small  # targets that may still play a Mirror
    turned: Small  # targets that have changed places with `you`
    pending: Small  # those for which the step in hand is still to be done


class Offer:
    """The options of a step, and whose effect the one that is taken will be."""

    options: Options
    you: Small
    targets: Small
    turned: Small


class Phase(GameEnum):
    STARTING = 0  # the house rules of a turn's start
    PREPARING = 1
    SAILING = 2  # and exploring
    ENDING = 3  # the house rules of a turn's end, or of the game's start
    BETWEEN_TURNS = 4
    OVER = 5


class View:
    """The open table, the decision in hand, and the cards of the player who must make it."""

    rules: Rules
    packed: PackedRules

    # From here on lies all that changes in play: see `determinize.PLAY_BEGINS`.
    players: Annotated[Row[Player], Room(pieces.MAX_PLAYERS)]
    island_count: int
    island_x: PerIsland  # of the top-left cell
    island_y: PerIsland
    known: PerIsland  # a Secret
    occupied: int  # a set of islands
    berth: int
    ship_x: int
    ship_y: int
    bag: Annotated[Row[int], Room(pieces.MAX_CREW)]
    deck_size: int

    turn: int  # counts from 1
    active: int  # the seat whose turn it is
    phase: int
    budget: int  # Berrys held at the turn's start, less those spent
    actions_taken: int
    launches_made: int
    spin: int  # with any wind
    explored: int  # the island of the latest landing
    steps_taken: int  # by designed effects, in this turn
    roll: int
    action_uses: Annotated[Row[Small], Size(pieces.MAX_ACTION_KINDS)]  # in this turn

    decision: int
    choices: int  # the set of legal choices below 64: see legal.py
    new_plays: Annotated[Row[int], Size(NEW_PLAY_WORDS)]  # and of those above
    seat: int  # who must decide
    rival: int  # the other party to an attack or a fight; `seat` if a token goes to the bag
    card: int  # the card or action that a Mirror would turn
    loss: int  # the Event of the token that is being picked
    offer: Offer  # to choose from
    hand: Hand
    me: Annotated[Player, Pick("players", "seat")]
    mover: Annotated[Player, Pick("players", "active")]

    depth: int  # the frames in use
    frames: Annotated[Row[Frame], Size(MAX_FRAMES)]


class Seat:
    """One player's secrets and luck."""

    hand: Hand
    held: int  # the set of cards in this hand
    plays: int  # the set of their `looked_up_plays`
    cards_played: int
    # These follow from what lies open: see holdings.refresh_seat.
    traits: int  # a set of Trait
    unaimed_plays: int  # the set of looked-up plays with no target that would be legal
    launches: int  # the set of those that would be legal with the gear for them
    next_spin: int  # see spins.py
    next_face: int
    spinner: Stream
    wheel: Stream
    bag: Stream
    launch: Stream
    picks: Stream
    dice: Stream


class Profile:
    """Who sits in a seat, and under what handicap. Set it before `set_up`."""

    age: float  # equal ages are put in a random order
    dexterity: float
    forbidden: int  # a set of actions below 64
    unplayable_cards: int  # a set; `forbidden` must hold their looked-up plays too
    blank_cards: int  # a set of cards that go under the deck as they are drawn
    always_used: int  # a set of actions, numbered as cards
    habit_options: int  # a set of `option_bit`: of just these, it picks `habit_pick` if it can
    habit_pick: int


class Game:
    table: View
    seats: Annotated[Row[Seat], Size(pieces.MAX_PLAYERS)]
    secrets: PerIsland
    deck: Deck
    deck_top: int
    waiting: bool  # for the decision in `table`
    attackable: int  # the set of looked-up attacks whose target fits
    had_action: bool  # this turn
    actions_counted: int  # the set of those counted as on offer in this turn, and not used since
    progress_moved: int  # the set of seats whose progress may have changed; its reader clears it
    winner: int
    places_luck: Stream
    secrets_luck: Stream
    effort: int  # roughly, the work done, so that the driver can pause in time

    profiles: Annotated[Row[Profile], Size(pieces.MAX_PLAYERS)]
    counts: Annotated[Row[int], Size(MAX_EVENTS)]
    seat_counts: Annotated[Row[Row[int]], Size(pieces.MAX_PLAYERS, EVENTS)]  # of PROFILED events
    first_turns: Annotated[Row[Row[int]], Size(pieces.MAX_PLAYERS, len(Milestone))]
    attacks_suffered: Annotated[Row[int], Size(pieces.MAX_PLAYERS)]
    card_counts: Annotated[
        Row[Row[Row[int]]], Size(pieces.MAX_CARD_KINDS, pieces.MAX_PLAYERS, FATES)
    ]
    free_places: Annotated[Row[Word], Size(pieces.MAX_BOARD_SIZE)]  # scratch, for laying islands
