"""The verbs that change a player or the islands. Each also renews what follows from the change."""

from simulator.game.announcing import note
from simulator.game.board import clamp, measure, only_island
from simulator.game.choices import FIRST_PLAY_OF, launches_of
from simulator.game.conditions import held, obtained
from simulator.game.events import Event
from simulator.game.packed import Trait
from simulator.game.state import Game, Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import all_below, count, has, only, only_if
from simulator.rules.goods import Thing
from simulator.rules.island_layout import try_layout
from simulator.rules.luck import shuffle
from simulator.rules.model import EarthquakeReading
from simulator.rules.pieces import ATTACKS, MAX_ISLANDS, NO_ISLAND, Card, Secret

ATTACKS_ON_FIRST_SEAT = sum(1 << FIRST_PLAY_OF[card] for card in ATTACKS)
PLAY_MIRROR = FIRST_PLAY_OF[Card.MIRROR]


@compiled
def add_berrys(game: Game, seat: int, berrys: int) -> None:
    player = game.table.players[seat]
    player.berrys += berrys
    _set_trait(game, seat, Trait.BERRYS, player.berrys != 0)


@compiled
def add_meat(game: Game, seat: int, meat: int) -> None:
    player = game.table.players[seat]
    player.meat += meat
    _set_trait(game, seat, Trait.MEAT, player.meat != 0)


@compiled
def set_storm(game: Game, seat: int, storm: bool) -> None:
    game.table.players[seat].storm = storm
    _set_trait(game, seat, Trait.STORM, storm)


@compiled
def set_current(game: Game, seat: int, current: bool) -> None:
    player = game.table.players[seat]
    player.current = current
    measure(game.table, player)
    _set_trait(game, seat, Trait.CURRENT, current)
    _renew_own_actions(game, seat)


@compiled
def add(game: Game, seat: int, thing: int, amount: int) -> int:
    """Add to any thing but cards and crew, or take from it. Gives the amount that moved."""
    if thing != Thing.BERRYS:
        return _add_rarer_thing(game, seat, thing, amount)
    moved = max(amount, -game.table.players[seat].berrys)
    add_berrys(game, seat, moved)
    return abs(moved)


@compiled_apart
def _add_rarer_thing(game: Game, seat: int, thing: int, amount: int) -> int:
    player = game.table.players[seat]
    before = held(player, thing)
    after = clamp(before + amount, 0, game.table.packed.goods[thing].most)
    is_progress = has(game.table.packed.progress_goods, thing)
    if thing == Thing.MEAT:
        add_meat(game, seat, after - before)
    elif thing == Thing.LAUNCHER:
        player.launcher = after != 0
    elif thing == Thing.STORM:
        set_storm(game, seat, after != 0)
    elif thing == Thing.CURRENT:
        set_current(game, seat, after != 0)
    elif thing == Thing.AIM:
        player.aim = after
    elif thing == Thing.WIND:
        player.wind = after
    elif game.table.packed.goods[thing].is_shared:
        for each in game.table.players:
            each.goods[thing] = after
        game.progress_moved |= all_below(len(game.table.players)) * is_progress
    else:
        player.goods[thing] = after
        game.progress_moved |= only_if(seat, is_progress)
    return abs(after - before)


@compiled
def set_crew(game: Game, seat: int, in_hand: int, aboard: int) -> None:
    player = game.table.players[seat]
    player.in_hand, player.aboard = in_hand, aboard
    player.crew_progress = count(in_hand) + 2 * count(aboard)
    game.progress_moved |= only(seat)
    _set_trait(game, seat, Trait.CREW, in_hand != 0)
    _renew_own_actions(game, seat)


@compiled
def add_card(game: Game, seat: int, card: int) -> None:
    private = game.seats[seat]
    private.hand[card] += 1
    private.held |= only(card)
    private.plays |= game.table.packed.looked_up_plays[card]
    game.table.players[seat].hand_size += 1


@compiled
def remove_card(game: Game, seat: int, card: int) -> None:
    private = game.seats[seat]
    private.hand[card] -= 1
    was_last = private.hand[card] == 0
    private.held ^= only_if(card, was_last)
    private.plays ^= game.table.packed.looked_up_plays[card] * was_last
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
    player.island = player.last_island = player.ashore = island
    table.occupied |= only(island)


@compiled
def leave_island(table: View, player: Player) -> None:
    table.occupied &= ~only_island(player.island)
    player.island = player.ashore = NO_ISLAND


@compiled
def forget_islands(table: View) -> None:
    """After the islands have been laid: none is occupied or barred."""
    table.occupied = 0
    for player in table.players:
        player.island = player.last_island = NO_ISLAND
        measure(table, player)


@compiled
def refresh_seat(game: Game, seat: int) -> None:
    """Renew what a seat could do, and which attacks fit it. Only for a state built afresh."""
    player = game.table.players[seat]
    traits = only_if(Trait.BERRYS, player.berrys != 0) | only_if(Trait.MEAT, player.meat != 0)
    traits |= only_if(Trait.CREW, player.in_hand != 0) | only_if(Trait.STORM, player.storm)
    traits |= only_if(Trait.CURRENT, player.current)
    _set_traits(game, seat, traits)
    _renew_own_actions(game, seat)


@compiled
def _set_trait(game: Game, seat: int, trait: int, has_it: bool) -> None:
    _set_traits(game, seat, game.seats[seat].traits & ~only(trait) | only_if(trait, has_it))


@compiled
def _set_traits(game: Game, seat: int, traits: int) -> None:
    game.seats[seat].traits = traits
    attacks = game.table.packed.attacks_on[traits] << seat
    game.attackable = game.attackable & ~attacks_on_seat(seat) | attacks


@compiled
def _renew_own_actions(game: Game, seat: int) -> None:
    table, packed = game.table, game.table.packed
    player, private = table.players[seat], game.seats[seat]
    lifts_current = table.rules.readings.mirror_lifts_current & player.current
    recruits = packed.recruiting_plays * (obtained(player) != packed.whole_crew)
    private.unaimed_plays = packed.free_plays | only_if(PLAY_MIRROR, lifts_current) | recruits
    is_ready = count(player.in_hand) >= packed.tokens_to_launch
    private.launches = launches_of(player.in_hand * is_ready)


@compiled
def attacks_on_seat(seat: int) -> int:
    """The set of the printed actions that are played on a seat."""
    return ATTACKS_ON_FIRST_SEAT << seat


@compiled_apart
def lay_islands(game: Game) -> None:
    """Lay the islands afresh, leaving none occupied or barred."""
    table = game.table
    board, luck, free = table.rules.board, game.places_luck, game.free_places
    laid = table.packed.has_fixed_places
    while not laid:
        laid = try_layout(board, table.island_count, luck, free, table.island_x, table.island_y)
        game.effort += table.island_count
    forget_islands(table)


@compiled
def shuffle_secrets(game: Game) -> None:
    shuffle(game.secrets_luck, game.secrets, game.table.island_count)
    for island in range(MAX_ISLANDS):
        game.table.known[island] = Secret.UNKNOWN
    if game.table.rules.board.face_up:
        for island in range(game.table.island_count):
            game.table.known[island] = game.secrets[island]


@compiled
def earthquake_moves_islands(table: View) -> bool:
    moves = table.rules.readings.earthquake == EarthquakeReading.PLACES
    return moves and not table.packed.has_fixed_places


@compiled_apart
def earthquake(game: Game, seat: int) -> None:
    shuffle_secrets(game)
    if earthquake_moves_islands(game.table):
        lay_islands(game)
    note(game, Event.EARTHQUAKES, seat, 1, 0)
