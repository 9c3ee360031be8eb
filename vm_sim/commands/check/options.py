"""What `bots check` hands to its report."""

from dataclasses import dataclass

from simulator.records.record import NoOptions, Record, Settings

STRENGTH = "your rules"
AGAIN = "again"  # the first deals of STRENGTH, played a second time


@dataclass(frozen=True)
class CheckOutcome:
    compiled: bool
    repeatable: bool
    games_per_second: float | None  # None if every game was found stored
    skipped: list[str]  # the trials that make no game with these rules
    tried_elsewhere: bool = False  # whether `repeatable` covers other processes


CheckSettings = Settings[NoOptions]
CheckRecord = Record[NoOptions, CheckOutcome]
