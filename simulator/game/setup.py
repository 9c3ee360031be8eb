"""Rules 1 to 7: opening the box, and setting up a game."""

from itertools import accumulate

from simulator.basics.structs import clear, copy_into, fields_of, fill, resize
from simulator.game.announcing import note
from simulator.game.board import berth_cell
from simulator.game.events import Event
from simulator.game.islands import lay_islands, shuffle_secrets
from simulator.game.launch import READY_HANDS
from simulator.game.playable import survey
from simulator.game.state import Game, Phase
from simulator.native import compiled, compiled_apart
from simulator.rules.luck import FRACTIONS, Purpose, below, shuffle, start_stream
from simulator.rules.model import Rules
from simulator.rules.pieces import BERTHS, CREW_SIZE, NOBODY, Card, Face, Secret


def open_box(game: Game, rules: Rules) -> None:
    """Give an empty state its rules and components. It can then be set up again and again."""
    table = game.table
    fill(table.rules, rules, fields_of(Rules))
    resize(table.players, rules.players)
    table.ready_hands = READY_HANDS[rules.ending]
    cards = [card for card in Card for _ in range(getattr(rules.deck, card.key))]
    for place, card in enumerate(cards):
        game.boxed_deck[place] = card
    game.boxed_deck_size = len(cards)
    secrets = [Secret[name.upper()] for name, copies in rules.islands for _ in range(copies)]
    for island, secret in enumerate(secrets):
        game.boxed_secrets[island] = secret
    table.island_count = len(secrets)
    edges = list(accumulate(getattr(rules.wheel, face.key) for face in Face))
    for face, edge in enumerate(edges):
        game.wheel_edges[face] = round(edge / edges[-1] * FRACTIONS)


@compiled_apart
def set_up(game: Game, deal_key: int) -> None:
    """Set up the deal with this key. `turn.apply` then starts the first turn."""
    table = game.table
    clear(game.counts)
    clear(game.card_counts)
    for seat in range(len(table.players)):
        seat_player(game, seat, deal_key)
    for token in range(CREW_SIZE):
        table.bag[token] = len(table.players)

    luck = game.places_luck  # borrowed for the draws that only set-up makes
    start_stream(luck, deal_key, Purpose.TABLE, 0)
    table.berth = below(luck, BERTHS)
    table.ship_x, table.ship_y = berth_cell(table, table.berth)
    for seat in range(1, len(table.players)):
        player, other = table.players[seat], table.players[below(luck, seat + 1)]
        player.age_rank, other.age_rank = other.age_rank, player.age_rank
    start_stream(luck, deal_key, Purpose.DECK, 0)
    copy_into(game.deck, game.boxed_deck)
    game.deck_top, table.deck_size = 0, game.boxed_deck_size
    shuffle(luck, game.deck, table.deck_size)

    start_stream(game.places_luck, deal_key, Purpose.PLACES, 0)
    lay_islands(game)
    start_stream(game.secrets_luck, deal_key, Purpose.SECRETS, 0)
    copy_into(game.secrets, game.boxed_secrets)
    shuffle_secrets(game)

    table.turn, table.active = 0, len(table.players) - 1
    table.spin = table.card = table.rival = 0
    game.winner, game.phase, game.waiting = NOBODY, Phase.SAILING, False


@compiled
def seat_player(game: Game, seat: int, deal_key: int) -> None:
    rules, player, private = game.table.rules, game.table.players[seat], game.seats[seat]
    clear(player)
    player.x = player.y = rules.board.size // 2
    player.berrys, player.meat = rules.start_berrys, rules.start_meat
    player.launcher = rules.start_launcher
    player.age_rank = seat + 1
    note(game, Event.BERRYS_AT_START, seat, player.berrys, 0)
    note(game, Event.MEAT_AT_START, seat, player.meat, 0)
    survey(game, seat)
    clear(private.hand)
    private.plays = 0
    start_stream(private.spinner, deal_key, Purpose.SPINNER, seat)
    start_stream(private.wheel, deal_key, Purpose.WHEEL, seat)
    start_stream(private.bag, deal_key, Purpose.BAG, seat)
    start_stream(private.launch, deal_key, Purpose.LAUNCH, seat)
    start_stream(private.whim, deal_key, Purpose.WHIM, seat)
