"""The figures that several questions rest on."""

from math import log

import numpy as np

from reports.statistics import CONFIDENCE, Estimate, Spread, spread
from reports.totals import Totals, Values, ratio
from simulator.running.tallies import Played


def all_at_once(figures: int) -> float:
    """The confidence for each of several figures, so that all hold together (Bonferroni)."""
    return 1 - (1 - CONFIDENCE) / max(figures, 1)


def interval(found: Spread, one_game: float, confidence: float = CONFIDENCE) -> Estimate:
    """`one_game` is how far one game could move the figure.

    The jackknife cannot see what never happened in the sample, so no interval is narrower than
    the few games of another kind that could have been missed by luck.
    """
    tail = (1 - confidence) / 2
    value, reach = float(found.value), float(np.maximum(found.reach(tail), -log(tail) * one_game))
    return Estimate(value, value - reach, value + reach)


def lone_wins(totals: Totals) -> Values:
    """The win rate of the one player who differs from the rest; undefined if nobody won."""
    return ratio(totals["bot_wins"][:, 0], np.where(totals.finished, totals["games"], 0))


def loss(control: Played, handicapped: Played, confidence: float = CONFIDENCE) -> Estimate:
    """The win rate that a handicap costs its player, paired by deal."""
    found = spread(lambda free, bound: lone_wins(free) - lone_wins(bound), control, handicapped)
    return interval(found, 1 / control.games, confidence).within(-1, 1)


def edge(played: Played, confidence: float = CONFIDENCE) -> Estimate:
    """The lone player's win rate less the mean of all players'."""

    def formula(totals: Totals) -> Values:
        return lone_wins(totals) - totals.finished / totals["games"] / totals.rules.players

    return interval(spread(formula, played), 1 / played.games, confidence).within(-1, 1)
