"""Minutes at the table: by the clock, or at a flat pace for rules stored before there was one."""

from math import ceil

import numpy as np

from reports.measures.totals import Samples, Values, finished_games, quantile, ratio
from simulator.records.tallies import DURATION_EDGES, LONGEST, Played
from simulator.rules.model import Rules


def in_minutes(rules: Rules, milliseconds: Values) -> Values:
    """From the clock's own count, which does not allow for `seconds_per_turn`."""
    return milliseconds / 60_000 * rules.pace


def mean_minutes(samples: Samples) -> Values:
    rules = samples.rules
    if rules.flat_clock:
        return ratio(samples["turns"], samples.finished) * rules.seconds_per_turn / 60
    return in_minutes(rules, ratio(samples["milliseconds"], samples.finished))


def minutes_within(samples: Samples, share: float) -> Values:
    """The length by which that share of the finished games are over."""
    rules = samples.rules
    if rules.flat_clock:
        return quantile(samples["lengths"], share) * rules.seconds_per_turn / 60
    bins = quantile(samples["durations"], share) + 0.5
    lengths = np.interp(bins, np.arange(len(DURATION_EDGES)), DURATION_EDGES)
    # The last bin reaches past the longest game.
    return in_minutes(rules, lengths - np.fmax(lengths[0] - samples.greatest(LONGEST), 0))


def minutes_histogram(played: Played) -> tuple[Values, Values]:
    """The edges of the bins as they were tallied, in minutes, and the finished games in each."""
    rules = played.arm.rules
    games = played.tallies["lengths" if rules.flat_clock else "durations"].sum(axis=0)
    if rules.flat_clock:
        edges = (np.arange(len(games) + 1) - 0.5) * rules.seconds_per_turn / 60
    else:
        edges = in_minutes(rules, DURATION_EDGES[: len(games) + 1])
    return edges, games.astype(np.float64)


def even_bars(played: Played, last: float, most_bars: int) -> tuple[Values, Values]:
    """For a chart: edges of one width up to the minute `last`, and each bar's share of games."""
    rules, (edges, games) = played.arm.rules, minutes_histogram(played)
    if rules.flat_clock:
        # Each bar holds the same whole number of turns, or the bars would zigzag.
        start, grain = edges[1], edges[1] - edges[0]
    else:
        start, grain = 0.0, edges[1]
    width = grain * max(ceil(last / grain / most_bars), 1)
    even = start + width * np.arange(max(ceil((last - start) / width), 1) + 1)
    so_far = np.interp(even, edges, np.pad(games.cumsum(), (1, 0)))
    return even, np.diff(so_far) / finished_games(played)
