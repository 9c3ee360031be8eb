"""What `sweep` hands to its report."""

from dataclasses import dataclass
from itertools import product

from reports.measures.variants import KeyValues, VariantsOutcome, variant_arm
from simulator.records.record import Record, Settings
from simulator.rules.keys import Value


@dataclass(frozen=True)
class SweepOptions:
    vary: list[KeyValues]
    metric: list[str] | None = None

    @property
    def points(self) -> dict[str, dict[str, Value]]:
        """The changes at each point, by the name of its arm."""
        axes = dict(self.vary)
        points = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
        return {variant_arm(point): point for point in points}


SweepSettings = Settings[SweepOptions]
SweepRecord = Record[SweepOptions, VariantsOutcome]
