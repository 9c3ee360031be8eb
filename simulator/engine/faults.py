"""Asks a bot in plain Python, and says what it did wrong if it raises or chooses illegally."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import NoReturn

import numpy as np

from simulator.engine.bot_interface import Binding, BotError, Decider
from simulator.game.choices import Decision
from simulator.game.legal import is_legal
from simulator.game.state import View
from simulator.narration.choice_words import describe_choices
from simulator.native.calling import RAISED
from simulator.records.arms import Arm


@dataclass(slots=True)
class Question:
    """A decision that is put to a bot."""

    view: View
    bot: str
    binding: Binding
    arm: Arm
    game: int

    def put_to(self, deciders: Callable[[], Sequence[Decider]]) -> int:
        """The legal choice that the bot's plain-Python method makes."""
        try:
            choice = deciders()[self.view.decision](self.view)
        except (Exception, SystemExit) as error:
            self._fail(f"raised {type(error).__name__}: {error}", error)
        if type(choice) is not int and not isinstance(choice, Integral | np.bool_):
            self._fail(f"returned {choice!r:.60}, which is not a whole number", None)
        if not is_legal(self.view, int(choice)):
            self._fail(f"chose {choice}, which is not legal", None)
        return int(choice)

    def blame_compiled(self, choice: int) -> NoReturn:
        """For a fault of compiled code that the same bot does not repeat as plain Python."""
        outcome = "raised an error" if choice == RAISED else f"chose {choice}, which is not legal,"
        self._fail(f"{outcome} when compiled, though not as plain Python", None)

    def _fail(self, what: str, error: BaseException | None) -> NoReturn:
        view = self.view
        message = (
            f"The bot {self.bot} {what}.\n"
            f"  Where: {self.binding.locate(view.decision, error)}\n"
            f"  When: {Decision(view.decision).key}, in seat {view.seat + 1}, "
            f"turn {view.turn} of game {self.game}\n"
            f"  Legal choices: {describe_choices(view, self.arm.rules)}"
        )
        raise BotError(message, self.arm.name, self.game) from error
