"""The state machine: `apply` plays one choice, and runs on to the next real decision."""

from simulator.basics.structs import clear
from simulator.game.announcing import note, win
from simulator.game.cards import answer_attack
from simulator.game.choices import STOP, Decision
from simulator.game.conditions import progress
from simulator.game.crew import hand_over
from simulator.game.effects import run_effects
from simulator.game.events import Event
from simulator.game.fights import settle_fight
from simulator.game.frames import set_off_house_rules
from simulator.game.launch import is_ready
from simulator.game.prepare import offer_actions, take_action
from simulator.game.sail import sail_to, set_sail
from simulator.game.state import Game, Phase, Player, View
from simulator.native import compiled, compiled_apart
from simulator.rules.effects import When
from simulator.rules.model import TimeUp

NO_CHOICE = NO_DECISION = -1


@compiled
def apply(game: Game, choice: int) -> None:
    """Play a legal choice, or NO_CHOICE to start a game that has just been set up."""
    if game.waiting:
        resolve(game, choice)
    carry_on(game)
    while game.table.phase == Phase.BETWEEN_TURNS:
        carry_on(game)


@compiled
def resolve(game: Game, choice: int) -> None:
    """Do what was chosen in the decision in hand."""
    decision = game.table.decision
    if decision == Decision.SAIL:
        resolve_goal(game, choice)
    elif decision == Decision.PREPARE:
        resolve_action(game, choice)
    else:
        resolve_answer(game, choice)


@compiled
def resolve_goal(game: Game, goal: int) -> None:
    game.waiting = False
    sail_to(game, goal)


@compiled
def resolve_action(game: Game, action: int) -> None:
    game.waiting = False
    clear(game.table.new_plays)
    if action == STOP:
        set_sail(game)
    else:
        take_action(game, action)


@compiled
def resolve_answer(game: Game, choice: int) -> None:
    table = game.table
    game.waiting = False
    if table.decision == Decision.GUESS:
        settle_fight(game, choice)
    elif table.decision == Decision.MIRROR:
        answer_attack(game, choice != 0)
    elif table.decision == Decision.GIVE_UP:
        hand_over(game, table.loss, table.seat, table.rival, choice)
    else:
        hand_over(game, table.loss, table.rival, table.seat, choice)


@compiled
def carry_on(game: Game) -> None:
    """Run until somebody must decide, or the turn is over."""
    table = game.table
    if table.phase == Phase.BETWEEN_TURNS:
        begin_turn(game)
    while not game.waiting and table.phase < Phase.BETWEEN_TURNS:
        prepare_or_sail(game)
        if table.depth:
            run_effects(game)
        wind_up(game)


@compiled
def prepare_or_sail(game: Game) -> int:
    """Ask the mover for an action, or else for a goal, if the turn has got so far.

    Gives the decision that waits, or NO_DECISION.
    """
    table = game.table
    if game.waiting:
        return table.decision
    if table.phase > Phase.PREPARING or table.depth:
        return NO_DECISION
    if table.phase == Phase.STARTING:
        begin_preparing(game)
    if offer_actions(game):
        return Decision.PREPARE
    return Decision.SAIL if set_sail(game) else NO_DECISION


@compiled
def wind_up(game: Game) -> None:
    """End the turn, if the mover has sailed and all that followed is done."""
    table = game.table
    if table.phase == Phase.SAILING and _is_free(game):
        table.phase = Phase.ENDING
        set_off_house_rules(game, When.TURN_END, table.active)
        if table.depth == 0:
            end_turn(game)
    elif table.phase == Phase.ENDING and _is_free(game):
        end_turn(game)


@compiled
def _is_free(game: Game) -> bool:
    """No decision waits, and no effect is in progress."""
    return not game.waiting and game.table.depth == 0


@compiled
def next_seat(table: View) -> int:
    return 0 if table.active + 1 == len(table.players) else table.active + 1


@compiled
def begin_turn(game: Game) -> None:
    table = game.table
    table.turn += 1
    table.active = next_seat(table)
    table.budget = table.actions_taken = table.launches_made = table.spin = table.steps_taken = 0
    table.phase, game.had_action = Phase.STARTING, False
    note(game, Event.TURNS, table.active, 1, 0)
    set_off_house_rules(game, When.TURN_START, table.active)


@compiled
def begin_preparing(game: Game) -> None:
    table = game.table
    table.phase, table.budget = Phase.PREPARING, table.mover.berrys
    note_shortage(game)


@compiled
def end_turn(game: Game) -> None:
    table = game.table
    table.phase = Phase.BETWEEN_TURNS
    if table.turn == table.box.last_turn:
        call_time(game)


@compiled_apart
def call_time(game: Game) -> None:
    """Rule 34, unless the leader then wins."""
    table = game.table
    table.phase = Phase.OVER
    if table.rules.time_up == TimeUp.LEADER:
        best = 0
        for seat in range(1, len(table.players)):
            if _standing(table.players[seat]) > _standing(table.players[best]):
                best = seat
        note(game, Event.WINS_ON_TIME, best, 1, 0)
        win(game, best)


@compiled
def _standing(player: Player) -> tuple[int, int, int]:
    return progress(player), player.berrys, -player.age_rank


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
