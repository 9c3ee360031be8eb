"""Setting effects off. Each waits on a stack, so that a step can stop for a decision."""

from simulator.game.announcing import note, tell
from simulator.game.conditions import meets, targets_of
from simulator.game.events import Event
from simulator.game.packed import NO_EFFECT, PackedEffect
from simulator.game.state import Frame, Game, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import only
from simulator.rules.effects import Target
from simulator.rules.pieces import MAX_NESTING, MAX_STEPS_IN_A_TURN

QUEUED = -1


@compiled
def set_off_house_rules(game: Game, when: int, seat: int) -> None:
    rule = game.table.packed.first_rule[when]
    if rule != NO_EFFECT:
        queue_rule(game.table, rule, seat)


@compiled
def queue_rule(table: View, rule: int, seat: int) -> None:
    _push(table, rule, seat).step = QUEUED


@compiled_apart
def set_off(game: Game, number: int, you: int) -> bool:
    """Begin an effect if its `if` holds and it finds a target. False if a limit cut it short."""
    table = game.table
    effect = table.packed.effects[number]
    if len(effect.condition) and not meets(table, you, effect.condition):
        return True
    if effect.target == Target.NOBODY:
        return begin(game, number, you, 0)
    targets = targets_of(table, effect, you)
    return targets == 0 or begin(game, number, you, targets)


@compiled
def begin(game: Game, number: int, you: int, targets: int) -> bool:
    """As `set_off`, for an effect that has passed those tests."""
    table = game.table
    effect = table.packed.effects[number]
    if effect.designed:
        if _nesting(table) == MAX_NESTING or table.steps_taken == MAX_STEPS_IN_A_TURN:
            note(game, Event.EFFECTS_CUT_SHORT, you, 1, number)
            return False
        note(game, effect.uses, you, 1, number)
    tell(game, "effect", number, you, targets)
    frame = _push(table, number, you)
    frame.nesting += effect.designed
    frame.targets, frame.unasked, frame.turned = targets, targets * effect.mirror, 0
    move_to_step(frame, effect, 0)
    return True


@compiled
def move_to_step(frame: Frame, effect: PackedEffect, step: int) -> None:
    frame.step, frame.done = step, 0
    if step < len(effect.steps):
        frame.pending = frame.targets if effect.steps[step].involves_target else only(frame.you)


@compiled
def _nesting(table: View) -> int:
    return table.frames[table.depth - 1].nesting if table.depth else 0


@compiled
def _push(table: View, number: int, you: int) -> Frame:
    frame = table.frames[table.depth]
    frame.effect, frame.you, frame.nesting = number, you, _nesting(table)
    table.depth += 1
    return frame
