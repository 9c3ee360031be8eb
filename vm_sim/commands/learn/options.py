"""What `bots learn` hands to its report."""

from dataclasses import dataclass

from simulator.records.record import Record, Settings

EXPERTS, USUAL = "experts", "allrounders"  # the arms in which one bot fills the table


@dataclass(frozen=True)
class LearnOptions:
    effort: float | None = None  # None learns as `--bots expert` does
    from_nothing: bool = False


@dataclass(frozen=True)
class LearnOutcome:
    against: list[str]  # the arms of a lone expert
    # For EXPERTS and USUAL, the launches made from 0, 1, 2... cells from the ship, in some games.
    launches: dict[str, list[int]]


LearnSettings = Settings[LearnOptions]
LearnRecord = Record[LearnOptions, LearnOutcome]
