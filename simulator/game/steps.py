"""What each step of an effect does."""

from simulator.game.announcing import note
from simulator.game.board import move_ship
from simulator.game.crew import pick_token, recruit, start_fight
from simulator.game.deck import discard, draw_cards, pass_card
from simulator.game.events import Event
from simulator.game.explore import spin_again, turn_island
from simulator.game.holdings import add_berrys, add_meat, earthquake, set_current, set_storm
from simulator.game.packed import Deed, PackedStep
from simulator.game.state import Game
from simulator.native import compiled, compiled_apart


@compiled
def do_step(game: Game, step: PackedStep, who: int, target: int) -> bool:
    """Do it once. False if doing it again would be in vain."""
    deed = step.deed
    if deed == Deed.GAIN_BERRYS:
        add_berrys(game, who, step.amount)
        note(game, step.counter, who, step.amount, 0)
    elif deed == Deed.GAIN_CARDS:
        return draw_cards(game, who, step.at_once)
    elif deed == Deed.GAIN_CREW:
        return recruit(game, who)
    elif deed == Deed.TURN_ISLAND:
        turn_island(game)
    elif deed == Deed.MOVE_SHIP:
        move_ship(game.table, step.amount)
    elif deed == Deed.FIGHT:
        start_fight(game, who)
    elif deed != Deed.NOTHING:
        return _do_rarer_step(game, step, who, target)
    return True


@compiled_apart
def _do_rarer_step(game: Game, step: PackedStep, who: int, target: int) -> bool:
    deed, player = step.deed, game.table.players[who]
    if deed == Deed.EARTHQUAKE:
        earthquake(game, who)
    elif deed == Deed.SPIN_AGAIN:
        spin_again(game)
    elif deed == Deed.GAIN_MEAT:
        add_meat(game, who, step.amount)
        note(game, step.counter, who, step.amount, 0)
    elif deed == Deed.GAIN_LAUNCHER:
        note(game, Event.LAUNCHERS_GAINED, who, int(not player.launcher), 0)
        player.launcher = True
    elif deed == Deed.GAIN_STORM:
        note(game, Event.STORMS_RAISED, who, int(not player.storm), 0)
        set_storm(game, who, True)
    elif deed == Deed.GAIN_CURRENT:
        note(game, Event.CURRENTS_RAISED, who, int(not player.current), 0)
        set_current(game, who, True)
    elif deed == Deed.GAIN_AIM:
        player.aim += step.amount
        note(game, Event.AIM_GAINED, who, step.amount, 0)
    elif deed == Deed.GAIN_WIND:
        player.wind += step.amount
        note(game, Event.WIND_GAINED, who, step.amount, 0)
    elif deed == Deed.LOSE_BERRYS:
        note(game, step.counter, who, _take_berrys(game, who, step.amount), 0)
    elif deed == Deed.LOSE_MEAT:
        note(game, step.counter, who, _take_meat(game, who, step.amount), 0)
    elif deed == Deed.LOSE_CARDS:
        return discard(game, who)
    elif deed == Deed.LOSE_CREW:
        return pick_token(game, Event.TOKENS_DISCARDED, who, who, who)
    elif deed == Deed.LOSE_LAUNCHER:
        note(game, Event.LAUNCHERS_LOST, who, int(player.launcher), 0)
        player.launcher = False
    elif deed == Deed.LOSE_STORM:
        note(game, Event.STORMS_LIFTED, who, int(player.storm), 0)
        set_storm(game, who, False)
    elif deed == Deed.LOSE_CURRENT:
        note(game, Event.CURRENTS_LIFTED, who, int(player.current), 0)
        set_current(game, who, False)
    elif deed == Deed.STEAL_BERRYS:
        _pass_berrys(game, step, target, who)
    elif deed == Deed.STEAL_MEAT:
        _pass_meat(game, step, target, who)
    elif deed == Deed.STEAL_CARDS:
        return pass_card(game, target, who)
    elif deed == Deed.STEAL_CREW:
        return pick_token(game, Event.TOKENS_STOLEN, target, who, who)
    elif deed == Deed.GIVE_BERRYS:
        _pass_berrys(game, step, who, target)
    elif deed == Deed.GIVE_MEAT:
        _pass_meat(game, step, who, target)
    elif deed == Deed.GIVE_CARDS:
        return pass_card(game, who, target)
    elif deed == Deed.GIVE_CREW:
        return pick_token(game, Event.TOKENS_GIVEN, who, target, who)
    return True


@compiled
def _take_berrys(game: Game, seat: int, most: int) -> int:
    berrys = min(game.table.players[seat].berrys, most)
    add_berrys(game, seat, -berrys)
    return berrys


@compiled
def _take_meat(game: Game, seat: int, most: int) -> int:
    meat = min(game.table.players[seat].meat, most)
    add_meat(game, seat, -meat)
    return meat


@compiled
def _pass_berrys(game: Game, step: PackedStep, giver: int, receiver: int) -> None:
    berrys = _take_berrys(game, giver, step.amount)
    add_berrys(game, receiver, berrys)
    note(game, step.counter, receiver, berrys, giver)


@compiled
def _pass_meat(game: Game, step: PackedStep, giver: int, receiver: int) -> None:
    meat = _take_meat(game, giver, step.amount)
    add_meat(game, receiver, meat)
    note(game, step.counter, receiver, meat, giver)
