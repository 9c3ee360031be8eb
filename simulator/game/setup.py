"""Rules 1 to 7: setting up a game."""

from functools import lru_cache

from simulator.basics.structs import allocate, clear, copy_into, fields_of, fill, resize
from simulator.game.announcing import log_new_game, note
from simulator.game.board import moor
from simulator.game.events import NEVER, Event
from simulator.game.explore import draw_next_face, draw_next_spin
from simulator.game.frames import set_off_house_rules
from simulator.game.holdings import empty_hand, lay_islands, refresh_seat, shuffle_secrets
from simulator.game.packing import pack
from simulator.game.state import Game, Phase, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import all_below, count, only
from simulator.rules.edition import effects_of
from simulator.rules.effects import When
from simulator.rules.goods import FIRST_COUNTER
from simulator.rules.luck import Purpose, Stream, any_member, below, shuffle, start_stream
from simulator.rules.model import Rules
from simulator.rules.pieces import BERTHS, NO_ISLAND, NOBODY


@lru_cache(maxsize=256)
def packed_table(rules: Rules) -> View:
    table = allocate(View)
    fill(table.rules, rules, fields_of(Rules))
    pack(table.packed, rules)
    return table


def install_rules(game: Game, rules: Rules) -> None:
    """Give an empty state its rules and components. It can then be set up again and again."""
    table, card_kinds = game.table, len(effects_of(rules).cards)
    copy_into(table, packed_table(rules))
    resize(table.players, rules.players)
    resize(table.bag, rules.crew.kinds)
    resize(table.hand, card_kinds)
    for seat in range(rules.players):
        resize(game.seats[seat].hand, card_kinds)
        game.profiles[seat].dexterity = 1.0
    table.island_count = effects_of(rules).island_count
    for island, (x, y) in enumerate(rules.board.places):
        table.island_x[island], table.island_y[island] = x, y


@compiled_apart
def set_up(game: Game, deal_key: int) -> None:
    """Set up the deal with this key. `turn.apply` then starts the game."""
    table = game.table
    players = len(table.players)
    log_new_game(game)
    for event in range(table.packed.event_count):
        game.counts[event] = 0
    clear(game.attacks_suffered)
    for card in range(len(table.hand)):
        clear(game.card_counts[card])
    for seat in range(players):
        clear(game.seat_counts[seat])
        for milestone in range(len(game.first_turns[seat])):
            game.first_turns[seat][milestone] = NEVER
        seat_player(game, seat, deal_key)
    for token in range(len(table.bag)):
        table.bag[token] = players

    luck = game.places_luck  # borrowed for the draws that only set-up makes
    start_stream(luck, deal_key, Purpose.TABLE, 0)
    moor(table, below(luck, BERTHS))
    rank_by_age(game, luck)
    if len(table.packed.roles):
        start_stream(luck, deal_key, Purpose.ROLES, 0)
        deal_roles(game, luck)
    start_stream(luck, deal_key, Purpose.DECK, 0)
    copy_into(game.deck, table.packed.deck)
    game.deck_top, table.deck_size = 0, table.packed.deck_size
    shuffle(luck, game.deck, table.deck_size)

    start_stream(game.places_luck, deal_key, Purpose.PLACES, 0)
    lay_islands(game)
    start_stream(game.secrets_luck, deal_key, Purpose.SECRETS, 0)
    copy_into(game.secrets, table.packed.secrets)
    shuffle_secrets(game)

    table.turn, table.active, table.phase = 0, players - 1, Phase.ENDING
    table.spin = table.card = table.rival = table.loss = table.explored = table.roll = 0
    table.budget = table.actions_taken = table.launches_made = table.steps_taken = table.depth = 0
    clear(table.new_plays)
    clear(table.action_uses)
    clear(table.offer)
    game.winner, game.waiting = NOBODY, False
    for seat in range(players - 1, -1, -1):  # The last to be set off runs first.
        set_off_house_rules(game, When.GAME_START, seat)


@compiled_apart
def deal_roles(game: Game, luck: Stream) -> None:
    roles = game.table.packed.roles
    left = all_below(len(roles))
    for seat in range(len(game.table.players)):
        role = game.table.players[seat].role = any_member(luck, left)
        left ^= only(role)
        note(game, roles[role].deals, seat, 1, 0)


@compiled
def rank_by_age(game: Game, luck: Stream) -> None:
    """Lots are drawn, and decide between equal ages."""
    players, profiles = game.table.players, game.profiles
    ages_differ = False
    for seat in range(1, len(players)):
        player, other = players[seat], players[below(luck, seat + 1)]
        player.age_rank, other.age_rank = other.age_rank, player.age_rank
        ages_differ |= profiles[seat].age != profiles[0].age
    if ages_differ:
        for seat in range(len(players)):
            for rival in range(len(players)):
                players[seat].age_rank += len(players) * (profiles[rival].age < profiles[seat].age)
        _close_ranks(game)


@compiled_apart
def _close_ranks(game: Game) -> None:
    """Renumber distinct age ranks, all below 63, from 1 and in the same order."""
    ranks = 0
    for player in game.table.players:
        ranks |= only(player.age_rank)
    for player in game.table.players:
        player.age_rank = count(ranks & only(player.age_rank) - 1) + 1


@compiled
def seat_player(game: Game, seat: int, deal_key: int) -> None:
    rules, player = game.table.rules, game.table.players[seat]
    clear(player)
    player.x = player.y = rules.board.size // 2
    player.launcher, player.dexterity = rules.start_launcher, game.profiles[seat].dexterity
    player.age_rank, player.ashore = seat + 1, NO_ISLAND
    player.berrys, player.meat = rules.start_berrys, rules.start_meat
    refresh_seat(game, seat)
    note(game, Event.BERRYS_AT_START, seat, player.berrys, 0)
    note(game, Event.MEAT_AT_START, seat, player.meat, 0)
    packed = game.table.packed
    for thing in range(FIRST_COUNTER, FIRST_COUNTER + packed.counter_count):
        player.goods[thing] = packed.start_goods[thing]
        if seat == 0 or not packed.goods[thing].is_shared:
            note(game, packed.goods[thing].at_start, seat, player.goods[thing], 0)
    empty_hand(game, seat)
    game.seats[seat].cards_played = 0
    start_luck(game, seat, deal_key)


@compiled
def start_luck(game: Game, seat: int, key: int) -> None:
    private = game.seats[seat]
    start_stream(private.spinner, key, Purpose.SPINNER, seat)
    start_stream(private.wheel, key, Purpose.WHEEL, seat)
    start_stream(private.bag, key, Purpose.BAG, seat)
    start_stream(private.launch, key, Purpose.LAUNCH, seat)
    start_stream(private.picks, key, Purpose.PICKS, seat)
    start_stream(private.dice, key, Purpose.DICE, seat)
    draw_next_spin(game.table, private)
    draw_next_face(game.table, private)
