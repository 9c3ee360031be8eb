"""An edition's tables: where they stand, their fields, and the printed game's own."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from simulator.rules import pieces
from simulator.rules.effects import Effect, When
from simulator.rules.pieces import MAX_AMOUNT, MAX_CARD_KINDS, MAX_FACES, MAX_SECRETS, Card

# One effect as it is written: its fields and its own numbers.
Table = Mapping[str, Any]


class Steps:
    """The kind of a key that holds a list of steps."""


class Field(NamedTuple):
    kind: type
    about: str
    example: str
    default: int | None = None  # It is written into each table that leaves it out.
    high: int = MAX_AMOUNT


# In the order in which they are printed. Any other field of an effect is a number of its own.
FIELDS = {
    "name": Field(str, "What reports call it", 'name = "Tribute"'),
    "text": Field(str, "The designer's own wording", 'text = "Take {amount} Berrys."'),
    "name_fr": Field(str, "Its name in a French kit or brief", 'name_fr = "Tribut"'),
    "text_fr": Field(str, "Its wording there", 'text_fr = "Prenez {amount} Berrys."'),
    "when": Field(str, "When it happens", 'when = "turn start"'),
    "if": Field(str, "A condition on you", 'if = "berrys < 3"'),
    "target": Field(str, "Whom it is aimed at", 'target = "leader"'),
    "target_if": Field(str, "A condition on each opponent", 'target_if = "berrys > 0"'),
    "mirror": Field(bool, "Whether a Mirror can answer it", "mirror = false"),
    "do": Field(Steps, "Its steps, in order", 'do = ["you gain 2 berrys"]'),
}
ACTION_FIELDS = FIELDS | {
    "price": Field(int, "Berrys for each use", "price = 2", default=0),
    "per_turn": Field(int, "Uses in a turn", "per_turn = 2", default=1, high=pieces.MAX_USES),
}
WORDING = ("name", "text", "name_fr", "text_fr")  # They change no game.
ROLE_FIELDS = {name: FIELDS[name] for name in WORDING}
OPTION_FIELDS = ROLE_FIELDS | {name: FIELDS[name] for name in ("if", "do")}
COUNTER_FIELDS = ROLE_FIELDS | {
    "start": Field(int, "How many there are at set-up", "start = 1", default=0),
    "max": Field(int, "The most that can be held", "max = 9", default=MAX_AMOUNT),
    "shared": Field(bool, "Whether it is one for the whole table", "shared = true", default=False),
}


def _attack(condition: str, step: str) -> Table:
    return {"target": "chosen", "target_if": condition, "do": (step,)}


# Cards are in the order of `Card`, and secrets in that of `Secret`.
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
PRINTED_SECRETS: dict[str, Table] = {id: PRINTED_FACES[id] for id in ("berrys", "cards", "kuro")}
PRINTED_SECRETS["meat"] = {"do": ("you gain {rewards.meat} meat",)}


class Group(NamedTuple):
    """One kind of table."""

    name: str
    noun: str
    most: int
    whens: tuple[When, ...] = ()  # none, if its tables are no effects
    fields: Mapping[str, Field] = FIELDS
    printed: Mapping[str, Table] = {}
    weights: str = ""  # the section whose keys say how often each comes up
    usual_weight: float = 0  # of a new one

    @property
    def one(self) -> str:
        return f"{'an' if self.noun[0] in 'ao' else 'a'} {self.noun}"

    def usual_name(self, id: str) -> str:
        if self is CARDS and id in self.printed:
            return Card[id.upper()].label
        words = id.replace("_", " ").strip() or id
        return words if self is COUNTERS else words.capitalize()


CARDS = Group(
    "cards", "card", MAX_CARD_KINDS, (When.PLAYED, When.DRAWN), FIELDS, PRINTED_CARDS, "deck", 4
)
FACES = Group("faces", "face", MAX_FACES, (When.SPUN,), FIELDS, PRINTED_FACES, "wheel", 1.0)
HOUSE = Group("house", "house rule", pieces.MAX_HOUSE_RULES, tuple(When)[When.GAME_START :])
OPTIONS = Group("options", "option", pieces.MAX_OPTIONS, (When.CALLED,), OPTION_FIELDS)
ACTIONS = Group("actions", "action", pieces.MAX_ACTION_KINDS, (When.USED,), ACTION_FIELDS)
SECRETS = Group(
    "secrets", "secret", MAX_SECRETS, (When.TURNED,), FIELDS, PRINTED_SECRETS, "islands", 1
)
COUNTERS = Group("counters", "counter", pieces.MAX_COUNTERS, fields=COUNTER_FIELDS)
ROLES = Group("roles", "role", pieces.MAX_ROLES, fields=ROLE_FIELDS)
EFFECT_GROUPS = {group.name: group for group in (CARDS, FACES, HOUSE, OPTIONS, ACTIONS, SECRETS)}
GROUPS = EFFECT_GROUPS | {group.name: group for group in (COUNTERS, ROLES)}
WEIGHED = {group.weights: group for group in GROUPS.values() if group.weights}


def group_of(effect: Effect) -> Group:
    return next(group for group in GROUPS.values() if effect.when in group.whens)


def path_of(effect: Effect) -> str:
    """Its table's heading."""
    return f"{group_of(effect).name}.{effect.id}"


def tables_in(settings: Mapping[str, Any], group: Group) -> dict[str, dict[str, Any]]:
    """The group's tables among these dotted keys, by ID from a to z."""
    tables: dict[str, dict[str, Any]] = {}
    for key, value in settings.items():
        if key.startswith(f"{group.name}."):
            _, id, field = key.split(".")
            tables.setdefault(id, {})[field] = value
    return dict(sorted(tables.items()))
