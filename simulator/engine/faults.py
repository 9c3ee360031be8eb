"""Asks a bot in plain Python, and says what it did wrong if it raises or chooses illegally."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NoReturn

import numpy as np

from simulator.basics.enums import GameEnum
from simulator.engine.bot_interface import Binding, BotError, Decider
from simulator.game.choices import Decision
from simulator.game.legal import is_legal
from simulator.game.state import View
from simulator.narration.choice_words import describe_choices
from simulator.native.calling import RAISED
from simulator.records.arms import Arm
from simulator.rules.pieces import Card, Crew

CARD_FIX = ". To play it, return play_action({0}) or attack_action({0}, seat)"
CREW_FIX = ". To launch it, return launch_action({0})"


def answers(kind: type, decision: int) -> bool:
    """Whether the members of one of the game's enums are choices in a decision."""
    return kind is Crew and decision in (Decision.GUESS, Decision.GIVE_UP, Decision.TAKE)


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
            self.blame_raising(error)
        return self.checked(choice)

    def checked(self, choice: Any) -> int:
        if not isinstance(choice, int | Integral | np.bool_):
            self._fail(f"returned {choice!r:.60}, which is not a whole number", None)
        if isinstance(choice, GameEnum) and not answers(type(choice), self.view.decision):
            name, decision = f"{type(choice).__name__}.{choice.name}", Decision(self.view.decision)
            fix = CARD_FIX.format(name) if isinstance(choice, Card) else ""
            fix = CREW_FIX.format(name) if isinstance(choice, Crew) else fix
            fix *= decision == Decision.PREPARE
            self._fail(f"returned {name}, which is no choice in {decision.key}{fix}", None)
        if not is_legal(self.view, int(choice)):
            self._fail(f"chose {choice}, which is not legal", None)
        return int(choice)

    def blame_raising(self, error: BaseException) -> NoReturn:
        self._fail(f"raised {type(error).__name__}: {error}", error)

    def slow(self, seconds: float, limit: float) -> str:
        fate = f"The run stops after {limit:g}" if limit < math.inf else "Ctrl-C stops the run"
        return f"{self._told(f'has been in one decision for {seconds:g} seconds', None)}\n  {fate}."

    def stuck(self, limit: float, halted: BaseException | None) -> BotError:
        message = self._told(f"was stuck in one decision for {limit:g} seconds", halted)
        fix = "Look for a loop that never ends. If the bot is only slow, give --decision-limit 0."
        return BotError(f"{message}\n{fix}", self.arm.name, self.game)

    def plain_binding(self, choice: int) -> Binding:
        """After a fault of compiled code that the same bot does not repeat as plain Python."""
        outcome = "raised an error" if choice == RAISED else f"chose {choice}, which is not legal,"
        return self.binding.as_plain_python() or self._fail(
            f"{outcome} when compiled, though not as plain Python", None
        )

    def _fail(self, what: str, error: BaseException | None) -> NoReturn:
        choices = describe_choices(self.view, self.arm.rules)
        message = f"{self._told(what, error)}\n  Legal choices: {choices}"
        raise BotError(message, self.arm.name, self.game) from error

    def _told(self, what: str, error: BaseException | None) -> str:
        view = self.view
        return (
            f"The bot {self.bot} {what}.\n"
            f"  Where: {self.binding.locate(view.decision, error)}\n"
            f"  When: {Decision(view.decision).key}, in seat {view.seat + 1}, "
            f"turn {view.turn} of game {self.game}"
        )
