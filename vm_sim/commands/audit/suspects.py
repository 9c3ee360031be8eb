"""The rules that might frustrate players, each with the change that takes it away."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect, Step, Thing, Verb
from simulator.rules.keys import Value, keys_of
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import MAX_AMOUNT
from vm_sim.commands.audit.showing import face_in_words


class Suspect(NamedTuple):
    without: str  # to follow a figure, as in "12% without Current"
    changes: Mapping[str, Value]


def suspects(rules: Rules) -> dict[str, Suspect]:
    """By the end of the name of the arm that goes without it."""
    return dict(_suspects(rules))


def _suspects(rules: Rules) -> Iterator[tuple[str, Suspect]]:
    effects = effects_of(rules)
    for card in effects.cards:
        if card.weight and _hurts(card):
            yield f"card-{card.id}", Suspect(f"without {card.name}", {f"deck.{card.id}": 0})
    for face in effects.faces:
        if face.weight and (_hurts(face) or _is_blank(face)):
            changes = {f"wheel.{face.id}": 0}
            yield f"face-{face.id}", Suspect(f"without {face_in_words(face)}", changes)
    for rule in filter(_hurts, effects.house):
        keys = dict.fromkeys(key for key in keys_of(rules) if key.startswith(f"house.{rule.id}."))
        yield f"house-{rule.id}", Suspect(f"without the house rule {rule.name}", keys)
    yield "short-spins", Suspect("if every spin reached an island", {"spinner.faces": [MAX_AMOUNT]})
    if rules.ending != Ending.COLLECT:
        yield "misses", Suspect("if every launch hit", {"launch.chance": 1, "launch.falloff": 0})
        yield "saving-up", Suspect("with a free launcher", {"start_launcher": True})


def _hurts(effect: Effect) -> bool:
    return any(map(_is_a_blow, effect.steps))


def _is_a_blow(step: Step) -> bool:
    if step.thing in (Thing.STORM, Thing.CURRENT):
        return step.verb == Verb.GAIN
    return step.verb in (Verb.LOSE, Verb.STEAL, Verb.GIVE, Verb.FIGHT)


def _is_blank(face: Effect) -> bool:
    rewards = (Verb.GAIN, Verb.TURN_ISLAND, Verb.SPIN_AGAIN)
    return not any(step.verb in rewards for step in face.steps)
