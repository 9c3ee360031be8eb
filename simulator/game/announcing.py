"""How the rules report what happens, and ask for decisions."""

from typing import Any, Protocol, cast

from simulator.basics.structs import copy_into
from simulator.game.event_log import FIRST_FATE, WINS, log_event
from simulator.game.events import Event, Fate
from simulator.game.state import Game, Phase
from simulator.native import compiled, ignored_when_compiled


class Listener(Protocol):
    """Hears what happens in a game that runs uncompiled."""

    def event(self, event: int, seat: int, amount: int, detail: int) -> None: ...
    def card(self, fate: int, seat: int, card: int) -> None: ...
    def passed_card(self, card: int, giver: int, receiver: int) -> None: ...
    def effect(self, effect: int, you: int, targets: int) -> None: ...
    def step(self, effect: int, step: int, who: int, target: int) -> None: ...


def listen(game: Game, listener: Listener) -> None:
    cast(Any, game).listener = listener


@ignored_when_compiled
def _tell(game: Game, kind: str, *what: int) -> None:
    if listener := getattr(game, "listener", None):
        getattr(listener, kind)(*what)


@compiled
def note(game: Game, event: int, seat: int, amount: int, detail: int) -> None:
    """`event` is the number of a counter: see counters.py."""
    game.counts[event] += amount
    _tell(game, "event", event, seat, amount, detail)
    log_event(game, event, seat, amount, detail)


@compiled
def note_card(game: Game, fate: int, seat: int, card: int) -> None:
    game.card_counts[card][seat][fate] += 1
    game.cards_played += fate == Fate.PLAYED
    _tell(game, "card", fate, seat, card)
    log_event(game, FIRST_FATE + fate, seat, 1, card)


@compiled
def tell_passed_card(game: Game, card: int, giver: int, receiver: int) -> None:
    _tell(game, "passed_card", card, giver, receiver)


@compiled
def tell_effect(game: Game, effect: int, you: int, targets: int) -> None:
    """An effect begins. A printed face that is one deed is not told."""
    _tell(game, "effect", effect, you, targets)


@compiled
def tell_step(game: Game, effect: int, step: int, who: int, target: int) -> None:
    """A step is about to be done, with any Mirror already allowed for."""
    _tell(game, "step", effect, step, who, target)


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
    log_event(game, WINS, seat, 1, 0)
