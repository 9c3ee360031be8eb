"""The tables of `compare`. Each lists the bots best first."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
import pandas as pd

from reports.measures.judging import lengths_mislead
from reports.measures.pairs import pairs_in
from reports.measures.statistics import bonferroni, bot_win_rate, edge_of_lone_bot
from simulator.records.tallies import Played
from vm_sim.commands.compare.options import CompareRecord, alone_arm


def best_first(played: Played) -> list[int]:
    """All bots have equal appearances, so wins decide."""
    wins = played.tallies["bot_wins"].sum(axis=0)
    return [int(bot) for bot in np.argsort(-wins, kind="stable")]


def ranking(played: Played, looks: int) -> pd.DataFrame:
    seated, wins = (played.tallies[name].sum(axis=0).tolist() for name in ("bot_seats", "bot_wins"))
    confidence = bonferroni(looks)
    rows = [
        (
            played.arm.entrants[bot].name,
            seated[bot],
            wins[bot],
            *bot_win_rate(played, bot, confidence),
        )
        for bot in best_first(played)
    ]
    return pd.DataFrame(rows, columns=["bot", "appearances", "wins", "win_rate", "low", "high"])


def pairs(played: Played, looks: int) -> pd.DataFrame:
    """Each pair both ways round, so that a script can look up either."""
    found, names = pairs_in(played, looks), [bot.name for bot in played.arm.entrants]
    rows = [
        (names[bot], names[other], *found.estimate(bot, other), found.verdict(bot, other))
        for bot, other in permutations(best_first(played), 2)
    ]
    frame = pd.DataFrame(rows, columns=["bot", "opponent", "difference", "low", "high", "verdict"])
    if lengths_mislead(played):  # Bots that win nothing look alike.
        frame["verdict"] = frame["verdict"].replace("equal", "undecided")
    return frame


def alone(record: CompareRecord, order: Sequence[int]) -> pd.DataFrame:
    """`beats` allows for the number of cells, so that chance alone seldom shows a cycle."""
    confidence = bonferroni(len(order) * (len(order) - 1))
    rows = []
    for lone, others in permutations(order, 2):
        played = record.arms[alone_arm(lone, others)]
        names = (bot.name for bot in played.arm.entrants)
        beats = edge_of_lone_bot(played, confidence).low > 0
        rows.append((*names, played.games, *bot_win_rate(played, 0), beats))
    columns = ["bot", "table_of", "games", "win_rate", "low", "high", "beats"]
    return pd.DataFrame(rows, columns=columns)
