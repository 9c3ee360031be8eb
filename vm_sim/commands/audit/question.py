"""What a question is. Adding one is adding a module that defines QUESTION to `questions/`.

The games that it rests on are planned in `vm_sim.commands.audit.runs`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from reports.charts.chart import Chart
from reports.measures.thresholds import Threshold
from reports.wording.captions import footer
from simulator.basics.errors import InputError
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from vm_sim.commands.audit import questions
from vm_sim.commands.audit.checks import Check
from vm_sim.commands.audit.options import MAIN_ARM, AuditRecord

if TYPE_CHECKING:
    from reports.contents import Table


@dataclass(frozen=True)
class Evidence:
    record: AuditRecord
    thresholds: Mapping[str, Threshold]

    @property
    def rules(self) -> Rules:
        return self.record.settings.rules

    @property
    def main_arm(self) -> Played:
        return self.record.arms[MAIN_ARM]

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
    figures: Sequence[Check] = ()  # every check of the main bot's games, each with its `metric`
    other_checks: Sequence[Check] = ()  # any more that the verdict was the worst of


@dataclass(frozen=True)
class Question:
    place: int  # on the page: the lowest comes first
    title: str  # of its section
    asks: str
    thresholds: tuple[str, ...]  # the names of those that it judges by
    answer: Callable[[Evidence], Answer]
    needs_expert: bool = False  # so that it is answered last


def all_questions() -> dict[str, Question]:
    """By the name that --only takes, which is the module's, in the page's order."""
    names = [module.name for module in iter_modules(questions.__path__)]
    found = {name: import_module(f"{questions.__name__}.{name}").QUESTION for name in names}
    return dict(sorted(found.items(), key=lambda item: item[1].place))


def questions_named(names: Iterable[str]) -> dict[str, Question]:
    """The questions of a stored audit, which another version may have made."""
    known = all_questions()
    try:
        return {name: known[name] for name in names}
    except KeyError as unknown:
        raise InputError(
            f"This version of vm-sim does not know the question {unknown.args[0][:100]!r}. "
            "Use the version that made this audit."
        ) from None
