"""What `tune` hands to its report."""

from dataclasses import dataclass
from typing import NamedTuple

from simulator.records.commands.rule_variants import KeyValues, VariantsOutcome
from simulator.records.record import Record, Settings


class TargetRange(NamedTuple):
    metric: str
    low: float
    high: float


@dataclass(frozen=True)
class TuneOptions:
    target: list[TargetRange]
    vary: list[KeyValues] | None = None


@dataclass(frozen=True)
class TuneOutcome(VariantsOutcome):
    targets: list[tuple[float, float]]  # the low and high of each of `metrics`
    keys: list[str]  # those that could move
    at_limit: list[str]  # those that the pick has at an end of their range
    candidates: int
    search_games: int


TuneSettings = Settings[TuneOptions]
TuneRecord = Record[TuneOptions, TuneOutcome]
