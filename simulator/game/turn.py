"""The state machine: `apply` plays one choice, and runs on to the next real decision."""

from simulator.game.announcing import note
from simulator.game.cards import answer_attack
from simulator.game.choices import CHOICE_LIMIT, STOP, Decision
from simulator.game.crew import hand_over
from simulator.game.events import Event
from simulator.game.fights import settle_fight
from simulator.game.launch import is_ready
from simulator.game.playable import survey
from simulator.game.prepare import offer_actions, take_action
from simulator.game.sail import sail_to, set_sail
from simulator.game.state import Game, Phase, View
from simulator.native import compiled
from simulator.native.bits import count, first, has

NO_CHOICE = -1


@compiled
def is_legal(table: View, choice: int) -> bool:
    return 0 <= choice < CHOICE_LIMIT and has(table.choices, choice)


@compiled
def apply(game: Game, choice: int) -> None:
    """Play a legal choice, or NO_CHOICE to start a game that has just been set up."""
    table = game.table
    while True:
        if game.waiting:
            game.waiting = False
            resolve(game, choice)
        carry_on(game)
        if game.phase == Phase.OVER:
            return
        if count(table.choices) > 1:
            note(game, Event.DECISIONS, table.seat, 1, 0)
            return
        choice = first(table.choices)


@compiled
def resolve(game: Game, choice: int) -> None:
    table = game.table
    decision = table.decision
    if decision == Decision.SAIL:
        sail_to(game, choice)
    elif decision == Decision.PREPARE:
        if choice == STOP:
            set_sail(game)
        else:
            take_action(game, choice)
    elif decision == Decision.GUESS:
        settle_fight(game, choice)
    elif decision == Decision.MIRROR:
        answer_attack(game, choice != 0)
    elif decision == Decision.GIVE_UP:
        hand_over(game, Event.TOKENS_FORFEITED, table.seat, table.rival, choice)
    else:
        loss = Event.TOKENS_STOLEN if game.phase == Phase.PREPARING else Event.TOKENS_FORFEITED
        hand_over(game, loss, table.rival, table.seat, choice)


@compiled
def carry_on(game: Game) -> None:
    """Run until somebody must decide, or the game is over."""
    table = game.table
    while not game.waiting and game.phase != Phase.OVER:
        if game.phase == Phase.SAILING:
            if table.turn == table.rules.limits.rounds * len(table.players):
                game.phase = Phase.OVER
                return
            begin_turn(game)
        offer_actions(game)
        if not game.waiting:
            set_sail(game)


@compiled
def begin_turn(game: Game) -> None:
    table = game.table
    survey(game, table.active)
    table.turn += 1
    table.active = 0 if table.active + 1 == len(table.players) else table.active + 1
    table.budget = table.mover.berrys
    table.actions_taken = table.launches_made = table.spin = 0
    game.phase, game.had_action = Phase.PREPARING, False
    note(game, Event.TURNS, table.active, 1, 0)
    note_shortage(game)


@compiled
def note_shortage(game: Game) -> None:
    """Note whether the mover cannot afford the next thing needed: gear if ready, else a card."""
    table = game.table
    me, prices = table.mover, table.rules.prices
    no_launcher = (not me.launcher) & (me.berrys < prices.launcher)
    no_meat = me.launcher & (me.meat < table.rules.launch.meat) & (me.berrys < prices.meat)
    ready = is_ready(table, me)
    note(game, Event.TURNS_SHORT_OF_GEAR, table.active, int(ready & (no_launcher | no_meat)), 0)
    no_card = (not ready) & (me.berrys < prices.card)
    note(game, Event.TURNS_SHORT_OF_A_CARD, table.active, int(no_card), 0)
