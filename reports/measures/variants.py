"""The arms that try other rules or other players, and what those players say. Light to import.

A variant is one version of the rules. A second opinion is an arm played again by another kind of
player. An arm's stored name is made here from what it is for, and looked up: never taken apart.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reports.measures.metrics import METRICS, Metric
from reports.measures.statistics import Estimate
from reports.measures.units import Unit
from simulator.basics.values import escaped
from simulator.records.record import OptionsT, OutcomeT, Record, Settings
from simulator.records.tallies import Played
from simulator.rules.keys import Value, spelt

Arms = Mapping[str, Played]

# The arms of the user's own rules, and of the rules that they are set against.
IN_FORCE = "in-force"
BEFORE, AFTER = "before", "after"

# A weak player, a fair one and a strong one.
LEVELS = ("child", "allrounder", "expert")
# Where there are too many rules to learn: a bot with other habits, as it saves for gear first.
OTHER_HABITS = ("gunner",)
WEAKEST_FIRST = ("child", "allrounder", "gunner", "expert")
DEPENDS = "depends on the players"

# A summary says these once, in minutes.
SAME_AS_MINUTES = ("turns", "rounds")
MAIN_METRICS = ("minutes", "first_seat_edge", "youngest_edge", "comeback")


class KeyValues(NamedTuple):
    key: str
    values: list[Value]


@dataclass(frozen=True)
class VariantsOutcome:
    metrics: list[str]  # those that the arms kept tallies for


VariantsRecord = Record[object, VariantsOutcome]


def written(value: Value) -> str:
    """A value as --set takes it."""
    return escaped(value) if isinstance(value, str) else spelt(value).replace(", ", ",")


def variant_arm(changes: Mapping[str, Value]) -> str:
    """The arm of the user's line-up under these changes to the rules in force."""
    return ", ".join(f"{key}={written(value)}" for key, value in changes.items()) or IN_FORCE


def skill_arm(variant: str) -> str:
    return f"{variant}+skill"


def thinking_arm(variant: str, style: str) -> str:
    return f"{variant}+expert-among-{style}"


def opinion_arm(arm: str, bot: str) -> str:
    return f"{arm}@{bot}"


def arm_for(metric: Metric, arms: Arms, variant: str) -> Played:
    """The arm that measures this metric under a variant."""
    return arms[skill_arm(variant) if metric.own_arm else variant]


def first_opinion(record: Record[OptionsT, OutcomeT]) -> Record[OptionsT, OutcomeT]:
    """Without the second opinions."""
    again = {opinion_arm(name, bot) for name in record.arms for bot in WEAKEST_FIRST}
    return replace(record, arms={name: a for name, a in record.arms.items() if name not in again})


def opinions_in(record: Record[OptionsT, OutcomeT]) -> dict[str, Record[OptionsT, OutcomeT]]:
    """What each kind of player played, as if it were the only one. The main bot is among them.

    So a report can put the same questions to each. Without second opinions, there are none.
    """
    found = {}
    for bot in WEAKEST_FIRST:
        again = {name: record.arms.get(opinion_arm(name, bot)) for name in record.arms}
        if arms := {name: played for name, played in again.items() if played}:
            seated = replace(next(iter(arms.values())).arm.entrants[-1], name=bot)
            found[bot] = Record(replace(record.settings, bots=(seated,)), arms, record.outcome)
        elif bot == record.settings.bots[0].name:
            found[bot] = first_opinion(record)
    return found if len(found) > 1 else {}


def most_wins(played: Played) -> int:
    """The entrant with the highest win rate."""
    wins, seats = (played.tallies[name].sum(axis=0) for name in ("bot_wins", "bot_seats"))
    return int((wins / seats.clip(min=1)).argmax())


def metrics_of(record: VariantsRecord) -> list[Metric]:
    return [METRICS[name] for name in record.outcome.metrics]


def bots_keep_seats(settings: Settings) -> bool:
    """With different players in fixed seats, a seat's wins cannot be told from its player's."""
    traits = ([bot.name for bot in settings.bots], settings.ages, settings.dexterity)
    return settings.fixed_seats and any(len(set(values)) > 1 for values in traits)


def clearly_differ(estimates: Collection[Estimate], lines: Iterable[float]) -> bool:
    """Whether one whole interval lies above a line, and another below it.

    If the true figures are equal, both intervals must miss, on opposite sides. For three 95%
    intervals and a figure right on the line, that is a chance of 6 × 0.025², or under 1 in 200.
    """
    return any(
        any(each.low > line for each in estimates) and any(each.high < line for each in estimates)
        for line in lines
    )


@dataclass(frozen=True)
class Opinions:
    metric: str  # as a table names it
    label: str
    unit: Unit
    by_bot: Mapping[str, Estimate]
    lines: Collection[float]  # where the verdict changes
    unfit: Collection[str] = ()  # bots whose games cannot be judged by: see `Change.is_fit`
    where: Mapping[str, str] = field(default_factory=dict)  # more columns, such as the key
    verdicts: Mapping[str, str] = field(default_factory=dict)  # by bot, where each has one

    @property
    def sound(self) -> dict[str, Estimate]:
        by_bot = self.by_bot.items()
        return {bot: each for bot, each in by_bot if each.has_interval and bot not in self.unfit}

    @property
    def depends(self) -> bool:
        return clearly_differ(self.sound.values(), self.lines)


def bots_in(figures: Iterable[Opinions]) -> list[str]:
    """In the order of the figure that most bots have."""
    fullest_first = sorted(figures, key=lambda figure: -len(figure.by_bot))
    return list(dict.fromkeys(bot for figure in fullest_first for bot in figure.by_bot))
