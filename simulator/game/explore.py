"""Rules 9 and 12 to 18: the spinner, the exploration wheel, and what islands hide.

Each seat's next spin is drawn as soon as the last is used. The processor then works it out while it
has other things to do, and not while the turn waits for it.
"""

from simulator.game.announcing import note
from simulator.game.crew import start_fight
from simulator.game.deck import draw_cards
from simulator.game.events import Event
from simulator.game.frames import set_off
from simulator.game.holdings import add_berrys, add_meat
from simulator.game.packed import FIRST_FACE, ISLAND_CARDS, SECTORS
from simulator.game.state import Game, Seat, View
from simulator.native import compiled, compiled_apart
from simulator.rules.luck import FRACTIONS, below, below_fractions
from simulator.rules.pieces import Secret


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
    packed, place = table.packed, below_fractions(private.wheel)
    face = packed.sector_faces[place // (FRACTIONS // SECTORS)]
    while place >= packed.wheel_edges[face]:
        face += 1
    private.next_face = face


@compiled
def spin_again(game: Game) -> None:
    table, number = game.table, FIRST_FACE + spin_wheel(game)
    note(game, table.packed.effects[number].spins, table.active, 1, 0)
    note(game, Event.FURTHER_SPINS, table.active, 1, 0)
    set_off(game, number, table.active)


@compiled_apart
def turn_island(game: Game) -> None:
    table = game.table
    seat, rewards = table.active, table.rules.rewards
    secret = table.known[table.explored] = game.secrets[table.explored]
    if secret == Secret.BERRYS:
        note(game, Event.ISLAND_BERRYS, seat, 1, 0)
        add_berrys(game, seat, rewards.berrys)
        note(game, Event.BERRYS_FROM_ISLANDS, seat, rewards.berrys, 0)
    elif secret == Secret.CARDS:
        note(game, Event.ISLAND_CARDS, seat, 1, 0)
        if table.packed.effects[ISLAND_CARDS].is_immediate:
            draw_cards(game, seat, rewards.cards)
        else:
            set_off(game, ISLAND_CARDS, seat)
    elif secret == Secret.KURO:
        note(game, Event.ISLAND_KURO, seat, 1, 0)
        start_fight(game, seat)
    elif secret == Secret.MEAT:
        note(game, Event.ISLAND_MEAT, seat, 1, 0)
        add_meat(game, seat, rewards.meat)
        note(game, Event.MEAT_FROM_ISLANDS, seat, rewards.meat, 0)
    else:
        raise NotImplementedError("a secret has no case")
