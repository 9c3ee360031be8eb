"""Runs the effects in progress: first any Mirrors, then step after step."""

from simulator.game.announcing import note, tell_step
from simulator.game.box import NO_EFFECT, BoxedEffect
from simulator.game.cards import offer_mirror
from simulator.game.events import Event
from simulator.game.frames import QUEUED, move_to_step, queue_rule, set_off
from simulator.game.state import Frame, Game, Phase
from simulator.game.steps import do_step
from simulator.native import compiled, compiled_apart
from simulator.native.bits import first_from, has, only
from simulator.rules.effects import Who
from simulator.rules.limits import MAX_STEPS_IN_A_TURN


@compiled_apart
def run_effects(game: Game) -> None:
    """Until none is left, somebody must decide, or the game is over."""
    table = game.table
    while table.depth and not game.waiting and table.phase != Phase.OVER:
        frame = table.frames[table.depth - 1]
        effect = table.box.effects[frame.effect]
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
    next_rule = table.box.effects[rule].next_rule
    if next_rule != NO_EFFECT:
        queue_rule(table, next_rule, seat)
    set_off(game, rule, seat)


@compiled
def _may_go_on(game: Game, frame: Frame, effect: BoxedEffect) -> bool:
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
def _run_step(game: Game, frame: Frame, effect: BoxedEffect) -> None:
    """Do the step in hand once, for the next target."""
    step = effect.steps[frame.step]
    seat = first_from(frame.pending, frame.you)
    you, target = (seat, frame.you) if has(frame.turned, seat) else (frame.you, seat)
    who = target if step.who == Who.TARGET else you
    if frame.done == 0:
        tell_step(game, frame.effect, frame.step, who, target)
    game.effort += 1
    frame.done += 1
    can_repeat = step.times != 0 and do_step(game, step, who, target)
    if not can_repeat or frame.done == step.times:
        frame.pending, frame.done = frame.pending ^ only(seat), 0
        if frame.pending == 0:
            move_to_step(frame, effect, frame.step + 1)
