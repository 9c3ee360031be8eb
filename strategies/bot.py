"""The class that every bot extends."""

from dataclasses import dataclass
from typing import ClassVar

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

    Annotated fields (int, float or bool, with a default) are parameters. Those whose name starts
    with an underscore are memory, which may also be a list, and is reset for each game.
    """

    name: ClassVar[str]  # for tables; by default the class's name
    luck: Stream  # this bot's own random stream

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
