"""What `playtests` hands to its report."""

from dataclasses import dataclass

from simulator.records.playtests import Playtests
from simulator.records.record import Record, Settings


@dataclass(frozen=True)
class PlaytestsOptions:
    file: Playtests  # as it was read, so that the run needs the file no more


@dataclass(frozen=True)
class PlaytestsOutcome:
    endings: list[str]  # the one in force comes first


def arm_name(ending: str, players: int) -> str:
    return f"{ending}, {players} players"


PlaytestsSettings = Settings[PlaytestsOptions]
PlaytestsRecord = Record[PlaytestsOptions, PlaytestsOutcome]
