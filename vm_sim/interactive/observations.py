"""A view as a row of numbers, for agents that learn."""

from collections.abc import Iterator

from simulator.game.choices import Decision
from simulator.game.launch import cells_from_ship
from simulator.game.prepare import spendable
from simulator.game.state import View
from simulator.native.bits import has
from simulator.rules.pieces import Secret

Features = Iterator[tuple[str, float]]

OF_A_PLAYER = (
    *("x", "y", "berrys", "meat", "hand_size", "launcher", "storm", "current"),
    *("aim", "wind", "dexterity", "age_rank"),
)
OF_THE_TABLE = ("turn", "ship_x", "ship_y", "deck_size", "spin", "actions_taken", "launches_made")
WITH_A_RIVAL = (Decision.GUESS, Decision.GIVE_UP, Decision.TAKE, Decision.MIRROR)


def features(view: View) -> Features:
    """Each number with its name. Their order depends on the rules alone."""
    seat, decision = view.seat, view.decision if view.choices else None
    yield from ((f"decision.{each.key}", each == decision) for each in Decision)
    yield from ((name, getattr(view, name)) for name in OF_THE_TABLE)
    yield "spendable", spendable(view)
    yield from ((f"bag.{token}", copies) for token, copies in enumerate(view.bag))
    for card, copies in enumerate(view.hand):
        yield f"hand.{card}", copies
        yield f"attacked_by.{card}", decision == Decision.MIRROR and card == view.card
    for other in range(len(view.players)):
        yield f"players.{other}.is_me", other == seat
        yield f"players.{other}.is_active", other == view.active
        yield f"players.{other}.is_rival", decision in WITH_A_RIVAL and other == view.rival
        yield from ((f"players.{other}.{name}", value) for name, value in _player(view, other))
    for island in range(view.island_count):
        yield from ((f"islands.{island}.{name}", n) for name, n in _island(view, island, seat))


def _player(view: View, seat: int) -> Features:
    player = view.players[seat]
    yield from ((name, getattr(player, name)) for name in OF_A_PLAYER)
    yield "ship_distance", cells_from_ship(view, player.x, player.y)
    for token in range(len(view.bag)):
        yield f"in_hand.{token}", has(player.in_hand, token)
        yield f"aboard.{token}", has(player.aboard, token)


def _island(view: View, island: int, seat: int) -> Features:
    me = view.players[seat]
    yield "x", view.island_x[island]
    yield "y", view.island_y[island]
    yield "distance", me.distances[island]
    yield "occupied", has(view.occupied, island)
    yield "my_last", me.last_island == island
    yield from ((secret.key, view.known[island] == secret) for secret in Secret)
