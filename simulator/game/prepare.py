"""Rule 8: the actions that open a turn."""

from simulator.game.announcing import ask, note
from simulator.game.cards import play_card
from simulator.game.choices import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    CARD_PLAYED_BY,
    FIRST_LAUNCH,
    FIRST_PLAY,
    FIRST_PLAY_OF,
    GEAR_PURCHASES,
    STOP,
    Decision,
)
from simulator.game.deck import draw_cards
from simulator.game.events import Event
from simulator.game.launch import launch_token, launchable
from simulator.game.playable import playable
from simulator.game.state import Game, View
from simulator.native import compiled
from simulator.native.bits import only, only_if
from simulator.rules.model import Ending, StormReading


@compiled
def spendable(table: View) -> int:
    """Only Berrys won in earlier turns, and still held, can be spent."""
    return min(table.budget, table.mover.berrys)


@compiled
def legal_actions(game: Game) -> int:
    """The set of actions open to the mover, without STOP."""
    table = game.table
    prices, berrys, private = table.rules.prices, spendable(table), game.seats[table.active]
    actions = only_if(BUY_CARD, (berrys >= prices.card) & (table.deck_size > 0))
    actions |= only_if(BUY_MEAT, berrys >= prices.meat)
    actions |= only_if(BUY_LAUNCHER, (berrys >= prices.launcher) & (not table.mover.launcher))
    actions |= launchable(table) << FIRST_LAUNCH
    actions |= playable(game) & private.plays
    return actions & ~private.forbidden


@compiled
def offer_actions(game: Game) -> None:
    """Ask the mover for an action, if any is left."""
    table = game.table
    rules = table.rules
    if rules.readings.storm == StormReading.TURN and table.mover.storm:
        return
    actions = legal_actions(game)
    if table.actions_taken == rules.limits.actions:
        note(game, Event.ACTION_LIMITS_REACHED, table.active, int(actions != 0), 0)
    elif actions != 0:
        useless = GEAR_PURCHASES if rules.ending == Ending.COLLECT else 0
        game.had_action |= actions & ~useless != 0
        ask(game, table.active, Decision.PREPARE, actions | only(STOP))


@compiled
def take_action(game: Game, action: int) -> None:
    table = game.table
    prices, seat = table.rules.prices, table.active
    table.actions_taken += 1
    if action >= FIRST_PLAY:
        card = CARD_PLAYED_BY[action]
        play_card(game, card, action - FIRST_PLAY_OF[card])
    elif action >= FIRST_LAUNCH:
        launch_token(game, action - FIRST_LAUNCH)
    elif action == BUY_CARD:
        buy(game, Event.CARDS_BOUGHT, Event.BERRYS_ON_CARDS, prices.card)
        draw_cards(game, seat, 1)
    elif action == BUY_MEAT:
        buy(game, Event.MEAT_BOUGHT, Event.BERRYS_ON_MEAT, prices.meat)
        table.mover.meat += 1
    else:
        buy(game, Event.LAUNCHERS_BOUGHT, Event.BERRYS_ON_LAUNCHERS, prices.launcher)
        table.mover.launcher = True


@compiled
def buy(game: Game, purchase: int, payment: int, price: int) -> None:
    table = game.table
    table.mover.berrys -= price
    table.budget -= price
    note(game, purchase, table.active, 1, 0)
    note(game, payment, table.active, price, 0)
