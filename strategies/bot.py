"""The class that every bot extends, and the decisions of `baseline`, which never change."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from simulator.game import choices
from simulator.game.board import islands_open_to
from simulator.game.choices import FIRST_PLAY_OF, PLAYS_OF, STOP
from simulator.game.conditions import obtained
from simulator.game.launch import is_ready
from simulator.game.legal import legal_aims
from simulator.game.state import View
from simulator.native import compiled, compiled_apart, exported
from simulator.native.bits import first, has, members
from simulator.native.vectors import place_of_least
from simulator.rules.luck import Stream
from simulator.rules.pieces import Card
from strategies.appraisal import best_option

OWN_CARDS = (Card.VOUCHER, Card.RECRUIT, Card.MIRROR)
NUISANCES = (Card.STEAL_MEAT, Card.STEAL_BERRYS, Card.STORM, Card.CURRENT)


@exported
def baseline_action(view: View) -> int:
    """What `baseline` would do next while preparing."""
    legal, me = view.choices, view.me
    printed = legal & view.packed.printed_plays
    if printed:
        for card in OWN_CARDS:
            if printed & PLAYS_OF[card]:
                return FIRST_PLAY_OF[card]
        for seat in _targets(view, printed, Card.STEAL_CREW):
            if view.players[seat].in_hand & ~obtained(me):
                return FIRST_PLAY_OF[Card.STEAL_CREW] + seat
        for card in NUISANCES:
            for seat in _targets(view, printed, card):
                return FIRST_PLAY_OF[card] + seat
    if len(view.packed.designed_plays):
        play = _first_designed_play(view)
        if play != STOP:
            return play
    if not is_ready(view, me):
        wish = choices.BUY_CARD
    elif not me.launcher:
        wish = choices.BUY_LAUNCHER
    elif me.meat < view.rules.launch.meat:
        wish = choices.BUY_MEAT
    else:
        wish = choices.launch_of(first(me.in_hand))
    return wish if has(legal, wish) else STOP


@compiled_apart
def _first_designed_play(view: View) -> int:
    for card in view.packed.designed_plays:
        for seat in members(legal_aims(view, card), view.seat):
            return choices.play_of(card, seat)
    return STOP


@compiled
def _targets(view: View, plays: int, card: int) -> Iterable[int]:
    """The seats on which a printed attack can be played now, clockwise."""
    return members((plays & PLAYS_OF[card]) >> FIRST_PLAY_OF[card], view.seat)


@exported
def nearest_island(view: View) -> int:
    """The nearest open island; the lowest number on a tie."""
    return place_of_least(view.me.distances, islands_open_to(view, view.me))


@compiled
def most_plentiful(view: View, tokens: int) -> int:
    """Of a set of tokens, the one of which the bag holds most; the first on a tie."""
    best = first(tokens)
    for token in range(1, len(view.bag)):
        best = token if has(tokens, token) & (view.bag[token] > view.bag[best]) else best
    return best


@compiled
def worth_taking(view: View) -> int:
    """The set of tokens on offer that you have not obtained; if there is none, all on offer."""
    return view.choices & ~obtained(view.me) or view.choices


@dataclass(frozen=True)
class Between:
    """Marks a parameter with the values that it takes, and that training searches."""

    low: float
    high: float
    about: str = ""


class Bot:
    """Plays as `baseline` does, except in `choose` and the decisions that a subclass overrides.

    Annotated fields and keyword arguments of `__init__` are parameters, if they are an int, a
    float or a bool and do not start with an underscore. Each seat gets a new bot for each game.
    """

    name: ClassVar[str]  # for tables; by default the class's name
    luck: Stream  # this bot's own random stream

    def __new__(cls, *given: Any, **named: Any) -> Self:
        bot = super().__new__(cls)
        if cls.__init__ is not Bot.__init__:  # Each game's bot is made with the same arguments.
            vars(bot)["__made_with__"] = given, named
        return bot

    def __init__(self, **parameters: float) -> None:
        vars(self).update(parameters)

    def prepare(self, view: View) -> int:
        """The next action, or STOP."""
        return baseline_action(view)

    def sail(self, view: View) -> int:
        """The goal after the spin: an open island, or SHIP."""
        return nearest_island(view)

    def guess(self, view: View) -> int:
        """The token that Kuro has drawn."""
        return most_plentiful(view, view.choices)

    def give_up(self, view: View) -> int:
        """Which of your tokens goes to Kuro, who is in seat `view.rival`."""
        return first(view.choices)

    def take(self, view: View) -> int:
        """Which token to take from seat `view.rival`."""
        return first(worth_taking(view))

    def mirror(self, view: View) -> bool:
        """Whether to turn `view.card` back on seat `view.rival`."""
        return True

    def choose(self, view: View) -> int:
        """Which of an edition's options to take, by its place in the step, from 0."""
        return best_option(view)
