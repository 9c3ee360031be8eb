"""Rules 12 to 18: the exploration wheel."""

from simulator.game.announcing import note
from simulator.game.board import berth_cell
from simulator.game.crew import recruit
from simulator.game.deck import draw_cards
from simulator.game.events import Event
from simulator.game.fights import start_fight
from simulator.game.state import Game
from simulator.native import compiled
from simulator.rules.luck import below_fractions
from simulator.rules.pieces import BERTHS, WHEEL_FACES, Face, Secret


@compiled
def spin_wheel(game: Game) -> int:
    place = below_fractions(game.seats[game.table.active].wheel)
    face = 0
    for edge in range(WHEEL_FACES - 1):
        face += place >= game.wheel_edges[edge]
    return face


@compiled
def explore(game: Game, island: int) -> None:
    table = game.table
    seat = table.active
    face = spin_wheel(game)
    note(game, Event.WHEEL_BERRYS + face, seat, 1, 0)
    if face == Face.BERRYS:
        find_berrys(game, Event.BERRYS_FROM_WHEEL)
    elif face == Face.CARDS:
        draw_cards(game, seat, table.rules.rewards.cards)
    elif face == Face.FLAG:
        recruit(game, seat)
    elif face == Face.FRUIT:
        turn_over(game, island)
    elif face == Face.SHIP:
        table.berth = (table.berth + 1) % BERTHS
        table.ship_x, table.ship_y = berth_cell(table, table.berth)
    elif face == Face.KURO:
        start_fight(game)


@compiled
def turn_over(game: Game, island: int) -> None:
    table = game.table
    seat, rewards = table.active, table.rules.rewards
    secret = table.known[island] = game.secrets[island]
    note(game, Event.ISLAND_BERRYS + secret, seat, 1, 0)
    if secret == Secret.BERRYS:
        find_berrys(game, Event.BERRYS_FROM_ISLANDS)
    elif secret == Secret.CARDS:
        draw_cards(game, seat, rewards.cards)
    elif secret == Secret.KURO:
        start_fight(game)
    else:
        table.mover.meat += rewards.meat
        note(game, Event.MEAT_FROM_ISLANDS, seat, rewards.meat, 0)


@compiled
def find_berrys(game: Game, source: int) -> None:
    table = game.table
    table.mover.berrys += table.rules.rewards.berrys
    note(game, source, table.active, table.rules.rewards.berrys, 0)
