"""What each step of an effect does."""

from simulator.game.announcing import note
from simulator.game.board import move_ship
from simulator.game.conditions import held
from simulator.game.crew import pick_token, recruit, start_fight
from simulator.game.deck import discard, draw_cards, pass_card
from simulator.game.events import Event
from simulator.game.explore import spin_again, turn_island
from simulator.game.holdings import add, earthquake
from simulator.game.packed import NO_VERB, PackedStep
from simulator.game.state import Game
from simulator.native import compiled, compiled_apart
from simulator.rules.effects import Verb
from simulator.rules.goods import Thing


@compiled
def do_step(game: Game, step: PackedStep, who: int, target: int) -> bool:
    """Do it once. False if doing it again would be in vain.

    The printed wheel's verbs are here, where they are inlined into the turn.
    """
    if step.verb == Verb.GAIN:
        return _gain(game, step, who)
    if step.verb == Verb.TURN_ISLAND:
        turn_island(game)
    elif step.verb == Verb.MOVE_SHIP:
        move_ship(game.table, step.amount)
    elif step.verb == Verb.FIGHT:
        start_fight(game, who)
    elif step.verb != NO_VERB:
        return _do_rarer_step(game, step, who, target)
    return True


@compiled_apart
def _do_rarer_step(game: Game, step: PackedStep, who: int, target: int) -> bool:
    if step.verb == Verb.LOSE:
        return _lose(game, step, who)
    if step.verb == Verb.STEAL:
        return _pass(game, step, target, who)
    if step.verb == Verb.GIVE:
        return _pass(game, step, who, target)
    if step.verb == Verb.EARTHQUAKE:
        earthquake(game, who)
    elif step.verb == Verb.SPIN_AGAIN:
        spin_again(game)
    else:
        raise NotImplementedError("a verb has no case")
    return True


@compiled
def _gain(game: Game, step: PackedStep, who: int) -> bool:
    if step.thing == Thing.CARDS:
        return draw_cards(game, who, step.at_once)
    if step.thing == Thing.CREW:
        return recruit(game, who)
    note(game, step.event, who, add(game, who, step.thing, step.amount), 0)
    return True


@compiled
def _lose(game: Game, step: PackedStep, who: int) -> bool:
    if step.thing == Thing.CARDS:
        return discard(game, who)
    if step.thing == Thing.CREW:
        return pick_token(game, Event.TOKENS_DISCARDED, who, who, who)
    note(game, step.event, who, add(game, who, step.thing, -step.amount), 0)
    return True


@compiled
def _pass(game: Game, step: PackedStep, giver: int, receiver: int) -> bool:
    """Steal or give. No more moves than the giver holds, or than the receiver has room for."""
    if step.thing == Thing.CARDS:
        return pass_card(game, giver, receiver)
    if step.thing == Thing.CREW and step.verb == Verb.STEAL:
        return pick_token(game, Event.TOKENS_STOLEN, giver, receiver, receiver)
    if step.thing == Thing.CREW:
        return pick_token(game, Event.TOKENS_GIVEN, giver, receiver, giver)
    offered = min(step.amount, held(game.table.players[giver], step.thing))
    moved = add(game, receiver, step.thing, offered)
    add(game, giver, step.thing, -moved)
    note(game, step.event, receiver, moved, giver)
    return True
