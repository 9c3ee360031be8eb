"""Rules 9 and 12: what the spinner and the wheel show.

Each seat's next result is drawn as soon as the last is used. The processor then works it out while
it has other things to do, and not while the turn waits for it.
"""

from simulator.game.box import SECTORS
from simulator.game.state import Game, Seat, View
from simulator.native import compiled
from simulator.rules.luck import FRACTIONS, below, below_fractions


@compiled
def spin_spinner(game: Game) -> int:
    """The number that the mover spins."""
    private = game.seats[game.table.active]
    spin = private.next_spin
    draw_next_spin(game.table, private)
    return spin


@compiled
def spin_wheel(game: Game) -> int:
    """The face that the mover spins."""
    private = game.seats[game.table.active]
    face = private.next_face
    draw_next_face(game.table, private)
    return face


@compiled
def draw_next_spin(table: View, private: Seat) -> None:
    faces = table.rules.spinner.faces
    private.next_spin = faces[below(private.spinner, len(faces))]


@compiled
def draw_next_face(table: View, private: Seat) -> None:
    box, place = table.box, below_fractions(private.wheel)
    face = box.sector_faces[place // (FRACTIONS // SECTORS)]
    while place >= box.wheel_edges[face]:
        face += 1
    private.next_face = face
