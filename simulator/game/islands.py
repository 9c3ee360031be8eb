"""Rules 4, 5 and 29: where the islands lie and what they hide."""

from simulator.game.announcing import note
from simulator.game.events import Event
from simulator.game.holdings import forget_islands
from simulator.game.state import Game, View
from simulator.native import compiled, compiled_apart
from simulator.rules.island_layout import try_layout
from simulator.rules.limits import MAX_ISLANDS
from simulator.rules.luck import shuffle
from simulator.rules.model import EarthquakeReading
from simulator.rules.pieces import Secret


@compiled_apart
def lay_islands(game: Game) -> None:
    """Lay the islands afresh, leaving none occupied or barred."""
    table = game.table
    board, luck, free = table.rules.board, game.places_luck, game.free_places
    laid = table.box.has_fixed_places
    while not laid:
        laid = try_layout(board, table.island_count, luck, free, table.island_x, table.island_y)
        game.effort += table.island_count
    forget_islands(table)


@compiled
def shuffle_secrets(game: Game) -> None:
    shuffle(game.secrets_luck, game.secrets, game.table.island_count)
    for island in range(MAX_ISLANDS):
        game.table.known[island] = Secret.UNKNOWN


@compiled
def earthquake_moves_islands(table: View) -> bool:
    moves = table.rules.readings.earthquake == EarthquakeReading.PLACES
    return moves and not table.box.has_fixed_places


@compiled_apart
def earthquake(game: Game, seat: int) -> None:
    shuffle_secrets(game)
    if earthquake_moves_islands(game.table):
        lay_islands(game)
    note(game, Event.EARTHQUAKES, seat, 1, 0)
