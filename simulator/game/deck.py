"""Rules 6 and 14: drawing cards, and how they leave a hand."""

from simulator.game.announcing import note, note_card, tell
from simulator.game.events import Event, Fate
from simulator.game.frames import set_off
from simulator.game.holdings import add_card, earthquake, remove_card
from simulator.game.packed import DECK_RING
from simulator.game.state import Game, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import has
from simulator.rules.luck import below


@compiled
def has_room(table: View, seat: int) -> bool:
    return table.players[seat].hand_size < table.rules.hand_limit


@compiled_apart
def draw_cards(game: Game, seat: int, cards: int) -> bool:
    """False if there is no use in drawing another."""
    while cards and _draw_card(game, seat):
        cards -= 1
    return cards == 0


@compiled
def _draw_card(game: Game, seat: int) -> bool:
    table = game.table
    if table.deck_size == 0:
        note(game, Event.EMPTY_DECK, seat, 1, 0)
        return False
    if not has_room(table, seat):
        note(game, Event.FULL_HANDS, seat, 1, 0)
        return False
    card = take_from_top(game)
    note_card(game, Fate.DRAWN, seat, card)
    if has(game.profiles[seat].blank_cards, card):
        put_under(game, card)
    elif has(table.packed.drawn_cards, card):
        put_under(game, card)
        note_card(game, Fate.PLAYED, seat, card)
        if not table.packed.effects[card].is_immediate:
            return set_off(game, card, seat)
        earthquake(game, seat)  # the only printed card of this kind
    else:
        add_card(game, seat, card)
    return True


@compiled
def spend_card(game: Game, seat: int, card: int) -> None:
    remove_card(game, seat, card)
    put_under(game, card)
    note_card(game, Fate.PLAYED, seat, card)


@compiled_apart
def discard(game: Game, seat: int) -> bool:
    """Put a random card of a hand under the deck. False if there is none."""
    if game.table.players[seat].hand_size == 0:
        return False
    card = _pull_from_hand(game, seat)
    put_under(game, card)
    note(game, Event.CARDS_DISCARDED, seat, 1, card)
    return True


@compiled_apart
def pass_card(game: Game, giver: int, receiver: int) -> bool:
    """Move a random card from hand to hand. False if there is none, or no room for it."""
    if game.table.players[giver].hand_size == 0:
        return False
    if not has_room(game.table, receiver):
        note(game, Event.FULL_HANDS, receiver, 1, 0)
        return False
    card = _pull_from_hand(game, giver)
    add_card(game, receiver, card)
    tell(game, "passed_card", card, giver, receiver)
    note(game, Event.CARDS_PASSED, receiver, 1, giver)
    return True


@compiled
def _pull_from_hand(game: Game, seat: int) -> int:
    private = game.seats[seat]
    place, card = below(private.picks, game.table.players[seat].hand_size), 0
    while place >= private.hand[card]:
        place -= private.hand[card]
        card += 1
    remove_card(game, seat, card)
    return card


@compiled
def take_from_top(game: Game) -> int:
    card = game.deck[game.deck_top]
    game.deck_top = _round_the_ring(game.deck_top + 1)
    game.table.deck_size -= 1
    return card


@compiled
def put_under(game: Game, card: int) -> None:
    game.deck[_round_the_ring(game.deck_top + game.table.deck_size)] = card
    game.table.deck_size += 1


@compiled
def _round_the_ring(place: int) -> int:
    return place & DECK_RING - 1
