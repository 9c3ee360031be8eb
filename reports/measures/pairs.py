"""Which of two bots is better. The rule that stops `compare` and its report both read this."""

from typing import Literal, NamedTuple

import numpy as np

from reports.measures.statistics import CONFIDENCE, Estimate, spread
from reports.measures.totals import Samples, Values, bot_rates
from simulator.records.tallies import Played

# Two bots are equal when the whole interval of their difference lies this near zero.
EQUAL_WITHIN = 0.01

PairVerdict = Literal["better", "worse", "equal", "undecided"]


class Pairs(NamedTuple):
    """Each array has a row for the bot, and a column for its opponent."""

    difference: Values
    low: Values
    high: Values

    def estimate(self, bot: int, opponent: int) -> Estimate:
        return Estimate(*(float(part[bot, opponent]) for part in self))

    def verdict(self, bot: int, opponent: int) -> PairVerdict:
        _, low, high = self.estimate(bot, opponent)
        if low >= -EQUAL_WITHIN and high <= EQUAL_WITHIN:
            return "equal"
        return "better" if low > 0 else "worse" if high < 0 else "undecided"

    @property
    def all_decided(self) -> bool:
        bots = len(self.difference)
        return all(self.verdict(a, b) != "undecided" for a in range(bots) for b in range(a))


def pairs_in(played: Played, looks: int) -> Pairs:
    """The intervals hold together, for every pair and at each of `looks` counts of games."""
    bots = len(played.arm.entrants)
    tail = (1 - CONFIDENCE) / (looks * bots * (bots - 1))

    def differences(samples: Samples) -> Values:
        rates = bot_rates(samples)
        return rates[:, :, None] - rates[:, None, :]

    found = spread(differences, played)
    # Bots that have not differed yet show no spread, but could still differ in a rare deal.
    seats_each = played.games * played.arm.rules.players / bots
    reach = found.wary_reach(tail, played.arm.games_per_deal / seats_each)
    # A bot in two seats wins at most half of its appearances.
    most = played.tallies["bot_games"].sum(axis=0) / played.tallies["bot_seats"].sum(axis=0)
    low, high = (np.clip(found.value + side * reach, -most, most[:, None]) for side in (-1, 1))
    return Pairs(found.value, low, high)
