"""Refuses rules whose keys and tables each make sense, but together make no game."""

from collections.abc import Iterator, Mapping

from simulator.basics.errors import InputError
from simulator.basics.values import shown
from simulator.rules.changes import no_such_key
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import FIELDS, WEIGHED, path_of, tables_in
from simulator.rules.effects import (
    Effect,
    Effects,
    Quantity,
    Step,
    Target,
    Verb,
    When,
    speaks_of_target,
)
from simulator.rules.goods import Thing
from simulator.rules.island_layout import check_board
from simulator.rules.keys import CONFIRMED, KEYS, TO_WIN, RuleError, keys_of
from simulator.rules.model import Ending, Rules, TimeUp
from simulator.rules.pieces import MAX_AMOUNT, MAX_CARDS, MAX_INSTRUCTIONS, MAX_ISLANDS
from simulator.rules.sums import comparisons_in, postfix
from simulator.rules.uses import ABOUT_CREW


def check_whole(rules: Rules) -> None:
    effects = effects_of(rules)
    _check_edition(effects, rules)
    _check_names(rules)
    if rules.crew.to_win > rules.crew.kinds:
        raise RuleError(
            TO_WIN,
            f"{TO_WIN} = {rules.crew.to_win} is more than crew.kinds = {rules.crew.kinds}, so "
            "nobody could win. Lower it, or leave it out to need one of each kind.",
        )
    islands = effects.island_count
    counted = f"The islands.* keys add up to {islands}"
    if islands > MAX_ISLANDS:
        raise InputError(f"{counted}, and the limit is {MAX_ISLANDS} islands. Lower some of them.")
    if islands <= rules.players:
        raise InputError(
            f"{counted}, but {rules.players} players need at least {rules.players + 1} islands. "
            "Add islands, or lower players."
        )
    if (cards := sum(card.weight for card in effects.cards)) > MAX_CARDS:
        raise InputError(
            f"The deck.* keys add up to {cards}, and the limit is {MAX_CARDS} cards. "
            "Lower some of them."
        )
    if not any(face.weight for face in effects.faces):
        raise InputError("Every wheel.* weight is 0. Give at least one face a weight above 0.")
    check_board(rules.board, islands)


def _check_names(rules: Rules) -> None:
    """Copies, weights and confirmations are read before it is known which IDs there are."""
    tables = dict(rules.tables)
    written = {section: tables_in(tables, group) for section, group in WEIGHED.items()}
    weights = (name.split(".") for name in tables if name.partition(".")[0] in WEIGHED)
    strays = [f"{section}.{id}" for section, id in weights if id not in written[section]]
    known = [name for name in KEYS | keys_of(rules) if name not in strays]
    for name in strays:
        section, _, id = name.partition(".")
        group = WEIGHED[section]
        table = f" A new {group.noun} needs a table, [{group.name}.{id}]."
        raise RuleError(name, f"{no_such_key(name, known)}{table}")
    for name in sorted(rules.confirmed.difference(known)):
        raise RuleError(CONFIRMED, f"{CONFIRMED} lists keys. {no_such_key(name, known)}")


def _check_edition(effects: Effects, rules: Rules) -> None:
    _check_steps(effects, rules)
    used = effects.quantities | {step.thing for effect in effects.all for step in effect.steps}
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
    if rules.ending == Ending.OWN and rules.time_up != TimeUp.LEADER:
        _check_win(effects, rules)
    if (length := sum(len(postfix(each)) for each in effects.sums)) >= MAX_INSTRUCTIONS:
        raise RuleError(
            "",
            f"The edition's sums and conditions have {length:,} parts in all, and must have fewer "
            f"than {MAX_INSTRUCTIONS:,}. Shorten some of them.",
        )


def _check_win(effects: Effects, rules: Rules) -> None:
    if any(step.verb == Verb.WIN for step in _steps_in_play(effects, rules)):
        return
    fix = 'add a step that wins. For example: "if aboard >= 2: you win"'
    if paths := [path_of(each) for each in effects.all for s in each.steps if s.verb == Verb.WIN]:
        fix = (
            f"bring the win in {paths[0]} into play: it needs copies, a weight, islands or uses "
            "above 0, something that sets it off, and conditions that can be met."
        )
    raise RuleError(
        "ending",
        'With ending = "own", crew aboard wins nothing, and nothing else ends this game, so '
        f'nobody could win. Set time_up = "leader", or {fix}',
    )


def _steps_in_play(effects: Effects, rules: Rules) -> list[Step]:
    """All that could ever run. Of conditions, only plain comparisons can rule one out."""
    steps: list[Step] = []
    while True:
        verbs, called = {s.verb for s in steps}, {call.id for s in steps for call in s.options}
        gained = {step.thing for step in steps if step.verb == Verb.GAIN}
        passed = {step.thing for step in steps if step.verb != Verb.LOSE}
        grows = {c.thing for c in effects.counters if c.thing in (passed if c.start else gained)}
        most = {c.thing: c.most if c.thing in grows else c.start for c in effects.counters}
        most |= dict.fromkeys((Thing.CREW, *ABOUT_CREW), rules.crew.kinds)
        dice = [step.amount for step in steps if step.verb == Verb.ROLL]
        most[Quantity.ROLL] = max([0, *(n if isinstance(n, int) else MAX_AMOUNT for n in dice)])
        occurs = dict.fromkeys((When.FIGHT_WON, When.FIGHT_LOST), Verb.FIGHT in verbs)
        occurs |= dict.fromkeys((When.PLAYED, When.USED), rules.limits.actions > 0)
        occurs[When.TURNED] = Verb.TURN_ISLAND in verbs
        more = [
            step
            for each in effects.all
            if each.is_live and occurs.get(each.when, each.when != When.CALLED or each.id in called)
            if each.per_turn or each.when != When.USED
            for step in each.steps
            if _could_hold(each, step, most)
        ]
        if len(more) == len(steps):
            return steps
        steps = more


def _could_hold(effect: Effect, step: Step, most: Mapping[int, int]) -> bool:
    """`most` is the most that each quantity can be, where that is known."""
    return all(
        any(map(test.passes, (0, min(test.number, top), top)))
        for condition in (effect.condition, effect.target_condition, step.condition)
        for test in comparisons_in(condition) or ()
        if (top := most.get(test.variable.quantity)) is not None
    )


def _check_steps(effects: Effects, rules: Rules) -> None:
    """Every way of reaching a step must allow what it uses, and every option must be reached."""
    options = {option.id: option for option in effects.options}
    uncalled = {path_of(option): option.id for option in effects.options}
    for root in (effect for effect in effects.all if effect.when != When.CALLED):
        for effect in effects.reached_from(root):
            uncalled.pop(path_of(effect), None)
            for item, step in enumerate(effect.steps):
                called = [options[id] for id, _ in step.options if id in options]
                for fault in _faults(step, called, root, rules):
                    key = f"{path_of(effect)}.do"
                    raise RuleError(key, f"{key}: {shown(step.source)} {fault}", item)
    for path, id in uncalled.items():
        raise RuleError(
            path,
            f"Nothing calls the option {id}. Remove it, or call it from a card, a face, an action "
            f'or a house rule. For example: "you choose {id} or nothing"',
        )


def _faults(step: Step, called: list[Effect], root: Effect, rules: Rules) -> Iterator[str]:
    """`root` is the effect that holds the step, or that leads to the option that does."""
    path = path_of(root)
    if step.involves_target and root.target == Target.NOBODY:
        example = 'target = "attacker"' if root.when == When.ATTACKED else FIELDS["target"].example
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
