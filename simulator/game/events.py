"""What a game counts: each `Event`, and then what an edition's own effects do.

An event's key is its row in the `events` table. Tallies are stored by key, so the order is free.
"""

from collections.abc import Iterator
from enum import auto
from functools import lru_cache
from typing import Literal, NamedTuple

from simulator.basics.enums import GameEnum
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect, Step, Verb, When
from simulator.rules.goods import Good, Kind
from simulator.rules.model import Rules, TimeUp
from simulator.rules.pieces import MAX_CARD_KINDS, MAX_CARDS, MAX_FACES, MAX_HOUSE_RULES, MAX_STEPS


class Event(GameEnum):
    """Something to count. A comment gives the `detail` that comes with it, for transcripts."""

    TURNS = 0
    DECISIONS = auto()  # put to a bot; forced choices are not
    STORMED_TURNS = auto()
    IDLE_TURNS = auto()  # no action was on offer, and no island in reach
    TURNS_SHORT_OF_GEAR = auto()  # began ready to launch, but too poor for the launcher or meat
    TURNS_SHORT_OF_A_CARD = auto()  # began with nothing to launch, and too poor for a card
    ACTION_LIMITS_REACHED = auto()
    SPINS = auto()  # the spin
    EXPLORATIONS = auto()  # the island
    TURNS_AT_SEA = auto()  # the goal
    WHEEL_BERRYS = auto()
    WHEEL_BONES = auto()
    WHEEL_CARDS = auto()
    WHEEL_FLAG = auto()
    WHEEL_FRUIT = auto()
    WHEEL_SHIP = auto()
    WHEEL_KURO = auto()
    ISLAND_BERRYS = auto()
    ISLAND_CARDS = auto()
    ISLAND_KURO = auto()
    ISLAND_MEAT = auto()
    FIGHTS = auto()  # Kuro's seat
    FIGHTS_WON = auto()  # the token
    FIGHTS_LOST = auto()  # Kuro's token
    KURO_CHOSEN_BY_AGE = auto()
    TOKENS_DRAWN = auto()  # the token
    TOKENS_FORFEITED = auto()  # the token
    TOKENS_STOLEN = auto()  # the token; the seat is the one that loses it
    TOKENS_RETURNED = auto()  # the token, which its receiver had already obtained
    TOKENS_SUNK = auto()  # the set of tokens that a miss sent to the bag
    EMPTY_BAG = auto()
    EMPTY_DECK = auto()
    CARDS_BOUGHT = auto()
    MEAT_BOUGHT = auto()
    LAUNCHERS_BOUGHT = auto()
    ATTACKS = auto()  # the target
    STORMS_RAISED = auto()
    CURRENTS_RAISED = auto()
    CURRENTS_LIFTED = auto()
    EARTHQUAKES = auto()
    LAUNCHES = auto()  # the set of tokens
    HITS = auto()  # the set of tokens
    # These count Berrys and meat, not occasions.
    BERRYS_AT_START = auto()
    BERRYS_FROM_WHEEL = auto()
    BERRYS_FROM_ISLANDS = auto()
    BERRYS_FROM_FIGHTS = auto()
    BERRYS_FROM_VOUCHERS = auto()
    BERRYS_ON_CARDS = auto()
    BERRYS_ON_MEAT = auto()
    BERRYS_ON_LAUNCHERS = auto()
    BERRYS_STOLEN = auto()  # the victim
    MEAT_AT_START = auto()
    MEAT_FROM_ISLANDS = auto()
    MEAT_ON_LAUNCHES = auto()
    MEAT_STOLEN = auto()  # the victim
    # Only an edition has these.
    FULL_HANDS = auto()  # a card was not drawn or received
    CARDS_DISCARDED = auto()  # the card
    CARDS_PASSED = auto()  # the giver; stolen or given
    TOKENS_GIVEN = auto()  # the token; the seat is the one that loses it
    TOKENS_DISCARDED = auto()  # the token
    LAUNCHERS_GAINED = auto()
    LAUNCHERS_LOST = auto()
    STORMS_LIFTED = auto()
    AIM_GAINED = auto()
    WIND_GAINED = auto()
    FURTHER_SPINS = auto()  # of the wheel, on the same island
    EFFECTS_CUT_SHORT = auto()  # the effect; by the limits on nesting and on steps in a turn
    WINS_ON_TIME = auto()


EVENTS = len(Event)
FIRST_EDITION_EVENT = Event.FULL_HANDS


class Fate(GameEnum):
    """What befell a card."""

    DRAWN = 0
    PLAYED = 1
    MIRRORED = 2  # counted for the seat on which it was turned


FATES = len(Fate)


FlowKind = Literal["source", "sink", "transfer"]

FLOW_KINDS: dict[Verb, FlowKind] = {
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
MAX_EVENTS = EVENTS + MAX_FACES + _MOST_EFFECTS * (1 + MAX_STEPS)


class Flow(NamedTuple):
    """A stock, such as Berrys, that one of an edition's effects moves in one way."""

    event: str
    effect: Effect
    good: Good
    kind: FlowKind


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


def event_of(effect: Effect, step: Step) -> str | None:
    """The event that counts what a step moves. Cards and crew have events of their own."""
    if step.good is None or step.good.kind == Kind.PIECES:
        return None
    if step.good.kind != Kind.STOCK:
        return step.good.events[step.verb]
    if not effect.designed:
        return PRINTED_FLOWS[full_id(effect)].key
    return f"{step.good.key}_{FLOW_WORDS[FLOW_KINDS[step.verb]]}_{full_id(effect)}"


def designed_effects(rules: Rules) -> list[Effect]:
    effects = effects_of(rules)
    return [each for each in (*effects.cards, *effects.faces, *effects.house) if each.designed]


def designed_flows(rules: Rules) -> list[Flow]:
    return list(dict.fromkeys(flow for each in designed_effects(rules) for flow in _flows(each)))


def _flows(effect: Effect) -> Iterator[Flow]:
    for step in effect.steps:
        if step.good and step.good.kind == Kind.STOCK and (event := event_of(effect, step)):
            yield Flow(event, effect, step.good, FLOW_KINDS[step.verb])


@lru_cache(maxsize=256)
def event_keys(rules: Rules) -> tuple[str, ...]:
    """By number. Those of `Event` come first."""
    names = [event.key for event in Event]
    names += [spins_of(face) for face in effects_of(rules).faces]
    names += [uses_of(effect) for effect in designed_effects(rules)]
    steps = ((each, step) for each in designed_effects(rules) for step in each.steps)
    names += [event for each, step in steps if (event := event_of(each, step))]
    return tuple(dict.fromkeys(names))


def events_in_use(rules: Rules) -> tuple[str, ...]:
    """Without the events that only an edition can have, where there is none."""
    names = event_keys(rules)
    is_printed = rules.hand_limit >= MAX_CARDS and rules.time_up == TimeUp.UNFINISHED
    return names[:FIRST_EDITION_EVENT] if is_printed and len(names) == EVENTS else names
