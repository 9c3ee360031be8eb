"""Too much money lies unspent; with too little, players cannot afford what they need next."""

from collections.abc import Callable

from reports.measures.findings import Finding, judged, metric_finding, worst
from reports.measures.flows import flows_of
from reports.measures.metrics import METRICS
from reports.measures.statistics import jackknife_rate, measure
from reports.measures.totals import Samples, Values, ratio
from reports.measures.units import NUMBER, PERCENT
from simulator.rules.edition import effects_of
from vm_sim.commands.audit.output import findings_table, flagged_faults
from vm_sim.commands.audit.questions import Answer, Evidence, Question


def _short_of_berrys(samples: Samples) -> Values:
    short = samples["events.turns_short_of_gear"]
    if any(card.weight for card in effects_of(samples.rules).cards):  # Or else nobody needs a card.
        short = short + samples["events.turns_short_of_a_card"]
    return ratio(short, samples["events.turns"])


def answer(evidence: Evidence) -> Answer:
    from reports.subjects import economy

    played, thresholds = evidence.main_arm, evidence.thresholds
    sinks = [f.tally for f in flows_of(played) if f.resource == "berrys" and f.kind == "sink"]

    def unspent_share(samples: Samples) -> Values:
        left = samples["berrys_left"]
        return ratio(left, left + sum(samples[sink] for sink in sinks))

    def share(name: str, figure: str, formula: Callable[[Samples], Values]) -> Finding:
        found = jackknife_rate(formula, played)
        return judged(figure, found, PERCENT, thresholds[name], [played]).named(name)

    unspent = share("unspent", "Berrys never spent", unspent_share)
    short = share("short_of_berrys", "Turns too poor for the next need", _short_of_berrys)
    gear = metric_finding("short_of_gear", played, thresholds, flag_stands=False)
    findings = [unspent, gear, short]
    finding = worst(findings)
    scarce = worst([gear, short])
    lack = (
        "a player with crew to launch cannot afford the launcher or the meat"
        if scarce is gear
        else "a player cannot afford the next need"
    )
    flagged = flagged_faults(
        (unspent, f"Too much: {unspent.value} of all Berrys gained are never spent."),
        (scarce, f"Too little: in {scarce.value} of turns, {lack}."),
    )
    fine = (
        f"Neither: {unspent.value} of Berrys are never spent, and in {short.value} of turns "
        "a player is saving up for the next need."
    )

    flows, left = economy.sources_and_sinks(played), measure(METRICS["berrys_left"], played)
    chart = economy.chart(played, flows.frame, evidence.footer(played))
    text = (
        "A player's next need is gear (the launcher, then meat) when there is crew to launch, and "
        "otherwise a card. A player who spends at once is often short, which is no fault in "
        f"itself. When the game stops, a player holds {NUMBER.with_interval(*left)} Berrys."
    )
    signs = findings_table("money", "Too much, or too little", findings)
    sentence = finding.says(fine, flagged)
    shown = [signs, flows]
    return Answer(finding, sentence, [text], [chart], shown, findings)


QUESTION = Question(
    80,
    "Money",
    "Is there too much money, or too little?",
    ("unspent", "short_of_gear", "short_of_berrys"),
    answer,
)
