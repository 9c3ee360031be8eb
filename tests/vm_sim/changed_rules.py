"""Helpers for the tests of the commands that try other rules."""

from math import sqrt

BASELINE = {"bots": "baseline", "seed": 1, "charts": False}
NOBODY_WINS = {"launch.per_turn": 0, "limits.rounds": 20}
# From 4,000,000 games of a separate implementation: turns, their sd, and wins of seat 1 and of
# the youngest, less a fair share.
REFERENCE = {
    "defaults": (133.83, 41.27, 0.0102, 0.0124),
    "players=3": (104.40, 34.01, 0.3444 - 1 / 3, 0.3406 - 1 / 3),
    "players=2": (74.82, 27.33, 0.0102, 0.0001),
    "ending=collect": (42.95, 16.99, 0.0156, 0.0333),
}
ERRORS = 4  # standard errors allowed


def turns_tolerance(rules, games):
    return ERRORS * REFERENCE[rules][1] / sqrt(games)


def rate_tolerance(games):
    return ERRORS * 0.5 / sqrt(games)


def rows(result, table, *index):
    return result.tables[table].set_index(list(index)).sort_index()


def said(result):
    return " ".join([*result.findings, *result.caveats])
