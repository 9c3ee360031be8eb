"""Each edition's figures beside the printed game's, for each kind of player."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Literal, NamedTuple

from reports.measures.judging import failed_to_learn, fit_to_judge, lengths_mislead, matters
from reports.measures.metrics import EDGE, Metric
from reports.measures.settling import change_is_settled, is_beyond_judging, is_narrow
from reports.measures.statistics import Estimate, difference, measure
from reports.measures.variants import arm_for, metrics_of, opinions_in, skill_arm
from reports.wording.captions import line_up
from simulator.records.tallies import Played
from vm_sim.commands.editions.options import PRINTED, EditionsRecord

# "open" looks harmless, but too few games were played to rule harm out.
Verdict = Literal["better", "worse", "perhaps worse", "open", ""]

EXPERT = "expert"
# The figures of a brief, each with the sign of a change for the worse.
WORSE = {
    "minutes": 1,
    "minutes_p95": 1,
    "unfinished": 1,
    "first_seat_edge": 1,
    "youngest_edge": 1,
    "seat_spread": 1,
    "comeback": -1,
    "dry_turns": 1,
    "droughts": 1,
    "hobbled": 1,
    "setbacks": 1,
    "shut_out": 1,
    "skill": -1,
}
# The champion knows only the printed game, so a change in its edge may be its own.
BY_CHAMPION: dict[Verdict, Verdict] = {"worse": "perhaps worse", "better": ""}


class Figure(NamedTuple):
    metric: Metric
    estimate: Estimate
    change: Estimate  # from the printed game
    matters: str
    verdict: Verdict
    misleads: bool  # it rests on finished games, and too many were not


@dataclass(frozen=True)
class Comparison:
    record: EditionsRecord
    main: str  # the bots whose figures are quoted
    # By bots, then by arm, then by metric.
    figures: Mapping[str, Mapping[str, Mapping[str, Figure]]]

    @property
    def arms(self) -> list[str]:
        return list(self.figures[self.main])

    def bots_for(self, metric: str) -> list[str]:
        """Those that a brief goes by, the quoted ones first. Only an expert knows every edition."""
        if metric == "skill":
            return [EXPERT if EXPERT in self.figures else self.main]
        return sorted(self.figures, key=lambda bots: bots != self.main)

    def quoted(self, arm: str, metric: str) -> Figure | None:
        return self.figures[self.bots_for(metric)[0]][arm].get(metric)


def compared(record: EditionsRecord) -> Comparison:
    main = line_up(record.settings.bots)
    arms = [PRINTED, *record.settings.options.by_arm]
    figures = {
        bots: {
            arm: {
                metric.name: _figure(metric, played.arms, arm)
                for metric in metrics_of(record)
                if not metric.own_arm or skill_arm(arm) in played.arms
            }
            for arm in arms
        }
        for bots, played in (opinions_in(record) or {main: record}).items()
    }
    return Comparison(record, main, figures)


def _figure(metric: Metric, arms: Mapping[str, Played], arm: str) -> Figure:
    sides = before, after = arm_for(metric, arms, PRINTED), arm_for(metric, arms, arm)
    estimate, misleads = measure(metric, after), metric.of_finished and lengths_mislead(after)
    if arm == PRINTED:
        return Figure(metric, estimate, Estimate(0, 0, 0), "no", "", misleads)
    change = difference(metric, before, after)
    verdict: Verdict = ""
    if metric.name in WORSE and isfinite(change.value) and not any(map(failed_to_learn, sides)):
        if metric.bounds == EDGE and not metric.own_arm:
            verdict = _verdict_on_edge(metric, measure(metric, before), estimate, *sides)
        else:
            verdict = _verdict(metric, change.scaled(WORSE[metric.name]), *sides)
        if metric.own_arm and after.arm.entrants[0].kind != EXPERT:
            verdict = BY_CHAMPION.get(verdict, verdict)
    return Figure(metric, estimate, change, matters(metric, change, *sides), verdict, misleads)


def is_known(metric: Metric, arms: Mapping[str, Played], arm: str) -> bool:
    """Whether more games are unlikely to change what the brief says of this figure."""
    sides = before, after = arm_for(metric, arms, PRINTED), arm_for(metric, arms, arm)
    if arm == PRINTED or is_beyond_judging(metric, *sides):
        return True
    if metric.bounds == EDGE and not metric.own_arm:
        edges = was, now = measure(metric, before), measure(metric, after)
        if _verdict_on_edge(metric, was, now, *sides) in ("open", "perhaps worse"):
            return all(is_narrow(edge, metric.matters) for edge in edges)
    return change_is_settled(metric, before, after)


def _verdict_on_edge(metric: Metric, before: Estimate, after: Estimate, *sides: Played) -> Verdict:
    """An edge is as bad to either side. One that becomes noticeable is worse, however narrowly."""

    def size(edge: Estimate) -> Estimate:
        return Estimate(abs(edge.value), max(edge.low, -edge.high, 0), max(-edge.low, edge.high))

    was, now = size(before), size(after)
    growth = Estimate(now.value - was.value, now.low - was.high, now.high - was.low)
    if growth.low > 0 and was.value <= metric.matters < now.low and fit_to_judge(metric, *sides):
        return "worse"
    return _verdict(metric, growth, *sides)


def _verdict(metric: Metric, harm: Estimate, *sides: Played) -> Verdict:
    answer = matters(metric, harm, *sides)
    if answer == "yes":
        # Whether shorter is better is for the designer to say.
        return "worse" if harm.value > 0 else "" if metric.is_length else "better"
    if answer == "no" or (harm.high <= metric.matters and fit_to_judge(metric, *sides)):
        return ""
    return "perhaps worse" if harm.value > metric.matters / 2 else "open"
