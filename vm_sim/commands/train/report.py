"""What training gained, and whether the rules can be exploited."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import legend
from reports.charts.style import INK, MEASURED, SOFT
from reports.contents import Report, Section, Table
from reports.measures.findings import Finding, lengths_mislead
from reports.measures.statistics import Estimate, edge_of_lone_bot, jackknife, wilson
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import Samples, Values
from reports.measures.units import GAP, PERCENT, POINTS, counted
from reports.wording.captions import footer
from simulator.records.tallies import Played
from vm_sim.commands.train import TrainRecord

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
    before = [record.arms[name] for name in outcome.start]
    after = [record.arms[name] for name in outcome.trained]
    parameters = _parameters(record, after[0])
    findings = [_gain_sentence(before, after), _exploit_sentence(after)]
    if _gain(before, after).low > 0:
        findings.append(_moves_sentence(parameters.frame))
    fresh = counted(sum(each.games for each in after), "fresh game")
    method = (
        "The search's best bots and the starting bot met in a play-off. Its winner and the "
        f"starting bot then each played the same {fresh}, alone at a table of each opponent, "
        "and every figure here comes from those games."
    )
    trained = Section("The trained bot", [method], tables=[_training(before, after), parameters])
    sections = [trained, _search(record, findings[0], _mean_rate(before), _mean_rate(after))]
    title = f"Training {record.settings.bots[0].name}"
    return Report(record, title, findings, sections, files=outcome.files, takes_ages=False)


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


def _training(before: Sequence[Played], after: Sequence[Played]) -> Table:
    rows = []
    for old, new in zip(before, after, strict=True):
        rate = wilson(int(new.tallies["bot_wins"][:, 0].sum()), new.games)
        opponent = new.arm.entrants[1].name
        rows.append((opponent, new.games, _mean_rate([old]), *rate, *_gain([old], [new])))
    columns = ["opponent", "games", "before", "after", "after_low", "after_high"]
    frame = pd.DataFrame(rows, columns=[*columns, "gain", "low", "high"])
    units = {"before": PERCENT, "after": PERCENT, "gain": POINTS, "low": POINTS}
    title, caption = "Win rates on fresh games", "The interval is for the gain."
    headings, hidden = {"opponent": "against"}, ("games", "after_low", "after_high")
    return Table("training", title, frame, units, caption, headings, hidden, headline=True)


def _parameters(record: TrainRecord, trained: Played) -> Table:
    start, winner = record.settings.bots[0].parameters, trained.arm.entrants[0].parameters
    ranges = record.outcome.ranges
    rows = [(name, *map(float, (start[name], winner[name], *ranges[name]))) for name in ranges]
    frame = pd.DataFrame(rows, columns=["parameter", "before", "after", "least", "most"])
    caption = "A value can drift without making any difference. 0 is false, 1 is true."
    headings = {"least": "searched from", "most": "to"}
    return Table("parameters", "Parameters that were varied", frame, {}, caption, headings)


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
    return f"Training made no clear difference to {name}. Its win rate went {change}."


def _exploit_sentence(after: Sequence[Played]) -> str:
    """An exploit must beat every table, so the hardest one decides."""
    hardest = min(after, key=lambda played: np.nan_to_num(edge_of_lone_bot(played).value))
    question, opponent = "Can the rules be exploited?", hardest.arm.entrants[1].name
    found = edge_of_lone_bot(hardest)
    level = Finding.of(found, EDGE).verdict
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
    furthest = parameters.loc[shares.nlargest(MOST_MOVES_TOLD).index].itertuples()
    told = (f"{row.parameter} from {row.before:g} to {row.after:g}" for row in furthest)
    return f"What moved furthest, which need not be what helped: {', '.join(told)}."


def _search(record: TrainRecord, title: str, was: float, now: float) -> Section:
    """`was` and `now` are the win rates of the starting and the trained bot."""
    rows = [(n, np.mean(s), min(s), max(s)) for n, s in enumerate(record.outcome.scores, 1)]
    frame = pd.DataFrame(rows, columns=["generation", "mean", "worst", "best"])
    units = dict.fromkeys(frame.columns[1:], PERCENT)
    caption = "The best of a generation is partly luck, so it overstates that bot's strength."
    table = Table("progress", "Win rates by generation", frame, units, caption, folded=True)

    def draw(ax: Axes) -> None:
        places = frame["generation"]
        worst, mean, best = (100 * frame[name] for name in ("worst", "mean", "best"))
        ax.vlines(places, worst, best, colors=SOFT, alpha=0.35, label="Worst to best candidate")
        ax.plot(places, mean, ".-", color=MEASURED, label="Mean of the candidates")
        ax.axhline(100 * was, color=SOFT, linestyle="--", label=f"Start: {PERCENT.show(was)}")
        ax.axhline(100 * now, color=INK, linestyle="-.", label=f"Trained: {PERCENT.show(now)}")
        ax.set(xlabel="Generation", ylabel="Win rate, %", xlim=(0, len(frame) + 1))
        ax.locator_params(axis="x", integer=True)
        ax.grid(axis="y")
        legend(ax)

    alt = "The candidates' win rates in each generation, with the starting and the trained bot's."
    credit = f"The start and the trained bot were measured on fresh games.\n{footer(record)}"
    chart = Chart("progress", title, alt, credit, [draw], [3.8])
    return Section("The search", charts=[chart], tables=[table])
