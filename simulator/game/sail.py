"""Rules 9 to 11 and 22: the sail step."""

from simulator.game.announcing import ask, note
from simulator.game.board import islands_in_reach, islands_open_to, measure, move_towards
from simulator.game.choices import SHIP, Decision
from simulator.game.events import Event
from simulator.game.explore import explore
from simulator.game.state import Game, Phase
from simulator.native import compiled
from simulator.native.bits import only
from simulator.rules.luck import below
from simulator.rules.pieces import NO_ISLAND


@compiled
def set_sail(game: Game) -> None:
    """Leave the island, then spin and ask for a goal, unless a Storm is waiting."""
    table = game.table
    seat, me = table.active, table.mover
    game.phase = Phase.SAILING
    table.occupied &= ~(only(me.island + 1) >> 1)  # nothing for NO_ISLAND
    me.island = NO_ISLAND
    if me.storm:
        me.storm = False
        note(game, Event.STORMED_TURNS, seat, 1, 0)
        note(game, Event.IDLE_TURNS, seat, int(not game.had_action), 0)
        return
    faces = table.rules.spinner.faces
    table.spin = faces[below(game.seats[seat].spinner, len(faces))]
    note(game, Event.SPINS, seat, 1, table.spin)
    ask(game, seat, Decision.SAIL, islands_open_to(table, me) | only(SHIP))


@compiled
def sail_to(game: Game, goal: int) -> None:
    table = game.table
    seat, me = table.active, table.mover
    x, y, arrived = move_towards(table, me, goal, table.spin)
    landed = arrived and goal != SHIP
    if not landed:
        idle = (not game.had_action) & (islands_in_reach(table, me, table.spin) == 0)
        note(game, Event.IDLE_TURNS, seat, int(idle), 0)
    me.x, me.y = x, y
    measure(table, me)
    if landed:
        me.island = me.last_island = goal
        table.occupied |= only(goal)
        note(game, Event.EXPLORATIONS, seat, 1, goal)
        explore(game, goal)
    else:
        note(game, Event.TURNS_AT_SEA, seat, 1, goal)
