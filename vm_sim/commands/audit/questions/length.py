"""How long games take, how many never end, and how often a player can do nothing."""

from dataclasses import replace

from reports.measures.findings import metric_finding, worst
from reports.measures.judging import lengths_mislead
from reports.measures.totals import finished_games
from reports.measures.units import counted
from reports.wording.captions import timing
from vm_sim.commands.audit.output import findings_table, flagged_faults
from vm_sim.commands.audit.questions import Answer, Evidence, Question


def answer(evidence: Evidence) -> Answer:
    from reports.subjects import length

    played, rules = evidence.main_arm, evidence.rules
    unfinished, mean, long = (
        metric_finding(name, played, evidence.thresholds)
        for name in ("unfinished", "minutes", "minutes_p95")
    )
    mean = replace(mean, figure="Mean length")
    long = replace(long, figure="One game in twenty runs past")
    idle = metric_finding("idle_turns", played, evidence.thresholds, flag_stands=False)
    findings = [mean, long, unfinished, idle]
    # Games that never end are the worst kind of long.
    finding = worst([unfinished, *findings] if unfinished.is_flagged else findings)
    game = "a game that finishes" if lengths_mislead(played) else "a game"
    usual = f"{game} averages {mean.value}, {timing(rules)}"
    percentiles, left_out = length.summary(played), played.games - finished_games(played)
    if long.estimate.has_interval:
        longest = percentiles.frame.set_index("unit")["max"]["minutes"]
        usual += f", and {length.long_games(long.estimate.value, longest)}"
    limit = counted(rules.limits.rounds, "round")
    flagged = flagged_faults(
        (unfinished, f"{unfinished.value} of games have no winner after {limit}."),
        (worst([mean, long]), f"It runs long: {usual}."),
        (idle, f"In {idle.value} of turns, a player can do nothing."),
    )

    key = f"Leaves out {left_out:,} unfinished." if left_out else ""
    chart = length.chart(played, percentiles.frame, evidence.footer(played, key=key))
    text = (
        f"Minutes are counted {timing(rules)}: time a real game, and set seconds_per_turn. "
        "A turn is idle when the player has no action on offer and no island in reach."
    )
    sentence = finding.says(f"It does not drag: {usual}.", flagged)
    tables = [findings_table("drag", "Signs of drag", findings), percentiles]
    return Answer(finding, sentence, [text], [chart], tables, findings)


QUESTION = Question(
    20,
    "Length",
    "How long is it, and can it drag?",
    ("minutes", "minutes_p95", "unfinished", "idle_turns"),
    answer,
)
