"""Whether more games could still change what a designer is told. Light to import."""

from collections.abc import Iterable, Sequence
from math import isnan

from reports.measures.judging import lengths_mislead
from reports.measures.metrics import Metric
from reports.measures.statistics import CONFIDENCE, Estimate, bonferroni, difference, measure
from reports.measures.thresholds import LEGIBLE, NARROW
from simulator.records.tallies import Played


def is_narrow(estimate: Estimate, noticeable: float, share: float = NARROW) -> bool:
    return estimate.high - estimate.low <= 2 * share * noticeable


def is_settled(
    estimate: Estimate, lines: Iterable[float], noticeable: float, share: float = NARROW
) -> bool:
    """Whether it is clear of every line at which a verdict changes, or else narrow enough."""
    if not estimate.has_interval:
        return isnan(estimate.value)
    is_clear = not any(estimate.low <= line <= estimate.high for line in lines)
    return is_clear or is_narrow(estimate, noticeable, share)


def is_beyond_judging(metric: Metric, *arms: Played) -> bool:
    """No number of games mends a figure that unfinished ones distort."""
    return metric.of_finished and any(map(lengths_mislead, arms))


def change_is_settled(
    metric: Metric,
    before: Played,
    after: Played,
    confidence: float = CONFIDENCE,
    share: float = NARROW,
) -> bool:
    """Whether it is known if players would notice."""
    if is_beyond_judging(metric, before, after):
        return True
    change = difference(metric, before, after, confidence)
    share = LEGIBLE if metric.own_arm else share
    return is_settled(change, (-metric.matters, metric.matters), metric.matters, share)


def curve_is_settled(metric: Metric, points: Sequence[Played]) -> bool:
    """Whether each point can be read, and it is known if the lowest and highest differ enough."""
    measured = [
        (measure(metric, each), each) for each in points if not is_beyond_judging(metric, each)
    ]
    sound = sorted(
        (each for each in measured if not isnan(each[0].value)), key=lambda e: e[0].value
    )
    if not all(is_narrow(found, metric.matters, LEGIBLE) for found, _ in sound):
        return False
    pairs = len(sound) * (len(sound) - 1) // 2
    return not pairs or change_is_settled(metric, sound[0][1], sound[-1][1], bonferroni(pairs))
