"""What the simulator needs of a bot. The strategies package provides it."""

from collections.abc import Callable, Sequence
from typing import Protocol, runtime_checkable

from simulator.basics.errors import RunError
from simulator.game.choices import Decision
from simulator.game.state import View
from simulator.records.arms import Entrant
from simulator.records.tallies import Tallies

MEMORY_WORDS = 8_192
DECISION_SECONDS = 60.0  # after which a bot counts as stuck
DECISION_NAMES = [decision.key for decision in Decision]

Decider = Callable[[View], int]


class Binding(Protocol):
    """An entrant made ready to play."""

    @property
    def functions(self) -> Sequence[int]:
        """For each Decision, the address of compiled code; empty for a plain-Python bot."""

    @property
    def memory(self) -> bytes:
        """The bot's `self` as a game begins. Its first word is for the bot's random stream."""

    @property
    def inherited(self) -> Sequence[int]:
        """For a plain-Python bot: the address of each decision that it leaves alone, or else 0."""

    def as_plain_python(self) -> "Binding | None":
        """For compiled code that raised where Python does not. None if it may not take over."""

    def deciders(self, memory: bytes) -> Sequence[Decider]:
        """For each Decision, the plain-Python method of a new bot with this memory."""

    def locate(self, decision: int, error: BaseException | None) -> str:
        """The file and line at which a decision raised, or else where it is written."""


class Onlooker(Protocol):
    """Follows one thread's games. The driver calls `function(notes, workspace)`, by address."""

    function: int
    notes: int

    def take_tallies(self) -> Tallies:
        """Those of the games since they were last taken."""


@runtime_checkable
class LooksOn(Protocol):
    """The binding of a bot that can judge the chances of winning."""

    def onlooker(self) -> Onlooker: ...


Binder = Callable[[Entrant], Binding]


class BotError(RunError):
    """A bot raised, or chose illegally. The arguments are plain, so that it survives pickling."""

    def __init__(self, message: str, arm: str, game: int) -> None:
        super().__init__(message, arm, game)
        self.message, self.arm, self.game = message, arm, game

    def __str__(self) -> str:
        return self.message
