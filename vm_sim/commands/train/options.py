"""What `bots train` hands to its report."""

from dataclasses import dataclass

from simulator.records.record import Record, Settings


@dataclass(frozen=True)
class TrainOptions:
    vary: dict[str, tuple[float, float] | None]  # by parameter; None is its usual range
    generations: int
    candidates: int
    step: float


@dataclass(frozen=True)
class TrainOutcome:
    start: list[str]  # the starting bot's final arm against each opponent
    trained: list[str]  # and the trained bot's
    scores: list[list[float]]  # each candidate's win rate, by generation
    ranges: dict[str, tuple[int | float, int | float]]  # what was searched, by parameter
    files: dict[str, str]  # the trained bot, as the text of each file by its name


TrainSettings = Settings[TrainOptions]
TrainRecord = Record[TrainOptions, TrainOutcome]
