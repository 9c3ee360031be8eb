"""What a card, a face or a house rule does, as its text would say."""

from collections.abc import Sequence

from simulator.narration.words import NOUNS, amount_of, capitalised, counted
from simulator.rules.edition import effects_of
from simulator.rules.effects import Comparison, Effect, Step, Target, When, Who
from simulator.rules.language import RELATIONS, UNCOUNTED, VERBS
from simulator.rules.model import Rules
from simulator.rules.pieces import Card

SIGNS = {relation: sign for sign, relation in RELATIONS.items()}
TARGETS = {
    Target.CHOSEN: "an opponent of your choice",
    Target.OTHERS: "each opponent",
    Target.NEXT: "the next opponent",
    Target.LEADER: "the opponent with the most progress",
    Target.LAST: "the opponent with the least progress",
    Target.RICHEST: "the richest opponent",
    Target.POOREST: "the poorest opponent",
}
# The verbs that take no subject, or a fixed one.
_OTHER_SUBJECTS = {"ship": "the ship", "earthquake": "there is an earthquake"}


def describe_card(card: int, rules: Rules) -> str:
    if card != Card.MIRROR:
        return describe_effect(effects_of(rules).cards[card])
    lifts = " Played in your turn, it lifts your Current." * rules.readings.mirror_lifts_current
    return f"Turns an attack on you back on its player.{lifts}"


def describe_effect(effect: Effect) -> str:
    parts = []
    if effect.when not in (When.PLAYED, When.SPUN):
        parts.append(f"when: {effect.when.key.replace('_', ' ')}")
    if effect.condition:
        parts.append(f"only if {describe_condition(effect.condition)}")
    if effect.target != Target.NOBODY:
        condition = describe_condition(effect.target_condition)
        parts.append(f"target: {TARGETS[effect.target]}" + f", with {condition}" * bool(condition))
    parts.append(", then ".join(map(describe_step, effect.steps)) or "nothing happens")
    if effect.when == When.PLAYED and effect.target != Target.NOBODY and not effect.mirror:
        parts.append("it cannot be mirrored")
    return " ".join(f"{capitalised(part)}." for part in parts)


def describe_condition(condition: Sequence[Comparison]) -> str:
    """As the designer wrote it, with its numbers filled in."""
    return " and ".join(
        f"{each.quantity.key} {SIGNS[each.relation]} {each.number}" for each in condition
    )


def describe_step(step: Step) -> str:
    phrase = VERBS[step.verb]
    spelt = _OTHER_SUBJECTS | {"WHO": "you", "N": counted(step.amount, "berth")}
    if step.who == Who.TARGET:
        spelt |= {"WHO": "the target", phrase.word: f"{phrase.word}s"}
    words = [spelt.get(word, word) for word in phrase.form.split()]
    if step.thing in UNCOUNTED:
        words.append(f"a {NOUNS[step.thing][0]}")
    elif phrase.things:
        words.append(amount_of(step.amount, step.thing))
    return " ".join(words)
