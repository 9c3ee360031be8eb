"""How long games take, how many never end, and how often a player can do nothing."""

from dataclasses import replace

from reports.measures.judging import lengths_mislead
from reports.measures.totals import finished_games
from reports.measures.units import counted
from reports.wording.captions import timing
from vm_sim.commands.audit.checks import flagged_faults, metric_check, worst
from vm_sim.commands.audit.question import Answer, Evidence, Question
from vm_sim.commands.audit.showing import checks_table


def answer(evidence: Evidence) -> Answer:
    from reports.subjects import length

    played, rules = evidence.main_arm, evidence.rules
    unfinished, mean, long = (
        metric_check(name, played, evidence.thresholds)
        for name in ("unfinished", "minutes", "minutes_p95")
    )
    mean = replace(mean, figure="Mean length")
    long = replace(long, figure="One game in twenty runs past")
    idle = metric_check("idle_turns", played, evidence.thresholds, flag_stands=False)
    checks = [mean, long, unfinished, idle]
    # Games that never end are the worst kind of long.
    check = worst([unfinished, *checks] if unfinished.is_flagged else checks)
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
    return Answer(
        check,
        check.says(f"It does not drag: {usual}.", flagged),
        evidence.in_every_seat,
        [text],
        [chart],
        [checks_table("drag", "Signs of drag", checks), percentiles],
        checks,
    )


QUESTION = Question(
    20,
    "Length",
    "How long is it, and can it drag?",
    ("minutes", "minutes_p95", "unfinished", "idle_turns"),
    answer,
)
