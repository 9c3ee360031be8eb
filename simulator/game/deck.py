"""Rules 6 and 14: drawing cards, and putting them under the deck."""

from simulator.game.announcing import note, note_card
from simulator.game.choices import PLAYS_OF
from simulator.game.events import Event, Fate
from simulator.game.islands import earthquake
from simulator.game.state import DECK_RING, Game
from simulator.native import compiled, compiled_apart
from simulator.native.bits import has
from simulator.rules.pieces import Card


@compiled_apart
def draw_cards(game: Game, seat: int, cards: int) -> None:
    table = game.table
    game.effort += cards
    for _ in range(cards):
        if table.deck_size == 0:
            note(game, Event.EMPTY_DECK, seat, 1, 0)
            return
        card = game.deck[game.deck_top]
        game.deck_top = (game.deck_top + 1) % DECK_RING
        table.deck_size -= 1
        note_card(game, Fate.DRAWN, seat, card)
        if has(game.seats[seat].blank_cards, card):
            put_under(game, card)
        elif card == Card.EARTHQUAKE:
            note_card(game, Fate.PLAYED, seat, card)
            earthquake(game, seat)
            put_under(game, card)
        else:
            take_card(game, seat, card)


@compiled
def take_card(game: Game, seat: int, card: int) -> None:
    private = game.seats[seat]
    private.hand[card] += 1
    private.plays |= PLAYS_OF[card]
    game.table.players[seat].hand_size += 1


@compiled
def spend_card(game: Game, seat: int, card: int) -> None:
    private = game.seats[seat]
    private.hand[card] -= 1
    private.plays ^= PLAYS_OF[card] * (private.hand[card] == 0)
    game.table.players[seat].hand_size -= 1
    put_under(game, card)
    note_card(game, Fate.PLAYED, seat, card)


@compiled
def put_under(game: Game, card: int) -> None:
    game.deck[(game.deck_top + game.table.deck_size) % DECK_RING] = card
    game.table.deck_size += 1
