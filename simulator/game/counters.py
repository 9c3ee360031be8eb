"""What a game counts: each `Event`, and then what an edition's own effects do.

A counter's name is its row in the `events` table.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from simulator.game.events import EVENTS, FIRST_EDITION_EVENT, Event
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect, Step, Thing, Verb, When
from simulator.rules.limits import MAX_CARD_KINDS, MAX_CARDS, MAX_FACES, MAX_HOUSE_RULES
from simulator.rules.model import Rules, TimeUp

Kind = Literal["source", "sink", "transfer"]

GOODS = (Thing.BERRYS, Thing.MEAT)
FLOW_KINDS: dict[Verb, Kind] = {
    Verb.GAIN: "source",
    Verb.LOSE: "sink",
    Verb.STEAL: "transfer",
    Verb.GIVE: "transfer",
}
FLOW_WORDS = {"source": "from", "sink": "lost_to", "transfer": "moved_by"}
PRINTED_FLOWS = {
    "face_berrys": Event.BERRYS_FROM_WHEEL,
    "card_voucher": Event.BERRYS_FROM_VOUCHERS,
    "card_steal_berrys": Event.BERRYS_STOLEN,
    "card_steal_meat": Event.MEAT_STOLEN,
}
_MOST_EFFECTS = MAX_CARD_KINDS + MAX_FACES + MAX_HOUSE_RULES
MAX_COUNTERS = EVENTS + MAX_FACES + _MOST_EFFECTS * (1 + len(GOODS) * len(FLOW_WORDS))


class Flow(NamedTuple):
    """Berrys or meat that one of an edition's effects moves in one way."""

    counter: str
    effect: Effect
    goods: Thing
    kind: Kind


def full_id(effect: Effect) -> str:
    """As in card_tribute: a card, a face and a house rule may share an ID."""
    place = {When.PLAYED: "card", When.DRAWN: "card", When.SPUN: "face"}.get(effect.when, "house")
    return f"{place}_{effect.id}"


def spins_of(face: Effect) -> str:
    """Counts how often the wheel shows a face, whether or not it then does anything."""
    return f"wheel_{face.id}"


def uses_of(effect: Effect) -> str:
    """Counts how often a designed effect passes its `if`, finds its target and begins."""
    return f"uses_of_{full_id(effect)}"


def counter_of(effect: Effect, step: Step) -> str | None:
    """The counter of a step that moves Berrys or meat."""
    if step.thing not in GOODS:
        return None
    if not effect.designed:
        return PRINTED_FLOWS[full_id(effect)].key
    return f"{step.thing.key}_{FLOW_WORDS[FLOW_KINDS[step.verb]]}_{full_id(effect)}"


def designed_effects(rules: Rules) -> list[Effect]:
    effects = effects_of(rules)
    return [each for each in (*effects.cards, *effects.faces, *effects.house) if each.designed]


def designed_flows(rules: Rules) -> list[Flow]:
    return list(dict.fromkeys(flow for each in designed_effects(rules) for flow in _flows(each)))


def _flows(effect: Effect) -> Iterator[Flow]:
    for step in effect.steps:
        if counter := counter_of(effect, step):
            yield Flow(counter, effect, step.thing, FLOW_KINDS[step.verb])


@lru_cache(maxsize=256)
def counter_names(rules: Rules) -> tuple[str, ...]:
    """By number. An `Event` is its own counter's number."""
    names = [event.key for event in Event]
    names += [spins_of(face) for face in effects_of(rules).faces]
    names += [uses_of(effect) for effect in designed_effects(rules)]
    names += [flow.counter for flow in designed_flows(rules)]
    return tuple(dict.fromkeys(names))


def counters_in_use(rules: Rules) -> tuple[str, ...]:
    """Without the events that only an edition can have, where there is none."""
    names = counter_names(rules)
    is_printed = rules.hand_limit >= MAX_CARDS and rules.time_up == TimeUp.UNFINISHED
    return names[:FIRST_EDITION_EVENT] if is_printed and len(names) == EVENTS else names
