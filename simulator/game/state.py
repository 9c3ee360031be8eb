"""The state of one game. `View` is the part that the deciding player may know."""

from typing import Annotated

from simulator.basics.enums import GameEnum
from simulator.basics.structs import Pick, Room, Row, Size, Small, Word
from simulator.game.events import EVENTS, FATES
from simulator.rules.limits import MAX_BOARD_SIZE, MAX_ISLANDS, MAX_PLAYERS
from simulator.rules.luck import Stream
from simulator.rules.model import Rules
from simulator.rules.pieces import CARD_KINDS, CREW_SIZE, WHEEL_FACES

DECK_RING = 256  # a power of two with room for every card

PerIsland = Annotated[Row[Small], Size(MAX_ISLANDS)]
Hand = Annotated[Row[Small], Size(CARD_KINDS)]


class Player:
    """All that lies open on the table about one player."""

    x: int
    y: int
    berrys: int
    meat: int
    in_hand: int  # a set of crew tokens
    aboard: int  # a set of crew tokens
    hand_size: Small
    age_rank: Small  # 1 is the youngest
    island: Small  # the one that this player occupies, or NO_ISLAND
    last_island: Small
    launcher: bool
    storm: bool
    current: bool
    distances: PerIsland  # by rule 11; kept up to date by `board.measure`


class View:
    """The open table, the decision in hand, and the cards of the player who must make it."""

    rules: Rules
    players: Annotated[Row[Player], Room(MAX_PLAYERS)]
    island_count: int
    island_x: PerIsland  # of the top-left cell
    island_y: PerIsland
    known: PerIsland  # a Secret
    occupied: int  # a set of islands
    berth: int
    ship_x: int
    ship_y: int
    bag: Annotated[Row[int], Size(CREW_SIZE)]
    deck_size: int
    ready_hands: int  # the set of the values of `in_hand` that the ending launches

    turn: int  # counts from 1
    active: int  # the seat whose turn it is
    budget: int  # Berrys held at the turn's start, less those spent
    actions_taken: int
    launches_made: int
    spin: int

    decision: int
    choices: int  # the set of legal choices
    seat: int  # who must decide
    rival: int  # the other party to an attack or a fight
    card: int  # the attack that a Mirror would turn
    hand: Hand
    me: Annotated[Player, Pick("players", "seat")]
    mover: Annotated[Player, Pick("players", "active")]


class Seat:
    """One player's secrets, luck and handicap."""

    hand: Hand
    plays: int  # the set of actions that use a card in this hand
    spinner: Stream
    wheel: Stream
    bag: Stream
    launch: Stream
    whim: Stream
    forbidden: int  # a set of actions
    blank_cards: int  # a set of cards that go under the deck as they are drawn


class Phase(GameEnum):
    PREPARING = 0
    SAILING = 1
    OVER = 2


class Game:
    table: View
    seats: Annotated[Row[Seat], Size(MAX_PLAYERS)]
    secrets: PerIsland
    deck: Annotated[Row[Small], Size(DECK_RING)]
    deck_top: int
    phase: int
    waiting: bool  # for the decision in `table`
    attackable: int  # the set of attack actions whose target fits, kept by `playable.survey`
    had_action: bool  # this turn
    crew_moved: bool  # set by the rules, and cleared by whoever follows the race
    winner: int
    places_luck: Stream
    secrets_luck: Stream
    effort: int  # roughly, the work done, so that the driver can pause in time

    counts: Annotated[Row[int], Size(EVENTS)]
    card_counts: Annotated[Row[Row[Row[int]]], Size(MAX_PLAYERS, FATES, CARD_KINDS)]

    # Worked out once from the rules.
    boxed_deck: Annotated[Row[Small], Size(DECK_RING)]
    boxed_deck_size: int
    boxed_secrets: PerIsland
    wheel_edges: Annotated[Row[int], Size(WHEEL_FACES)]

    free_places: Annotated[Row[Word], Size(MAX_BOARD_SIZE)]  # scratch, for laying islands
