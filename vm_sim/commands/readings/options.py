"""What `readings` hands to its report."""

from dataclasses import dataclass
from typing import NamedTuple

from reports.measures.variants import VariantsOutcome, variant_arm
from simulator.records.record import Record, Settings
from simulator.rules.keys import Value

PICKING = "picking-the-best-style"


def styles_arm(variant: str) -> str:
    return f"{variant}+styles"


class Reading(NamedTuple):
    key: str
    value: Value

    @property
    def arm(self) -> str:
        return variant_arm({self.key: self.value})


@dataclass(frozen=True)
class ReadingsOptions:
    threshold: dict[str, float]  # the lines that were moved, such as "minutes.watch"


@dataclass(frozen=True)
class ReadingsOutcome(VariantsOutcome):
    best_style: int  # its place among the entrants of each arm of styles
    variants: list[Reading]


ReadingsSettings = Settings[ReadingsOptions]
ReadingsRecord = Record[ReadingsOptions, ReadingsOutcome]
