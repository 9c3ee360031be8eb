"""Setting effects off. Each waits on a stack, so that a step can stop for a decision."""

from simulator.game.announcing import note, tell
from simulator.game.conditions import meets, targets_of
from simulator.game.events import Event
from simulator.game.packed import NO_EFFECT
from simulator.game.state import Frame, Game, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import has, only
from simulator.rules.effects import Target, When
from simulator.rules.pieces import MAX_NESTING, MAX_STEPS_IN_A_TURN

# What `Frame.step` holds before the first step.
QUEUED = -3  # a house rule whose turn has not come
LANDED = -2  # no effect, but a spin of the wheel, which waits for the `landing` house rules
UNSTARTED = -1  # an attack waits so for its targets' house rules and Mirrors


@compiled
def set_off_house_rules(game: Game, when: int, seat: int) -> None:
    rule, effects = game.table.packed.first_rule[when], game.table.packed.effects
    if when == When.TURN_START or when == When.TURN_END:  # These run at once, so try each `if` now.
        while rule != NO_EFFECT and not meets(game.table, effects[rule].condition, seat, seat):
            rule = effects[rule].next_rule
    if rule != NO_EFFECT:
        push(game.table, rule, seat, QUEUED)


@compiled_apart
def set_off(game: Game, number: int, you: int) -> bool:
    """Begin an effect if its `if` holds and it finds a target. False if a limit cut it short."""
    table = game.table
    effect = table.packed.effects[number]
    if not meets(table, effect.condition, you, you):
        return True
    if effect.target == Target.NOBODY:
        return begin(game, number, you, 0, 0)
    targets = targets_of(table, effect, you)
    return targets == 0 or begin(game, number, you, targets, 0)


@compiled
def begin(game: Game, number: int, you: int, targets: int, turned: int) -> bool:
    """As `set_off`, for an effect that has passed those tests."""
    table = game.table
    effect = table.packed.effects[number]
    if effect.designed:
        if _nesting(table) == MAX_NESTING or table.steps_taken == MAX_STEPS_IN_A_TURN:
            note(game, Event.EFFECTS_CUT_SHORT, you, 1, number)
            return False
        note(game, effect.uses, you, 1, number)
    tell(game, "effect", number, you, targets)
    frame = push(table, number, you, UNSTARTED)
    frame.targets, frame.turned, frame.pending, frame.repeats = targets, turned, 0, 0
    frame.unwarned = frame.unasked = targets if effect.mirror else 0
    return True


@compiled
def push(table: View, number: int, you: int, stage: int) -> Frame:
    frame = table.frames[table.depth]
    frame.effect, frame.you, frame.step, frame.nesting = number, you, stage, _nesting(table)
    table.depth += 1
    return frame


@compiled
def _nesting(table: View) -> int:
    return table.frames[table.depth - 1].nesting if table.depth else 0


@compiled
def cancel(game: Game, seat: int) -> None:
    """Take a player out of the landing or the attack whose house rules are running."""
    depth, frames = game.table.depth - 1, game.table.frames
    while frames[depth].step != LANDED and frames[depth].step != UNSTARTED:
        depth -= 1
    frame = frames[depth]
    event = Event.LANDINGS_CANCELLED if frame.step == LANDED else Event.ATTACKS_CANCELLED
    note(game, event, seat, int(has(frame.targets, seat)), frame.you)
    frame.targets &= ~only(seat)
    frame.unasked &= ~only(seat)


@compiled
def forgo_spins(table: View, seat: int) -> None:
    """A player who is moved after landing does not spin the wheel for that landing."""
    for depth in range(table.depth):
        if table.frames[depth].step == LANDED:
            table.frames[depth].targets &= ~only(seat)
