"""What a command that plays games must offer. `conducting.run_experiment` does the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from simulator.basics.errors import InputError
from simulator.records.arms import Arm, lineup_arm
from simulator.records.record import Record, Settings
from simulator.rules.model import Rules

if TYPE_CHECKING:
    from simulator.running.runner import Runner


class Lineup(Enum):
    """What a command makes of several bots."""

    SEATS = auto()  # one for each seat, which sets the player count
    ONE = auto()  # it refuses them
    ANY = auto()  # they are contenders: repeats stay apart, and the player count is left alone


@dataclass(frozen=True)
class Option:
    """One of a command's own options. None, or an empty tuple, stands for "not given"."""

    # Checks what was given, and returns it as JSON holds it, spelt in one way only.
    read: Callable[[Any, Rules], Any]
    default: Any = None  # as `read` would return it
    # If the option must be given, the message for when it is not. Resuming never needs it.
    required: str = ""


@dataclass(frozen=True)
class Plan:
    games: int  # in all
    at_most: bool = False  # whether the command may stop sooner


def competent_bot(rules: Rules) -> Sequence[str]:
    from strategies.builtin import COMPETENT

    return [COMPETENT]


@dataclass(frozen=True)
class Experiment:
    command: str
    # Refuses bad settings with InputError. It imports no Numba, pandas or matplotlib.
    plan: Callable[[Settings], Plan]
    # Must ask the runner for the same games whenever it has the same settings.
    play: Callable[[Settings, "Runner"], Record]
    # A function is given the other settings.
    default_games: int | Callable[[Settings], int] | None = None
    default_bots: Callable[[Rules], Sequence[str]] = competent_bot
    lineup: Lineup = Lineup.SEATS
    options: Mapping[str, Option] = field(default_factory=dict)


def users_lineup_arm(name: str, rules: Rules, settings: Settings) -> Arm:
    """The user's line-up under these rules, which may have another player count than theirs."""
    if len(settings.bots) not in (1, rules.players):
        raise InputError(
            f"--bots names a bot for each of {len(settings.bots)} seats, which cannot be "
            f"combined with players={rules.players}. Name one bot, to fill every seat."
        )
    return lineup_arm(name, rules, settings.bots, settings.fixed_seats)
