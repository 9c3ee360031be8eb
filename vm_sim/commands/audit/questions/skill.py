"""What thinking buys: a lone expert's edge over the best simple style. And a ladder of players."""

from collections.abc import Iterator
from dataclasses import replace

from reports.contents import Table
from reports.measures.findings import Finding, failed_to_learn
from reports.measures.metrics import THINKING
from reports.measures.statistics import edge_of_lone_bot, least_edge
from reports.measures.units import POINTS
from reports.wording.words import beside_a_fair_share
from simulator.records.arms import Entrant
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from strategies.builtin import COMPETENT, STYLE_NAMES
from vm_sim.commands.audit.output import dots
from vm_sim.commands.audit.questions import NO_EXPERT, UNLEARNED, Answer, Evidence, Question, Run
from vm_sim.commands.audit.questions.exploits import AMONG, among_styles

ARM, STRONGEST = "ladder-{}", "champion"
RUNGS = ("random", "child", COMPETENT, STRONGEST)
LADDER_DEALS = 5_000  # where it is only shown
BOTS = "expert, alone at a table of each play style"
LOWER_BOUND = " It was trained on other rules, so this is only a lower bound."
THINKS = (
    "An expert, who has taught itself these rules, sits alone at a table of each simple play "
    "style. What thinking buys is its edge at the table that holds it best. If a fixed habit plays "
    "nearly as well, there is little to think about. A person may do better still."
)
LADDER = (
    "In the ladder, each bot sits alone with baselines, which are plain players that never plan. "
    "The champion is our best bot with fixed habits, and was trained on the default rules."
)


def _rungs(rules: Rules, _: Entrant) -> Iterator[Run]:
    for rung in RUNGS:
        yield Run.alone(ARM.format(rung), rules, rung, "baseline")


def _runs(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield from among_styles(AMONG, rules)
    yield from (run._replace(most=LADDER_DEALS) for run in _rungs(rules, bot))


def _with_ladder(evidence: Evidence, finding: Finding, sentence: str) -> Answer:
    arms = evidence.arms(ARM, RUNGS)
    ladder = {rung: edge_of_lone_bot(played) for rung, played in arms.items()}
    key = "Dashed: a fair share, which a baseline would win. Bars: 95% intervals."
    footer = evidence.footer(*arms.values(), key=key, bots="each alone among baselines")
    title, axis = "The ladder from random play up", "Win rate over a fair share, points"
    chart = dots("skill", title, footer, ladder, POINTS, axis, reference=0)
    rows = [{"bot": bot, "value": edge} for bot, edge in ladder.items()]
    edges = Table.of("ladder", "The ladder", rows, POINTS, headings={"value": "edge"})
    bots = f"{', '.join(arms)}, each alone at a table of baselines"
    return Answer(finding, sentence, [LADDER], [chart], [edges], bots=bots)


def answer(evidence: Evidence) -> Answer:
    if not (tables := evidence.arms(AMONG, STYLE_NAMES)):
        return Answer(evidence.unmeasured(THINKING.label, POINTS, "thinking"), NO_EXPERT, bots=BOTS)
    edge = least_edge(tables.values())
    finding = evidence.judged(THINKING.label, edge, POINTS, "thinking", *tables.values())
    # Losing to a fixed habit shows a weak expert, and says nothing of the game.
    if edge.high < 0 or (finding.verdict != "fine" and any(map(failed_to_learn, tables.values()))):
        finding = finding.withheld(UNLEARNED)
    best = min(tables, key=lambda style: edge_of_lone_bot(tables[style]).value)
    beside = beside_a_fair_share(edge.value)
    gain = f"against {best}, the best simple style, an expert wins {beside}"
    sentence = finding.says(f"Thinking pays: {gain}.", f"Thinking buys little: {gain}.")
    return replace(_with_ladder(evidence, finding, sentence), text=[THINKS, LADDER], bots=BOTS)


def _by_the_champion(evidence: Evidence) -> Answer:
    played = evidence.record.arms[ARM.format(STRONGEST)]
    is_trained = not differences(Rules(), evidence.rules).keys() - {"seconds_per_turn"}
    figure, edge = "Skill" if is_trained else "Skill, at least", edge_of_lone_bot(played)
    finding = evidence.judged(figure, edge, POINTS, "skill", played)
    if finding.verdict == "problem" and not is_trained:
        # A bot that knew these rules might do better, so a low figure proves no fault.
        finding = replace(finding, verdict="watch")
    gain = f"among plain players, the champion wins {beside_a_fair_share(edge.value)}."
    gain += "" if is_trained else LOWER_BOUND
    sentence = finding.says(f"Skill pays: {gain}", f"Skill may count for little: {gain}")
    return _with_ladder(evidence, finding, sentence)


QUESTION = Question(40, "Skill", "Skill or luck?", ("thinking",), answer, _runs, needs_expert=True)
EARLIER = Question(40, "Skill", "Skill or luck?", ("skill",), _by_the_champion, _rungs)
