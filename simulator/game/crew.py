"""Rules 2 and 15: crew tokens and the bag."""

from simulator.game.announcing import note, win
from simulator.game.events import Event
from simulator.game.playable import survey
from simulator.game.state import Game, Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, has, only
from simulator.rules.luck import below
from simulator.rules.model import Ending
from simulator.rules.pieces import WHOLE_CREW, Crew


@compiled
def obtained(player: Player) -> int:
    return player.in_hand | player.aboard


@compiled
def progress(player: Player) -> int:
    """How near a player is to winning: one for each token in hand, and two for each aboard."""
    return count(player.in_hand) + 2 * count(player.aboard)


@compiled
def tokens_in_bag(table: View) -> int:
    return table.bag[Crew.ZORO] + table.bag[Crew.USOPP] + table.bag[Crew.NAMI]


@compiled
def peek_in_bag(game: Game, seat: int) -> int:
    """A random token of a bag that is not empty. It stays in the bag."""
    bag = game.table.bag
    place = below(game.seats[seat].bag, tokens_in_bag(game.table))
    return int(place >= bag[Crew.ZORO]) + int(place >= bag[Crew.ZORO] + bag[Crew.USOPP])


@compiled_apart
def recruit(game: Game, seat: int) -> None:
    if tokens_in_bag(game.table) == 0:
        note(game, Event.EMPTY_BAG, seat, 1, 0)
        return
    token = peek_in_bag(game, seat)
    game.table.bag[token] -= 1
    note(game, Event.TOKENS_DRAWN, seat, 1, token)
    receive(game, seat, token)


@compiled
def receive(game: Game, seat: int, token: int) -> None:
    """A token that its receiver has already obtained goes to the bag."""
    table = game.table
    player = table.players[seat]
    spare = int(has(obtained(player), token))
    table.bag[token] += spare
    note(game, Event.TOKENS_RETURNED, seat, spare, token)
    player.in_hand |= only(token) & ~player.aboard
    game.crew_moved = True
    if table.rules.ending == Ending.COLLECT and player.in_hand == WHOLE_CREW:
        win(game, seat)


@compiled_apart
def hand_over(game: Game, event: int, giver: int, receiver: int, token: int) -> None:
    game.table.players[giver].in_hand &= ~only(token)
    note(game, event, giver, 1, token)
    receive(game, receiver, token)
    survey(game, giver)
    survey(game, receiver)
