"""The audit's questions. Each is one module here, whose QUESTION plans its games and judges them.

Stored audits hold the names of questions and of arms, so neither may change. An answer looks its
arms up by what they are for, and a stored audit may lack one that was added since. An audit from
before `Settings.sees_dullness` is put a module's EARLIER question if it has one, or none for None.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple, TypeVar

from reports.charts.chart import Chart
from reports.contents import Table
from reports.measures.findings import Finding, judged, metric_finding
from reports.measures.metrics import WINS_ONLY
from reports.measures.statistics import UNKNOWN, Estimate
from reports.measures.thresholds import Threshold
from reports.measures.units import Unit
from reports.measures.variants import LEVELS
from reports.wording.captions import footer
from simulator.basics.errors import InputError
from simulator.records.arms import Arm, Entrant, Handicap, one_against
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from simulator.running.early_stopping import Sized
from strategies.builtin import COMPETENT
from strategies.loading.entrants import builtin
from vm_sim.pipeline.lineup import users_lineup_arm, with_people
from vm_sim.pipeline.opinions import EXPERT_DEALS

Key = TypeVar("Key")

MAIN_ARM = "table"
NO_EXPERT = "The expert was not asked, as no game finished or an effect loops."
UNLEARNED = "The expert failed to learn these rules, so its games cannot tell."


def table_of(name: str, rules: Rules, bot: Entrant) -> Arm:
    """The bot in every seat. Entrant 0 moves round the seats, as the control of each handicap."""
    return one_against(name, rules, bot.handicapped(f"{bot.name} (control)", Handicap()), bot)


def among_equals(settings: Settings) -> Settings:
    """Only the question `people` is put to an audit's family. The others need players alike."""
    if len(settings.bots) == 1 or not settings.sees_dullness:
        return settings
    return replace(settings, bots=(builtin(COMPETENT),), ages=(), dexterity=())


class Run(NamedTuple):
    """An arm that a question needs, and how much of it."""

    arm: Arm
    split: int = 1  # it plays one of this many parts of --games
    most: int | None = None  # deals, whatever --games says
    opinions: tuple[str, ...] = ()  # the bots that may play it again
    is_family: bool = False  # whether the user's own line-up takes the seats

    @staticmethod
    def main(rules: Rules, bot: Entrant) -> Run:
        return Run(replace(table_of(MAIN_ARM, rules, bot), counts_gains=True), opinions=LEVELS)

    @staticmethod
    def alone(name: str, rules: Rules, lone: str, others: str, split: int = 1) -> Run:
        arm = one_against(name, rules, builtin(lone), builtin(others))
        return Run(replace(arm, keep=WINS_ONLY), split)

    @staticmethod
    def handicapped(name: str, rules: Rules, bot: Entrant, handicap: Handicap) -> Run:
        """The games of the main arm, but for one player's handicap."""
        lone = bot.handicapped(f"{bot.name} ({name})", handicap)
        return Run(replace(one_against(name, rules, lone, bot), keep=WINS_ONLY), opinions=LEVELS)

    @staticmethod
    def with_expert(arm: Arm) -> Run:
        return Run(arm, most=EXPERT_DEALS)

    def sized(self, settings: Settings, games: int) -> Sized:
        deals = -(-games // self.split)
        if self.is_family:
            family = users_lineup_arm(self.arm.name, self.arm.rules, settings)
            return replace(family, counts_gains=True), deals
        return with_people(self.arm, among_equals(settings)), min(deals, self.most or deals)


@dataclass(frozen=True)
class Evidence:
    record: Record
    thresholds: Mapping[str, Threshold]

    @property
    def rules(self) -> Rules:
        return self.record.settings.rules

    @property
    def sees_dullness(self) -> bool:
        return self.record.settings.sees_dullness

    @property
    def main_arm(self) -> Played:
        return self.record.arms[MAIN_ARM]

    @property
    def in_every_seat(self) -> str:
        return f"{among_equals(self.record.settings).bots[0].name} in every seat"

    def arms(self, name: str, keys: Iterable[Key]) -> dict[Key, Played]:
        """Each key's arm, if it was played. `name` has a place for the key, as in "blank-{}"."""
        played = self.record.arms
        return {key: played[name.format(key)] for key in keys if name.format(key) in played}

    def finding(self, metric: str, arm: Played | None = None, stands: bool = True) -> Finding:
        """A metric against its own threshold, in the main arm unless another is given."""
        return metric_finding(metric, arm or self.main_arm, self.thresholds, stands=stands)

    def judged(
        self, figure: str, found: Estimate, unit: Unit, by: str, *arms: Played, stands: bool = False
    ) -> Finding:
        """`by` names the threshold, and the finding."""
        return judged(figure, found, unit, self.thresholds[by], *arms, stands=stands).named(by)

    def unmeasured(self, figure: str, unit: Unit, by: str, why: str = NO_EXPERT) -> Finding:
        return self.judged(figure, UNKNOWN, unit, by).withheld(why)

    def footer(self, *arms: Played, key: str = "", bots: str = "") -> str:
        """For a chart of these arms. `key` says how to read it."""
        credit = footer(self.record, sum(played.games for played in arms))
        return "\n".join(filter(None, [key, f"{bots or self.in_every_seat} · {credit}"]))


@dataclass(frozen=True)
class Answer:
    finding: Finding  # the one that gives the verdict
    sentence: str
    text: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    figures: Sequence[Finding] = ()  # those that other bots are asked for, each with its `metric`
    other_findings: Sequence[Finding] = ()  # any more that the verdict was the worst of
    bots: str = ""  # whose games it rests on, if not the main bot's

    @property
    def findings(self) -> list[Finding]:
        return [self.finding, *self.figures, *self.other_findings]


@dataclass(frozen=True)
class Question:
    place: int  # on the page: the lowest comes first
    title: str  # of its section
    asks: str
    thresholds: tuple[str, ...]  # the names of those that it judges by
    answer: Callable[[Evidence], Answer]
    runs: Callable[[Rules, Entrant], Iterable[Run]] = lambda rules, bot: [Run.main(rules, bot)]
    needs_expert: bool = False  # so that it is answered last


def all_questions(sees_dullness: bool = True) -> dict[str, Question]:
    """By the name that --only takes, which is the module's, in the page's order."""
    found = {}
    for name in (module.name for module in iter_modules(__path__)):
        module = import_module(f"{__name__}.{name}")
        earlier = getattr(module, "EARLIER", module.QUESTION)
        if each := module.QUESTION if sees_dullness else earlier:
            found[name] = each
    return dict(sorted(found.items(), key=lambda item: item[1].place))


def questions_named(names: Collection[str], settings: Settings) -> dict[str, Question]:
    """The questions of a stored audit, which another version may have made."""
    known = all_questions(settings.sees_dullness)
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"This version of vm-sim does not know the question {unknown[0][:100]!r}. "
            "Use the version that made this audit."
        )
    return {name: known[name] for name in names}


def runs_for(names: Iterable[str], settings: Settings) -> list[Run]:
    """Questions that ask for an arm of one name share its games."""
    asked, bot = questions_named([*names], settings).values(), among_equals(settings).bots[0]
    runs = (run for each in asked for run in each.runs(settings.rules, bot))
    return list({run.arm.name: run for run in runs}.values())
