"""When a card can be played: its `if` must hold, and it must find a target if it needs one."""

from simulator.game.choices import UNAIMED
from simulator.game.conditions import meets, targets_of
from simulator.game.holdings import attacks_on_seat
from simulator.game.legal import allow_plays
from simulator.game.state import Game, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import members, only, only_if
from simulator.rules.effects import Target


@compiled
def aims_of(table: View, card: int, seat: int) -> int:
    """The set of seats on which a seat could play a card, or of UNAIMED alone. Not for Mirror."""
    effect = table.box.effects[card]
    if not meets(table, seat, effect.condition):
        return 0
    if effect.target == Target.NOBODY:
        return only(UNAIMED)
    targets = targets_of(table, effect, seat)
    return targets if effect.target == Target.CHOSEN else only_if(UNAIMED, targets != 0)


@compiled
def looked_up_plays(game: Game) -> int:
    """The set of the mover's plays with the cards that are not fussy. Quicker than `aims_of`."""
    seat = game.table.active
    private = game.seats[seat]
    return private.plays & (private.unaimed_plays | game.attackable & ~attacks_on_seat(seat))


@compiled
def fussy_cards_held(game: Game) -> int:
    seat = game.table.active
    return game.seats[seat].held & game.table.box.fussy_cards & ~game.sitters[seat].unplayable_cards


@compiled_apart
def allow_fussy_plays(game: Game) -> int:
    """Puts the mover's new plays on the table, and gives the set of those with printed numbers."""
    table, plays = game.table, 0
    for card in members(fussy_cards_held(game), 0):
        plays |= allow_plays(table, card, aims_of(table, card, table.active))
    return plays
