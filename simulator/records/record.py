"""What a command was asked, and what it played. Reports are built from this alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from simulator.basics.version import FORMAT
from simulator.records.arms import Entrant
from simulator.records.tallies import Played
from simulator.rules.model import Rules


@dataclass(frozen=True)
class Settings:
    """All that decides a command's results. Workers, cluster and output do not."""

    command: str
    rules: Rules
    seed: int
    games: int | None  # for each run; None leaves it to the command
    bots: tuple[Entrant, ...]  # as the user listed them, or the command's default
    fixed_seats: bool = False
    keep_games: bool = False
    # The command's own options, checked, as JSON holds them.
    options: Mapping[str, Any] = field(default_factory=dict)
    # The run format that the run began in. A resumed run keeps it, to be planned as it was then.
    began_in_format: int = FORMAT


@dataclass(frozen=True)
class Record:
    settings: Settings
    arms: Mapping[str, Played]  # by the arm's name
    # What the command decided as it went, as JSON holds it.
    notes: Mapping[str, Any] = field(default_factory=dict)
