"""A game as the replay page is given it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from simulator.narration.steps import Step
from simulator.records.people import Person
from simulator.rules.model import Rules


@dataclass(frozen=True)
class Advice:
    """A choice that `expert` finds clearly worse than another. The chances are the chooser's."""

    chosen: str  # in words, such as "buy a card"
    chosen_chance: float
    better: str
    better_chance: float


@dataclass(frozen=True)
class Moment:
    step: Step
    chances: Sequence[float] | None = None  # of winning, by seat, once the step is over
    advice: Advice | None = None  # on the choice that began the step


@dataclass(frozen=True)
class WatchedGame:
    rules: Rules
    seed: int
    number: int
    names: Sequence[str]  # by seat
    moments: Iterable[Moment]  # read once, as each holds a copy of the whole game
    title: str = ""  # such as "The longest game"
    doubts: Sequence[str] = ()  # about the expert
    people: Sequence[Person] = ()  # by seat, if ages or dexterity were given
