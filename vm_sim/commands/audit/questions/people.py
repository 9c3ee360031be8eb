"""Each person's chances and frustration, at the table that --bots, --ages and --dexterity set."""

from collections.abc import Iterator

from reports.measures.findings import Finding, judged, worst
from reports.measures.metrics import FRUSTRATIONS, METRICS
from reports.measures.statistics import Estimate, bonferroni, bot_win_rate, rate_in
from reports.measures.totals import fair_share
from reports.measures.units import PERCENT, POINTS
from reports.wording.captions import line_up, player_names
from reports.wording.words import listed
from simulator.records.arms import Entrant, lineup_arm
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from vm_sim.commands.audit.output import edges_chart, table
from vm_sim.commands.audit.questions import Answer, Evidence, Question, Run

ARM = "family"
TEXT = (
    "These players take every order of seats. Each one's frustration is judged by the same lines "
    "as the whole table's. The other questions are about the rules, and seat bots that are alike."
)


def _runs(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield Run(lineup_arm(ARM, rules, [bot]), is_family=True)


def _win_rate(played: Played, player: int) -> Estimate:
    confidence = bonferroni(played.arm.rules.players)
    if not played.arm.people:
        return bot_win_rate(played, played.arm.seatings[0][player], confidence)
    wins = int(played.tallies["person_wins"][:, player].sum())
    return rate_in(played, wins, played.games, confidence)


def answer(evidence: Evidence) -> Answer:
    from reports.subjects import feel

    played, lines = evidence.record.arms[ARM], evidence.thresholds
    names, fair = player_names(played.arm), fair_share(played)
    rates = [_win_rate(played, player) for player in range(len(names))]
    edges = [
        judged(name, rate.shifted(-fair), POINTS, lines["person_edge"], [played], flag_stands=True)
        for name, rate in zip(names, rates, strict=True)
    ]
    felt: list[Finding] = []
    for metric in (METRICS[name] for name in FRUSTRATIONS):
        figures = feel.player_figures(played, metric, bonferroni(len(names)))
        own = [
            judged(f"{metric.label}, for {name}", each, metric.unit, lines[metric.name], [played])
            for name, each in zip(names, figures, strict=True)
        ]
        felt.append(worst(sorted(own, key=lambda each: -each.severity)))
    finding = worst([*sorted(edges, key=lambda each: -each.severity), *felt])
    shares = listed(
        f"{PERCENT.show(r.value)} for {who}" for who, r in zip(names, rates, strict=True)
    )
    is_uneven = any(edge.is_flagged for edge in edges)
    chances = f"Their chances are{' uneven:' if is_uneven else ''} {shares}."
    worst_off = "".join(f" {each.figure}: {each.value}." for each in felt if each.is_flagged)
    sentence = finding.says("Everybody has a fair chance, and a fair time. ", "")
    sentence = f"{sentence.strip()} {chances}{worst_off}".strip()

    bots = line_up(evidence.record.settings.bots)
    footer = evidence.footer(played, bots=bots)
    rows = [
        {"player": player, "who": edge.figure, "win_rate": rate.value, "low": rate.low}
        | {"high": rate.high, "verdict": edge.verdict}
        for player, (edge, rate) in enumerate(zip(edges, rates, strict=True), 1)
    ]
    wins = table("people", "Each one's chances", rows, units={"win_rate": PERCENT, "low": PERCENT})
    each = feel.by_player(played, footer)
    charts = [edges_chart("people", "Each one's chances", footer, edges), *each.charts]
    return Answer(finding, sentence, [TEXT], charts, [wins, *each.tables], [], edges + felt, bots)


JUDGED_BY = ("person_edge", *FRUSTRATIONS)
QUESTION = Question(5, "People", "Does it work for these people?", JUDGED_BY, answer, _runs)
EARLIER = None
