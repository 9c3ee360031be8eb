"""Games that a player can think about. They are built from a view alone, so they leak nothing."""

from simulator.basics.structs import clear, copy_bytes, copy_into, offset_of
from simulator.game.deck import put_under
from simulator.game.holdings import add_card, empty_hand, refresh_seat, remove_card
from simulator.game.packed import EFFECTS, PackedRules
from simulator.game.setup import start_luck
from simulator.game.state import Game, Hand, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import all_below, first, has, unsigned
from simulator.native.vectors import WIDTH, part_of, places_at_most, set_part, where
from simulator.rules.luck import Purpose, Stream, next_word, shuffle, start_stream
from simulator.rules.pieces import MAX_ISLANDS, NOBODY, Card, Secret

UNKNOWN = int(Secret.UNKNOWN)
EFFECTS_BEGIN = offset_of(View, "packed") + offset_of(PackedRules, "effects")
PLAY_BEGINS, FRAMES_BEGIN = offset_of(View, "players"), offset_of(View, "frames")


@compiled
def kinds_in(hand: Hand) -> int:
    """The set of the cards of which a hand holds any."""
    return all_below(len(hand)) & ~places_at_most(hand, 0)


@compiled
def copy_rules(game: Game, view: View) -> None:
    """Give a game the rules of a view, once, before it is determinized. It may hold anything.

    Most of a view is room for a large edition, so only what is in use is copied.
    """
    packed, into = view.packed, game.table.packed
    copy_bytes(game.table, view, 0, EFFECTS_BEGIN)
    for number in range(EFFECTS):
        if packed.effects[number].id_key:
            copy_into(into.effects[number], packed.effects[number])
    for at in range(packed.program_length):
        copy_into(into.programs[at], packed.programs[at])
    clear(game.seats)
    clear(game.profiles)
    clear(game.deck)
    for seat in range(len(view.players)):
        copy_into(game.seats[seat].hand, view.hand)  # for its length


@compiled_apart
def determinize(game: Game, view: View, luck: Stream) -> None:
    """Make `game` one that this view could be of, with all that is hidden dealt afresh.

    It waits for the same decision. Its profiles stay as they were, and its counts mean nothing.
    """
    _lay_table(game, view)
    for seat in range(len(view.players)):
        refresh_seat(game, seat)
    _deal_cards(game, view, luck)
    _hide_secrets(game, luck)
    reseed(game, next_word(luck))


@compiled
def determinize_roughly(game: Game, view: View) -> None:
    """Far quicker than `determinize`, and good only for running one choice and what it sets off.

    The other hands hold nothing but Mirrors, so that the engine asks whoever could answer an
    attack. What the deck, unknown islands and luck give means nothing: the top of the deck and each
    `picks` and `wheel` start at 0, so that the caller can tell whether they were drawn on.
    """
    _lay_table(game, view)
    game.deck_top = 0
    game.places_luck.state = game.secrets_luck.state = unsigned(view.turn)
    for start in range(0, MAX_ISLANDS, WIDTH):
        known = part_of(view.known, start)
        set_part(game.secrets, start, where(known == UNKNOWN, 0, known))
    for seat in range(len(view.players)):
        private = game.seats[seat]
        private.picks.state = private.wheel.state = unsigned(0)
        private.next_face = 0
        for card in range(len(view.hand)):
            private.hand[card] = 0
        private.hand[Card.MIRROR] = view.players[seat].hand_size
    copy_into(game.seats[view.seat].hand, view.hand)


@compiled
def force_card(game: Game, seat: int, card: int) -> None:
    """Make sure that a hand which is not empty holds a card, in place of another."""
    hand = game.seats[seat].hand
    if hand[card] == 0:
        remove_card(game, seat, first(kinds_in(hand)))
        add_card(game, seat, card)


@compiled
def _lay_table(game: Game, view: View) -> None:
    copy_bytes(game.table, view, PLAY_BEGINS, FRAMES_BEGIN)
    for depth in range(view.depth):
        copy_into(game.table.frames[depth], view.frames[depth])
    game.waiting, game.had_action, game.winner = True, True, NOBODY
    game.progress_moved = view.packed.unwatched_seats


@compiled
def reseed(game: Game, key: int) -> None:
    """Give every spin, draw from the bag, launch and Earthquake new luck."""
    for seat in range(len(game.table.players)):
        start_luck(game, seat, key)
    start_stream(game.places_luck, key, Purpose.PLACES, 0)
    start_stream(game.secrets_luck, key, Purpose.SECRETS, 0)


@compiled
def _deal_cards(game: Game, view: View, luck: Stream) -> None:
    table, packed = game.table, view.packed
    for seat in range(len(view.players)):
        empty_hand(game, seat)
    # First the cards that a hand could hold but this one does not, and then the others.
    game.deck_top = table.deck_size = 0
    for place in range(packed.deck_size):
        card = packed.deck[place]
        if game.seats[view.seat].hand[card] < view.hand[card]:
            add_card(game, view.seat, card)
        elif not has(packed.drawn_cards, card):
            put_under(game, card)
    shuffle(luck, game.deck, table.deck_size)
    for seat in range(len(view.players)):
        while table.players[seat].hand_size < view.players[seat].hand_size:
            table.deck_size -= 1
            add_card(game, seat, game.deck[table.deck_size])
    for place in range(packed.deck_size):
        if has(packed.drawn_cards, packed.deck[place]):
            put_under(game, packed.deck[place])
    shuffle(luck, game.deck, table.deck_size)


@compiled
def _hide_secrets(game: Game, luck: Stream) -> None:
    """Set the known ones aside, and shuffle the rest among the other islands."""
    table, secrets = game.table, game.secrets
    copy_into(secrets, table.packed.secrets)
    unplaced = table.island_count
    for island in range(table.island_count):
        if table.known[island] != Secret.UNKNOWN:
            place = 0
            while secrets[place] != table.known[island]:
                place += 1
            unplaced -= 1
            secrets[place] = secrets[unplaced]
    shuffle(luck, secrets, unplaced)
    for island in range(table.island_count - 1, -1, -1):
        if table.known[island] == Secret.UNKNOWN:
            unplaced -= 1
            secrets[island] = secrets[unplaced]
        else:
            secrets[island] = table.known[island]
