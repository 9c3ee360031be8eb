"""What the runner needs for bots that learn. The strategies package provides it."""

from typing import Protocol

from simulator.records.arms import Arm
from simulator.records.nets import Net
from simulator.rules.model import Rules


class Coaching(Protocol):
    def ready(self, arm: Arm) -> Arm:
        """The arm, with each expert holding a net for its rules."""

    def train(self, rules: Rules, effort: float | None, from_nothing: bool) -> Net:
        """A net that is learned on demand."""
