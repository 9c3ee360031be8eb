"""What a command that plays games must offer. `pipeline.steps` does the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from simulator.basics.errors import InputError
from simulator.basics.version import FORMAT
from simulator.records.arms import Arm, Entrant, lineup_arm
from simulator.records.record import Record, Settings
from simulator.rules.model import Rules
from vm_sim.pipeline.people import with_lineups_people

if TYPE_CHECKING:
    from simulator.running.runner import Runner

OptionsT = TypeVar("OptionsT")


class Lineup(Enum):
    """What a command makes of several bots."""

    SEATS = auto()  # one for each seat, which sets the player count
    ONE = auto()  # it refuses them
    ANY = auto()  # they are contenders: repeats stay apart, and the player count is left alone


@dataclass(frozen=True)
class Request:
    """The shared options that bear on results, parsed. None, or nothing, stands for "not given"."""

    games: int | None
    seed: int | None
    bots: tuple[Entrant, ...]
    changes: Mapping[str, object]  # what --set and --players say
    rules: Rules  # with those changes
    fixed_seats: bool | None
    keep_games: bool | None
    ages: tuple[float, ...] | None = None
    dexterity: tuple[float, ...] | None = None
    began_in_format: int = FORMAT  # of the run that is resumed


@dataclass(frozen=True)
class Option:
    """How one field of a command's options is read. None, or an empty tuple, is "not given"."""

    # Checks what was given, and returns it as JSON holds it, spelt in one way only.
    read: Callable[[Any, Request], Any]
    # For a new run, as `read` would return it. None leaves it to the field's own default.
    default: Any = None
    # If the option must be given, the message for when it is not. Resuming never needs it.
    required: str = ""
    # Where a value is too large to quote, the message for resuming with another one.
    changed: str = ""


@dataclass(frozen=True)
class Plan:
    """A command's games, ready to be played."""

    games: int  # in all
    # Must ask the runner for the same games whenever the settings are the same.
    play: Callable[["Runner"], Record]
    at_most: bool = False  # whether the command may stop sooner
    # Plays only what `play` begins with, for a terminal to show while slower games go on.
    first: Callable[["Runner"], Record] | None = None


def competent_bot(rules: Rules) -> Sequence[str]:
    from strategies.builtin import COMPETENT

    return [COMPETENT]


@dataclass(frozen=True)
class Experiment(Generic[OptionsT]):
    command: str  # its key in `records.commands.TYPES`
    # Refuses bad settings with InputError. It imports no Numba, pandas or matplotlib.
    plan: Callable[[Settings[OptionsT]], Plan]
    # A function is given the other settings.
    default_games: int | Callable[[Settings[OptionsT]], int] | None = None
    default_bots: Callable[[Rules], Sequence[str]] = competent_bot
    lineup: Lineup = Lineup.SEATS
    options: Mapping[str, Option] = field(default_factory=dict)
    # Without --games, `Settings.games` then stays None, and the plan decides when to stop.
    stops_early: bool = False
    second_opinions: bool = False  # whether it gives them, where the user names no bots
    main_bot: Callable[[OptionsT], str] | None = None  # in place of `default_bots`
    steered_by: str = ""  # the library, if any, whose version decides what a search tries


def users_lineup_arm(name: str, rules: Rules, settings: Settings) -> Arm:
    """The user's line-up under these rules, which may have another player count than theirs."""
    if len(settings.bots) not in (1, rules.players):
        raise InputError(
            f"--bots names a bot for each of {len(settings.bots)} seats, which cannot be "
            f"combined with players={rules.players}. Name one bot, to fill every seat."
        )
    arm = lineup_arm(name, rules, settings.bots, settings.fixed_seats)
    return with_lineups_people(arm, settings)
