"""When a card can be played: its `if` must hold, and it must find a target if it needs one."""

from simulator.game.choices import FIRST_PLAY_OF, UNAIMED
from simulator.game.conditions import meets, obtained, targets_of
from simulator.game.holdings import attacks_on_seat
from simulator.game.legal import allow_plays
from simulator.game.state import Game, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import members, only, only_if
from simulator.rules.effects import Target
from simulator.rules.pieces import Card

PLAY_MIRROR = FIRST_PLAY_OF[Card.MIRROR]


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
    table = game.table
    lifts_current = table.rules.readings.mirror_lifts_current & table.mover.current
    plays = table.box.free_plays | only_if(PLAY_MIRROR, lifts_current)
    plays |= table.box.recruiting_plays * (obtained(table.mover) != table.box.whole_crew)
    plays |= game.attackable & ~attacks_on_seat(table.active)
    return plays & game.seats[table.active].plays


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
