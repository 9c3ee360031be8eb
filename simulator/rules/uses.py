"""What is of use in an edition, read from its rules: what leads, by any path, toward a win."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect, Opcode, Quantity, Step, Sum, Variable, Verb, When, Who
from simulator.rules.goods import Thing
from simulator.rules.model import Ending, LauncherReading, Rules, TimeUp

# By thing: 1 if it helps whoever holds it, and -1 if it hinders. One of no use is left out.
Signs = Mapping[int, int]

ABOUT_CREW = (Quantity.ABOARD, Quantity.OBTAINED, *range(Quantity.HAS_ZORO, Quantity.HAS_ROBIN + 1))
# Whether a verb adds to what its WHO holds, or takes from it.
MOVES = {Verb.GAIN: 1, Verb.STEAL: 1, Verb.LOSE: -1, Verb.GIVE: -1}
HANDING_OUT = (Verb.GAIN, Verb.GIVE)


def live_effects(rules: Rules) -> list[Effect]:
    """Without the cards, faces and secrets of which there are none."""
    effects = effects_of(rules)
    pieces = [each for each in (*effects.cards, *effects.faces, *effects.secrets) if each.weight]
    return [*pieces, *effects.house, *effects.actions, *effects.options]


def live_steps(rules: Rules) -> list[Step]:
    return [step for effect in live_effects(rules) for step in effect.steps]


def all_steps(effect: Effect, rules: Rules) -> list[Step]:
    """Its own, and those of every option that it leads to."""
    return [step for each in effects_of(rules).reached_from(effect) for step in each.steps]


def step_sign(step: Step, signs: Signs) -> int:
    """Whether it helps `you`, hinders or does neither. What helps a target hinders `you`."""
    side = -1 if step.who == Who.TARGET else 1
    if step.verb in MOVES:
        return side * MOVES[step.verb] * signs.get(step.thing, 0) if step.amount else 0
    return 0 if step.verb in (Verb.ROLL, Verb.DO, Verb.CHOOSE) else side


def _overall(signs: Iterable[int]) -> int:
    """Any help counts, as the rest may be its price."""
    return max(filter(None, signs), default=0)


def _effect_sign(effect: Effect, rules: Rules, signs: Signs) -> int:
    """`cancel` helps where it stops an attack. Elsewhere it costs a spin of the wheel."""
    defences = [each for each in effects_of(rules).house if each.when == When.ATTACKED]
    called = {call.id for each in defences for s in all_steps(each, rules) for call in s.options}
    defends = effect.id in called if effect.when == When.CALLED else effect.when == When.ATTACKED
    steps = all_steps(effect, rules)
    return _overall(
        -1 if step.verb == Verb.CANCEL and not defends else step_sign(step, signs) for step in steps
    )


def helps(effect: Effect, rules: Rules, signs: Signs) -> bool:
    if effect.is_mirror:
        return any(each.mirror and is_hostile(each, rules, signs) for each in live_effects(rules))
    return _effect_sign(effect, rules, signs) > 0


def is_hostile(effect: Effect, rules: Rules, signs: Signs) -> bool:
    """Whether it can cost a target something of use. A gift cannot, nor an offer to decline."""

    def costs(step: Step) -> bool:
        is_aimed = step.who == Who.TARGET or step.verb in (Verb.STEAL, Verb.GIVE, Verb.SWAP)
        return is_aimed and step_sign(step, signs) > 0

    def may_decline(step: Step) -> bool:
        return step.who == Who.TARGET and any(call.id not in no_way_out for call in step.options)

    effects = effects_of(rules)
    no_way_out = {each.id for each in effects.options if each.condition is not None}
    no_way_out |= {each.id for each in effects.options if any(map(costs, all_steps(each, rules)))}
    return any(costs(s) for each in effects.reached_from(effect, may_decline) for s in each.steps)


def _slope(of: Sum | None, thing: int, rules: Rules, whose: Who = Who.YOU) -> int:
    """Whether more of a thing, in one player's hands, tends to raise a sum or to lower it."""
    if of is None or isinstance(of, int) or (isinstance(of, Variable) and of.whose != whose):
        return 0
    if isinstance(of, Variable):
        if of.quantity == Quantity.PROGRESS:
            return progress_slope(thing, rules)
        return int(of.quantity == thing or (thing == Thing.CREW and of.quantity in ABOUT_CREW))
    left, right = (_slope(side, thing, rules, whose) for side in (of.left, of.right))
    if of.opcode in (Opcode.LESS, Opcode.AT_MOST) or (of.opcode == Opcode.EQUAL and of.right == 0):
        left = -left
    elif of.opcode in (Opcode.MORE, Opcode.AT_LEAST, Opcode.SUBTRACT, Opcode.DIVIDE):
        right = -right
    return _overall([left, right])


def progress_slope(thing: int, rules: Rules) -> int:
    progress = effects_of(rules).progress
    return int(thing == Thing.CREW) if progress is None else _slope(progress, thing, rules)


def sign_by_effects(thing: int, rules: Rules, signs: Signs) -> int:
    """By what the sums and conditions that read a thing do to the other things."""
    others = {other: sign for other, sign in signs.items() if other != thing}
    found = [progress_slope(thing, rules)] if rules.time_up == TimeUp.LEADER else []
    for effect in live_effects(rules):
        parts = [([effect.condition, effect.target_condition], effect)]
        parts += [([s.condition, s.amount], replace(effect, steps=(s,))) for s in effect.steps]
        for sums, part in parts:
            # Where a thing is handed out, to test the target for it only keeps it from piling up.
            hands_out = any(s.thing == thing and s.verb in HANDING_OUT for s in part.steps)
            for whose, side in ((Who.YOU, 1), (Who.TARGET, 0 if hands_out else -1)):
                if slope := _overall(_slope(each, thing, rules, whose) for each in sums):
                    found.append(side * slope * _effect_sign(part, rules, others))
    return _overall(found)


@lru_cache(maxsize=256)
def signs_of(rules: Rules) -> Signs:
    """Works back from the ending, until no more things turn out to matter."""
    effects = effects_of(rules)
    signs: dict[int, int] = {Thing.STORM: -1, Thing.CURRENT: -1, Thing.WIND: 1}
    needs_launcher = not rules.start_launcher or rules.readings.launcher != LauncherReading.KEPT
    for _ in effects.goods:
        launches = Thing.CREW in signs and rules.ending != Ending.COLLECT
        shop = {Thing.CARDS, Thing.MEAT, Thing.LAUNCHER} & signs.keys()
        of_use: dict[int, object] = {
            Thing.CREW: rules.ending != Ending.OWN,
            Thing.AIM: launches,
            Thing.LAUNCHER: launches and needs_launcher,
            Thing.MEAT: launches and rules.launch.meat,
            Thing.CARDS: any(card.weight and helps(card, rules, signs) for card in effects.cards),
            Thing.BERRYS: shop or any(a.price and helps(a, rules, signs) for a in effects.actions),
        }
        found = {
            thing: 1 if of_use.get(thing) else sign_by_effects(thing, rules, signs)
            for thing in effects.goods
            if signs.get(thing, 0) <= 0 and thing not in (Thing.STORM, Thing.CURRENT)
        }
        if (more := signs | {thing: sign for thing, sign in found.items() if sign}) == signs:
            break
        signs = more
    return signs
