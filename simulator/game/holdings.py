"""The verbs that change a player. Each also renews what the engine remembers about that player."""

from simulator.game.board import measure, only_island
from simulator.game.box import Trait
from simulator.game.choices import FIRST_PLAY_OF
from simulator.game.state import Game, Player, View
from simulator.native import compiled
from simulator.native.bits import only, only_if
from simulator.rules.pieces import ATTACKS, NO_ISLAND

ATTACKS_ON_FIRST_SEAT = sum(1 << FIRST_PLAY_OF[card] for card in ATTACKS)


@compiled
def add_berrys(game: Game, seat: int, berrys: int) -> None:
    game.table.players[seat].berrys += berrys
    survey(game, seat)


@compiled
def add_meat(game: Game, seat: int, meat: int) -> None:
    game.table.players[seat].meat += meat
    survey(game, seat)


@compiled
def set_storm(game: Game, seat: int, storm: bool) -> None:
    game.table.players[seat].storm = storm
    survey(game, seat)


@compiled
def set_current(game: Game, seat: int, current: bool) -> None:
    player = game.table.players[seat]
    player.current = current
    measure(game.table, player)
    survey(game, seat)


@compiled
def set_crew(game: Game, seat: int, in_hand: int, aboard: int) -> None:
    player = game.table.players[seat]
    player.in_hand, player.aboard = in_hand, aboard
    game.crew_moved = True
    survey(game, seat)


@compiled
def add_card(game: Game, seat: int, card: int) -> None:
    private = game.seats[seat]
    private.hand[card] += 1
    private.held |= only(card)
    private.plays |= game.table.box.looked_up_plays[card]
    game.table.players[seat].hand_size += 1


@compiled
def remove_card(game: Game, seat: int, card: int) -> None:
    private = game.seats[seat]
    private.hand[card] -= 1
    was_last = private.hand[card] == 0
    private.held ^= only_if(card, was_last)
    private.plays ^= game.table.box.looked_up_plays[card] * was_last
    game.table.players[seat].hand_size -= 1


@compiled
def empty_hand(game: Game, seat: int) -> None:
    private = game.seats[seat]
    for card in range(len(private.hand)):
        private.hand[card] = 0
    private.held = private.plays = game.table.players[seat].hand_size = 0


@compiled
def move_pawn(table: View, player: Player, x: int, y: int) -> None:
    player.x, player.y = x, y
    measure(table, player)


@compiled
def occupy(table: View, player: Player, island: int) -> None:
    player.island = player.last_island = island
    table.occupied |= only(island)


@compiled
def leave_island(table: View, player: Player) -> None:
    table.occupied &= ~only_island(player.island)
    player.island = NO_ISLAND


@compiled
def forget_islands(table: View) -> None:
    """After the islands have been laid: none is occupied or barred."""
    table.occupied = 0
    for player in table.players:
        player.island = player.last_island = NO_ISLAND
        measure(table, player)


@compiled
def survey(game: Game, seat: int) -> None:
    """Renew which looked-up attacks fit a seat. Only a state that is built afresh need call it."""
    player = game.table.players[seat]
    traits = only_if(Trait.BERRYS, player.berrys != 0) | only_if(Trait.MEAT, player.meat != 0)
    traits |= only_if(Trait.CREW, player.in_hand != 0) | only_if(Trait.STORM, player.storm)
    traits |= only_if(Trait.CURRENT, player.current)
    attacks = game.table.box.attacks_on[traits] << seat
    game.attackable = game.attackable & ~attacks_on_seat(seat) | attacks


@compiled
def attacks_on_seat(seat: int) -> int:
    """The set of the printed actions that are played on a seat."""
    return ATTACKS_ON_FIRST_SEAT << seat
