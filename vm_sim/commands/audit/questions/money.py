"""Too much money lies unspent; with too little, players cannot afford what they need next."""

from collections.abc import Iterator
from dataclasses import replace

from reports.measures.findings import Finding, worst
from reports.measures.flows import sinks_of, unspent_share
from reports.measures.metrics import METRICS
from reports.measures.statistics import Formula, jackknife_rate, measure
from reports.measures.totals import Samples, Values, per_game, ratio
from reports.measures.units import NUMBER, PERCENT
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.goods import GOODS, Good, Kind, Thing
from simulator.rules.model import Ending
from simulator.rules.uses import progress_slope, signs_of
from vm_sim.commands.audit.output import findings_table, flagged_faults
from vm_sim.commands.audit.questions import Answer, Evidence, Question

LEFT_OVER = 1.5  # for each player: less than this is small change, whatever its share


def _short_of_berrys(samples: Samples) -> Values:
    short = samples["events.turns_short_of_gear"]
    if any(card.weight for card in effects_of(samples.rules).cards):  # Or else nobody needs a card.
        short = short + samples["events.turns_short_of_a_card"]
    return ratio(short, samples["events.turns"])


def _piling_up(played: Played) -> Iterator[Good]:
    """Of what is there to be spent, or for nothing. A score or a curse is not."""
    rules = played.arm.rules
    for good in (GOODS[Thing.MEAT], GOODS[Thing.CARDS], *effects_of(rules).counters):
        sign = signs_of(rules).get(good.thing, 0)
        is_spent = sign > 0 and sinks_of(played, good.key) and not progress_slope(good.thing, rules)
        left = per_game(played, f"{good.key}_left") / rules.players
        if (is_spent or not sign) and good.kind != Kind.SHARED and left >= LEFT_OVER:
            yield good


def answer(evidence: Evidence) -> Answer:
    from reports.subjects import economy

    played = evidence.main_arm

    def share(name: str, figure: str, formula: Formula) -> Finding:
        return evidence.judged(figure, jackknife_rate(formula, played), PERCENT, name, played)

    unspent = share("unspent", "Berrys never spent", unspent_share(played))
    short = share("short_of_berrys", "Turns too poor for the next need", _short_of_berrys)
    gear, waste = evidence.finding("short_of_gear", stands=False), {}
    for good in _piling_up(played) if evidence.sees_dullness else ():
        found = share("waste", f"Waste of {good.many}", unspent_share(played, good.key))
        waste[good.many] = found.named(f"waste.{good.key}")
    rules, signs = played.arm.rules, signs_of(played.arm.rules)
    is_own = rules.ending == Ending.OWN
    hoarded = [] if is_own and progress_slope(Thing.BERRYS, rules) > 0 else [unspent]  # a score
    needs = [short] if is_own and Thing.AIM not in signs else [gear, short]  # if launches count
    findings = [*hoarded, *needs, *waste.values()]
    finding, scarce = worst(findings), worst(needs)
    lack = "a player cannot afford the next need"
    if scarce is gear:
        lack = "a player with crew to launch cannot afford the launcher or the meat"
    flagged = flagged_faults(
        *((f, f"Too much: {f.value} of all Berrys gained are never spent.") for f in hoarded),
        (scarce, f"Too little: in {scarce.value} of turns, {lack}."),
        *((f, f"Too much: players leave {f.value} of their {n} unused.") for n, f in waste.items()),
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
        f"itself. When the game stops, a player holds {NUMBER.with_interval(*left)} Berrys. "
        f"Meat, cards or a counter are judged as waste if a player ends with {LEFT_OVER} or more."
    )
    table = findings_table("money", "Too much, or too little", findings)
    return Answer(finding, finding.says(fine, flagged), [text], [chart], [table, flows], findings)


JUDGED_BY = ("unspent", "short_of_gear", "short_of_berrys", "waste")
QUESTION = Question(80, "Money", "Is there too much money, or too little?", JUDGED_BY, answer)
EARLIER = replace(QUESTION, thresholds=JUDGED_BY[:-1])
