"""Refuses an edition whose tables each make sense, but not together."""

from collections.abc import Iterator

from simulator.basics.values import shown
from simulator.rules.effect_tables import FIELDS, path_of
from simulator.rules.effects import (
    Effect,
    Effects,
    Step,
    Target,
    Verb,
    When,
    speaks_of_target,
    variables_in,
)
from simulator.rules.keys import RuleError
from simulator.rules.model import Ending, Rules, TimeUp
from simulator.rules.pieces import MAX_INSTRUCTIONS
from simulator.rules.sums import postfix


def check_edition(effects: Effects, rules: Rules) -> None:
    _check_steps(effects, rules)
    used = {variable.quantity for variable in variables_in(*effects.sums)}
    used |= {step.thing for effect in effects.all for step in effect.steps}
    for id in (counter.id for counter in effects.counters if counter.thing not in used):
        raise RuleError(
            f"counters.{id}",
            f"Nothing uses the counter {id}. Remove it, or name it in a step or a condition. "
            f'For example: "you gain 1 {id}"',
        )
    if 0 < len(effects.roles) < rules.players:
        raise RuleError(
            f"roles.{effects.roles[-1].id}",
            f"Each of the {rules.players} players needs a different role, but the roles number "
            f"{len(effects.roles)}. Add roles, or lower players. For example: [roles.deckhand]",
        )
    if rules.ending == Ending.OWN and not (
        effects.uses(Verb.WIN) or rules.time_up == TimeUp.LEADER
    ):
        raise RuleError(
            "ending",
            'With ending = "own", crew aboard wins nothing, and nothing else ends this game, so '
            'nobody could win. Set time_up = "leader", or add a step that wins. For example: '
            '"if aboard >= 2: you win"',
        )
    if (length := sum(len(postfix(each)) for each in effects.sums)) >= MAX_INSTRUCTIONS:
        raise RuleError(
            "",
            f"The edition's sums and conditions have {length:,} parts in all, and must have fewer "
            f"than {MAX_INSTRUCTIONS:,}. Shorten some of them.",
        )


def _check_steps(effects: Effects, rules: Rules) -> None:
    """Every way of reaching a step must allow what it uses, and every option must be reached."""
    options = {option.id: option for option in effects.options}
    uncalled = dict(options)
    for root in (effect for effect in effects.all if effect.when != When.CALLED):
        reached = [root]
        for effect in reached:
            for item, step in enumerate(effect.steps):
                called = [options[id] for id, _ in step.options if id in options]
                for fault in _faults(step, called, root, rules):
                    key = f"{path_of(effect)}.do"
                    raise RuleError(key, f"{key}: {shown(step.source)} {fault}", item)
                reached += [option for option in called if all(option is not r for r in reached)]
                for option in called:
                    uncalled.pop(option.id, None)
    for id in uncalled:
        raise RuleError(
            f"options.{id}",
            f"Nothing calls the option {id}. Remove it, or call it from a card, a face, an action "
            f'or a house rule. For example: "you choose {id} or nothing"',
        )


def _faults(step: Step, called: list[Effect], root: Effect, rules: Rules) -> Iterator[str]:
    """`root` is the effect that holds the step, or that leads to the option that does."""
    path = path_of(root)
    if step.involves_target and root.target == Target.NOBODY:
        example = FIELDS["target"].example
        yield f"needs a target, and {path} has none. Give it one. For example: {example}"
    if step.verb == Verb.CANCEL and root.when not in (When.LANDING, When.ATTACKED):
        yield (
            f"has nothing to cancel in {path}. Only a house rule for a landing or an attack has, "
            'and the options that it calls. For example: when = "landing"'
        )
    if step.verb == Verb.BOARD and rules.ending not in (Ending.LAUNCH, Ending.OWN):
        yield 'needs ending = "launch" or "own", where crew goes aboard one at a time.'
    for option in called:
        if speaks_of_target(option.condition) and not step.involves_target:
            yield (
                f"involves no target, but the if of {path_of(option)} speaks of one. Move that "
                f'test to the step. For example: "if target.berrys > 2: do {option.id}"'
            )
