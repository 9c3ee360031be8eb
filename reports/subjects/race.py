"""The race to win: how much a lead is worth, and what winners and losers hold."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import STRONG, empty_chart, legend
from reports.charts.style import MEASURED, REFERENCE, SOFT, side_colours
from reports.contents import Headline, Section, Table
from reports.measures.findings import judged
from reports.measures.metrics import METRICS
from reports.measures.statistics import Estimate, jackknife_rate, spread
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import Samples, Values, finished_games, ratio, total
from reports.measures.units import NUMBER, PERCENT, TIMES
from reports.wording.captions import LEAST_SHARE_PLAYING, too_few_to
from reports.wording.words import capital
from simulator.records.tallies import KEPT_ROUNDS, SIXTIETHS, TENTHS, Played, Tally

HOLDINGS = ("berrys", "meat", "cards", "crew")


def comebacks_by_luck(samples: Samples) -> Values:
    """The comebacks that there would be if each game's winner were drawn by lot."""
    return ratio(samples["behind_at_half"], samples.finished * samples.rules.players)


def comeback_odds(played: Played) -> Estimate:
    formula = METRICS["comeback"].formula
    found = spread(lambda samples: ratio(formula(samples), comebacks_by_luck(samples)), played)
    one_game = float(ratio(played.arm.rules.players, total(played, "behind_at_half")))
    return found.estimate(one_game).within(0, np.inf)


def leader_wins(played: Played, tenths: int) -> Estimate:
    """How often whoever leads after so many tenths of a game's turns wins it."""
    return jackknife_rate(lambda s: ratio(s["arc"][:, tenths], SIXTIETHS * s.finished), played)


def arc(sides: Mapping[str, Played], footer: str) -> Section:
    """`sides` has one arm, or several under the names that the legend shows, the earliest first."""
    title, (*_, played) = "The arc of a game", sides.values()
    if not all("arc" in each.tallies for each in sides.values()):
        return Section(title)
    rows = [
        (side, tenths / TENTHS, *leader_wins(each, tenths), 1 / each.arm.rules.players)
        for side, each in sides.items()
        for tenths in range(TENTHS)
    ]
    frame = pd.DataFrame(rows, columns=["side", "stage", "leader_wins", "low", "high", "fair"])
    caption = "Stage is the share of a finished game's turns. Players who tie share the lead."
    shown = frame if len(sides) > 1 else frame.drop(columns="side")
    units = dict.fromkeys(frame.columns, PERCENT)
    table = Table("arc", "How often the leader wins", shown, units, caption, folded=True)
    if any(too_few_to(each, "") for each in sides.values()):
        return Section(title, tables=[table])
    *before, (half, fair) = frame[frame["stage"] == 0.5][["leader_wins", "fair"]].to_numpy()
    beside = f"against {before[0][0]:.0%} before" if before else f"where luck gives {fair:.0%}"
    said = f"The leader at half-time wins {half:.0%}, {beside}"
    stages = (f"{row.side} {row.leader_wins:.0%} at {row.stage:.0%}" for row in frame.itertuples())
    alt = f"A line of how often the leader wins, as a game goes on:{','.join(stages)}."
    key = "Dashed: a fair share. The leader has the most progress, as in crew in hand and aboard."
    chart = Chart("arc", said, alt, f"{key}\n{footer}", [partial(_draw_arc, frame=frame)], [2.9])
    odds = judged("", comeback_odds(played), TIMES, THRESHOLDS["comeback_odds"], played)
    words = f"That is whoever leads at half-time. Luck alone would give {fair:.0%}."
    headline = Headline("The race", f"Leader wins {half:.0%}", words, odds.verdict)
    return Section(title, charts=[chart], tables=[table], headlines=[headline])


def _draw_arc(ax: Axes, frame: pd.DataFrame) -> None:
    sides = frame.groupby("side", sort=False)
    for (side, rows), colour in zip(sides, side_colours(len(sides)), strict=True):
        stage, rate, low, high, fair = 100 * rows.drop(columns="side").to_numpy().T
        ax.vlines(stage, low, high, color=colour, linewidth=1)
        ax.plot(stage, rate, "o-", color=colour, markersize=4, label=side, clip_on=False)
        ax.axhline(fair[0], color=SOFT, linestyle="--", linewidth=1)
    ax.fill_between(stage, fair, rate, color=colour, alpha=0.12, linewidth=0)
    ax.text(50, rate[TENTHS // 2] + 5, f"{rate[TENTHS // 2]:.0f}%", ha="center", **STRONG)
    ax.set(xlim=(0, 100), ylim=(0, 100), xlabel="How far the game has gone")
    ax.set_xticks([0, 50, 100], ["Start", "Half-time", "End"])
    ax.set_yticks([0, 50, 100], ["0", "50%", "100%"])
    ax.grid(axis="y")
    if len(sides) > 1:
        legend(ax)


def section(played: Played, footer: str) -> Section:
    frame, caption = _holdings(played), "Means per player. Crew counts tokens in hand and aboard."
    if len(frame) > KEPT_ROUNDS:
        caption += f" The last row pools all rounds after {KEPT_ROUNDS}."
    title, units = "Holdings by round", dict.fromkeys(frame.select_dtypes(float).columns, NUMBER)
    table = Table("holdings", title, frame, units, caption, hidden=("and_later",), folded=True)
    text = "What winners hold goes with winning, but need not cause it."
    return Section("Winners and losers", [text], [_chart(played, frame, footer)], [table])


def _holdings(played: Played) -> pd.DataFrame:
    """Means per player after each round. The last row may pool all rounds after KEPT_ROUNDS."""
    games = played.tallies["rounds.games"]
    rounds = np.arange(1, len(games) + 1)
    columns: dict[str, Tally] = {"round": rounds, "games": games.astype(np.int64)}
    for name in HOLDINGS:
        for side, players in (("winners", 1), ("losers", played.arm.rules.players - 1)):
            held = played.tallies[f"rounds.{side}.{name}"]
            columns[f"{side}_{name}"] = ratio(held, games * players)
    return pd.DataFrame(columns).assign(and_later=rounds > KEPT_ROUNDS)


def _headline(played: Played, table: pd.DataFrame) -> str:
    if too_few := too_few_to(played, "compare winners with losers"):
        return too_few
    # The rounds that at least half of the games outlast.
    usual = table[(2 * table["games"] >= finished_games(played)) & ~table["and_later"]]
    if usual.empty:
        return "Most games end in their first round"
    row = usual.iloc[(len(usual) - 1) // 2]
    crews = f"{row['winners_crew']:.1f} crew and each loser {row['losers_crew']:.1f}"
    return f"After round {row['round']} of these games, the winner-to-be has {crews}"


def _chart(played: Played, table: pd.DataFrame, footer: str) -> Chart:
    title = _headline(played, table)
    alt = "Berrys, meat, cards and crew after each round, for winners beside losers."
    if table.empty:
        return empty_chart("holdings", title, alt, footer, "No finished game outlasted a round")
    common = table["games"] >= LEAST_SHARE_PLAYING * table["games"].iloc[0]
    shown = table[common & ~table["and_later"]]
    key = "Means per player. Blue: winners. Grey: losers. "
    key += "Each round covers the finished games that went on after it."
    panels = [partial(_draw, holding=holding, table=shown) for holding in HOLDINGS]
    return Chart("holdings", title, alt, f"{key}\n{footer}", panels, [1.4, 1.65])


def _draw(ax: Axes, holding: str, table: pd.DataFrame) -> None:
    marker = "o" if len(table) < 10 else ""
    for side, colour in (("winners", MEASURED), ("losers", REFERENCE)):
        held = table[f"{side}_{holding}"]
        ax.plot(table["round"], held, color=colour, marker=marker, label=side, clip_on=False)
    most = table[[f"winners_{holding}", f"losers_{holding}"]].max().max()
    ax.set(title=capital(holding), xlabel="After round" if holding in HOLDINGS[2:] else "")
    ax.set(xlim=(0, len(table) + 1), ylim=(0, 1.1 * most or 1))
    ax.locator_params(axis="x", integer=True, nbins=3)
    ax.locator_params(axis="y", nbins=2)
    ax.grid(axis="y")
    if holding in HOLDINGS[:2]:
        ax.set_xticks([])
