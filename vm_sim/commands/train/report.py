"""What training gained, and whether the rules can be exploited."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from reports.charts.chart import Chart
from reports.charts.style import BLUE, FAINT, INK, ORANGE, SOFT
from reports.contents import Report, Section, Table
from reports.measures.judging import lengths_mislead
from reports.measures.statistics import Estimate, edge_of_lone_bot, jackknife, wilson
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import Samples, Values
from reports.measures.units import GAP, PERCENT, POINTS, counted
from reports.wording.captions import footer
from simulator.records.tallies import Played
from vm_sim.commands.train.options import TrainRecord

if TYPE_CHECKING:
    from matplotlib.axes import Axes

EDGE = replace(THRESHOLDS["bot_edge"], either_way=False)
EXPLOITED = {
    "problem": "Yes, against these opponents, though that may only show their weakness: train "
    "against stronger ones to find out.",
    "watch": "Skill pays, but this search found no clear exploit.",
    "fine": "Not by this search, though another bot might find a way.",
    "undecided": "These games cannot say. Raise --games.",
}
MOST_MOVES_TOLD = 3


def build(record: TrainRecord) -> Report:
    outcome = record.outcome
    before, after = (
        [record.arms[name] for name in names] for names in (outcome.start, outcome.trained)
    )
    rates, parameters = _training(before, after), _parameters(record, after[0])
    progress = _progress(outcome.scores)
    gain = _gain_sentence(before, after)
    moves = [_moves_sentence(parameters)] if _gain(before, after).low > 0 else []
    fresh = counted(sum(each.games for each in after), "fresh game")
    result = Section(
        "The trained bot",
        [
            "The search's best bots and the starting bot met in a play-off. Its winner and the "
            f"starting bot then each played the same {fresh}, alone at a table of each opponent, "
            "and every figure here comes from those games."
        ],
        tables=[
            Table(
                "training",
                "Win rates on fresh games",
                rates,
                {"before": PERCENT, "after": PERCENT, "gain": POINTS, "low": POINTS},
                "The interval is for the gain.",
                {"opponent": "against"},
                hidden=("games", "after_low", "after_high"),
                headline=True,
            ),
            Table(
                "parameters",
                "Parameters that were varied",
                parameters,
                headings={"least": "searched from", "most": "to"},
                caption="A value can drift without making any difference. 0 is false, 1 is true.",
            ),
        ],
    )
    units = dict.fromkeys(("mean", "worst", "best"), PERCENT)
    caption = "The best of a generation is partly luck, so it overstates that bot's strength."
    search = Section(
        "The search",
        charts=[_chart(record, gain, progress, before, after)],
        tables=[
            Table("progress", "Win rates by generation", progress, units, caption, folded=True)
        ],
    )
    return Report(
        record,
        f"Training {record.settings.bots[0].name}",
        [gain, _exploit_sentence(after), *moves],
        [result, search],
        files=outcome.files,
    )


def _rate(*arms: Samples) -> Values:
    return np.asarray(np.mean([each["bot_wins"][:, 0] / each["games"] for each in arms], axis=0))


def _mean_rate(arms: Sequence[Played]) -> float:
    return float(_rate(*map(Samples, arms))[0])


def _gain(before: Sequence[Played], after: Sequence[Played]) -> Estimate:
    if before[0] is after[0]:
        return Estimate(0.0)
    count = len(before)
    gain = jackknife(lambda *each: _rate(*each[count:]) - _rate(*each[:count]), *before, *after)
    return gain.within(-1, 1)


def _training(before: Sequence[Played], after: Sequence[Played]) -> pd.DataFrame:
    rows = []
    for old, new in zip(before, after, strict=True):
        rate = wilson(int(new.tallies["bot_wins"][:, 0].sum()), new.games)
        opponent = new.arm.entrants[1].name
        rows.append((opponent, new.games, _mean_rate([old]), *rate, *_gain([old], [new])))
    columns = ["opponent", "games", "before", "after", "after_low", "after_high"]
    return pd.DataFrame(rows, columns=[*columns, "gain", "low", "high"])


def _parameters(record: TrainRecord, trained: Played) -> pd.DataFrame:
    start, winner = record.settings.bots[0].parameters, trained.arm.entrants[0].parameters
    rows = [
        (name, *map(float, (start[name], winner[name], *ends)))
        for name, ends in record.outcome.ranges.items()
    ]
    return pd.DataFrame(rows, columns=["parameter", "before", "after", "least", "most"])


def _progress(scores: Sequence[Sequence[float]]) -> pd.DataFrame:
    rates = np.array(scores)
    return pd.DataFrame(
        {
            "generation": np.arange(1, len(rates) + 1),
            "mean": rates.mean(axis=1),
            "worst": rates.min(axis=1),
            "best": rates.max(axis=1),
        }
    )


def _gain_sentence(before: Sequence[Played], after: Sequence[Played]) -> str:
    name, gain = before[0].arm.entrants[0].name, _gain(before, after)
    was, now = (PERCENT.show(_mean_rate(arms)) for arms in (before, after))
    if before[0] is after[0]:
        return f"Training found nothing better than {name} as it was, which wins {was}."
    change = f"from {was} to {now}: {POINTS.with_interval(*gain)}"
    if gain.low > 0:
        return f"Training raised the win rate of {name} {change}."
    if gain.high < 0:
        return f"Keep {name} as it was. On fresh games, training lowered its win rate {change}."
    return f"Training made no clear disagreement to {name}. Its win rate went {change}."


def _exploit_sentence(after: Sequence[Played]) -> str:
    """An exploit must beat every table, so the hardest one decides."""
    hardest = min(after, key=lambda played: np.nan_to_num(edge_of_lone_bot(played).value))
    question, opponent = "Can the rules be exploited?", hardest.arm.entrants[1].name
    found = edge_of_lone_bot(hardest)
    level = EDGE.judge(found.low, found.high)
    # Unfinished games shrink an edge, so they can hide an exploit but not invent one.
    if lengths_mislead(hardest) and level != "problem":
        return f"{question} These games cannot say, as too many against {opponent} never finished."
    against = f"its hardest table, {opponent}" if len(after) > 1 else opponent
    return (
        f"{question} {EXPLOITED[level]} Against {against}, the trained "
        f"bot's win rate less a fair share is {POINTS.with_interval(*found)}. Players would "
        f"notice {GAP.show(EDGE.watch)}, and over {GAP.show(EDGE.problem)} counts as an exploit."
    )


def _moves_sentence(parameters: pd.DataFrame) -> str:
    moves = (parameters["after"] - parameters["before"]).abs()
    shares = (moves / (parameters["most"] - parameters["least"]))[moves > 0]
    told = [
        f"{row['parameter']} from {row['before']:g} to {row['after']:g}"
        for _, row in parameters.loc[shares.nlargest(MOST_MOVES_TOLD).index].iterrows()
    ]
    return f"What moved furthest, which need not be what helped: {', '.join(told)}."


def _draw_progress(ax: Axes, progress: pd.DataFrame, was: float, now: float) -> None:
    generations = progress["generation"]
    worst, mean, best = (100 * progress[name] for name in ("worst", "mean", "best"))
    ax.vlines(generations, worst, best, colors=SOFT, alpha=0.35, label="Worst to best candidate")
    ax.plot(generations, mean, color=BLUE, marker="o", markersize=3, label="Mean of the candidates")
    ax.axhline(100 * was, color=INK, linestyle="--", label=f"Start: {PERCENT.show(was)}")
    ax.axhline(100 * now, color=ORANGE, linestyle="-.", label=f"Trained: {PERCENT.show(now)}")
    ax.set(xlabel="Generation", ylabel="Win rate, %", xlim=(0, len(progress) + 1))
    ax.locator_params(axis="x", integer=True)
    ax.grid(axis="y", color=FAINT)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def _chart(
    record: TrainRecord,
    title: str,
    progress: pd.DataFrame,
    before: Sequence[Played],
    after: Sequence[Played],
) -> Chart:
    was, now = _mean_rate(before), _mean_rate(after)
    return Chart(
        "progress",
        title,
        "The candidates' win rates in each generation, with the starting and the trained bot's.",
        f"The start and the trained bot were measured on fresh games.\n{footer(record)}",
        [partial(_draw_progress, progress=progress, was=was, now=now)],
        [3.8],
    )
