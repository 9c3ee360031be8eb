"""Rule 8: the actions that open a turn."""

from simulator.basics.structs import clear
from simulator.game.announcing import ask, note, note_first
from simulator.game.choices import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    FIRST_ACTION,
    STOP,
    UNAIMED,
    Decision,
    card_and_seat,
    is_play,
    play_of,
    token_launched_by,
)
from simulator.game.conditions import meets, targets_of
from simulator.game.deck import draw_cards, has_room
from simulator.game.effects import play_card
from simulator.game.events import Event, Milestone
from simulator.game.holdings import add_berrys, add_meat, attacks_on_seat
from simulator.game.launch import is_equipped, launch_token
from simulator.game.legal import allow_plays, has_new_plays, legal_aims
from simulator.game.state import Game, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import either, has, members, only, only_if
from simulator.rules.effects import Target
from simulator.rules.model import StormReading
from simulator.rules.pieces import MAX_AMOUNT


@compiled
def aims_of(table: View, card: int, seat: int) -> int:
    """The set of seats on which a seat could play a card, or of UNAIMED alone. Not for Mirror."""
    effect = table.packed.effects[card]
    if not meets(table, effect.condition, seat, seat):
        return 0
    if effect.target == Target.NOBODY:
        return only(UNAIMED)
    targets = targets_of(table, effect, seat)
    return targets if effect.target == Target.CHOSEN else only_if(UNAIMED, targets != 0)


@compiled
def looked_up_plays(game: Game) -> int:
    """The set of the mover's plays that need no condition worked out."""
    seat = game.table.active
    private = game.seats[seat]
    return private.plays & (private.unaimed_plays | game.attackable & ~attacks_on_seat(seat))


@compiled
def conditional_cards_held(game: Game) -> int:
    """Everybody always holds the edition's actions."""
    seat = game.table.active
    packed = game.table.packed
    held = game.seats[seat].held & packed.conditional_cards | packed.actions
    return held & ~game.profiles[seat].unplayable_cards


@compiled_apart
def allow_conditional_plays(game: Game) -> int:
    """Puts the mover's new plays on the table, and gives the set of those with printed numbers."""
    table, plays = game.table, 0
    for card in members(conditional_cards_held(game), 0):
        if card < FIRST_ACTION:
            plays |= allow_plays(table, card, aims_of(table, card, table.active))
        else:
            _allow_action(game, card)
    return plays


@compiled
def _allow_action(game: Game, action: int) -> None:
    table, effect = game.table, game.table.packed.effects[action]
    is_used_up = table.action_uses[action - FIRST_ACTION] == effect.per_turn
    if is_used_up or effect.price > spendable(table):
        return
    aims = aims_of(table, action, table.active)
    allow_plays(table, action, aims)
    is_offered = aims != 0 and table.actions_taken < table.rules.limits.actions
    if is_offered and not has(game.actions_counted, action):
        game.actions_counted |= only(action)
        note(game, effect.offers, table.active, 1, 0)


@compiled
def spendable(table: View) -> int:
    """Only Berrys won in earlier turns, and still held, can be spent."""
    return min(table.budget, table.mover.berrys)


@compiled
def purchases(table: View) -> int:
    """The set of those open to the mover."""
    no_draw = (table.deck_size == 0) | (not has_room(table, table.active))
    barred = only_if(BUY_CARD, no_draw) | only_if(BUY_LAUNCHER, table.mover.launcher)
    return table.packed.affordable[min(spendable(table), MAX_AMOUNT)] & ~barred


@compiled
def offer_actions(game: Game) -> bool:
    """Ask the mover for an action, if any is left. Says whether it asked."""
    table = game.table
    rules = table.rules
    if rules.readings.storm == StormReading.TURN and table.mover.storm:
        return False
    actions = purchases(table) | looked_up_plays(game)
    actions |= either(is_equipped(table), game.seats[table.active].launches, 0)
    any_new_play = False
    if conditional_cards_held(game):
        actions |= allow_conditional_plays(game)
        any_new_play = has_new_plays(table)
    actions &= ~game.profiles[table.active].forbidden
    any_action = (actions != 0) | any_new_play
    if table.actions_taken == rules.limits.actions:
        note(game, Event.ACTION_LIMITS_REACHED, table.active, int(any_action), 0)
        clear(table.new_plays)
    elif any_action:
        game.had_action |= (actions & table.packed.useful_actions != 0) | any_new_play
        ask(game, table.active, Decision.PREPARE, actions | only(STOP))
        return True
    return False


@compiled_apart
def habitual_action(game: Game) -> int:
    """For a player who would stop, but has a habit of using an action."""
    for action in members(game.profiles[game.table.active].always_used, 0):
        for aim in members(legal_aims(game.table, action), game.table.active):
            return play_of(action, aim)
    return STOP


@compiled
def take_action(game: Game, action: int) -> None:
    table = game.table
    prices, seat = table.rules.prices, table.active
    table.actions_taken += 1
    if is_play(action):
        card, chosen = card_and_seat(action)
        play_card(game, card, chosen)
    elif action > BUY_LAUNCHER:
        launch_token(game, token_launched_by(action))
    elif action == BUY_CARD:
        buy(game, Event.CARDS_BOUGHT, Event.BERRYS_ON_CARDS, prices.card)
        draw_cards(game, seat, 1)
    elif action == BUY_MEAT:
        buy(game, Event.MEAT_BOUGHT, Event.BERRYS_ON_MEAT, prices.meat)
        add_meat(game, seat, 1)
    else:
        buy(game, Event.LAUNCHERS_BOUGHT, Event.BERRYS_ON_LAUNCHERS, prices.launcher)
        table.mover.launcher = True
        note_first(game, Milestone.LAUNCHER, seat)


@compiled
def buy(game: Game, purchase: int, payment: int, price: int) -> None:
    table = game.table
    add_berrys(game, table.active, -price)
    table.budget -= price
    note(game, purchase, table.active, 1, 0)
    note(game, payment, table.active, price, 0)
