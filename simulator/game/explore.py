"""Rules 9 to 12: the spinner, the exploration wheel, and the moves that steps make.

Each seat's next spin is drawn as soon as the last is used. The processor then works it out while it
has other things to do, and not while the turn waits for it.
"""

from simulator.game.announcing import ask, note
from simulator.game.board import islands_open_to
from simulator.game.choices import SHIP, Decision
from simulator.game.events import Event
from simulator.game.frames import forgo_spins, set_off
from simulator.game.holdings import leave_island, move_pawn
from simulator.game.packed import FIRST_FACE, SECTORS
from simulator.game.state import Game, Seat, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import only
from simulator.rules.luck import FRACTIONS, below, below_fractions


@compiled
def spin_spinner(game: Game) -> int:
    """The number that the mover spins."""
    private = game.seats[game.table.active]
    spin = private.next_spin
    draw_next_spin(game.table, private)
    return spin


@compiled
def spin_wheel(game: Game, seat: int) -> int:
    private = game.seats[seat]
    face = private.next_face
    draw_next_face(game.table, private)
    return face


@compiled
def draw_next_spin(table: View, private: Seat) -> None:
    faces = table.rules.spinner.faces
    private.next_spin = faces[below(private.spinner, len(faces))]


@compiled
def draw_next_face(table: View, private: Seat) -> None:
    packed, place = table.packed, below_fractions(private.wheel)
    face = packed.sector_faces[place // (FRACTIONS // SECTORS)]
    while place >= packed.wheel_edges[face]:
        face += 1
    private.next_face = face


@compiled_apart
def spin_and_set_off(game: Game, seat: int, is_further: bool) -> None:
    """A spin of the wheel while effects are in progress."""
    number = FIRST_FACE + spin_wheel(game, seat)
    note(game, game.table.packed.effects[number].spins, seat, 1, 0)
    note(game, Event.FURTHER_SPINS, seat, int(is_further), 0)
    set_off(game, number, seat)


@compiled
def ask_for_goal(game: Game, seat: int) -> None:
    goals = islands_open_to(game.table, game.table.players[seat]) | only(SHIP)
    ask(game, seat, Decision.SAIL, goals)


@compiled
def sail_further(game: Game, seat: int, steps: int) -> None:
    _cast_off(game.table, seat)
    game.table.spin = steps
    note(game, Event.FURTHER_SAILINGS, seat, 1, steps)
    ask_for_goal(game, seat)


@compiled
def swap_places(game: Game, seat: int, other: int) -> None:
    table = game.table
    one, two = table.players[seat], table.players[other]
    _cast_off(table, seat)
    _cast_off(table, other)
    x, y = one.x, one.y
    move_pawn(table, one, two.x, two.y)
    move_pawn(table, two, x, y)
    note(game, Event.SWAPS, seat, 1, other)


@compiled
def _cast_off(table: View, seat: int) -> None:
    leave_island(table, table.players[seat])
    forgo_spins(table, seat)
