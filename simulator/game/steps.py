"""What each step of an effect does."""

from simulator.game.announcing import note, note_first, win
from simulator.game.board import move_ship
from simulator.game.conditions import held, obtained
from simulator.game.crew import pick_token, recruit, start_fight, take_from_bag
from simulator.game.deck import discard, draw_cards, pass_card
from simulator.game.events import Event, Milestone
from simulator.game.explore import sail_further, spin_and_set_off, swap_places
from simulator.game.frames import cancel, set_off
from simulator.game.holdings import add, earthquake
from simulator.game.launch import board_crew
from simulator.game.packed import FIRST_SECRET, NO_VERB, PackedStep
from simulator.game.state import Game
from simulator.native import compiled, compiled_apart
from simulator.native.bits import has
from simulator.rules.effects import Verb
from simulator.rules.goods import Thing
from simulator.rules.luck import below
from simulator.rules.pieces import NO_ISLAND


@compiled
def do_step(game: Game, step: PackedStep, who: int, target: int, amount: int) -> bool:
    """Any but one that calls an option. False if doing it again would be in vain.

    The printed wheel's verbs are here, where they are inlined into the turn.
    """
    if step.verb == Verb.GAIN:
        return _gain(game, step, who, amount)
    if step.verb == Verb.TURN_ISLAND:
        _turn_island(game, who)
    elif step.verb == Verb.MOVE_SHIP:
        move_ship(game.table, amount)
    elif step.verb == Verb.FIGHT:
        start_fight(game, who)
    elif step.verb != NO_VERB:
        return _do_rarer_step(game, step, who, target, amount)
    return True


@compiled_apart
def _do_rarer_step(game: Game, step: PackedStep, who: int, target: int, amount: int) -> bool:
    verb = step.verb
    if verb == Verb.LOSE:
        return _lose(game, step, who, amount)
    if verb == Verb.STEAL or verb == Verb.GIVE:
        giver, receiver = (target, who) if verb == Verb.STEAL else (who, target)
        return _pass(game, step, giver, receiver, amount)
    if verb == Verb.EARTHQUAKE:
        earthquake(game, who)
    elif verb == Verb.SPIN_AGAIN:
        _spin_again(game, who)
    elif verb == Verb.ROLL:
        _roll(game, who, amount)
    elif verb == Verb.SAIL:
        sail_further(game, who, amount)
    elif verb == Verb.SWAP:
        swap_places(game, who, target)
    elif verb == Verb.RECRUIT:
        _recruit(game, who, step.token)
    elif verb == Verb.BOARD:
        board_crew(game, who, amount)
    elif verb == Verb.WIN:
        win(game, who)
    elif verb == Verb.CANCEL:
        cancel(game, who)
    else:
        raise NotImplementedError("a verb has no case")
    return True


@compiled
def _gain(game: Game, step: PackedStep, who: int, amount: int) -> bool:
    if step.thing == Thing.CARDS:
        return draw_cards(game, who, amount)
    if step.thing == Thing.CREW:
        return recruit(game, who)
    note(game, step.event, who, add(game, who, step.thing, amount), 0)
    if step.thing == Thing.LAUNCHER and amount:
        note_first(game, Milestone.LAUNCHER, who)
    return True


@compiled
def _lose(game: Game, step: PackedStep, who: int, amount: int) -> bool:
    if step.thing == Thing.CARDS:
        return discard(game, who)
    if step.thing == Thing.CREW:
        return pick_token(game, Event.TOKENS_DISCARDED, who, who, who)
    note(game, step.event, who, add(game, who, step.thing, -amount), 0)
    return True


@compiled
def _pass(game: Game, step: PackedStep, giver: int, receiver: int, amount: int) -> bool:
    """Steal or give. No more moves than the giver holds, or than the receiver has room for."""
    if step.thing == Thing.CARDS:
        return pass_card(game, giver, receiver)
    if step.thing == Thing.CREW and step.verb == Verb.STEAL:
        return pick_token(game, Event.TOKENS_STOLEN, giver, receiver, receiver)
    if step.thing == Thing.CREW:
        return pick_token(game, Event.TOKENS_GIVEN, giver, receiver, giver)
    offered = min(amount, held(game.table.players[giver], step.thing))
    moved = add(game, receiver, step.thing, offered)
    add(game, giver, step.thing, -moved)
    note(game, step.event, receiver, moved, giver)
    return True


@compiled_apart
def _turn_island(game: Game, who: int) -> None:
    """Rule 16."""
    table, island = game.table, game.table.players[who].ashore
    if island == NO_ISLAND:
        return
    table.known[island] = game.secrets[island]
    number = FIRST_SECRET + game.secrets[island]
    secret = table.packed.effects[number]
    note(game, secret.spins, who, 1, 0)
    if not secret.is_immediate:
        set_off(game, number, who)
    elif secret.first_step.verb == Verb.FIGHT:
        start_fight(game, who)
    else:  # The other printed secrets give something.
        _gain(game, secret.first_step, who, secret.first_step.amount)


@compiled
def _spin_again(game: Game, who: int) -> None:
    if game.table.players[who].ashore != NO_ISLAND:
        spin_and_set_off(game, who, True)


@compiled
def _roll(game: Game, who: int, sides: int) -> None:
    game.table.roll = 1 + below(game.seats[who].dice, sides) if sides else 0
    note(game, Event.ROLLS, who, 1, game.table.roll)


@compiled
def _recruit(game: Game, who: int, token: int) -> None:
    if game.table.bag[token] and not has(obtained(game.table.players[who]), token):
        take_from_bag(game, who, token)
