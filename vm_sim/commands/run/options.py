"""What `run` hands to its report."""

from dataclasses import dataclass

from reports.wording.replays import NotableGame
from simulator.records.record import NoOptions, Record, Settings

ARM = "run"


@dataclass(frozen=True)
class RunOutcome:
    replays: tuple[NotableGame, ...] = ()  # known only if the games were kept


RunSettings = Settings[NoOptions]
RunRecord = Record[NoOptions, RunOutcome]
