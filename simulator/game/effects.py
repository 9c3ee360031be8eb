"""Rules 22 to 30: playing a card, and running the effects in progress: Mirrors, then steps."""

from simulator.game.announcing import ask, note, note_card, tell
from simulator.game.choices import UNAIMED, Decision
from simulator.game.conditions import targets_of
from simulator.game.deck import spend_card
from simulator.game.events import Event, Fate
from simulator.game.frames import QUEUED, begin, move_to_step, queue_rule, set_off
from simulator.game.holdings import set_current
from simulator.game.packed import NO_EFFECT, PackedEffect
from simulator.game.state import Frame, Game, Phase
from simulator.game.steps import do_step
from simulator.native import compiled, compiled_apart
from simulator.native.bits import first_from, has, only
from simulator.rules.effects import Target, Who
from simulator.rules.pieces import MAX_STEPS_IN_A_TURN, Card

YES_OR_NO = 0b11


@compiled_apart
def play_card(game: Game, card: int, chosen: int) -> None:
    """`chosen` is a seat, or UNAIMED."""
    table = game.table
    seat, effect = table.active, table.packed.effects[card]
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
    if effect.is_immediate and not (effect.mirror & (game.seats[target].hand[Card.MIRROR] > 0)):
        tell(game, "effect", card, seat, targets)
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


@compiled_apart
def run_effects(game: Game) -> None:
    """Until none is left, somebody must decide, or the game is over."""
    table = game.table
    while table.depth and not game.waiting and table.phase != Phase.OVER:
        frame = table.frames[table.depth - 1]
        effect = table.packed.effects[frame.effect]
        if frame.step == QUEUED:
            _try_house_rule(game, frame.effect, frame.you)
        elif frame.unasked:
            offer_mirror(game, frame)
        elif frame.step == len(effect.steps):
            table.depth -= 1
        elif not effect.designed or _may_go_on(game, frame, effect):
            _run_step(game, frame, effect)


@compiled
def _try_house_rule(game: Game, rule: int, seat: int) -> None:
    table = game.table
    table.depth -= 1
    next_rule = table.packed.effects[rule].next_rule
    if next_rule != NO_EFFECT:
        queue_rule(table, next_rule, seat)
    set_off(game, rule, seat)


@compiled
def _may_go_on(game: Game, frame: Frame, effect: PackedEffect) -> bool:
    """Count a step as it begins. Past the turn's limit, the rest of the effect is skipped."""
    table = game.table
    everybody = frame.targets if effect.steps[frame.step].involves_target else only(frame.you)
    if frame.done or frame.pending != everybody:
        return True
    if table.steps_taken == MAX_STEPS_IN_A_TURN:
        note(game, Event.EFFECTS_CUT_SHORT, frame.you, 1, frame.effect)
        frame.step = len(effect.steps)
        return False
    table.steps_taken += 1
    return True


@compiled
def _run_step(game: Game, frame: Frame, effect: PackedEffect) -> None:
    """Do the step in hand once, for the next target."""
    step = effect.steps[frame.step]
    seat = first_from(frame.pending, frame.you)
    you, target = (seat, frame.you) if has(frame.turned, seat) else (frame.you, seat)
    who = target if step.who == Who.TARGET else you
    if frame.done == 0:
        tell(game, "step", frame.effect, frame.step, who, target)
    game.effort += 1
    frame.done += 1
    can_repeat = step.times != 0 and do_step(game, step, who, target)
    if not can_repeat or frame.done == step.times:
        frame.pending, frame.done = frame.pending ^ only(seat), 0
        if frame.pending == 0:
            move_to_step(frame, effect, frame.step + 1)
