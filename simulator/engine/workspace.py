"""The workspace: all that the compiled driver reads and writes, as one struct for each thread."""

from typing import Annotated

from simulator.basics.enums import GameEnum
from simulator.basics.structs import Room, Row, Size, Small, Word
from simulator.engine.bot_interface import MEMORY_WORDS
from simulator.game.choices import BUY_CARD, DECISIONS, FIRST_ACTION, PLAYS_OF
from simulator.game.effects import option_bit
from simulator.game.events import FATES, MAX_EVENTS, PROFILED
from simulator.game.packed import EFFECTS, NO_EFFECT, numbered_effects
from simulator.game.state import Game, Profile
from simulator.records.arms import MAX_ENTRANTS, Entrant, Person
from simulator.records.tallies import ACTIVITIES, BATCHES, KEPT_ROUNDS, MILESTONES, TENTHS
from simulator.rules import pieces
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import path_of
from simulator.rules.effects import Target
from simulator.rules.goods import MAX_THINGS
from simulator.rules.luck import Stream
from simulator.rules.model import Rules

# Few enough that no total of one pass overflows, even at the rules' limits.
PASS_GAMES = 16_384
ROUND_ROWS = KEPT_ROUNDS + 1

# These stand in for the address of a compiled decision.
IN_PYTHON = 0
AT_RANDOM = 1

Functions = Annotated[Row[int], Size(DECISIONS)]
BySeat = Annotated[Row[int], Size(pieces.MAX_PLAYERS)]
ByThing = Annotated[Row[int], Size(MAX_THINGS)]
ByMilestone = Annotated[Row[int], Size(len(MILESTONES))]
ByRound = Annotated[Row[int], Size(ROUND_ROWS)]


class Status(GameEnum):
    """Why the driver returned."""

    DONE = 0
    PAUSED = 1
    ASKING = 2  # a plain-Python bot must decide
    FAULT = 3


class Memory:
    luck: Stream
    words: Annotated[Row[Word], Size(5 * MEMORY_WORDS)]  # The expert keeps two whole games.


class BotTemplate:
    """An entrant, as it sits down to each game."""

    functions: Functions
    profile: Profile
    memory_words: int
    memory: Memory


class BotInstance:
    functions: Functions
    memory: Memory


class Holdings:
    berrys: int
    meat: int
    cards: int
    crew: int


class FinalHoldings:
    berrys: int
    meat: int
    cards: int
    crew_in_hand: Small
    crew_aboard: Small
    launcher: bool


class Outcome:
    """One game. The first four fields say what to play; the driver fills in the rest."""

    deal: int
    batch: int
    entrants: Annotated[Row[Small], Size(pieces.MAX_PLAYERS)]
    persons: Annotated[Row[Small], Size(pieces.MAX_PLAYERS)]
    winner: int
    turns: int
    deficit: int  # the most progress by which the winner was ever behind
    seconds: float  # by the clock
    holdings: Annotated[Row[FinalHoldings], Size(pieces.MAX_PLAYERS)]
    roles: Annotated[Row[Small], Size(pieces.MAX_PLAYERS)]
    counters: Annotated[Row[Row[Small]], Size(pieces.MAX_PLAYERS, pieces.MAX_COUNTERS)]


class Feel:
    # What the mover had as the turn began.
    berrys: int
    meat: int
    cards: int
    progress: int
    launcher: bool

    dry_turns: BySeat
    hobbled: BySeat
    dry_in_a_row: BySeat
    in_drought: int  # a set of seats


class History:
    """The game in play, so far."""

    feel: Feel
    rounds: int
    holdings: Annotated[Row[Row[Holdings]], Size(ROUND_ROWS, pieces.MAX_PLAYERS)]
    tail: Annotated[Row[Holdings], Size(pieces.MAX_PLAYERS)]  # summed past KEPT_ROUNDS
    progress: BySeat
    leaders: int  # the set of seats with the most progress
    sole_leader: int  # as a set: the latest seat to lead alone, if any has
    lead_changes: int
    deficits: BySeat  # the most that each has been behind
    leaders_by_turn: Annotated[Row[Small], Size(pieces.MAX_ROUNDS * pieces.MAX_PLAYERS + 1)]


class Asset:
    """A thing that is of use to its holder, or a hindrance."""

    thing: int
    worth: int  # see gains.py
    least: int  # that counts as a gain
    enough: int  # more than this is of no use
    payments: Annotated[Row[Small], Room(EFFECTS)]  # events


class Assets:
    goods: Annotated[Row[Asset], Room(MAX_THINGS)]
    useless_cards: int  # a set


class Stock:
    """What one player has that is of use."""

    held: ByThing
    cards_played: int


class Gains:
    before: Stock  # the mover's, as the turn began
    after: Stock
    spent: ByThing  # by everybody, as the turn began
    fortunes: BySeat
    empty_in_a_row: BySeat
    had_streak: int  # a set of seats


class GainSums:
    empty_turns: BySeat  # by person
    empty_streaks: BySeat
    own: int
    own_squared: int
    others: int
    others_squared: int
    cards_left: int
    cards_played: int


class CardSums:
    fates: Annotated[Row[int], Size(FATES)]
    held: int
    drawers: int
    drawer_wins: int


class BatchSums:
    """Each field is the tally of that name: see records/tallies.py."""

    games: int
    unfinished: int
    turns: int
    turns_squared: int
    comebacks: int
    behind_at_half: int
    lead_changes: int
    berrys_left: int
    meat_left: int
    dry_turns: int
    hobbled: int
    droughts: int
    setbacks: int
    shut_out: int
    counters_left: Annotated[Row[int], Size(pieces.MAX_COUNTERS)]
    seat_wins: Annotated[Row[int], Size(pieces.MAX_PLAYERS)]
    age_wins: Annotated[Row[int], Size(pieces.MAX_PLAYERS)]
    arc: Annotated[Row[int], Size(TENTHS)]
    time: Annotated[Row[int], Size(len(ACTIVITIES))]
    first_players: ByMilestone
    first_turns: ByMilestone


class EntrantSums:
    bot_wins: int
    bot_seats: int
    bot_games: int
    bot_events: Annotated[Row[int], Size(len(PROFILED))]


class PlayerSums:
    games: int
    turns: int
    dry_turns: int
    hobbled: int
    droughts: int
    setbacks: int
    shut_out: int
    attacks_suffered: int
    tokens_stolen: int


class PassSums:
    batches: Annotated[Row[BatchSums], Size(BATCHES)]
    gains: Annotated[Row[GainSums], Size(BATCHES)]
    entrants: Annotated[Row[Row[EntrantSums]], Size(MAX_ENTRANTS, BATCHES)]
    players: Annotated[Row[Row[PlayerSums]], Size(BATCHES, pieces.MAX_PLAYERS)]
    events: Annotated[Row[Row[int]], Size(BATCHES, MAX_EVENTS)]
    cards: Annotated[Row[Row[CardSums]], Size(MAX_ENTRANTS, pieces.MAX_CARD_KINDS)]
    games: ByRound
    led: ByRound
    leader_wins: ByRound
    winners: Annotated[Row[Holdings], Size(ROUND_ROWS)]
    everyone: Annotated[Row[Holdings], Size(ROUND_ROWS)]
    visits: Annotated[Row[Row[int]], Size(pieces.MAX_BOARD_SIZE, pieces.MAX_BOARD_SIZE)]


class Workspace:
    game: Game
    seed: Word
    wanted: int  # games in this pass
    played: int
    allowance: int  # the driver pauses when the game's effort reaches it
    choice: int  # the latest
    answered: bool  # whether `choice` is a plain-Python bot's answer, still to be played
    observer: int  # the address of a function that follows the games, or 0
    notes: int  # and that of its memory
    keeps_history: bool  # if not, the tallies that rest on it mean nothing
    history: History
    counts_gains: bool
    assets: Assets
    gains: Gains
    totals: PassSums
    outcomes: Annotated[Row[Outcome], Size(PASS_GAMES)]
    instances: Annotated[Row[BotInstance], Size(pieces.MAX_PLAYERS)]
    templates: Annotated[Row[BotTemplate], Size(MAX_ENTRANTS)]
    persons: Annotated[Row[Profile], Size(MAX_ENTRANTS)]  # only their age and dexterity


def set_handicap(profile: Profile, entrant: Entrant, rules: Rules) -> None:
    handicap, cards = entrant.handicap, list(enumerate(effects_of(rules).cards))
    attacks = [card for card, effect in cards if effect.target != Target.NOBODY]
    actions = enumerate(effects_of(rules).actions, FIRST_ACTION)
    attacks += [action for action, effect in actions if effect.mirror]
    unplayable = attacks if "attack" in handicap.forbidden else []
    numbers = {path_of(each): at for at, each in numbered_effects(effects_of(rules)).items()}
    unplayable += [numbers[path] for path in handicap.never]
    profile.always_used = sum(1 << numbers[path] for path in handicap.always)
    picks = [numbers.get(f"options.{id}", NO_EFFECT) for id in handicap.picks]
    profile.habit_options = sum(map(option_bit, picks))
    profile.habit_pick = picks[0] if picks else 0
    profile.unplayable_cards = sum(1 << card for card in unplayable)
    profile.forbidden = sum(PLAYS_OF[card] for card in unplayable if card < len(PLAYS_OF))
    profile.forbidden |= ("buy_card" in handicap.forbidden) << BUY_CARD
    profile.blank_cards = sum(1 << card for card, each in cards if each.id in handicap.blank_cards)
    set_person(profile, Person())


def set_person(profile: Profile, person: Person) -> None:
    profile.age, profile.dexterity = person.age, person.dexterity
