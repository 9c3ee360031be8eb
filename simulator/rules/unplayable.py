"""What a computer can play, and people at a table cannot."""

from collections import Counter
from typing import Literal, NamedTuple

from simulator.rules.edition import effects_of
from simulator.rules.effects import Verb
from simulator.rules.goods import Thing
from simulator.rules.model import Rules
from simulator.rules.uses import live_effects

DICE = (4, 6, 8, 10, 12, 20, 100)  # Each can stand in for its divisors, by counting round.
# Of a wheel. In under 18 degrees there is no room for a picture, and the arrow hides the rest.
SLIVER = 1 / 20


class Unplayable(NamedTuple):
    kind: Literal["aim", "die", "wheel", "spinner"]
    name: str  # of the effect or the face; for the spinner, the number on it
    size: float = 0  # a die's sides, or 0 if a sum gives them; a sliver's share of its wheel


def unplayable(rules: Rules) -> list[Unplayable]:
    found = []
    for effect in live_effects(rules):
        for step in effect.steps:
            sides = step.amount if isinstance(step.amount, int) else 0
            is_real = sides and any(die % sides == 0 for die in DICE)
            if step.thing == Thing.AIM:
                found.append(Unplayable("aim", effect.name))
            elif step.verb == Verb.ROLL and step.amount and not is_real:
                found.append(Unplayable("die", effect.name, sides))
    faces, spins = effects_of(rules).faces, rules.spinner.faces
    whole = sum(face.weight for face in faces)
    parts = [Unplayable("wheel", face.name, face.weight / whole) for face in faces]
    for spin, copies in Counter(spins).items():
        parts.append(Unplayable("spinner", str(spin), copies / len(spins)))
    return [*dict.fromkeys(found), *(part for part in parts if 0 < part.size < SLIVER)]
