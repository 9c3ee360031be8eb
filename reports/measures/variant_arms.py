"""What the commands that try other rules share. A variant is one version of the rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from simulator.basics.values import escaped
from simulator.records.record import Record
from simulator.rules.keys import Value, spelt

# The arms of the user's own rules, and of the rules that they are set against.
IN_FORCE = "in-force"
BEFORE, AFTER = "before", "after"


class KeyValues(NamedTuple):
    key: str
    values: list[Value]


@dataclass(frozen=True)
class VariantsOutcome:
    metrics: list[str]  # those that the arms kept tallies for


VariantsRecord = Record[object, VariantsOutcome]


def written(value: Value) -> str:
    """A value as --set takes it."""
    return escaped(value) if isinstance(value, str) else spelt(value).replace(", ", ",")


def variant_arm(changes: Mapping[str, Value]) -> str:
    """The arm of the user's line-up under these changes to the rules in force."""
    return ", ".join(f"{key}={written(value)}" for key, value in changes.items()) or IN_FORCE


def skill_arm(variant: str) -> str:
    return f"{variant}+skill"
