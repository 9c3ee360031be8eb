"""Puts names to the entries of an event log. All of it is vectorised."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.game import events
from simulator.game.announcing import FIRST_FATE, WINS
from simulator.game.choices import SHIP
from simulator.game.events import Event, Fate, designed_effects, designed_flows, event_keys
from simulator.game.packed import EFFECTS, numbered_effects
from simulator.narration.words import crew_names, goal_name
from simulator.rules.edition import effects_of
from simulator.rules.model import Rules
from simulator.rules.pieces import CREW_NAMES, MAX_CREW

Array = NDArray[Any]

NONE = -1
KINDS = WINS + 1
DETAILS = max(EFFECTS, SHIP + 1, 1 << MAX_CREW)  # every detail but a number is below this

HAND_OVERS = (Event.TOKENS_FORFEITED, Event.TOKENS_STOLEN, Event.TOKENS_GIVEN)
FIGHT_ENDS = (Event.FIGHTS_WON, Event.FIGHTS_LOST)
TOKENS = (Event.TOKENS_DRAWN, Event.TOKENS_RETURNED, Event.TOKENS_DISCARDED, Event.TOKENS_BOARDED)
SETS_OF_TOKENS = (Event.LAUNCHES, Event.HITS, Event.TOKENS_SUNK)
ATTACKS = (Event.ATTACKS, Event.ATTACKS_CANCELLED)
TRANSFERS = (Event.BERRYS_STOLEN, Event.MEAT_STOLEN, Event.CARDS_PASSED)
SEATS = (Event.FIGHTS, Event.SWAPS, *ATTACKS, *TRANSFERS)
AT_SEA = (Event.TURNS_AT_SEA, Event.FURTHER_SAILINGS_AT_SEA)
NUMBERS = (Event.SPINS, Event.ROLLS, Event.FURTHER_SAILINGS)
NAMED_EFFECTS = [Event.EFFECTS_CUT_SHORT, Event.ACTIONS_USED, Event.ACTIONS_MIRRORED]


class Words(NamedTuple):
    """A column of words, each as its place in a list, or NONE."""

    places: Array
    words: Sequence[str]


class EventNames:
    def __init__(self, rules: Rules) -> None:
        effects, keys = effects_of(rules), event_keys(rules)
        fates = {FIRST_FATE + fate: f"cards_{fate.key}" for fate in Fate}
        kinds = dict(enumerate(keys)) | fates | {WINS: "wins"}
        self.events = list(kinds.values())
        self._event_of = np.zeros(KINDS, np.int32)
        self._event_of[list(kinds)] = range(len(kinds))

        self._words: dict[str, int] = {}
        self._detail_of = np.full((KINDS, DETAILS), NONE, np.int32)
        islands = range(effects.island_count)
        self._name([Event.EXPLORATIONS, *AT_SEA], map(goal_name, islands))
        self._name(AT_SEA, [goal_name(SHIP)], SHIP)
        self._name([*TOKENS, *HAND_OVERS, *FIGHT_ENDS], CREW_NAMES[: rules.crew.kinds])
        self._name(SETS_OF_TOKENS, map(crew_names, range(1, 1 << rules.crew.kinds)), 1)
        self._name([*fates, Event.CARDS_DISCARDED], (card.name for card in effects.cards))
        for number, effect in numbered_effects(effects).items():
            self._detail_of[NAMED_EFFECTS, number] = self._place_of(effect.name)
        sources = [(events.spins_of(face), face) for face in effects.faces]
        sources += [(events.spins_of(each), each) for each in effects.secrets if each.designed]
        sources += [(events.offers_of(each), each) for each in effects.options + effects.actions]
        sources += [(events.picks_of(option), option) for option in effects.options]
        sources += [(events.uses_of(effect), effect) for effect in designed_effects(rules)]
        sources += [(flow.event, flow.effect) for flow in designed_flows(rules)]
        for key, effect in sources:
            self._detail_of[keys.index(key)] = self._place_of(effect.name)

        passed = [flow.event for flow in designed_flows(rules) if flow.kind == "transfer"]
        self._detail_is_seat = np.isin(range(KINDS), [*SEATS, *map(keys.index, passed)])
        self._detail_is_number = np.isin(range(KINDS), NUMBERS)
        with_rival = [*HAND_OVERS, *FIGHT_ENDS, FIRST_FATE + Fate.MIRRORED, Event.ACTIONS_MIRRORED]
        self._has_other = self._detail_is_seat | np.isin(range(KINDS), with_rival)

    def _place_of(self, word: str) -> int:
        return self._words.setdefault(word, len(self._words))

    def _name(self, kinds: Iterable[int], names: Iterable[str], first: int = 0) -> None:
        places = [self._place_of(name) for name in names]
        self._detail_of[list(kinds), first : first + len(places)] = places

    def columns(self, entries: Array) -> tuple[Words, Words, Array]:
        """For an array of `Entry`: the event, its detail, and the other seat or NONE."""
        kinds, details = entries["kind"].astype(np.intp), entries["detail"]
        places = self._detail_of.take(kinds * DETAILS + np.minimum(details, DETAILS - 1))
        attacks = np.flatnonzero(kinds == Event.ATTACKS)
        spins = np.flatnonzero(self._detail_is_number.take(kinds))
        places[attacks] = self._detail_of[Event.ACTIONS_USED, entries["card"][attacks]]
        steps, which = np.unique(details[spins], return_inverse=True)
        places[spins] = np.array([self._place_of(str(each)) for each in steps], np.int32)[which]

        others, rows = np.full(len(entries), NONE, np.int32), self._has_other.take(kinds).nonzero()
        is_seat = self._detail_is_seat[kinds[rows]]
        others[rows] = np.where(is_seat, details[rows], entries["rival"][rows])
        names = Words(self._event_of.take(kinds), self.events)
        return names, Words(places, list(self._words)), others
