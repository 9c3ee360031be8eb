"""The class that every bot extends."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from simulator.game.state import View
from simulator.native.bits import first
from simulator.rules.luck import Stream
from strategies.baseline import baseline_action, most_plentiful, nearest_island, worth_taking


@dataclass(frozen=True)
class Between:
    """Marks a parameter with the values that it takes, and that training searches."""

    low: float
    high: float
    about: str = ""


class Bot:
    """Plays as `baseline` does, except in the decisions that a subclass overrides.

    Annotated fields and keyword arguments of `__init__` are parameters, if they are an int, a
    float or a bool and do not start with an underscore. Each seat gets a new bot for each game.
    """

    name: ClassVar[str]  # for tables; by default the class's name
    luck: Stream  # this bot's own random stream

    def __new__(cls, *given: Any, **named: Any) -> Self:
        bot = super().__new__(cls)
        if cls.__init__ is not Bot.__init__:  # Each game's bot is made with the same arguments.
            vars(bot)["__made_with__"] = given, named
        return bot

    def __init__(self, **parameters: float) -> None:
        vars(self).update(parameters)

    def prepare(self, view: View) -> int:
        """The next action, or STOP."""
        return baseline_action(view)

    def sail(self, view: View) -> int:
        """The goal after the spin: an open island, or SHIP."""
        return nearest_island(view)

    def guess(self, view: View) -> int:
        """The token that Kuro has drawn."""
        return most_plentiful(view, view.choices)

    def give_up(self, view: View) -> int:
        """Which of your tokens goes to Kuro, who is in seat `view.rival`."""
        return first(view.choices)

    def take(self, view: View) -> int:
        """Which token to take from seat `view.rival`."""
        return first(worth_taking(view))

    def mirror(self, view: View) -> bool:
        """Whether to turn `view.card` back on seat `view.rival`."""
        return True
