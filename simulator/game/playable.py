"""Rules 22 to 30, last column: when each card can be played."""

from simulator.game.choices import FIRST_PLAY_OF
from simulator.game.state import Game
from simulator.native import compiled
from simulator.native.bits import only_if
from simulator.rules.pieces import ATTACKS, WHOLE_CREW, Card

ATTACKS_ON_FIRST_SEAT = sum(1 << FIRST_PLAY_OF[card] for card in ATTACKS)


@compiled
def playable(game: Game) -> int:
    """The set of card actions that would be legal, if the mover held every card."""
    table, me = game.table, game.table.mover
    plays = when(Card.VOUCHER, True)
    plays |= when(Card.RECRUIT, me.in_hand | me.aboard != WHOLE_CREW)
    plays |= when(Card.MIRROR, table.rules.readings.mirror_lifts_current & me.current)
    return plays | game.attackable & ~(ATTACKS_ON_FIRST_SEAT << table.active)


@compiled
def survey(game: Game, seat: int) -> None:
    """Renew which attacks can be played on a seat.

    Call it after changing what a player holds out of turn. The mover is surveyed as a turn ends.
    """
    target = game.table.players[seat]
    attacks = when(Card.STORM, not target.storm)
    attacks |= when(Card.STEAL_BERRYS, target.berrys != 0)
    attacks |= when(Card.STEAL_MEAT, target.meat != 0)
    attacks |= when(Card.STEAL_CREW, target.in_hand != 0)
    attacks |= when(Card.CURRENT, not target.current)
    game.attackable = game.attackable & ~(ATTACKS_ON_FIRST_SEAT << seat) | attacks << seat


@compiled
def when(card: int, condition: bool) -> int:
    return only_if(FIRST_PLAY_OF[card], condition)
