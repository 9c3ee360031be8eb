"""How long games take, how many never end, and how often a player can do nothing."""

from dataclasses import replace

from reports.measures.judging import lengths_mislead
from reports.measures.totals import finished_games
from reports.measures.units import TENTHS, counted
from reports.wording.captions import timing
from vm_sim.commands.audit.checks import flagged_faults, metric_check, worst
from vm_sim.commands.audit.question import Answer, Evidence, Question
from vm_sim.commands.audit.showing import checks_table


def answer(evidence: Evidence) -> Answer:
    from reports.contents import Table
    from vm_sim.commands.run import charts, findings, tables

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
    lengths, left_out = tables.length(played), played.games - finished_games(played)
    if long.estimate.has_interval:
        longest = lengths.set_index("unit")["max"]["minutes"]
        usual += f", and {findings.long_games(long.estimate.value, longest)}"
    limit = counted(rules.limits.rounds, "round")
    flagged = flagged_faults(
        (unfinished, f"{unfinished.value} of games have no winner after {limit}."),
        (worst([mean, long]), f"It runs long: {usual}."),
        (idle, f"In {idle.value} of turns, a player can do nothing."),
    )

    chart = charts.length(
        findings.length(played, lengths).headline,
        evidence.footer(played, key=f"Leaves out {left_out:,} unfinished." * (left_out > 0)),
        played,
        lengths,
    )
    percentiles = Table(
        "length",
        "Length of finished games",
        lengths,
        dict.fromkeys(lengths.columns, TENTHS),
        "The interval is for the mean. p95 is the length by which 95% of finished games are over.",
    )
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
