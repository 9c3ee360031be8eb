"""Rules 9 to 11 and 22: the sail step."""

from simulator.game.announcing import ask, note
from simulator.game.board import islands_in_reach, islands_open_to, move_towards
from simulator.game.box import FIRST_FACE
from simulator.game.choices import SHIP, Decision
from simulator.game.events import Event
from simulator.game.frames import set_off, set_off_house_rules
from simulator.game.holdings import leave_island, move_pawn, occupy, set_storm
from simulator.game.spins import spin_spinner, spin_wheel
from simulator.game.state import Game, Phase
from simulator.game.steps import do_step
from simulator.native import compiled
from simulator.native.bits import only
from simulator.rules.effects import When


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
    ask(game, seat, Decision.SAIL, islands_open_to(table, me) | only(SHIP))
    return True


@compiled
def sail_to(game: Game, goal: int) -> None:
    if move_to(game, goal):
        land_on_face(game, spin_wheel(game))


@compiled
def move_to(game: Game, goal: int) -> bool:
    """Says whether the pawn has landed, so that the wheel is to be spun."""
    table = game.table
    seat, me = table.active, table.mover
    x, y, arrived = move_towards(table, me, goal, table.spin)
    landed = arrived and goal != SHIP
    if not landed:
        idle = (not game.had_action) & (islands_in_reach(table, me, table.spin) == 0)
        note(game, Event.IDLE_TURNS, seat, int(idle), 0)
    move_pawn(table, me, x, y)
    if landed:
        occupy(table, me, goal)
        table.explored = goal
        note(game, Event.EXPLORATIONS, seat, 1, goal)
    else:
        note(game, Event.TURNS_AT_SEA, seat, 1, goal)
        set_off_house_rules(game, When.AT_SEA, seat)
    return landed


@compiled
def land_on_face(game: Game, face: int) -> None:
    seat, effect = game.table.active, game.table.box.effects[FIRST_FACE + face]
    note(game, effect.spins, seat, 1, 0)
    if effect.is_one_deed:
        do_step(game, effect.first_step, seat, seat)
    else:
        set_off(game, FIRST_FACE + face, seat)
