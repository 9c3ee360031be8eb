"""How the rules report what happens, to a listener or a log, and ask for decisions."""

from typing import Annotated, Any, cast

from simulator.basics.structs import Row, Size, Small, copy_into
from simulator.game.events import FATES, MAX_EVENTS, Event, Fate
from simulator.game.state import Game, Phase
from simulator.native import compiled, compiled_only_with

LOG_ENTRIES = 1 << 21

# After the events come the things that happen, but that are not counted.
FIRST_FATE = MAX_EVENTS
WINS = FIRST_FATE + FATES


class Entry:
    game: Small  # its place in the pass
    kind: Small
    seat: Small
    rival: Small  # the other party to the latest attack, fight or picking of a token
    card: Small  # the card last played or drawn, or the action last used
    amount: Small
    turn: int
    detail: int


class EventLog:
    game: int
    turn: int
    card: int
    length: int  # of the entries; if it is more than their room, some were lost
    entries: Annotated[Row[Entry], Size(LOG_ENTRIES)]


class LoggedGame(Game):
    log: EventLog


@compiled_only_with("log")
def log_new_game(game: LoggedGame) -> None:
    game.log.game += 1
    game.log.turn = 0


@compiled_only_with("log")
def log_event(game: LoggedGame, kind: int, seat: int, amount: int, detail: int) -> None:
    log, table = game.log, game.table
    log.turn += kind == Event.TURNS
    if FIRST_FATE <= kind < WINS or kind == Event.ACTIONS_USED:
        log.card = detail
    if amount != 0 and log.length < LOG_ENTRIES:
        entry = log.entries[log.length]
        entry.game, entry.turn, entry.card = log.game, log.turn, log.card
        entry.kind, entry.seat, entry.amount, entry.detail = kind, seat, amount, detail
        entry.rival = table.seat if table.rival == seat else table.rival
    log.length += amount != 0


def listen(game: Game, listener: object) -> None:
    """Have a game that runs uncompiled call a listener's methods: see `narration.Narrator`."""
    cast(Any, game).listener = listener


@compiled_only_with("listener")
def tell(game: Game, kind: str, *what: int) -> None:
    if listener := getattr(game, "listener", None):
        getattr(listener, kind)(*what)


@compiled
def note(game: Game, event: int, seat: int, amount: int, detail: int) -> None:
    """`event` is a place in `events.event_keys`."""
    game.counts[event] += amount
    # These ranges hold every PROFILED event, and few of the common ones.
    is_profiled = (event == Event.EXPLORATIONS) | (Event.FIGHTS <= event <= Event.HITS)
    if is_profiled | (Event.TOKENS_GIVEN <= event <= Event.TOKENS_DISCARDED):
        game.seat_counts[seat][event] += amount
    tell(game, "event", event, seat, amount, detail)
    log_event(game, event, seat, amount, detail)


@compiled
def note_first(game: Game, milestone: int, seat: int) -> None:
    game.first_turns[seat][milestone] = min(game.first_turns[seat][milestone], game.table.turn)


@compiled
def note_card(game: Game, fate: int, seat: int, card: int) -> None:
    game.card_counts[card][seat][fate] += 1
    game.seats[seat].cards_played += fate == Fate.PLAYED
    tell(game, "card", fate, seat, card)
    log_event(game, FIRST_FATE + fate, seat, 1, card)


@compiled
def turn_to(game: Game, seat: int) -> None:
    """Make the view that seat's own."""
    game.table.seat = seat
    copy_into(game.table.hand, game.seats[seat].hand)


@compiled
def ask(game: Game, seat: int, decision: int, choices: int) -> None:
    turn_to(game, seat)
    game.table.decision, game.table.choices = decision, choices
    game.waiting = True
    note(game, Event.DECISIONS, seat, 1, 0)


@compiled
def win(game: Game, seat: int) -> None:
    game.winner = seat
    game.table.phase = Phase.OVER
    if len(game.table.packed.roles):
        note(game, game.table.packed.roles[game.table.players[seat].role].wins, seat, 1, 0)
    log_event(game, WINS, seat, 1, 0)
