"""What a game counts: each `Event`, and then what an edition's own effects do.

An event's key is its row in the `events` table. Tallies are stored by key, so the order is free.
"""

from collections.abc import Iterator
from enum import auto
from functools import lru_cache
from typing import Literal, NamedTuple

from simulator.basics.enums import GameEnum
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import EFFECT_GROUPS, group_of
from simulator.rules.effects import Effect, Role, Step, Verb, When
from simulator.rules.goods import GOODS, Good, Kind, Thing
from simulator.rules.model import Rules, TimeUp
from simulator.rules.pieces import MAX_CARDS, MAX_COUNTERS, MAX_ROLES, MAX_STEPS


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
    # Only an edition with dice, options, actions or the like has these.
    ROLLS = auto()  # the roll
    CHOICES = auto()  # picks among two or more options
    CHOICES_DECLINED = auto()  # of those, picks of nothing
    ACTIONS_USED = auto()  # the action's effect
    ACTIONS_MIRRORED = auto()  # the same; the seat is the one on which it is turned
    FURTHER_SAILINGS = auto()  # by a step, with the steps allowed
    FURTHER_SAILINGS_AT_SEA = auto()  # the goal
    SWAPS = auto()  # the other seat
    TOKENS_BOARDED = auto()  # the token
    LANDINGS_CANCELLED = auto()
    ATTACKS_CANCELLED = auto()  # the attacker


EVENTS = len(Event)
FIRST_EDITION_EVENT, FIRST_MECHANISM_EVENT = Event.FULL_HANDS, Event.ROLLS
# The ways in which a token leaves a hand, other than by going aboard.
SETBACKS = (
    Event.TOKENS_FORFEITED,
    Event.TOKENS_STOLEN,
    Event.TOKENS_SUNK,
    Event.TOKENS_GIVEN,
    Event.TOKENS_DISCARDED,
)
# These are tallied for each bot too.
PROFILED = (
    *(Event.CARDS_BOUGHT, Event.MEAT_BOUGHT, Event.LAUNCHERS_BOUGHT, Event.LAUNCHES, Event.HITS),
    *(Event.ATTACKS, Event.EXPLORATIONS, Event.FIGHTS, Event.FIGHTS_WON, Event.TOKENS_DRAWN),
    *SETBACKS,
)


class Fate(GameEnum):
    """What befell a card."""

    DRAWN = 0
    PLAYED = 1
    MIRRORED = 2  # counted for the seat on which it was turned


FATES = len(Fate)


class Milestone(GameEnum):
    """What a player gets for the first time."""

    TOKEN = 0
    LAUNCHER = 1
    HIT = 2


NEVER = 1 << 30  # later than any turn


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
    "secret_berrys": Event.BERRYS_FROM_ISLANDS,
    "secret_meat": Event.MEAT_FROM_ISLANDS,
}
_MOST_EFFECTS = sum(group.most for group in EFFECT_GROUPS.values())
MAX_EVENTS = EVENTS + _MOST_EFFECTS * (MAX_STEPS + 3) + MAX_COUNTERS + 2 * MAX_ROLES


class Flow(NamedTuple):
    """A stock, such as Berrys, that one of an edition's effects moves in one way."""

    event: str
    effect: Effect
    good: Good
    kind: FlowKind


def full_id(effect: Effect) -> str:
    """As in card_tribute: effects of different kinds may share an ID."""
    return f"{group_of(effect).name.removesuffix('s')}_{effect.id}"


def spins_of(effect: Effect) -> str:
    """Counts how often a face or a secret shows, whether or not it then does anything."""
    return f"{'wheel' if effect.when == When.SPUN else 'island'}_{effect.id}"


def offers_of(effect: Effect) -> str:
    """Counts the real choices that hold an option, or the chances to use an action.

    However often a player is asked in a turn, an action counts only once until it is used.
    """
    return f"offers_of_{full_id(effect)}"


def picks_of(option: Effect) -> str:
    """Counts the real choices in which it is picked. Its other uses were forced."""
    return f"picks_of_{full_id(option)}"


def payments_for(action: Effect) -> str:
    return f"berrys_on_{full_id(action)}"


def start_of(counter: Good) -> str:
    return f"{counter.key}_at_start"


def events_of_role(role: Role) -> tuple[str, str]:
    return f"deals_of_role_{role.id}", f"wins_of_role_{role.id}"


def uses_of(effect: Effect) -> str:
    """Counts how often a designed effect passes its `if`, finds its target and begins."""
    return f"uses_of_{full_id(effect)}"


def event_of(effect: Effect, step: Step) -> str | None:
    """The event that counts what a step moves. Cards and crew have events of their own."""
    if step.good is None or step.good.kind == Kind.PIECES:
        return None
    if step.good.events:
        return step.good.events[step.verb]
    if not effect.designed:
        return PRINTED_FLOWS[full_id(effect)].key
    return f"{step.good.key}_{FLOW_WORDS[FLOW_KINDS[step.verb]]}_{full_id(effect)}"


def designed_effects(rules: Rules) -> list[Effect]:
    return [effect for effect in effects_of(rules).all if effect.designed]


def designed_flows(rules: Rules) -> list[Flow]:
    return list(dict.fromkeys(flow for each in designed_effects(rules) for flow in _flows(each)))


def _flows(effect: Effect) -> Iterator[Flow]:
    if effect.price:
        yield Flow(payments_for(effect), effect, GOODS[Thing.BERRYS], "sink")
    for step in effect.steps:
        if step.good and not step.good.events and (event := event_of(effect, step)):
            yield Flow(event, effect, step.good, FLOW_KINDS[step.verb])


@lru_cache(maxsize=256)
def event_keys(rules: Rules) -> tuple[str, ...]:
    """By number. Those of `Event` come first."""
    effects, designed = effects_of(rules), designed_effects(rules)
    keys = [event.key for event in Event]
    keys += map(spins_of, effects.faces + effects.secrets)
    keys += map(uses_of, designed)
    keys += [key for each in designed for step in each.steps if (key := event_of(each, step))]
    keys += map(offers_of, effects.options + effects.actions)
    keys += [*map(picks_of, effects.options), *map(payments_for, effects.actions)]
    keys += map(start_of, effects.counters)
    keys += [key for role in effects.roles for key in events_of_role(role)]
    return tuple(dict.fromkeys(keys))


def events_in_use(rules: Rules) -> tuple[str, ...]:
    """Without the kinds of event that these rules cannot have."""
    keys, effects = event_keys(rules), effects_of(rules)
    if effects.actions or effects.uses(*tuple(Verb)[Verb.ROLL :]):
        return keys
    if len(keys) > EVENTS or rules.hand_limit < MAX_CARDS or rules.time_up == TimeUp.LEADER:
        return keys[:FIRST_MECHANISM_EVENT] + keys[EVENTS:]
    return keys[:FIRST_EDITION_EVENT]
