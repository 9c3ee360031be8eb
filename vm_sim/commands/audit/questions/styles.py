"""Each play style alone at a table of each other. A dominant one gains at all of them."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from math import nan
from typing import Any

from reports.charts.chart import Chart
from reports.charts.plots import heatmap
from reports.contents import Table
from reports.measures.findings import worst
from reports.measures.statistics import edge_of_lone_bot, least_edge
from reports.measures.units import GAP, POINTS
from simulator.records.arms import Entrant
from simulator.rules.model import Rules
from strategies.builtin import STYLE_NAMES
from vm_sim.commands.audit.output import AT_ONCE
from vm_sim.commands.audit.questions import Answer, Evidence, Question, Run

ARM = "style-{}-{}"  # the lone player's, and the rest's
BOTS = "each built-in play style, alone at a table of each other"


def _runs(rules: Rules, _: Entrant) -> Iterator[Run]:
    for lone, rest in permutations(STYLE_NAMES, 2):
        yield Run.alone(ARM.format(lone, rest), rules, lone, rest, len(STYLE_NAMES) - 1)


def answer(evidence: Evidence) -> Answer:
    by_style = {lone: evidence.arms(ARM.format(lone, "{}"), STYLE_NAMES) for lone in STYLE_NAMES}
    arms = [played for by_rival in by_style.values() for played in by_rival.values()]
    findings = {}
    for style, by_rival in by_style.items():
        figure, games = f"Edge of {style} at its hardest table", by_rival.values()
        least = least_edge(games, len(STYLE_NAMES))
        findings[style] = evidence.judged(figure, least, POINTS, "dominance", *games, stands=True)
    styles = sorted(findings, key=lambda style: -findings[style].estimate.value)
    finding = worst(findings[style] for style in styles)
    best = next(style for style in styles if findings[style] is finding)
    sentence = finding.says(
        f"None of the {len(styles)} play styles gains an edge that matters against all the others.",
        f"The {best} style wins more than its share at a table of any other, "
        f"and {GAP.show(finding.estimate.value)} more even at its hardest.",
    )
    title = finding.title(sentence, "Each play style against the others")
    if finding.estimate.low > 0 and not finding.is_flagged and not finding.why_not:
        how = "" if finding.at_worst == "problem" else ", but narrowly"
        sentence = f"The {best} style beats all the others{how}. {sentence}"

    edges = {
        style: {rest: edge_of_lone_bot(arm) for rest, arm in by_style[style].items()}
        for style in styles
    }
    cells = [[edges[a][b].value if a != b else nan for b in styles] for a in styles]
    key = "Row: the lone player. Column: all the other players. Blue: the lone one gains."
    footer = evidence.footer(*arms, key=key, bots="built-in styles")
    alt = "A grid of each style's edge when it sits alone at a table of each other style."
    grid = partial(heatmap, values=cells, rows=styles, columns=styles, unit=POINTS, centre=0)
    draw = partial(grid, scale_label="Points over a fair share")
    chart = Chart("styles", title, alt, footer, [draw], [4.2])
    hardest = [
        {"style": style, "hardest_table": min(edges[style].items(), key=lambda e: e[1].value)[0]}
        | {"value": findings[style].estimate, "verdict": findings[style].verdict}
        for style in styles
    ]
    pairs = [
        {"style": style, "table": rest, "value": estimate}
        for style in styles
        for rest, estimate in edges[style].items()
    ]
    layout: dict[str, Any] = {"unit": POINTS, "headings": {"value": "edge"}}
    text = (
        "One player of a style sits with a table of another, in each seat in turn. A style is "
        "dominant if it wins more than a fair share even at the table that suits it least. Only "
        "these styles were tried, and a player may find a better one."
    )
    tables = [
        Table.of("styles", "Each style's least edge", hardest, interval_heading=AT_ONCE, **layout),
        Table.of("style_pairs", "Every pairing", pairs, folded=True, **layout),
    ]
    return Answer(finding, sentence, [text], [chart], tables, [], [*findings.values()], BOTS)


QUESTION = Question(30, "Styles", "Is there a dominant strategy?", ("dominance",), answer, _runs)
