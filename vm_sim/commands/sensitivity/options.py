"""What `sensitivity` hands to its report."""

from dataclasses import dataclass
from typing import NamedTuple

from reports.measures.variants import VariantsOutcome
from simulator.records.record import Record, Settings

Number = int | float  # a whole number stays one, as keys are shown as they are written


class Span(NamedTuple):
    key: str
    low: Number | None = None  # None leaves the ends to the command
    high: Number | None = None


@dataclass(frozen=True)
class SensitivityOptions:
    vary: list[Span] | None = None
    metric: list[str] | None = None


@dataclass(frozen=True)
class Move:
    key: str
    ends: tuple[Number, Number]  # its low and high
    arms: tuple[str, str]  # at each end


@dataclass(frozen=True)
class SensitivityOutcome(VariantsOutcome):
    moves: list[Move]
    skipped: dict[str, str]  # why, by key


SensitivitySettings = Settings[SensitivityOptions]
SensitivityRecord = Record[SensitivityOptions, SensitivityOutcome]
