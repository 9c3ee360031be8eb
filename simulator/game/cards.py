"""Rules 22 to 30: playing a card, and answering it with a Mirror."""

from simulator.game.announcing import ask, note, note_card, tell_effect
from simulator.game.choices import UNAIMED, Decision
from simulator.game.conditions import targets_of
from simulator.game.deck import spend_card
from simulator.game.events import Event, Fate
from simulator.game.frames import begin
from simulator.game.holdings import set_current
from simulator.game.state import Frame, Game
from simulator.game.steps import do_step
from simulator.native import compiled, compiled_apart
from simulator.native.bits import first_from, has, only
from simulator.rules.effects import Target, Who
from simulator.rules.pieces import Card

YES_OR_NO = 0b11


@compiled_apart
def play_card(game: Game, card: int, chosen: int) -> None:
    """`chosen` is a seat, or UNAIMED."""
    table = game.table
    seat, effect = table.active, table.box.effects[card]
    spend_card(game, seat, card)
    if card == Card.MIRROR:
        set_current(game, seat, False)
        note(game, Event.CURRENTS_LIFTED, seat, 1, 0)
        return
    targets, target = 0, seat
    if effect.target != Target.NOBODY:
        targets = targets_of(table, effect, seat) if chosen == UNAIMED else only(chosen)
        target = first_from(targets, seat)
        note(game, Event.ATTACKS, seat, 1, target)
        table.card = card
    if effect.is_one_deed and not (effect.mirror & (game.seats[target].hand[Card.MIRROR] > 0)):
        tell_effect(game, card, seat, targets)
        step = effect.first_step
        do_step(game, step, target if step.who == Who.TARGET else seat, target)
    else:
        begin(game, card, seat, targets)


@compiled
def offer_mirror(game: Game, frame: Frame) -> None:
    """To the next target; or to the card's player, if that target has turned it."""
    table, target = game.table, first_from(frame.unasked, frame.you)
    attacker, defender = (target, frame.you) if has(frame.turned, target) else (frame.you, target)
    if game.seats[defender].hand[Card.MIRROR] > 0:
        table.rival = attacker
        ask(game, defender, Decision.MIRROR, YES_OR_NO)
    else:
        frame.unasked ^= only(target)


@compiled_apart
def answer_attack(game: Game, mirrored: bool) -> None:
    table = game.table
    frame = table.frames[table.depth - 1]
    target = first_from(frame.unasked, frame.you)
    if mirrored:
        spend_card(game, table.seat, Card.MIRROR)
        note_card(game, Fate.MIRRORED, table.rival, table.card)
        frame.turned ^= only(target)
    if not (mirrored and table.rules.readings.mirror_chain):
        frame.unasked ^= only(target)
