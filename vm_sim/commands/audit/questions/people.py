"""Each person's chances and frustration, at the table that --bots, --ages and --dexterity set."""

from collections.abc import Iterator

from reports.contents import Table
from reports.measures.findings import Finding, tells_of_frustration, worst
from reports.measures.metrics import FRUSTRATIONS, METRICS
from reports.measures.statistics import Estimate, bonferroni, bot_win_rate, rate_in
from reports.measures.totals import fair_share
from reports.measures.units import PERCENT, POINTS
from reports.wording.captions import line_up, player_names
from reports.wording.words import listed
from simulator.records.arms import Entrant, lineup_arm
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from vm_sim.commands.audit.output import edges_chart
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

    played = evidence.record.arms[ARM]
    names, fair = player_names(played.arm), fair_share(played)
    rates = [(name, _win_rate(played, player)) for player, name in enumerate(names)]
    edges = [
        evidence.judged(name, rate.shifted(-fair), POINTS, "person_edge", played, stands=True)
        for name, rate in rates
    ]
    felt: list[Finding] = []
    for metric in (METRICS[name] for name in FRUSTRATIONS if tells_of_frustration(name, played)):
        figures = feel.player_figures(played, metric, bonferroni(len(names)))
        own = [
            evidence.judged(f"{metric.label}, for {name}", each, metric.unit, metric.name, played)
            for name, each in zip(names, figures, strict=True)
        ]
        felt.append(worst(sorted(own, key=lambda each: -each.severity)))
    finding = worst([*sorted(edges, key=lambda each: -each.severity), *felt])
    shares = listed(f"{PERCENT.show(rate.value)} for {who}" for who, rate in rates)
    is_uneven = any(edge.is_flagged for edge in edges)
    chances = f"Their chances are{' uneven:' if is_uneven else ''} {shares}."
    worst_off = "".join(f" {each.figure}: {each.value}." for each in felt if each.is_flagged)
    said = finding.says("Everybody has a fair chance, and a fair time.", "")
    sentence = f"{said} {chances}{worst_off}".strip()

    bots = line_up(evidence.record.settings.bots)
    footer = evidence.footer(played, bots=bots)
    rows = [
        {"player": n + 1, "who": who, "win_rate": rate, "verdict": edges[n].verdict}
        for n, (who, rate) in enumerate(rates)
    ]
    wins = Table.of("people", "Each one's chances", rows, PERCENT)
    each = feel.by_player(played, footer)
    charts = [edges_chart("people", "Each one's chances", footer, edges), *each.charts]
    return Answer(finding, sentence, [TEXT], charts, [wins, *each.tables], [], edges + felt, bots)


JUDGED_BY = ("person_edge", *FRUSTRATIONS)
QUESTION = Question(5, "People", "Does it work for these people?", JUDGED_BY, answer, _runs)
EARLIER = None
