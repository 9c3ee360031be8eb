"""What is played: rules, who sits where, and under what handicap. Plain data, with no code.

A new field must reach storage/encoding.py, and only when it is in use, so that stored runs keep
their fingerprints.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import permutations
from typing import Any, Literal

from simulator.records.nets import Net
from simulator.rules.model import Rules

MAX_ENTRANTS = 100

# The entrant in each seat, by its place in `Arm.entrants`.
Seating = tuple[int, ...]
Parameter = bool | int | float


@dataclass(frozen=True)
class Person:
    age: float = 0.0  # equal ages are put in a random order in each game
    dexterity: float = 1.0


@dataclass(frozen=True)
class People:
    """Who sits where in an arm. Each seating gives every seat's place in `persons`."""

    persons: tuple[Person, ...]
    seatings: tuple[tuple[int, ...], ...]
    games_per_seating: int = 1

    def seated(self, game: int) -> list[Person]:
        seating = self.seatings[game // self.games_per_seating % len(self.seatings)]
        return [self.persons[place] for place in seating]


@dataclass(frozen=True)
class Handicap:
    forbidden: tuple[str, ...] = ()  # "buy_card", "attack"
    blank_cards: tuple[str, ...] = ()  # IDs of cards: they go under the deck as they are drawn
    at_random: tuple[str, ...] = ()  # keys of Decision: they are made by lot
    never: tuple[str, ...] = ()  # cards and actions, as in "actions.hire", that it does not play
    always: tuple[str, ...] = ()  # such actions that it uses rather than stop preparing
    picks: tuple[str, ...] = ()  # IDs of options: of just these, it picks the first if it can

    def stored(self) -> dict[str, tuple[str, ...]]:
        first = ("forbidden", "blank_cards", "at_random")
        return {name: value for name, value in asdict(self).items() if value or name in first}


@dataclass(frozen=True)
class Entrant:
    """A bot with its parameters, as tables name it."""

    name: str
    # "live" is a class from a script or notebook, which only that process can play.
    origin: Literal["builtin", "file", "live"]
    kind: str  # the built-in's name, or the class's
    parameters: Mapping[str, Parameter]  # all of them, defaults too
    source_hash: str
    path: str = ""  # of a Python file
    source: str = ""  # of a Python file, as it was when the run began
    handicap: Handicap = Handicap()
    # An expert's, once it has one. It is large, so it is stored apart and known by its digest.
    net: Net | None = None
    live_class: type | None = field(default=None, compare=False, repr=False)
    live_digest: str = field(default="", compare=False, repr=False)  # of all that it reached
    # Of a Python file: the text of each helper in its folder, and the hash of other files read.
    helpers: dict[str, str] = field(default_factory=dict, repr=False)
    files_read: dict[str, str] = field(default_factory=dict)

    def identity(self) -> list[Any]:
        """All that bears on how this entrant plays."""
        parts = [self.kind, dict(self.parameters), self.source_hash, self.handicap.stored()]
        return [*parts, *self.files().items(), *([self.net.digest] if self.net else [])]

    def files(self) -> dict[str, dict[str, str]]:
        """Its `helpers` and `files_read`, if it has any."""
        both = {"helpers": self.helpers, "files_read": self.files_read}
        return {name: files for name, files in both.items() if files}

    def handicapped(self, name: str, handicap: Handicap) -> "Entrant":
        return replace(self, name=name, handicap=handicap)


@dataclass(frozen=True)
class Arm:
    """Game k plays deal k // games_per_deal, in seating k % len(seatings)."""

    name: str  # unique within a command; `replay --arm` takes it
    rules: Rules
    entrants: tuple[Entrant, ...]
    seatings: tuple[Seating, ...]
    games_per_deal: int = 1
    # The tallies to keep, where a command needs few of them. None keeps all.
    keep: frozenset[str] | None = None
    people: People | None = None  # without them, ages are drawn by lot and dexterity is 1
    # Whether entrant 0, an expert, also tallies the chances of winning, whatever `keep` says.
    followed: bool = False
    counts_gains: bool = False  # whether it has GAIN_TALLIES, even if `keep` names none

    def __post_init__(self) -> None:
        seats = {len(seating) for seating in self.seatings}
        seated = {entrant for seating in self.seatings for entrant in seating}
        if seats != {self.rules.players} or seated != set(range(len(self.entrants))):
            raise ValueError(f"the seatings of {self.name} do not fit its players and entrants")
        if len(self.entrants) > MAX_ENTRANTS:
            raise ValueError(f"{self.name} has more than {MAX_ENTRANTS} entrants")

    @property
    def is_told_by_bot(self) -> bool:
        """Whether only their bots tell the players apart, as they change seats and have no ages."""
        return not self.people and len(self.seatings) > 1

    @property
    def player_places(self) -> list[int]:
        """Where each player of the line-up is tallied. Twins share a place."""
        return list(self.seatings[0] if self.is_told_by_bot else range(self.rules.players))

    def seating_of(self, game: int) -> Seating:
        return self.seatings[game % len(self.seatings)]


def rotations(seating: Seating) -> tuple[Seating, ...]:
    return tuple(seating[-shift:] + seating[:-shift] for shift in range(len(seating)))


def all_seatings(seating: Seating) -> tuple[Seating, ...]:
    """Every distinct order, rotations together, so that a short run is fair to all seats too."""
    orders = (rotated for order in permutations(seating) for rotated in rotations(order))
    return tuple(dict.fromkeys(orders))


def lineup_arm(name: str, rules: Rules, bots: Sequence[Entrant], fixed_seats: bool = False) -> Arm:
    """One bot in every seat, or one bot for each seat. A bot listed twice is one entrant."""
    entrants = {bot.name: bot for bot in bots}
    seated = [*bots] * rules.players if len(bots) == 1 else bots
    seating = tuple(list(entrants).index(bot.name) for bot in seated)
    seatings = (seating,) if fixed_seats else all_seatings(seating)
    return Arm(name, rules, tuple(entrants.values()), seatings)


def one_against(name: str, rules: Rules, lone: Entrant, others: Entrant) -> Arm:
    """Entrant 0 at a table of entrant 1, moving on one seat with each deal."""
    return Arm(name, rules, (lone, others), rotations((0,) + (1,) * (rules.players - 1)))
