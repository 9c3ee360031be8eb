"""When games are fit to judge by, and whether an edge has become unfair. Light to import."""

from reports.measures.metrics import Metric
from reports.measures.statistics import Estimate
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import finished_games, total
from simulator.records.tallies import Played
from simulator.rules.model import Ending

UNFINISHED_LIMIT = THRESHOLDS["unfinished"].problem
# In a smaller run, the one interval in twenty that misses would read as a huge effect.
FEWEST_TO_JUDGE = 200
# An interval this narrow, as a share of the noticeable edge, gets no benefit of the doubt.
SHARP = 0.5


def unfinished_games(played: Played) -> int:
    return total(played, "unfinished") if "unfinished" in played.tallies else 0


def lengths_mislead(played: Played) -> bool:
    """Lengths cover finished games, so they say little once many games are not."""
    return unfinished_games(played) > UNFINISHED_LIMIT * played.games


def failed_to_learn(played: Played) -> bool:
    """Whether an expert at this table failed the exam that follows its learning."""
    return any(bot.net and bot.net.exam and bot.net.exam.failed for bot in played.arm.entrants)


def too_few(*arms: Played) -> bool:
    return any(finished_games(played) < FEWEST_TO_JUDGE for played in arms)


def fit_to_judge(metric: Metric, *arms: Played) -> bool:
    """Unfinished games distort whatever rests on finished ones."""
    return not metric.of_finished or not (any(map(lengths_mislead, arms)) or too_few(*arms))


def tells_of_frustration(name: str, *arms: Played) -> bool:
    """Under an ending of the edition's own, a player with no crew may be doing well."""
    return name != "shut_out" or all(each.arm.rules.ending != Ending.OWN for each in arms)


def is_fair(metric: Metric, edge: Estimate) -> bool:
    return edge.has_interval and edge.size.high <= metric.matters


def is_clearly_less_fair(metric: Metric, before: Estimate, after: Estimate) -> bool:
    """An edge that was noticeable already must have grown."""
    if not (before.has_interval and after.has_interval):
        return False
    return after.size.low > max(metric.matters, before.size.high)


def is_too_near_unfair(metric: Metric, before: Estimate, after: Estimate) -> bool:
    """The rules were shown to be fair, and as many games cannot show it any more."""
    is_sharp = after.high - after.low <= SHARP * metric.matters
    return is_fair(metric, before) and is_sharp and not is_fair(metric, after)
