"""How the rules report what happens, and ask for decisions."""

from typing import Any, Protocol, cast

from simulator.basics.structs import copy_into
from simulator.game.state import Game, Phase
from simulator.native import compiled, ignored_when_compiled


class Listener(Protocol):
    """Hears what happens in a game that runs uncompiled."""

    def event(self, event: int, seat: int, amount: int, detail: int) -> None: ...
    def card(self, fate: int, seat: int, card: int) -> None: ...


def listen(game: Game, listener: Listener) -> None:
    cast(Any, game).listener = listener


@ignored_when_compiled
def _tell(game: Game, kind: str, *what: int) -> None:
    if listener := getattr(game, "listener", None):
        getattr(listener, kind)(*what)


@compiled
def note(game: Game, event: int, seat: int, amount: int, detail: int) -> None:
    game.counts[event] += amount
    _tell(game, "event", event, seat, amount, detail)


@compiled
def note_card(game: Game, fate: int, seat: int, card: int) -> None:
    game.card_counts[seat][fate][card] += 1
    _tell(game, "card", fate, seat, card)


@compiled
def ask(game: Game, seat: int, decision: int, choices: int) -> None:
    table = game.table
    table.seat, table.decision, table.choices = seat, decision, choices
    copy_into(table.hand, game.seats[seat].hand)
    game.waiting = True


@compiled
def win(game: Game, seat: int) -> None:
    game.winner = seat
    game.phase = Phase.OVER
