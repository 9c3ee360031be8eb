"""What `compare` says in words. Every claim comes from a table's intervals."""

from collections.abc import Sequence

import pandas as pd

from reports.measures.pairs import EQUAL_WITHIN
from reports.measures.statistics import Estimate
from reports.measures.thresholds import THRESHOLDS
from reports.measures.units import GAP, PERCENT, POINTS, counted
from reports.wording.words import MOST_NAMED, listed

EQUAL_MEANS = f"within {EQUAL_WITHIN * 100:g} point"


def headline(ranking: pd.DataFrame, pairs: pd.DataFrame, stalled: bool) -> str:
    """`stalled` says that many games are unfinished, which makes any bots look equal."""
    first = ranking["bot"].iloc[0]
    against = pairs[pairs["bot"] == first]
    equal, unclear = (
        against["opponent"][against["verdict"] == verdict].tolist()
        for verdict in ("equal", "undecided")
    )
    if not equal and not unclear:
        return f"{first} is the {'best of these bots' if len(ranking) > 2 else 'better bot'}."
    if stalled:
        rivals = listed([*equal, *unclear], MOST_NAMED)
        return f"Too many games are unfinished to tell {first} from {rivals}."
    if unclear:
        return f"These games cannot tell {first} from {listed(unclear, MOST_NAMED)}."
    top = " at the top" * (len(equal) < len(against))
    if len(equal) == 1:
        return f"{first} and {equal[0]} are equal{top}, to {EQUAL_MEANS}."
    # Two bots that each equal the first need not equal each other.
    return f"{first} is equal{top} with each of {listed(equal, MOST_NAMED)}, to {EQUAL_MEANS}."


def lead(ranking: pd.DataFrame, pairs: pd.DataFrame, fair: float) -> str:
    first, pair = ranking.iloc[0], pairs.iloc[0]
    gap = Estimate(pair["difference"], pair["low"], pair["high"])
    return (
        f"{first['bot']} wins {PERCENT.show(first['win_rate'])}, where a fair share is "
        f"{PERCENT.show(fair)}. Its lead over {pair['opponent']} is {POINTS.with_interval(*gap)}. "
        f"Players would hardly notice less than {GAP.show(THRESHOLDS['bot_edge'].watch)}."
    )


def stopping(
    games: int, looks: Sequence[int], asked: int | None, undecided: int, stalled: bool
) -> str:
    """`undecided` counts each pair once."""
    played = f"The ranking rests on {counted(games, 'game')}"
    left = f" Still undecided: {counted(undecided, 'pair')}." * bool(undecided)
    if stalled and undecided:
        return f"{played}.{left} First mend the rules or bots, so that games finish."
    if asked is None and undecided:
        return f"{played}, which is the whole budget.{left} A larger --games would say more."
    if asked is None:
        return f"{played}, of a budget of {looks[-1]:,}: by then every pair was decided."
    rounded = f" ({asked:,}, rounded up so that all bots get the same seats and opponents)"
    advice = " Raise --games, or leave it out." * bool(undecided)
    return f"{played}{rounded * (games != asked)}.{left}{advice}"


def cycles(alone: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """A pair that each beat the other's table make no cycle: there, it pays to be the odd one."""
    wins = alone[alone["beats"]]
    beaten = {name: set[str]() for name in names}
    for bot, table in zip(wins["bot"], wins["table_of"], strict=True):
        beaten[bot].add(table)
    above = {a: [b for b in names if b in beaten[a] and a not in beaten[b]] for a in names}
    circles = ((a, b, c) for a in names for b in above[a] for c in above[b] if a in above[c])
    mutual = ((a, b) for a in names for b in names if b in beaten[a] and a in beaten[b])
    said = []
    if circle := next(circles, None):
        a, b, c = circle
        said.append(
            f"There is a cycle: {a} beats a table of {b}, {b} beats a table of {c}, and {c} beats "
            f"a table of {a}. So the ranking depends on who is playing."
        )
    elif len(names) > 2:
        games = counted(int(alone["games"].iloc[0]), "game")
        said.append(f"No cycle of three shows in {games} of each bot alone at each other's table.")
    if pair := next(mutual, None):
        said.append(
            f"It pays to be the odd one out: {pair[0]} and {pair[1]} each win more than a fair "
            "share at a table of the other."
        )
    return said
