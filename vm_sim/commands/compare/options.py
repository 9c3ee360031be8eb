"""What `compare` hands to its report."""

from dataclasses import dataclass

from simulator.records.record import NoOptions, Record, Settings

RANKING = "compare"


def alone_arm(lone: int, others: int) -> str:
    """One bot among copies of another, each by its place in the list of bots."""
    return f"{lone + 1} among {others + 1}"


@dataclass(frozen=True)
class CompareOutcome:
    looks: list[int]  # the counts of games at which the ranking could have stopped


CompareSettings = Settings[NoOptions]
CompareRecord = Record[NoOptions, CompareOutcome]
