"""Which strategy is better, and how sure is that? Every claim comes from a table's intervals."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import pandas as pd

from reports.charts.chart import WIDTH, Axes, Chart
from reports.charts.plots import MOST_TICKS, heatmap, rows_height
from reports.charts.style import bot_colours
from reports.contents import Report, Section, Table
from reports.measures.findings import Finding, lengths_mislead
from reports.measures.statistics import bonferroni, bot_win_rate, edge_of_lone_bot
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import fair_share, finished_games
from reports.measures.units import GAP, PERCENT, POINTS, counted
from reports.subjects import profiles
from reports.subjects.wins import LEAST_REACH, RATE_UNITS, by_bot, rates_chart
from reports.wording.captions import footer
from reports.wording.words import MOST_NAMED, listed
from simulator.records.tallies import Played
from vm_sim.commands.compare import EQUAL_WITHIN, RANKING, CompareRecord, alone_arm, pairs_in

EQUAL_MEANS = f"within {EQUAL_WITHIN * 100:g} point"
# With more bots, the pairs are too many for a screen, or to lie open on the page.
MOST_BOTS_PRINTED, MOST_BOTS_UNFOLDED = 4, 6
# Past this much from an even share, the heatmap's colours get no deeper.
MOST_REACH = 0.12
MOST_WITH_TENTHS = 5
WIDE = 7.5  # inches, for more bots than that


def build(record: CompareRecord) -> Report:
    played, looks = record.arms[RANKING], record.outcome.looks
    fair, stalled = fair_share(played), lengths_mislead(played)
    # All bots have equal appearances, so wins decide.
    ranking = by_bot(played, bonferroni(len(looks)))
    order = ranking["wins"].sort_values(ascending=False, kind="stable").index.tolist()
    ranking = ranking.loc[order].reset_index(drop=True)
    pairs, alone = _pairs(played, order, len(looks)), _alone(record, order)
    names, headline = ranking["bot"].tolist(), _headline(ranking, pairs, stalled)
    credit = footer(record, played.games)
    why = profiles.section(played, credit)
    sections = [
        _ranking_section(played, ranking, headline, credit).joined(why),
        _pairs_section(pairs, len(names), len(looks)),
        _alone_section(record, alone, names),
    ]
    figures = [_lead(ranking, pairs, fair), *why.findings, *_cycles(alone, names)]
    findings = [headline, *(figures if finished_games(played) else []), _stopping(record, pairs)]
    unfinished = (
        f"{PERCENT.show(1 - finished_games(played) / played.games)} of the ranking's games never "
        "finished. They count as a loss for every bot, which shrinks the differences and can make "
        "bots look equal."
    )
    warnings, bots = [unfinished] if stalled else [], dict.fromkeys(names, "")
    title = "Which strategy is better"
    return Report(record, title, findings, sections, warnings=warnings, bots=bots)


def _ranking_section(played: Played, ranking: pd.DataFrame, title: str, footer: str) -> Section:
    has_spare_seats = len(ranking) < played.arm.rules.players
    repeats = " With fewer bots than seats, they repeat in turn." if has_spare_seats else ""
    text = (
        "Every bot has each seat equally often, meets every other equally often, and plays each "
        f"deal in every rotation.{repeats} A win rate is wins over appearances, and holds for "
        "this company only."
    )
    colours = bot_colours(bot.name for bot in played.arm.entrants)
    rates = ranking.assign(label=ranking["bot"], colour=ranking["bot"].map(colours))
    chart = rates_chart("ranking", title, footer, fair_share(played), {"": rates})
    table = Table("ranking", "Ranking", ranking, RATE_UNITS, hidden=("wins",), headline=True)
    return Section("Ranking", [text], [chart], [table])


def _pairs_section(pairs: pd.DataFrame, bots: int, looks: int) -> Section:
    text = (
        "A difference is one bot's win rate less the other's. Equal means that its whole interval "
        f"lies {EQUAL_MEANS} of zero. The intervals are widened so that, 19 times in 20, all of "
        f"them hold at once{', wherever the run stops' if looks > 1 else ''}."
    )
    units = {"difference": POINTS, "low": POINTS}
    folded, printed = bots > MOST_BOTS_UNFOLDED, bots <= MOST_BOTS_PRINTED
    table = Table("pairs", "Pairs", pairs, units, folded=folded, headline=printed)
    return Section("Pairs", [text], tables=[table])


def _alone_section(record: CompareRecord, alone: pd.DataFrame, names: list[str]) -> Section:
    """The heatmap's columns go by the rows' numbers, as long names would leave cells no room."""
    rates = alone.pivot_table(index="bot", columns="table_of", values="win_rate")
    cells, even = rates.reindex(index=names, columns=names), 1 / record.settings.rules.players
    numbers = [str(place) for place in range(1, len(names) + 1)]
    rows = [f"{name} ({number})" for number, name in zip(numbers, names, strict=True)]
    is_small = len(names) <= MOST_WITH_TENTHS
    unit, width = (PERCENT, WIDTH) if is_small else (replace(PERCENT, digits=0), WIDE)
    noise = ((alone["high"] - alone["low"]) / 2).max()

    def draw(ax: Axes) -> None:
        spans = 2 * max(LEAST_REACH, 2 * noise), 2 * MOST_REACH
        heatmap(ax, cells, rows, numbers, unit, "Win rate, %", even, *spans, MOST_TICKS)
        ax.tick_params(axis="x", labelrotation=0)
        ax.set(xlabel="At a table of bot number")

    key = f"Blue is above an even share, {PERCENT.show(even)}, and grey below. Each cell is "
    key += counted(int(alone["games"].iloc[0]), "game")
    key += f", good to ±{100 * noise:.1f} points." if pd.notna(noise) else ": too few to trust."
    title = "How each bot does alone, at a table of each other bot"
    alt = f"A grid of win rates, with a row for the lone bot and a column for its opponents. {key}"
    credit = f"{key}\n{footer(record, int(alone['games'].sum()))}"
    height = rows_height(rows[:: -(-len(rows) // MOST_TICKS)], extra=1.6)
    chart = Chart("heatmap", title, alt, credit, [draw], [height], width)
    caption = "A bot beats a table when it clearly wins more than a fair share there."
    table = Table("alone", "One bot alone", alone, RATE_UNITS, caption, folded=True)
    text = "These are separate games, with one bot in one seat and another in all the rest."
    return Section("Alone at a table", [text], [chart], [table])


def verdict_on(pair: Finding) -> str:
    if pair.is_flagged:
        return "better" if pair.estimate.low > 0 else "worse"
    return "equal" if pair.verdict == "fine" else "undecided"


def _pairs(played: Played, order: Sequence[int], looks: int) -> pd.DataFrame:
    """Each pair both ways round, so that a script can look up either."""
    found, names = pairs_in(played, looks), [bot.name for bot in played.arm.entrants]
    pairs = ((names[a], names[b], found[a, b]) for a, b in permutations(order, 2))
    rows = [(bot, other, *pair.estimate, verdict_on(pair)) for bot, other, pair in pairs]
    frame = pd.DataFrame(rows, columns=["bot", "opponent", "difference", "low", "high", "verdict"])
    if lengths_mislead(played):  # Bots that win nothing look alike.
        frame["verdict"] = frame["verdict"].replace("equal", "undecided")
    return frame


def _alone(record: CompareRecord, order: Sequence[int]) -> pd.DataFrame:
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


def _headline(ranking: pd.DataFrame, pairs: pd.DataFrame, stalled: bool) -> str:
    """`stalled` says that many games are unfinished, which makes any bots look equal."""
    first = ranking["bot"].iloc[0]
    against = pairs[pairs["bot"] == first]
    equal = against["opponent"][against["verdict"] == "equal"].tolist()
    unclear = against["opponent"][against["verdict"] == "undecided"].tolist()
    if not equal and not unclear:
        return f"{first} is the {'best of these bots' if len(ranking) > 2 else 'better bot'}."
    if stalled:
        rivals = listed([*equal, *unclear], MOST_NAMED)
        return f"Too many games are unfinished to tell {first} from {rivals}."
    if unclear:
        return f"These games cannot tell {first} from {listed(unclear, MOST_NAMED)}."
    top = " at the top" if len(equal) < len(against) else ""
    if len(equal) == 1:
        return f"{first} and {equal[0]} are equal{top}, to {EQUAL_MEANS}."
    # Two bots that each equal the first need not equal each other.
    return f"{first} is equal{top} with each of {listed(equal, MOST_NAMED)}, to {EQUAL_MEANS}."


def _lead(ranking: pd.DataFrame, pairs: pd.DataFrame, fair: float) -> str:
    first, pair = ranking.iloc[0], pairs.iloc[0]
    lead = POINTS.with_interval(pair["difference"], pair["low"], pair["high"])
    return (
        f"{first['bot']} wins {PERCENT.show(first['win_rate'])}, where a fair share is "
        f"{PERCENT.show(fair)}. Its lead over {pair['opponent']} is {lead}. "
        f"Players would hardly notice less than {GAP.show(THRESHOLDS['bot_edge'].watch)}."
    )


def _stopping(record: CompareRecord, pairs: pd.DataFrame) -> str:
    games, asked, looks = record.arms[RANKING].games, record.settings.games, record.outcome.looks
    undecided = int((pairs["verdict"] == "undecided").sum()) // 2  # Each is there both ways round.
    played = f"The ranking rests on {counted(games, 'game')}"
    left = f" Still undecided: {counted(undecided, 'pair')}." if undecided else ""
    if undecided and lengths_mislead(record.arms[RANKING]):
        return f"{played}.{left} First mend the rules or bots, so that games finish."
    if asked is None and undecided:
        return f"{played}, which is the whole budget.{left} A larger --games would say more."
    if asked is None:
        return f"{played}, of a budget of {looks[-1]:,}: by then every pair was decided."
    rounded = f" ({asked:,}, rounded up so that all bots get the same seats and opponents)"
    advice = " Raise --games, or leave it out." if undecided else ""
    return f"{played}{rounded if games != asked else ''}.{left}{advice}"


def _cycles(alone: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """A pair that each beat the other's table make no cycle: there, it pays to be the odd one."""
    beats = set(alone.loc[alone["beats"], ["bot", "table_of"]].itertuples(index=False, name=None))
    above = {a: [b for b in names if (a, b) in beats and (b, a) not in beats] for a in names}
    circles = ((a, b, c) for a in names for b in above[a] for c in above[b] if a in above[c])
    mutual = ((a, b) for a in names for b in names if {(a, b), (b, a)} <= beats)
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
