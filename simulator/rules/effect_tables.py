"""The tables that hold effects: where they stand, their fields, and the printed game's own."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from simulator.rules.effects import When
from simulator.rules.pieces import MAX_CARD_KINDS, MAX_FACES, MAX_HOUSE_RULES, Card

# One effect as it is written: its fields and its own numbers.
Table = Mapping[str, Any]


class Steps:
    """The kind of a key that holds a list of steps."""


class Field(NamedTuple):
    kind: type
    about: str
    example: str


# In the order in which they are printed. Any other field is a number.
FIELDS = {
    "name": Field(str, "What reports call it", 'name = "Tribute"'),
    "when": Field(str, "When it happens", 'when = "turn start"'),
    "if": Field(str, "A condition on you", 'if = "berrys < 3"'),
    "target": Field(str, "Whom it is aimed at", 'target = "leader"'),
    "target_if": Field(str, "A condition on each opponent", 'target_if = "berrys > 0"'),
    "mirror": Field(bool, "Whether a Mirror can answer it", "mirror = false"),
    "do": Field(Steps, "Its steps, in order", 'do = ["you gain 2 berrys"]'),
}


def _attack(condition: str, step: str) -> Table:
    return {"target": "chosen", "target_if": condition, "do": (step,)}


# Cards are in the order of `Card`, and faces in that of `Face`.
PRINTED_CARDS: dict[str, Table] = {
    "storm": _attack("storm == 0", "target gains storm"),
    "steal_berrys": _attack("berrys > 0", "you steal {rewards.theft} berrys"),
    "steal_crew": _attack("crew > 0", "you steal 1 crew"),
    "steal_meat": _attack("meat > 0", "you steal 1 meat"),
    "recruit": {"if": "obtained < {crew.kinds}", "do": ("you gain 1 crew",)},
    "earthquake": {"when": "drawn", "do": ("earthquake",)},
    "voucher": {"do": ("you gain {rewards.voucher} berrys",)},
    "mirror": {"do": ()},  # The engine itself knows what a Mirror does.
    "current": _attack("current == 0", "target gains current"),
}
PRINTED_FACES: dict[str, Table] = {
    "berrys": {"do": ("you gain {rewards.berrys} berrys",)},
    "bones": {"do": ()},
    "cards": {"do": ("you gain {rewards.cards} cards",)},
    "flag": {"do": ("you gain 1 crew",)},
    "fruit": {"do": ("you turn the island",)},
    "ship": {"do": ("ship moves 1",)},
    "kuro": {"do": ("you fight",)},
}


class Group(NamedTuple):
    """One of the three places where an effect can stand."""

    name: str
    noun: str
    most: int
    printed: Mapping[str, Table]
    whens: tuple[When, ...]
    weights: str = ""  # the section whose keys say how often each comes up

    def usual_name(self, id: str) -> str:
        if self is CARDS and id in self.printed:
            return Card[id.upper()].label
        return id.replace("_", " ").strip().capitalize() or id


CARDS = Group("cards", "card", MAX_CARD_KINDS, PRINTED_CARDS, (When.PLAYED, When.DRAWN), "deck")
FACES = Group("faces", "face", MAX_FACES, PRINTED_FACES, (When.SPUN,), "wheel")
HOUSE = Group(
    "house", "house rule", MAX_HOUSE_RULES, {}, tuple(w for w in When if w >= When.GAME_START)
)
GROUPS = {group.name: group for group in (CARDS, FACES, HOUSE)}
WEIGHED = {group.weights: group for group in (CARDS, FACES)}


def tables_in(settings: Mapping[str, Any], group: Group) -> dict[str, dict[str, Any]]:
    """The group's tables among these dotted keys, by ID from a to z."""
    tables: dict[str, dict[str, Any]] = {}
    for key, value in settings.items():
        if key.startswith(f"{group.name}."):
            _, id, field = key.split(".")
            tables.setdefault(id, {})[field] = value
    return dict(sorted(tables.items()))
