"""What `diff` hands to its report."""

from dataclasses import dataclass

from reports.measures.variants import VariantsOutcome
from simulator.records.record import Record, Settings
from simulator.rules.keys import Value


@dataclass(frozen=True)
class DiffOptions:
    change: dict[str, Value] | None = None
    against: dict[str, Value] | None = None  # where that file departs from the rules in force


DiffSettings = Settings[DiffOptions]
DiffRecord = Record[DiffOptions, VariantsOutcome]
