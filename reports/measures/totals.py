"""An arm's tallies summed over batches, and the figures that follow: win rates and minutes.

Minutes go by the clock, or at a flat pace for rules stored before there was one.
"""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.records.tallies import DURATION_EDGES, LONGEST, Played
from simulator.rules.model import Rules

Values = NDArray[np.float64]


class Samples:
    """`samples[name]` has the shape of that tally, with samples in place of batches.

    Sample 0 is the whole run, and each later one leaves out a batch. So one evaluation of a formula
    along the first axis gives both its value and all that the jackknife needs.
    """

    def __init__(self, played: Played, dropped: Sequence[int] | NDArray[Any] = ()) -> None:
        self.rules, self.tallies = played.arm.rules, played.tallies
        self._dropped = np.asarray(dropped, np.intp)

    def __getitem__(self, name: str) -> Values:
        tally = self.tallies[name]
        whole = tally.sum(axis=0, keepdims=True)
        return np.concatenate([whole, whole - tally[self._dropped]]).astype(np.float64)

    @property
    def finished(self) -> Values:
        return self["games"] - self["unfinished"]


def total(played: Played, name: str) -> int:
    """The sum of a whole tally, exactly."""
    return int(played.tallies[name].sum())


def per_game(played: Played, name: str) -> float:
    return total(played, name) / played.games


def finished_games(played: Played) -> int:
    return total(played, "games") - total(played, "unfinished")


def fair_share(played: Played) -> float:
    """The mean of all players' win rates, which unfinished games lower."""
    return finished_games(played) / played.games / played.arm.rules.players


def bot_rates(samples: Samples) -> Values:
    """Each entrant's wins over its appearances."""
    return ratio(samples["bot_wins"], samples["bot_seats"])


def lone_wins(samples: Samples) -> Values:
    """In a `one_against` arm: the lone player's win rate. Undefined if nobody won."""
    return ratio(samples["bot_wins"][:, 0], np.where(samples.finished, samples["games"], 0))


def lone_edge(samples: Samples) -> Values:
    """That win rate, less a fair share."""
    return lone_wins(samples) - samples.finished / samples["games"] / samples.rules.players


def ratio(amount: Any, count: Any) -> Values:
    """Undefined (NaN) where the count is zero."""
    count = np.asarray(count, np.float64)
    return np.asarray(amount, np.float64) / np.where(count == 0, np.nan, count)


def quantile(histograms: Values, share: float) -> Values:
    """The quantile of each sample's histogram, with each whole value spread evenly over its bin.

    A sample's quantile follows the few games next to it, which would make the jackknife erratic.
    So later samples move along the whole run's average slope there (Woodruff's method).
    """
    games = histograms.sum(axis=1)
    if not games[0]:
        return np.full(len(games), np.nan)
    below = np.pad(ratio(histograms.cumsum(axis=1), games[:, None]), ((0, 0), (1, 0)))

    def place(level: float) -> tuple[int, float]:
        cell = max(int(np.searchsorted(below[0], level)) - 1, 0)
        return cell, (level - below[0, cell]) / (below[0, cell + 1] - below[0, cell])

    reach = min(2 * np.sqrt(share * (1 - share) / games[0]), 0.9 * min(share, 1 - share))
    slope = (sum(place(share + reach)) - sum(place(share - reach))) / (2 * reach)
    cell, part = place(share)
    reached = below[:, cell] + part * (below[:, cell + 1] - below[:, cell])
    seen = np.flatnonzero(histograms[0])
    value = np.clip(cell + part - 0.5, seen[0], seen[-1])  # A bin reaches past its own value.
    return np.asarray(value + (reached[0] - reached) * slope)


def names_in(played: Played, group: str) -> list[str]:
    """Of the "cards" or the "events" of a stored run, which need not be those of today's engine."""
    return sorted({name.split(".")[1] for name in played.tallies if name.startswith(f"{group}.")})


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
    longest = float(samples.tallies[LONGEST].max())  # The last bin reaches past it.
    return in_minutes(rules, lengths - np.fmax(lengths[0] - longest, 0))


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
    # By a flat clock, each bar holds the same whole number of turns, or the bars would zigzag.
    start, grain = (edges[1], edges[1] - edges[0]) if rules.flat_clock else (0.0, edges[1])
    width = grain * max(ceil(last / grain / most_bars), 1)
    even = start + width * np.arange(max(ceil((last - start) / width), 1) + 1)
    so_far = np.interp(even, edges, np.pad(games.cumsum(), (1, 0)))
    return even, np.diff(so_far) / finished_games(played)
