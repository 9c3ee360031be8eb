"""Finds leaks, under any rules, by playing twin games that differ in hidden things from the start.

The twins must show the same view, and get the same choice from their bots, until the rules show
something that differs: an island turned over, a card played, or the outcome of a draw of luck.
What the rules show is taken from what they announce, never from the view under test.
"""

from random import Random

from simulator.basics.structs import fields_of
from simulator.engine.bot_interface import show_worths
from simulator.engine.one_game import OneGame
from simulator.game.announcing import listen
from simulator.game.events import Event, Fate
from simulator.game.state import Seat
from simulator.rules.luck import Stream
from strategies.loading.binding import bind

STREAMS = [name for name, layout in fields_of(Seat).stored if layout == fields_of(Stream)]


def put(row, pieces):
    for place, piece in enumerate(pieces):
        row[place] = piece


def deal_mixed(game, row, length, dice):
    """Deal again from a box whose pieces lie in another order, so that a leak at set-up shows."""
    in_order = list(row)[:length]
    put(row, dice.sample(in_order, length))
    game.deal(game.deal_key)
    put(row, in_order)  # The box is part of the view.


def other_secrets(game, dice):
    table = game.state.table
    deal_mixed(game, table.packed.secrets, table.island_count, dice)


def other_deck(game, dice):
    box = game.state.table.packed
    deal_mixed(game, box.deck, box.deck_size, dice)


def other_luck(game, dice):
    """One stream only, as twins that differ in all would part at the first spin."""
    seat = game.state.seats[dice.randrange(game.rules.players)]
    getattr(seat, dice.choice(STREAMS)).state = dice.getrandbits(64)


HIDDEN = [other_secrets, other_deck, other_luck]


class Witness:
    """Hears all that happens in the open, and each seat's own draws apart."""

    def __init__(self, game):
        self.game, self.open = game, []
        listen(game.state, self)

    def event(self, event, seat, amount, detail):
        # Whether a player had a choice, or could have acted, depends on a hand that nobody sees.
        if event not in (Event.DECISIONS, Event.IDLE_TURNS, Event.ACTION_LIMITS_REACHED):
            self.open.append((event, seat, amount, detail))

    def card(self, fate, seat, card):
        self.open.append(("card", fate, seat, None if fate == Fate.DRAWN else card))

    def __getattr__(self, kind):
        return lambda *what: self.open.append((kind, *what))

    def shown(self):
        """All that was announced since the last call, and who is now asked what."""
        table, shown, self.open = self.game.state.table, self.open, []
        return shown, self.game.over, table.seat, table.decision

    def own_hand(self):
        state = self.game.state
        return list(state.seats[state.table.seat].hand)


def compare_twins(arm, seed, number, change):
    """Raises AssertionError at a leak. Gives the number of decisions that were compared."""
    twins = [OneGame.of_run(arm, seed, number, bind) for _ in range(2)]
    change(twins[1], Random(number))
    one, other = witnesses = [Witness(twin) for twin in twins]
    for twin in twins:
        for entrant in arm.entrants:  # Or else they come into the view as its bot is first asked.
            show_worths(bind(entrant), twin.state.table, arm.rules)
        twin.start()
    compared, informed = 0, set()
    while one.shown() == other.shown() and not twins[0].over:
        seat, choice = twins[0].state.table.seat, twins[0].ask()
        if one.own_hand() != other.own_hand():
            informed.add(seat)  # A bot may remember that it once saw other cards.
        else:
            assert bytes(twins[0].view()) == bytes(twins[1].view()), "the views differ"
            assert seat in informed or twins[1].ask() == choice, "the choices differ"
            compared += 1
        if choice not in twins[1].choices:
            break
        for witness in witnesses:
            witness.game.play(choice)
    return compared


def assert_nothing_leaks(arm, games=3, seed=1):
    """Gives the number of decisions compared, for each kind of hidden thing."""
    return [
        sum(compare_twins(arm, seed, number, change) for number in range(games))
        for change in HIDDEN
        if not (change is other_secrets and arm.rules.board.face_up)
    ]
