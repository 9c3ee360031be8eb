"""Each play style alone at a table of each other. A dominant one gains at all of them."""

from collections.abc import Mapping
from functools import partial
from math import nan

import numpy as np

from reports.charts.chart import Chart
from reports.charts.plots import heatmap
from reports.measures.statistics import Estimate, bonferroni, edge_of_lone_bot
from reports.measures.units import GAP, POINTS
from simulator.records.tallies import Played
from vm_sim.commands.audit.checks import Check, judged, worst
from vm_sim.commands.audit.options import STYLES
from vm_sim.commands.audit.question import Answer, Evidence, Question
from vm_sim.commands.audit.showing import AT_ONCE, table

BOTS = "each built-in play style, alone at a table of each other"


def _least_edge(style: str, by_rival: Mapping[str, Played], evidence: Evidence) -> Check:
    """Luck lowers the least of several edges, so its upper end allows for any being the least."""
    styles = len(by_rival) + 1
    edges = [edge_of_lone_bot(played, bonferroni(styles)) for played in by_rival.values()]
    highs = [
        edge_of_lone_bot(played, bonferroni(styles * len(by_rival))).high
        for played in by_rival.values()
    ]
    value, low, _ = np.min(edges, axis=0).tolist()
    return judged(
        f"Edge of {style} at its hardest table",
        Estimate(value, low, float(np.min(highs))),
        POINTS,
        evidence.thresholds["dominance"],
        by_rival.values(),
        flag_stands=True,
    )


def answer(evidence: Evidence) -> Answer:
    arms = evidence.arms(STYLES).values()
    by_style: dict[str, dict[str, Played]] = {}
    for played in arms:
        lone, rest = played.arm.entrants
        by_style.setdefault(lone.name, {})[rest.name] = played
    checks = {style: _least_edge(style, by_style[style], evidence) for style in by_style}
    styles = sorted(checks, key=lambda style: -checks[style].estimate.value)
    check = worst(checks[style] for style in styles)
    best = next(style for style in styles if checks[style] is check)
    sentence = check.says(
        f"None of the {len(styles)} play styles gains an edge that matters against all the others.",
        f"The {best} style wins more than its share at a table of any other, "
        f"and {GAP.show(check.estimate.value)} more even at its hardest.",
    )
    title = check.title(sentence, "Each play style against the others")
    if check.estimate.low > 0 and not check.is_flagged and not check.why_not:
        is_narrow = check.estimate.high <= check.threshold.problem
        sentence = (
            f"The {best} style beats all the others{', but narrowly' * is_narrow}. {sentence}"
        )

    edges = {
        style: {rest: edge_of_lone_bot(arm) for rest, arm in by_style[style].items()}
        for style in styles
    }
    cells = [[edges[a][b].value if a != b else nan for b in styles] for a in styles]
    chart = Chart(
        "styles",
        title,
        "A grid of each style's edge when it sits alone at a table of each other style.",
        evidence.footer(
            *arms,
            key="Row: the lone player. Column: all the other players. Blue: the lone one gains.",
            bots="built-in styles",
        ),
        [
            partial(
                heatmap,
                values=cells,
                rows=styles,
                columns=styles,
                unit=POINTS,
                scale_label="Points over a fair share",
                centre=0,
            )
        ],
        [4.2],
    )
    hardest = [
        {"style": style, "hardest_table": min(edges[style].items(), key=lambda e: e[1].value)[0]}
        | checks[style].estimate._asdict()
        | {"verdict": checks[style].level}
        for style in styles
    ]
    pairs = [
        {"style": style, "table": rest, **estimate._asdict()}
        for style in styles
        for rest, estimate in edges[style].items()
    ]
    layout = {"units": {"value": POINTS, "low": POINTS}, "headings": {"value": "edge"}}
    text = (
        "One player of a style sits with a table of another, in each seat in turn. A style is "
        "dominant if it wins more than a fair share even at the table that suits it least. Only "
        "these styles were tried, and a player may find a better one."
    )
    return Answer(
        check,
        sentence,
        BOTS,
        [text],
        [chart],
        [
            table("styles", "Each style's least edge", hardest, interval_heading=AT_ONCE, **layout),
            table("style_pairs", "Every pairing", pairs, folded=True, **layout),
        ],
        other_checks=list(checks.values()),
    )


QUESTION = Question(30, "Styles", "Is there a dominant strategy?", ("dominance",), answer)
