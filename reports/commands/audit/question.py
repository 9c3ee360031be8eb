"""What a question is. Adding one is adding a module that defines QUESTION to `questions/`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, NamedTuple

from reports.charts.chart import Chart
from reports.commands.audit import questions
from reports.commands.audit.checks import Check
from reports.measures.metrics import WINS_ONLY
from reports.measures.thresholds import Threshold
from reports.wording.captions import footer
from simulator.records.arms import Arm, Entrant, Handicap, one_against
from simulator.records.record import Record
from simulator.records.tallies import Played
from simulator.rules.model import Rules

if TYPE_CHECKING:
    from reports.contents.table import Table

TABLE = "table"


class Run(NamedTuple):
    """Questions that ask for an arm of one name share its games."""

    arm: Arm
    split: int = 1  # it plays one of this many parts of --games


@dataclass(frozen=True)
class Cast:
    """What a question makes its runs from. Reports load no bot, so the command hands them in."""

    rules: Rules
    bot: Entrant  # the one that --bots names, or the default
    builtin: Callable[[str], Entrant]
    styles: Sequence[str]
    competent: str

    def table(self) -> Run:
        """The bot in every seat. Entrant 0 moves round the seats, as each handicap's control."""
        twin = self.bot.handicapped(f"{self.bot.name} (control)", Handicap())
        return Run(one_against(TABLE, self.rules, twin, self.bot))

    def alone(self, name: str, lone: Entrant, others: Entrant, split: int = 1) -> Run:
        return Run(replace(one_against(name, self.rules, lone, others), keep=WINS_ONLY), split)

    def handicapped(self, name: str, handicap: Handicap) -> Run:
        """The games of `table`, but for one player's handicap."""
        return self.alone(
            name, self.bot.handicapped(f"{self.bot.name} ({name})", handicap), self.bot
        )


@dataclass(frozen=True)
class Evidence:
    record: Record
    thresholds: Mapping[str, Threshold]

    @property
    def rules(self) -> Rules:
        return self.record.settings.rules

    @property
    def table(self) -> Played:
        return self.record.arms[TABLE]

    @property
    def in_every_seat(self) -> str:
        return f"{self.record.settings.bots[0].name} in every seat"

    def arms(self, prefix: str) -> dict[str, Played]:
        """The arms whose names start so, by the rest of the name."""
        named = self.record.arms.items()
        return {name.removeprefix(prefix): arm for name, arm in named if name.startswith(prefix)}

    def footer(self, *arms: Played, key: str = "", bots: str = "") -> str:
        """For a chart of these arms. `key` says how to read it."""
        credit = footer(self.record, sum(played.games for played in arms))
        return "\n".join(filter(None, [key, f"{bots or self.in_every_seat} · {credit}"]))


@dataclass(frozen=True)
class Answer:
    check: Check  # the one that gives the verdict
    sentence: str
    bots: str  # whose games it rests on
    text: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()


@dataclass(frozen=True)
class Question:
    place: int  # on the page: the lowest comes first
    title: str  # of its section
    asks: str
    thresholds: tuple[str, ...]  # the names of those that it judges by
    runs: Callable[[Cast], Iterable[Run]]
    answer: Callable[[Evidence], Answer]


def all_questions() -> dict[str, Question]:
    """By the name that --only takes, which is the module's, in the page's order."""
    names = [module.name for module in iter_modules(questions.__path__)]
    found = {name: import_module(f"{questions.__name__}.{name}").QUESTION for name in names}
    return dict(sorted(found.items(), key=lambda item: item[1].place))
