"""What is to be learned. Its seed and its budget follow from the rules alone."""

import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from simulator.basics.errors import InputError
from simulator.basics.values import as_float
from simulator.basics.version import ENGINE_VERSION
from simulator.records.nets import Net
from simulator.rules.effect_tables import GROUPS
from simulator.rules.keys import EDITION, Value, differences
from simulator.rules.model import Rules
from strategies.builtin import BUILTINS
from strategies.builtin.versions import hash_of_builtin

# The budget counts tables judged, and not games, so that long games take no longer to learn.
USUAL_WORK = 100_000_000
LEAST_EFFORT, MOST_EFFORT = 0.001, 1_000
EFFORT_VARIABLE = "VM_SIM_EXPERT_EFFORT"

# Is told what the expert is doing, and the share of that which is done.
Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Lesson:
    rules: Rules
    start: Net | None = field(repr=False)  # None to start from nothing
    effort: float  # the budget, as a multiple of the usual one

    @cached_property
    def subject(self) -> dict[str, Value]:
        return rules_in_play(self.rules)

    @cached_property
    def seed(self) -> int:
        return int.from_bytes(_digest(self.subject)[:8])

    @property
    def work(self) -> int:
        return round(USUAL_WORK * self.effort)

    @property
    def start_digest(self) -> str:
        return self.start.digest if self.start else ""

    @cached_property
    def key(self) -> str:
        """Names all that the net and its exam depend on."""
        code = [ENGINE_VERSION, *map(hash_of_builtin, BUILTINS)]
        return _digest(self.subject, self.start_digest, float(self.effort), code).hex()[:20]

    def gave(self, net: Net) -> bool:
        mine = self.subject, self.start_digest, self.effort
        return net.exam is not None and (net.rules, net.start, net.effort) == mine


def rules_in_play(rules: Rules) -> dict[str, Value]:
    """How these rules differ from the defaults, leaving out names and the clock."""
    return {key: value for key, value in differences(Rules(), rules).items() if _bears_on_play(key)}


def _bears_on_play(key: str) -> bool:
    section, *rest = key.split(".")
    is_name = section in GROUPS and rest[-1] == "name"
    return not is_name and section not in (EDITION, "clock", "seconds_per_turn")


def read_effort(given: object, what: str) -> float:
    effort = as_float(given, what, typed=True)
    if not LEAST_EFFORT <= effort <= MOST_EFFORT:
        raise InputError(
            f"{what} is a multiple of the usual learning, from {LEAST_EFFORT} to "
            f"{MOST_EFFORT:,}, not {effort:g}."
        )
    return effort


def unasked_effort() -> float:
    """1, unless a test of the product has turned it down."""
    return read_effort(os.environ.get(EFFORT_VARIABLE) or 1, EFFORT_VARIABLE)


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()
