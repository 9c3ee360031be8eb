"""How long games take, how many never end, and how often a player can do nothing."""

from dataclasses import replace

from reports.measures.findings import lengths_mislead, worst
from reports.measures.units import counted
from reports.wording.captions import timing
from vm_sim.commands.audit.output import findings_table, flagged_faults
from vm_sim.commands.audit.questions import Answer, Evidence, Question


def answer(evidence: Evidence) -> Answer:
    from reports.subjects import length

    played, rules = evidence.main_arm, evidence.rules
    mean = replace(evidence.finding("minutes"), figure="Mean length")
    long = replace(evidence.finding("minutes_p95"), figure="One game in twenty runs past")
    unfinished = evidence.finding("unfinished")
    idle = evidence.finding("idle_turns", stands=False)
    findings = [mean, long, unfinished, idle]
    # Games that never end are the worst kind of long.
    finding = worst([unfinished, *findings] if unfinished.is_flagged else findings)
    game = "a game that finishes" if lengths_mislead(played) else "a game"
    usual = f"{game} averages {mean.value}, {timing(rules)}"
    if long.estimate.has_interval:
        usual += f", and {length.long_games(played, long.estimate.value)}"
    limit = counted(rules.limits.rounds, "round")
    flagged = flagged_faults(
        (unfinished, f"{unfinished.value} of games have no winner after {limit}."),
        (worst([mean, long]), f"It runs long: {usual}."),
        (idle, f"In {idle.value} of turns, a player can do nothing."),
    )

    chart = length.chart(played, evidence.footer(played))
    text = (
        f"Minutes are counted {timing(rules)}: time a real game, and set seconds_per_turn. "
        "A turn is idle when the player has no action on offer and no island in reach."
    )
    sentence = finding.says(f"It does not drag: {usual}.", flagged)
    tables = [findings_table("drag", "Signs of drag", findings), length.summary(played)]
    return Answer(finding, sentence, [text], [chart], tables, findings)


JUDGED_BY = ("minutes", "minutes_p95", "unfinished", "idle_turns")
QUESTION = Question(20, "Length", "How long is it, and can it drag?", JUDGED_BY, answer)
