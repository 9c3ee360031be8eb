"""Identical bots in all seats, so that only seat and age tell the players apart."""

from reports.measures.findings import worst
from reports.measures.statistics import rate_in
from reports.measures.totals import fair_share
from reports.measures.units import GAP, PERCENT
from reports.wording.words import beside_a_fair_share
from vm_sim.commands.audit.output import dots, findings_table, flagged_faults
from vm_sim.commands.audit.questions import Answer, Evidence, Question


def answer(evidence: Evidence) -> Answer:
    played = evidence.main_arm
    names = ("first_seat_edge", "youngest_edge", "seat_spread")
    findings = first, youngest, gap = [evidence.finding(name) for name in names]
    finding = worst(findings)
    flagged = flagged_faults(
        (first, f"The first player wins {beside_a_fair_share(first.estimate.value)}."),
        (youngest, f"The youngest player wins {beside_a_fair_share(youngest.estimate.value)}."),
        (gap, f"The best seat wins {gap.value} more than the worst."),
    )
    sentence = finding.says("No seat, nor being the youngest, gives an edge that matters.", flagged)

    seats, ages = (played.tallies[name].sum(axis=0).tolist() for name in ("seat_wins", "age_wins"))
    wins = {f"Seat {seat}": won for seat, won in enumerate(seats, 1)}
    wins |= {"Youngest": ages[0], "Oldest": ages[-1]}
    fair, watch = fair_share(played), evidence.thresholds["seat_edge"].watch
    key = f"Dashed: a fair share. Shaded: within {GAP.show(watch)} of it. Bars: 95% intervals."
    title = finding.title(sentence, "Wins by seat and age")
    footer = evidence.footer(played, key=key)
    rates = {label: rate_in(played, won, played.games) for label, won in wins.items()}
    band = (max(fair - watch, 0), min(fair + watch, 1))
    chart = dots("turn_order", title, footer, rates, PERCENT, "Wins, %", reference=fair, band=band)
    text = (
        "All players are alike, so any edge comes from the rules. An edge is a win rate less the "
        "mean of all players'. Age counts because the youngest of the poorest opponents plays "
        "Kuro (rule 19), and takes a token from an explorer who guesses wrong."
    )
    edges = findings_table("turn_order", "Edges", findings)
    return Answer(finding, sentence, [text], [chart], [edges], findings)


JUDGED_BY = ("seat_edge", "age_edge", "seat_spread")
QUESTION = Question(10, "Turn order", "Does turn order or age decide it?", JUDGED_BY, answer)
