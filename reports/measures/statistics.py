"""Intervals: Wilson's for proportions, and one delete-a-batch jackknife for all the rest."""

from collections.abc import Callable, Collection
from math import isfinite, log, nan, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from reports.measures.metrics import EDGE, FEWEST_DEALS, RATE, Metric
from reports.measures.totals import Samples, Values, bot_rates, finished_games, lone_edge, lone_wins
from simulator.records.arms import Arm, Entrant
from simulator.records.tallies import BATCHES, Played
from simulator.rules.keys import differences
from simulator.rules.model import Ending, TimeUp

CONFIDENCE = 0.95
# These only name a game, or turn it into minutes.
OUTSIDE_PLAY = ("seconds_per_turn", "clock.", "edition")
ABOUT_GEAR = ("prices.launcher", "prices.meat", "launch.", "readings.miss", "readings.launcher")

Formula = Callable[..., Values]  # of a `Samples` for each arm


class Estimate(NamedTuple):
    """NaN stands for a value that is undefined, and for the ends of an interval not given."""

    value: float
    low: float = nan
    high: float = nan

    @property
    def has_interval(self) -> bool:
        return isfinite(self.low) and isfinite(self.high)

    @property
    def size(self) -> "Estimate":
        """Whatever its sign."""
        return Estimate(abs(self.value), max(self.low, -self.high, 0), max(-self.low, self.high))

    def scaled(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high)

    def shifted(self, amount: float) -> "Estimate":
        return Estimate(self.value + amount, self.low + amount, self.high + amount)

    def within(self, least: float, most: float) -> "Estimate":
        """With the interval cut to the values that are possible."""
        low, high = np.clip([self.low, self.high], least, most).tolist()
        return Estimate(self.value, low, high)


UNKNOWN = Estimate(nan)


def bonferroni(figures: int) -> float:
    """The confidence for each of several figures, so that all hold together."""
    return 1 - (1 - CONFIDENCE) / max(figures, 1)


def student_t(tail: float, freedom: int) -> float:
    """The value that Student's t exceeds with chance `tail` (Abramowitz and Stegun, 26.7.5)."""
    z = -NormalDist().inv_cdf(tail)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return float(sum(term / freedom**power for power, term in enumerate(terms)))


def wilson(
    successes: int, trials: int, confidence: float = CONFIDENCE, fewest: int = FEWEST_DEALS
) -> Estimate:
    rate = successes / trials if trials else nan
    if trials < fewest:
        return Estimate(rate)
    return _wilson(rate, trials, -NormalDist().inv_cdf((1 - confidence) / 2))


def rate_in(played: Played, count: int, trials: int, confidence: float = CONFIDENCE) -> Estimate:
    """Wilson's interval for a count in an arm, which may have stopped early."""
    return wilson(count, trials, 1 - (1 - confidence) * played.error_share)


def _wilson(rate: float, trials: float, z: float) -> Estimate:
    pull = z * z / trials
    centre = (rate + pull / 2) / (1 + pull)
    reach = sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull)
    low, high = centre - reach if rate > 0 else 0.0, centre + reach if rate < 1 else 1.0
    return Estimate(rate, low, high)


def bot_win_rate(played: Played, entrant: int, confidence: float = CONFIDENCE) -> Estimate:
    """Wins over appearances. Only one of a bot's k seats can win, so the game is the trial."""
    names = ("bot_wins", "bot_seats", "bot_games")
    wins, seats, games = (int(played.tallies[name][:, entrant].sum()) for name in names)
    arm = played.arm
    if not seats or len(arm.entrants) == 1:
        return Estimate(wins / seats if seats else nan)
    seats_held = {seating.count(entrant) for seating in arm.seatings} - {0}
    if arm.games_per_deal > 1 or len(seats_held) > 1:
        found = spread(lambda samples: bot_rates(samples)[:, entrant], played)
        rate = _as_rate(found, played.deals, confidence)
        if not rate.high > games / seats:
            return rate
        # So near the most that it can win, it is the share of its games that has a fair interval.
        found = found._replace(value=np.array(wins / games), error=found.error * seats / games)
        won = _as_rate(found, played.deals, confidence)
    else:
        won = rate_in(played, wins, games, confidence)
    return won.scaled(games / seats)._replace(value=wins / seats)


class Spread(NamedTuple):
    """What the jackknife found for a figure, or for an array of figures."""

    value: Values
    error: Values  # the standard error
    batches: int
    error_share: float = 1.0  # see `Played`

    def reach(self, tail: float) -> Values:
        """How far the truth may lie on one side, but for a chance of `tail`."""
        if self.batches < FEWEST_DEALS:
            return self.error * nan
        return self.error * student_t(tail * self.error_share, self.batches - 1)

    def safe_margin(self, tail: float, one_deal: float) -> Values:
        """The jackknife cannot see what never happened in the sample. So this also allows for the
        few deals of another kind that luck could have left out, each worth `one_deal`.
        """
        return np.maximum(self.reach(tail), -log(tail * self.error_share) * one_deal)

    def estimate(self, one_game: float = 0, confidence: float = CONFIDENCE) -> Estimate:
        """Of a single figure. `one_game` is how far one game could move it: see `safe_margin`."""
        value, reach = float(self.value), float(self.safe_margin((1 - confidence) / 2, one_game))
        return Estimate(value, value - reach, value + reach)


def spread(formula: Formula, *arms: Played) -> Spread:
    """The jackknife. `formula` may return an array per sample.

    The same batch is dropped from every arm, so luck that the arms share cancels.
    """
    used = np.flatnonzero(np.any([arm.tallies["games"] > 0 for arm in arms], axis=0))
    with np.errstate(divide="ignore", invalid="ignore"):
        samples = np.asarray(formula(*(Samples(arm, used) for arm in arms)), np.float64)
        error = np.sqrt((len(used) - 1) * (samples[1:] - samples[0]).var(axis=0))
    fewest = min(int(np.count_nonzero(arm.tallies["games"])) for arm in arms)
    return Spread(samples[0], error, fewest, min(arm.error_share for arm in arms))


def jackknife(formula: Formula, *arms: Played, confidence: float = CONFIDENCE) -> Estimate:
    """`spread` for a single figure, as an interval."""
    return spread(formula, *arms).estimate(confidence=confidence)


def edge_of_lone_bot(played: Played, confidence: float = CONFIDENCE) -> Estimate:
    """In a `one_against` arm: the lone bot's win rate, less the mean of all players'."""
    edge = spread(lone_edge, played).estimate(1 / played.games, confidence)
    return edge.within(*_possible_edges(played))


def least_edge(tables: Collection[Played], lone_bots: int = 1) -> Estimate:
    """Luck lowers the least of several edges, so its upper end allows for any being the least."""
    edges = [edge_of_lone_bot(played, bonferroni(lone_bots)) for played in tables]
    highs = [edge_of_lone_bot(each, bonferroni(lone_bots * len(tables))).high for each in tables]
    value, low, _ = np.min(edges, axis=0).tolist()
    return Estimate(value, low, float(np.min(highs)))


def _possible_edges(played: Played) -> tuple[float, float]:
    """From winning no game to winning all."""
    fair = 1 / played.arm.rules.players
    return -fair, 1 - fair


def loss_of_lone_bot(control: Played, bound: Played, confidence: float = CONFIDENCE) -> Estimate:
    """The win rate that a handicap costs its player, paired by deal."""
    found = spread(lambda free, hindered: lone_wins(free) - lone_wins(hindered), control, bound)
    return found.estimate(1 / min(control.games, bound.games), confidence).within(-1, 1)


def is_clearly_best(played: Played, best: int, *others: int) -> bool:
    """Of the entrants. Any of them might have come first by luck."""
    found = spread(lambda each: bot_rates(each)[:, [best]] - bot_rates(each)[:, others], played)
    return bool((found.value > found.reach((1 - bonferroni(len(others))) / 2)).all())


def jackknife_rate(formula: Formula, played: Played, confidence: float = CONFIDENCE) -> Estimate:
    """For a share, however rare: Wilson's interval, on the trials that its error is worth."""
    return _as_rate(spread(formula, played), played.deals, confidence)


def _as_rate(found: Spread, deals: int, confidence: float) -> Estimate:
    rate, error = float(found.value), float(found.error)
    if found.batches < FEWEST_DEALS or not isfinite(error):
        return Estimate(rate)
    tail = (1 - confidence) / 2 * found.error_share
    if not 0 < rate < 1 or not error:
        return _wilson(rate, deals, -NormalDist().inv_cdf(tail))
    t = student_t(tail, found.batches - 1)
    return _wilson(rate, rate * (1 - rate) / error**2, t)


def measure(metric: Metric, played: Played, confidence: float = CONFIDENCE) -> Estimate:
    if metric.name == "unfinished" and played.arm.rules.time_up == TimeUp.LEADER:
        return Estimate(0.0, 0.0, 0.0)  # The rules give every game a winner.
    found = spread(metric.formula, played)
    if _deals_behind(metric, played) < metric.fewest_games:
        return Estimate(float(found.value.max()))
    if metric.bounds == RATE and not found.value.ndim:
        return _as_rate(found, _deals_behind(metric, played), confidence)
    gaps = found._replace(value=found.value.reshape(-1, 1), error=found.error.reshape(-1, 1))
    if metric.bounds == EDGE:
        edge = _gap_between_largest(gaps, confidence, _one_deal(metric, played))
        return edge.within(*_possible_edges(played))
    return _gap_between_largest(gaps, confidence).within(*metric.bounds)


def difference(
    metric: Metric, before: Played, after: Played, confidence: float = CONFIDENCE
) -> Estimate:
    """After less before, paired by deal. It allows for deals that differ and were not played."""

    def gaps(old: Samples, new: Samples) -> Values:
        was, now = metric.formula(old), metric.formula(new)
        return now.reshape(len(now), -1, 1) - was.reshape(len(was), 1, -1)

    found = spread(gaps, before, after)
    if min(_deals_behind(metric, played) for played in (before, after)) < metric.fewest_games:
        return Estimate(_gap_between_largest(found, confidence).value)
    estimate = _gap_between_largest(found, confidence, unseen_deal(metric, before, after))
    if not estimate.has_interval or must_be_the_same(before, after):
        return estimate
    if metric.bounds == RATE:
        was, now = (measure(metric, played, confidence) for played in (before, after))
        if {was.value, now.value} & set(RATE):
            # What a side never saw may still happen there, which the jackknife cannot know.
            return Estimate(estimate.value, now.low - was.high, now.high - was.low)
    least, most = metric.bounds
    return estimate.within(least - most, most - least)


def unseen_deal(metric: Metric, before: Played, after: Played) -> float:
    """What one deal is worth to a difference, where too few differ for the jackknife to go by."""
    if must_be_the_same(before, after) or _batches_apart(metric, before, after) >= FEWEST_DEALS:
        return 0.0
    return max(_one_deal(metric, played) for played in (before, after))


def _batches_apart(metric: Metric, before: Played, after: Played) -> int:
    apart = np.zeros(BATCHES, bool)
    for name in {"turns", *metric.needs} & before.tallies.keys() & after.tallies.keys():
        old, new = before.tallies[name], after.tallies[name]
        if old.shape == new.shape and len(old) == BATCHES:  # Or else the turns will show it.
            apart |= (old != new).reshape(BATCHES, -1).any(axis=1)
    return int(apart.sum())


def _one_deal(metric: Metric, played: Played) -> float:
    """About how far a deal that went quite another way would move the metric."""
    size = 1.0
    if not isfinite(metric.bounds[1]):
        size = float(np.fmax(metric.formula(Samples(played)).max(), metric.matters))
    # A percentile needs more games than a mean, as it rests on the few that lie near it.
    return size * metric.fewest_games / FEWEST_DEALS / max(_deals_behind(metric, played), 1)


def _deals_behind(metric: Metric, played: Played) -> int:
    games = finished_games(played) if metric.of_finished else played.games
    return games // played.arm.games_per_deal


def _gap_between_largest(gaps: Spread, confidence: float, one_deal: float = 0.0) -> Estimate:
    """Bounds max(A) − max(B), from each A[i] − B[j]. Most metrics have only one of each.

    Noise inflates the largest of several figures, and hides which one it is. So each end holds for
    whichever is truly the largest, and shares its chance of error among the candidates.
    """
    rows, columns = gaps.value.shape
    tail = (1 - confidence) / 2
    low = (gaps.value - gaps.safe_margin(tail / rows, one_deal)).max(axis=0).min()
    high = (gaps.value + gaps.safe_margin(tail / columns, one_deal)).min(axis=1).max()
    return Estimate(float(gaps.value.min(axis=1).max()), float(low), float(high))


def must_be_the_same(before: Played, after: Played) -> bool:
    """On any seed. That no game of a sample differed proves nothing, so only these get a zero."""
    old, new = before.arm, after.arm
    if (before.seed, before.deals) != (after.seed, after.deals) or _table(old) != _table(new):
        return False
    idle = OUTSIDE_PLAY + (ABOUT_GEAR if _ignores_gear(old) and _ignores_gear(new) else ())
    return all(key.startswith(idle) for key in differences(old.rules, new.rules))


def _table(arm: Arm) -> object:
    return [bot.identity() for bot in arm.entrants], arm.seatings, arm.games_per_deal


def _ignores_gear(arm: Arm) -> bool:
    """Gear is still for sale where nobody launches, and bots price an edition's cards by it."""
    is_printed_race = arm.rules.ending == Ending.COLLECT and not arm.rules.tables
    return is_printed_race and all(map(_buys_only_what_it_needs, arm.entrants))


def _buys_only_what_it_needs(bot: Entrant) -> bool:
    slips = bot.parameters.get("slips") or bot.handicap.at_random
    return bot.origin == "builtin" and bot.kind not in ("random", "expert") and not slips
