"""A game that writes down all that happens in it.

The rules are compiled a second time for it, when first asked for, so other games pay nothing.
"""

from typing import Annotated

from simulator.basics.structs import Row, Size, Small
from simulator.game.counters import MAX_COUNTERS
from simulator.game.events import FATES, Event
from simulator.game.state import Game
from simulator.native import compiled_only_with

LOG_ENTRIES = 1 << 21

# After the counters come the things that happen, but that no counter counts.
FIRST_FATE = MAX_COUNTERS
WINS = FIRST_FATE + FATES


class Entry:
    game: Small  # its place in the pass
    kind: Small
    seat: Small
    rival: Small  # the other party to the latest attack, fight or picking of a token
    card: Small  # the one last played or drawn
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
    if FIRST_FATE <= kind < WINS:
        log.card = detail
    if amount != 0 and log.length < LOG_ENTRIES:
        entry = log.entries[log.length]
        entry.game, entry.turn, entry.card = log.game, log.turn, log.card
        entry.kind, entry.seat, entry.amount, entry.detail = kind, seat, amount, detail
        entry.rival = table.seat if table.rival == seat else table.rival
    log.length += amount != 0
