"""A ladder of players, from random up to the champion, each alone at a table of baselines."""

from dataclasses import replace

from reports.measures.statistics import edge_of_lone_bot
from reports.measures.units import POINTS
from reports.wording.words import beside_a_fair_share
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from vm_sim.commands.audit.checks import judged
from vm_sim.commands.audit.options import LADDER
from vm_sim.commands.audit.question import Answer, Evidence, Question
from vm_sim.commands.audit.showing import dots, table

STRONGEST = "champion"
LOWER_BOUND = "It was trained on other rules, so this is only a lower bound."


def _trained_on(rules: Rules) -> bool:
    return not differences(Rules(), rules).keys() - {"seconds_per_turn"}


def answer(evidence: Evidence) -> Answer:
    arms = evidence.arms(LADDER)
    strongest, at_home = arms[STRONGEST], _trained_on(evidence.rules)
    ladder = {rung: edge_of_lone_bot(played) for rung, played in arms.items()}
    skill, threshold = ladder[STRONGEST], evidence.thresholds["skill"]
    figure = "Skill" if at_home else "Skill, at least"
    check = judged(figure, skill, POINTS, threshold, [strongest])
    if check.level == "problem" and not at_home:
        # A bot that knew these rules might do better, so a low figure proves no fault.
        check = replace(check, level="watch")
    gain = beside_a_fair_share(skill.value)
    pays = f"Skill pays: among plain players, the champion wins {gain}."
    luck = f"Skill {'counts' if at_home else 'may count'} for little"
    little = f"{luck}: among plain players, the champion wins {gain}."
    sentence = check.says(pays, little)

    chart = dots(
        "skill",
        check.title(sentence, "The ladder from random play up"),
        evidence.footer(
            *arms.values(),
            key="Dashed: a fair share, which a baseline would win. Bars: 95% intervals.",
            bots="each alone among baselines",
        ),
        ladder,
        POINTS,
        "Win rate over a fair share, points",
        reference=0,
    )
    rows = [{"bot": rung, **estimate._asdict()} for rung, estimate in ladder.items()]
    units = {"value": POINTS, "low": POINTS}
    text = [
        "Each bot sits alone with baselines, which are plain players that never plan, and takes "
        "each seat in turn. In a game of pure luck, all would win a fair share. Skill is what the "
        "champion, our best bot with fixed habits, wins over that. A person may do better still."
    ]
    if not at_home:
        text.append(
            "The champion was trained on the default rules. Under these, a bot trained for them "
            "could gain more, so a low figure is at worst marked watch."
        )
    return Answer(
        check,
        sentence if at_home or check.level == "undecided" else f"{sentence} {LOWER_BOUND}",
        f"{', '.join(arms)}, each alone at a table of baselines",
        text,
        [chart],
        [table("ladder", "The ladder", rows, units=units, headings={"value": "edge"})],
    )


QUESTION = Question(40, "Skill", "Skill or luck?", ("skill",), answer)
