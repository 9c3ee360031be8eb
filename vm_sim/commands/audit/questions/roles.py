"""Whether the character that a player is dealt decides the game."""

from reports.measures.findings import worst
from reports.measures.statistics import Estimate, bonferroni, rate_in
from reports.measures.totals import fair_share, total
from reports.measures.units import POINTS
from reports.wording.words import beside_a_fair_share
from simulator.game.events import events_of_role
from simulator.rules.edition import effects_of
from vm_sim.commands.audit.output import edges_chart, findings_table, flagged_faults
from vm_sim.commands.audit.questions import Answer, Evidence, Question

TEXT = "Characters are dealt at random to players who are alike, so any edge is the character's."


def answer(evidence: Evidence) -> Answer:
    played, roles, findings = evidence.main_arm, effects_of(evidence.rules).roles, []
    if not roles:
        figure, none = "Edge of a character", Estimate(0, 0, 0)
        finding = evidence.judged(figure, none, POINTS, "role_edge", played)
        return Answer(finding, "These rules have no characters.", [TEXT])
    for role in roles:
        deals, wins = (total(played, f"events.{event}") for event in events_of_role(role))
        edge = rate_in(played, wins, deals, bonferroni(len(roles))).shifted(-fair_share(played))
        finding = evidence.judged(role.name, edge, POINTS, "role_edge", played, stands=True)
        findings.append(finding.named(f"role_edge.{role.id}"))
    findings.sort(key=lambda each: -abs(each.estimate.value))
    finding = worst(findings)
    faults = [(f, f"{f.figure} wins {beside_a_fair_share(f.estimate.value)}.") for f in findings]
    sentence = finding.says("No character gives an edge that matters.", flagged_faults(*faults))
    chart = edges_chart("roles", "Each character's edge", evidence.footer(played), findings)
    edges = findings_table("role_edges", "Each character's edge", findings)
    return Answer(finding, sentence, [TEXT], [chart], [edges], findings)


QUESTION = Question(15, "Roles", "Does a character decide it?", ("role_edge",), answer)
EARLIER = None
