"""Whether a change of rules has made a seat's or an age's edge noticeable. Light to import."""

from reports.measures.metrics import Metric
from reports.measures.statistics import Estimate

# An interval this narrow, as a share of the noticeable edge, gets no benefit of the doubt.
SHARP = 0.5


def _sizes(edge: Estimate) -> tuple[float, float]:
    """The least and the most that it may be, whatever its sign."""
    return max(edge.low, -edge.high, 0), max(-edge.low, edge.high)


def is_fair(metric: Metric, edge: Estimate) -> bool:
    return edge.has_interval and _sizes(edge)[1] <= metric.matters


def is_clearly_less_fair(metric: Metric, before: Estimate, after: Estimate) -> bool:
    """An edge that was noticeable already must have grown."""
    if not (before.has_interval and after.has_interval):
        return False
    return _sizes(after)[0] > max(metric.matters, _sizes(before)[1])


def is_too_near_unfair(metric: Metric, before: Estimate, after: Estimate) -> bool:
    """The rules were shown to be fair, and as many games cannot show it any more."""
    is_sharp = after.high - after.low <= SHARP * metric.matters
    return is_fair(metric, before) and is_sharp and not is_fair(metric, after)
