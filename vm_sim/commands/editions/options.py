"""What `editions` hands to its report."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reports.measures.variants import VariantsOutcome
from simulator.records.record import Record, Settings
from simulator.rules.keys import Value

PRINTED = "printed"  # the arm of the rules in force, which every edition is set against


class Edition(NamedTuple):
    name: str
    changes: dict[str, Value]  # where it departs from the rules in force


@dataclass(frozen=True)
class EditionsOptions:
    files: list[Edition] = field(default_factory=list)
    lang: str = "en"

    @property
    def by_arm(self) -> dict[str, Edition]:
        return {f"edition-{number}": each for number, each in enumerate(self.files, 1)}


EditionsSettings = Settings[EditionsOptions]
EditionsRecord = Record[EditionsOptions, VariantsOutcome]
