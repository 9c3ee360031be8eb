"""What `tune` hands to its report."""

from dataclasses import dataclass
from typing import NamedTuple

from reports.measures.variants import AFTER, KeyValues, VariantsOutcome
from simulator.records.record import Record, Settings

# Unless the user says otherwise, none of these may become noticeable.
EDGES = ("first_seat_edge", "youngest_edge", "seat_spread")
# The audit's questions that also stand for tune's own checks, in --allow.
FAIRNESS, EXPLOITS = "turn_order", "exploits"


class TargetRange(NamedTuple):
    metric: str
    low: float
    high: float


@dataclass(frozen=True)
class TuneOptions:
    target: list[TargetRange]
    vary: list[KeyValues] | None = None
    for_players: list[int] | None = None
    allow: list[str] | None = None  # questions of the audit on which no pick is dropped


class Worsened(NamedTuple):
    """A verdict of the audit, under the rules in force and under a pick."""

    question: str
    bot: str
    before: str
    after: str
    sentence: str


@dataclass(frozen=True)
class Pick:
    lever: str  # the key that does most to meet the targets; empty if none moves
    # By bot, the arms of its own table: under the rules in force, and under the pick.
    tables: dict[str, tuple[str, str]]
    worsened: list[Worsened]
    faults: list[str]  # of the checks that it failed and was kept all the same, in sentences


class Dropped(NamedTuple):
    changes: str  # as KEY=VALUE, KEY=VALUE
    check: str  # what --allow calls it
    why: str


@dataclass(frozen=True)
class TuneOutcome(VariantsOutcome):
    targets: list[tuple[float, float]]  # the low and high of each of `metrics`
    keys: list[str]  # those that could move
    at_limit: list[str]  # those that the first pick has at an end of their range
    candidates: int
    search_games: int
    # With no picks, the arm AFTER has rules that were not checked: those in force, those that
    # never finish, or the one pick of a run of format 1.
    picks: tuple[Pick, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    guarded: tuple[str, ...] = ()  # of EDGES
    unfair: int = 0  # candidates that were on target, but for one of those edges


TuneSettings = Settings[TuneOptions]
TuneRecord = Record[TuneOptions, TuneOutcome]


def pick_arm(number: int) -> str:
    """Picks count from 1."""
    return AFTER if number == 1 else f"pick-{number}"


def target_counts(settings: TuneSettings) -> list[int | None]:
    """The player counts at which the targets must hold. None is the count in force."""
    counts = settings.options.for_players or [settings.rules.players]
    return [None if count == settings.rules.players else count for count in counts]


def at_count(arm: str, players: int | None) -> str:
    return arm if players is None else f"{arm}+players-{players}"
