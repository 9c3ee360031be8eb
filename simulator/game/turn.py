"""The state machine: `apply` plays one choice, and runs on to the next real decision."""

from simulator.basics.structs import clear
from simulator.game.announcing import note, win
from simulator.game.board import islands_in_reach, move_towards
from simulator.game.choices import SHIP, STOP, Decision
from simulator.game.conditions import progress
from simulator.game.crew import hand_over, settle_fight
from simulator.game.effects import answer_attack, pick_option, run_effects
from simulator.game.events import Event
from simulator.game.explore import ask_for_goal, spin_spinner, spin_wheel
from simulator.game.frames import LANDED, push, set_off, set_off_house_rules
from simulator.game.holdings import leave_island, move_pawn, occupy, set_storm
from simulator.game.launch import is_ready
from simulator.game.packed import FIRST_FACE, NO_EFFECT
from simulator.game.prepare import habitual_action, offer_actions, take_action
from simulator.game.state import Game, Phase, View
from simulator.game.steps import do_step
from simulator.native import compiled, compiled_apart
from simulator.native.bits import only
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
    if game.profiles[game.table.active].always_used and action == STOP:
        action = habitual_action(game)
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
    elif table.decision == Decision.TAKE:
        hand_over(game, table.loss, table.rival, table.seat, choice)
    elif table.decision == Decision.CHOOSE:
        pick_option(game, choice)
    else:
        raise NotImplementedError("a decision has no case")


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
    game.actions_counted = 0
    clear(table.action_uses)
    note_shortage(game)


@compiled
def end_turn(game: Game) -> None:
    table = game.table
    table.phase = Phase.BETWEEN_TURNS
    if table.turn == table.packed.last_turn:
        call_time(game)


@compiled_apart
def call_time(game: Game) -> None:
    """Rule 34, unless the leader then wins."""
    table = game.table
    table.phase = Phase.OVER
    if table.rules.time_up == TimeUp.LEADER:
        best = 0
        for seat in range(1, len(table.players)):
            if _standing(table, seat) > _standing(table, best):
                best = seat
        note(game, Event.WINS_ON_TIME, best, 1, 0)
        win(game, best)


@compiled
def _standing(table: View, seat: int) -> tuple[int, int, int]:
    return progress(table, seat), table.players[seat].berrys, -table.players[seat].age_rank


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


@compiled
def set_sail(game: Game) -> bool:
    """Leave the island, then spin and ask for a goal. False if a Storm stops the spin."""
    table = game.table
    seat, me = table.active, table.mover
    table.phase = Phase.SAILING
    leave_island(table, me)
    if me.storm:
        set_storm(game, seat, False)
        note(game, Event.STORMED_TURNS, seat, 1, 0)
        note(game, Event.IDLE_TURNS, seat, int(not game.had_action), 0)
        return False
    table.spin = spin_spinner(game) + me.wind
    note(game, Event.SPINS, seat, 1, table.spin)
    me.wind = 0
    ask_for_goal(game, seat)
    return True


@compiled
def sail_to(game: Game, goal: int) -> None:
    if move_to(game, goal):
        explore(game, game.table.seat)


@compiled
def move_to(game: Game, goal: int) -> bool:
    """Says whether the pawn has landed. While an effect is in progress, it is a step that sails."""
    table = game.table
    seat, me, is_further = table.seat, table.me, table.depth > 0
    x, y, arrived = move_towards(table, me, goal, table.spin)
    landed = arrived and goal != SHIP
    if not (landed or is_further):
        idle = (not game.had_action) & (islands_in_reach(table, me, table.spin) == 0)
        note(game, Event.IDLE_TURNS, seat, int(idle), 0)
    move_pawn(table, me, x, y)
    if landed:
        occupy(table, me, goal)
        table.explored = goal
        note(game, Event.EXPLORATIONS, seat, 1, goal)
    else:
        event = Event.FURTHER_SAILINGS_AT_SEA if is_further else Event.TURNS_AT_SEA
        note(game, event, seat, 1, goal)
        set_off_house_rules(game, When.AT_SEA, seat)
    return landed


@compiled
def explore(game: Game, seat: int) -> None:
    table = game.table
    if table.packed.first_rule[When.LANDING] != NO_EFFECT:
        push(table, NO_EFFECT, seat, LANDED).targets = only(seat)  # unless the spin is cancelled
        set_off_house_rules(game, When.LANDING, seat)
        return
    number = FIRST_FACE + spin_wheel(game, seat)
    face = table.packed.effects[number]
    note(game, face.spins, seat, 1, 0)
    if face.is_immediate:
        do_step(game, face.first_step, seat, seat, face.first_step.amount)
    else:
        set_off(game, number, seat)


@compiled
def clock_seconds(game: Game) -> tuple[float, ...]:
    """For each of `tallies.ACTIVITIES`. `seconds_per_turn` is not allowed for."""
    clock, counts = game.table.rules.clock, game.counts
    bought = counts[Event.CARDS_BOUGHT] + counts[Event.MEAT_BOUGHT] + counts[Event.LAUNCHERS_BOUGHT]
    spins, played = 0, counts[Event.ACTIONS_USED]
    for seat in range(len(game.table.players)):
        played += game.seats[seat].cards_played
    for face in range(FIRST_FACE, FIRST_FACE + game.table.packed.face_count):
        spins += counts[game.table.packed.effects[face].spins]
    return (
        clock.turn * counts[Event.TURNS],
        clock.explore * spins,
        clock.purchase * bought,
        clock.card * played,
        clock.launch * counts[Event.LAUNCHES],
        clock.fight * counts[Event.FIGHTS],
        clock.roll * counts[Event.ROLLS],
        clock.choice * counts[Event.CHOICES],
    )
