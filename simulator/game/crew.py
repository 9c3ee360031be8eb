"""Rules 2 and 15: crew tokens and the bag."""

from simulator.game.announcing import ask, note, turn_to, win
from simulator.game.choices import Decision
from simulator.game.conditions import obtained
from simulator.game.events import Event
from simulator.game.holdings import set_crew
from simulator.game.state import Game, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, first, has, only
from simulator.rules.luck import below
from simulator.rules.model import Ending


@compiled
def tokens_in_bag(table: View) -> int:
    tokens = 0
    for copies in table.bag:
        tokens += copies
    return tokens


@compiled
def peek_in_bag(game: Game, seat: int) -> int:
    """A random token of a bag that is not empty. It stays in the bag."""
    place, token = below(game.seats[seat].bag, tokens_in_bag(game.table)), 0
    for copies in game.table.bag:
        place -= copies
        token += place >= 0
    return token


@compiled_apart
def recruit(game: Game, seat: int) -> bool:
    """False if the bag is empty."""
    if tokens_in_bag(game.table) == 0:
        note(game, Event.EMPTY_BAG, seat, 1, 0)
        return False
    token = peek_in_bag(game, seat)
    game.table.bag[token] -= 1
    note(game, Event.TOKENS_DRAWN, seat, 1, token)
    receive(game, seat, token)
    return True


@compiled
def receive(game: Game, seat: int, token: int) -> None:
    """A token that its receiver has already obtained goes to the bag."""
    table = game.table
    rules, player = table.rules, table.players[seat]
    spare = int(has(obtained(player), token))
    table.bag[token] += spare
    note(game, Event.TOKENS_RETURNED, seat, spare, token)
    set_crew(game, seat, player.in_hand | only(token) & ~player.aboard, player.aboard)
    if rules.ending == Ending.COLLECT and count(player.in_hand) >= rules.crew.to_win:
        win(game, seat)


@compiled
def pick_token(game: Game, loss: int, giver: int, receiver: int, picker: int) -> bool:
    """Ask which token changes hands, if there is a choice. False if the giver holds none."""
    table, tokens = game.table, game.table.players[giver].in_hand
    if tokens == 0:
        return False
    table.loss, table.rival = loss, receiver if picker == giver else giver
    if count(tokens) > 1:
        ask(game, picker, Decision.GIVE_UP if picker == giver else Decision.TAKE, tokens)
    else:
        turn_to(game, picker)
        hand_over(game, loss, giver, receiver, first(tokens))
    return True


@compiled_apart
def hand_over(game: Game, loss: int, giver: int, receiver: int, token: int) -> None:
    """`loss` is the Event to count. A giver who is also the receiver loses it to the bag."""
    player = game.table.players[giver]
    set_crew(game, giver, player.in_hand & ~only(token), player.aboard)
    note(game, loss, giver, 1, token)
    if receiver == giver:
        game.table.bag[token] += 1
    else:
        receive(game, receiver, token)
