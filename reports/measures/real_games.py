"""Sets a few real games against the simulated ones with as many players.

Lengths are compared as logarithms: a pace multiplies them, and they are then nearly normal.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, inf, log, nan, sqrt

import numpy as np

from reports.measures.statistics import CONFIDENCE, Estimate, student_t
from reports.measures.totals import Values, finished_games, minutes_histogram, total
from simulator.records.tallies import Played

FEWEST_FOR_AN_INTERVAL = 3
# A few games can be alike by luck, or by rounding. An interval never takes them to vary by less
# than this share of what simulated games do.
LEAST_SCATTER = 2 / 3
BOOTSTRAP_SETS = 4_000
TAIL = (1 - CONFIDENCE) / 2

Arms = Mapping[int, Played]  # by player count


@dataclass(frozen=True)
class RealGame:
    line: int  # in the designer's file
    minutes: float
    players: int
    turns: int | None = None
    winner_seat: int | None = None  # from 1
    edition: str = ""
    winner_age: float | None = None
    fun: float | None = None  # from 1 to 5
    again: bool | None = None  # whether they would play again


class Lengths:
    """How long an arm's finished games take, in minutes or in turns."""

    def __init__(self, edges: Values, games: Values) -> None:
        self.edges, self.games = edges, float(games.sum())
        self._over_by = np.pad(games.cumsum(), (1, 0)) / self.games
        logs = np.log((edges[:-1] + edges[1:]) / 2)
        self.log_mean = float(np.average(logs, weights=games))
        self.log_variance = float(np.average((logs - self.log_mean) ** 2, weights=games))

    def share_over_by(self, lengths: Values | float) -> Values:
        return np.asarray(np.interp(lengths, self.edges, self._over_by))

    def at(self, shares: Values | float) -> Values:
        """The lengths by which these shares of the games are over."""
        return np.asarray(np.interp(shares, self._over_by, self.edges))


class Comparison:
    """Real lengths, each with the simulated lengths at its player count."""

    def __init__(
        self, real: Sequence[float], players: Sequence[int], simulated: Mapping[int, Lengths]
    ) -> None:
        self.simulated, self._players = simulated, np.array(players, np.float64)
        self._peers = [simulated[count] for count in players]
        self._expected = np.array([peer.log_mean for peer in self._peers])
        self._gaps = np.log(real) - self._expected
        self._variance = float(np.mean([peer.log_variance for peer in self._peers]))
        self._extra_players = self._players - self._players.mean()

    def __len__(self) -> int:
        return len(self._gaps)

    def ratio(self, tail: float = TAIL) -> Estimate:
        """Real lengths over simulated ones."""
        middle = float(self._gaps.mean())
        if len(self) < FEWEST_FOR_AN_INTERVAL:
            return Estimate(exp(middle))
        scatter = self._scatter(float(self._gaps.var(ddof=1)))
        simulated = min(peer.games for peer in self._peers)
        reach = student_t(tail, len(self) - 1) * scatter * sqrt(1 / len(self) + 1 / simulated)
        return Estimate(exp(middle), exp(middle - reach), exp(middle + reach))

    @property
    def has_a_trend(self) -> bool:
        return bool(self._extra_players.any())

    @property
    def simulated_trend(self) -> float:
        return exp(self._slope(self._expected)) - 1

    def trend(self, tail: float = TAIL) -> Estimate:
        """The share by which one more player lengthens a real game."""
        real = float(self._slope(self._expected + self._gaps))
        scatter = self._scatter(float(self._left_over(self._gaps)) / (len(self) - 2))
        reach = student_t(tail, len(self) - 2) * scatter / sqrt((self._extra_players**2).sum())
        return Estimate(*(exp(slope) - 1 for slope in (real, real - reach, real + reach)))

    def spread(self, tail: float = TAIL) -> Estimate:
        """How much real lengths vary, over how much simulated ones do, apart from any trend.

        Its interval comes from made-up sets of as many simulated games, whatever their shape.
        """
        usual = np.quantile(self._bootstrap_spreads, [0.5, 1 - tail, tail])
        return Estimate(*np.sqrt(self._left_over(self._gaps) / usual).tolist())

    @cached_property
    def _bootstrap_spreads(self) -> Values:
        luck = np.random.default_rng(0)  # A report must come out the same each time.
        drawn = [np.log(peer.at(luck.random(BOOTSTRAP_SETS))) for peer in self._peers]
        return self._left_over(np.stack(drawn, axis=-1) - self._expected)

    def _scatter(self, variance: float) -> float:
        return sqrt(max(variance, LEAST_SCATTER**2 * self._variance))

    def _slope(self, logs: Values) -> Values:
        return np.asarray(logs @ self._extra_players / ((self._extra_players**2).sum() or 1))

    def _left_over(self, gaps: Values) -> Values:
        """The sum of squares that neither a pace nor a trend explains, along the last axis."""
        trend = self._slope(gaps)[..., None] * self._extra_players
        return np.asarray(((gaps - gaps.mean(axis=-1, keepdims=True) - trend) ** 2).sum(axis=-1))


def compare_minutes(games: Sequence[RealGame], arms: Arms) -> Comparison | None:
    """None where no simulated game finished."""
    if not all(map(finished_games, arms.values())):
        return None
    simulated = {players: Lengths(*minutes_histogram(played)) for players, played in arms.items()}
    return Comparison([g.minutes for g in games], [g.players for g in games], simulated)


def compare_turns(games: Sequence[RealGame], arms: Arms) -> Comparison | None:
    """Of the games whose turns were counted, if any were."""
    counted = [(game.turns, game.players) for game in games if game.turns]
    if not counted or not all(map(finished_games, arms.values())):
        return None
    simulated = {}
    for players, played in arms.items():
        lengths = played.tallies["lengths"].sum(axis=0).astype(np.float64)
        simulated[players] = Lengths(np.arange(len(lengths), dtype=np.float64) + 0.5, lengths[1:])
    return Comparison([turns for turns, _ in counted], [each for _, each in counted], simulated)


def timed_turn(games: Sequence[RealGame]) -> Estimate:
    """A real turn's seconds, from the games whose turns were counted. It needs no simulation."""
    logs = [log(60 * game.minutes / game.turns) for game in games if game.turns]
    return Estimate(*np.exp(mean_of_few(logs, 0, (-inf, inf))).round(6).tolist())


def mean_of_few(
    values: Sequence[float], least_scatter: float, bounds: tuple[float, float]
) -> Estimate:
    """With Student's interval. A few values that are alike by luck do not make it narrow."""
    mean = float(np.mean(values)) if values else nan
    if len(values) < FEWEST_FOR_AN_INTERVAL:
        return Estimate(mean)
    scatter = max(float(np.std(values, ddof=1)), least_scatter)
    reach = student_t(TAIL, len(values) - 1) * scatter / sqrt(len(values))
    return Estimate(mean, max(mean - reach, bounds[0]), min(mean + reach, bounds[1]))


def first_seat_wins(games: Sequence[RealGame], arms: Arms) -> tuple[int, int]:
    """The fewest and most of these that the first seat would win, at least 95 times in 100."""
    chances = np.ones(1)
    for game in games:
        played = arms[game.players]
        chance = played.tallies["seat_wins"][:, 0].sum() / total(played, "seat_wins")
        chances = np.convolve(chances, [1 - chance, chance])
    fewest, most = np.searchsorted(chances.cumsum(), [TAIL, 1 - TAIL])
    return int(fewest), int(most)
