"""A ladder of players, from random up to the champion, each alone at a table of baselines."""

from collections.abc import Iterator
from dataclasses import replace

from reports.measures.findings import judged
from reports.measures.statistics import edge_of_lone_bot
from reports.measures.units import POINTS
from reports.wording.words import beside_a_fair_share
from simulator.records.arms import Entrant
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from strategies.builtin import COMPETENT
from strategies.loading.entrants import builtin
from vm_sim.commands.audit.output import dots, estimates_table
from vm_sim.commands.audit.questions import Answer, Evidence, Question, Run

ARM, STRONGEST = "ladder-{}", "champion"
RUNGS = ("random", "child", COMPETENT, STRONGEST)
LOWER_BOUND = "It was trained on other rules, so this is only a lower bound."


def _runs(rules: Rules, _: Entrant) -> Iterator[Run]:
    for rung in RUNGS:
        yield Run.alone(ARM.format(rung), rules, builtin(rung), builtin("baseline"))


def answer(evidence: Evidence) -> Answer:
    arms = evidence.arms(ARM, RUNGS)
    is_trained = not differences(Rules(), evidence.rules).keys() - {"seconds_per_turn"}
    ladder = {rung: edge_of_lone_bot(played) for rung, played in arms.items()}
    skill, threshold = ladder[STRONGEST], evidence.thresholds["skill"]
    figure = "Skill" if is_trained else "Skill, at least"
    finding = judged(figure, skill, POINTS, threshold, [arms[STRONGEST]])
    if finding.verdict == "problem" and not is_trained:
        # A bot that knew these rules might do better, so a low figure proves no fault.
        finding = replace(finding, verdict="watch")
    gain = beside_a_fair_share(skill.value)
    pays = f"Skill pays: among plain players, the champion wins {gain}."
    luck = f"Skill {'counts' if is_trained else 'may count'} for little"
    little = f"{luck}: among plain players, the champion wins {gain}."
    sentence = finding.says(pays, little)

    key = "Dashed: a fair share, which a baseline would win. Bars: 95% intervals."
    footer = evidence.footer(*arms.values(), key=key, bots="each alone among baselines")
    title = finding.title(sentence, "The ladder from random play up")
    axis = "Win rate over a fair share, points"
    chart = dots("skill", title, footer, ladder, POINTS, axis, reference=0)
    text = [
        "Each bot sits alone with baselines, which are plain players that never plan, and takes "
        "each seat in turn. In a game of pure luck, all would win a fair share. Skill is what the "
        "champion, our best bot with fixed habits, wins over that. A person may do better still."
    ]
    if not is_trained:
        text.append(
            "The champion was trained on the default rules. Under these, a bot trained for them "
            "could gain more, so a low figure is at worst marked watch."
        )
        if finding.verdict != "undecided":
            sentence += f" {LOWER_BOUND}"
    edges = estimates_table("ladder", "The ladder", "bot", ladder, POINTS, "edge")
    bots = f"{', '.join(arms)}, each alone at a table of baselines"
    return Answer(finding, sentence, text, [chart], [edges], bots=bots)


QUESTION = Question(40, "Skill", "Skill or luck?", ("skill",), answer, _runs)
