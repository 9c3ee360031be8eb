"""Rules 12 to 18: the exploration wheel, and what islands hide."""

from simulator.game.announcing import note
from simulator.game.box import FIRST_FACE, ISLAND_CARDS
from simulator.game.deck import draw_cards
from simulator.game.events import Event
from simulator.game.fights import start_fight
from simulator.game.frames import set_off
from simulator.game.holdings import add_berrys, add_meat
from simulator.game.spins import spin_wheel
from simulator.game.state import Game
from simulator.native import compiled, compiled_apart
from simulator.rules.pieces import Secret


@compiled
def spin_again(game: Game) -> None:
    table, number = game.table, FIRST_FACE + spin_wheel(game)
    note(game, table.box.effects[number].spins, table.active, 1, 0)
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
        if table.box.effects[ISLAND_CARDS].is_one_deed:
            draw_cards(game, seat, rewards.cards)
        else:
            set_off(game, ISLAND_CARDS, seat)
    elif secret == Secret.KURO:
        note(game, Event.ISLAND_KURO, seat, 1, 0)
        start_fight(game, seat)
    else:
        note(game, Event.ISLAND_MEAT, seat, 1, 0)
        add_meat(game, seat, rewards.meat)
        note(game, Event.MEAT_FROM_ISLANDS, seat, rewards.meat, 0)
