"""What a command was asked, and what it played. Reports are built from this alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, cast

from typing_extensions import TypeVar

if TYPE_CHECKING:
    from simulator.records.arms import Entrant
    from simulator.records.tallies import Played
    from simulator.rules.model import Rules

# Each command has its own, which storage takes and gives as plain JSON. A bare
# Settings or Record stands for any command's.
OptionsT = TypeVar("OptionsT", covariant=True, default=object)
OutcomeT = TypeVar("OutcomeT", covariant=True, default=object)


@dataclass(frozen=True)
class NoOptions:
    """Of a command that has only the shared ones."""


@dataclass(frozen=True)
class Settings(Generic[OptionsT]):
    """All that decides a command's results. Workers, cluster and output do not."""

    command: str
    rules: Rules
    seed: int
    games: int | None  # for each run; None leaves it to the command
    bots: tuple[Entrant, ...]  # as the user listed them, or the command's default
    fixed_seats: bool = False
    keep_games: bool = False
    options: OptionsT = field(default_factory=lambda: cast(OptionsT, {}))
    # As the user listed them: one for each bot or seat, or none.
    ages: tuple[float, ...] = ()
    dexterity: tuple[float, ...] = ()
    # Whether other kinds of player join the command's default bot. None: there was no such choice.
    second_opinions: bool | None = False
    steered_by: str = ""  # the library of a search, with the version that it began on
    untallied: frozenset[str] = frozenset()  # tallies that this run does not keep

    @property
    def sees_dullness(self) -> bool:
        """A run from before these measures keeps the arms, questions and verdicts that it had."""
        return "empty_turns" not in self.untallied

    @property
    def traits(self) -> dict[str, tuple[float, ...]]:
        """Those of `ages` and `dexterity` that were given."""
        both = {"ages": self.ages, "dexterity": self.dexterity}
        return {name: values for name, values in both.items() if values}


@dataclass(frozen=True)
class Record(Generic[OptionsT, OutcomeT]):
    settings: Settings[OptionsT]
    arms: Mapping[str, Played]  # by the arm's name
    outcome: OutcomeT  # what the command decided or found as it went, beyond its tallies
