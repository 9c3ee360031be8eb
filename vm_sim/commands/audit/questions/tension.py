"""Whether the beginning of a game matters, and how long its result stays open."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from reports.contents import Table
from reports.measures.findings import failed_to_learn, worst
from reports.measures.metrics import METRICS
from reports.measures.statistics import jackknife_rate, rate_in
from reports.measures.totals import Samples, Values, ratio
from reports.measures.units import PERCENT
from simulator.records.arms import Entrant, lineup_arm
from simulator.records.tallies import MILLIONTHS, Played
from simulator.rules.model import Rules
from strategies.builtin import COMPETENT, EXPERT
from strategies.loading.entrants import builtin
from vm_sim.commands.audit.output import findings_table, flagged_faults
from vm_sim.commands.audit.questions import NO_EXPERT, UNLEARNED, Answer, Evidence, Question, Run

ARM = "experts-followed"
ARC, ARC_DEALS = "arc", 20_000
BOTS = "expert in every seat"
FIGURE = "Turns played once it is all but settled"
SETTLED = 0.8
CHANCES = (0.5, 0.6, 0.7, SETTLED, 0.9)
MOST_ERROR = 0.1  # of the chances, on average
UNTRUE = "The chances that the expert gave did not come true, so they cannot tell."
UNFORESEEN = "One seat nearly always wins, and the expert's chances did not foresee it."
TEXT = (
    "The beginning matters if, among allrounders, whoever leads at half-time wins more often than "
    "luck would have it. A rule that wipes out or outweighs the first half fails that, and so can "
    "a strong catch-up rule. All who tie for the lead count together here, but one by one in the "
    "chart, whose gap is therefore smaller.",
    "Experts play, and each player's chance of winning is followed from turn to turn. The result "
    "is all but settled from the turn after which the winner's chance never again falls under "
    f"{SETTLED:.0%}.",
    "The swing is how far the mover's chance moves, up or down. Luck's part is the gap between "
    "what happened and what could be expected. The part of choices is what each choice gained over "
    "the average legal one. That includes avoiding silly moves, so it flatters choice: between "
    "players who know the game, luck counts for more still.",
)


def _followed(rules: Rules, _: Entrant) -> Iterator[Run]:
    yield Run.with_expert(replace(lineup_arm(ARM, rules, [builtin(EXPERT)]), followed=True))


def _runs(rules: Rules, bot: Entrant) -> Iterator[Run]:
    """Experts hold tokens back and turn on the leader, so their progress says little of a lead."""
    yield from _followed(rules, bot)
    keep = METRICS["half_time_lead"].needs | {"arc"}
    yield Run(replace(lineup_arm(ARC, rules, [builtin(COMPETENT)]), keep=keep), most=ARC_DEALS)


def _settled(chance: float, samples: Samples) -> Values:
    turns = samples["chances.turns"]
    return ratio(turns[:, round(chance * turns.shape[1]) :].sum(axis=1), turns.sum(axis=1))


def _luck(samples: Samples) -> Values:
    return ratio(samples["chances.luck"], samples["chances.luck"] + samples["chances.choices"])


def _why_not(played: Played) -> str:
    """The chances are only the expert's opinion, so they are held against what happened."""
    if failed_to_learn(played):
        return UNLEARNED
    given, won, promised = (
        played.tallies[f"chances.{name}"].sum(axis=0) for name in ("given", "won", "promised")
    )
    if np.abs(won - promised / MILLIONTHS).sum() > MOST_ERROR * given.sum():
        return UNTRUE
    best_seat = rate_in(played, int(played.tallies["seat_wins"].sum(axis=0).max()), played.games)
    is_foregone = best_seat.low > SETTLED and not _settled(SETTLED, Samples(played))[0] > 0.5
    return UNFORESEEN if is_foregone else ""


def answer(evidence: Evidence) -> Answer:
    from reports.subjects import race

    if not (played := evidence.record.arms.get(ARM)):
        return Answer(evidence.unmeasured(FIGURE, PERCENT, "settled"), NO_EXPERT, bots=BOTS)
    settled = {chance: jackknife_rate(partial(_settled, chance), played) for chance in CHANCES}
    luck = jackknife_rate(_luck, played)
    choices = luck.scaled(-1).shifted(1)
    finding = evidence.judged(FIGURE, settled[SETTLED], PERCENT, "settled", played)
    if why_not := _why_not(played):
        finding = finding.withheld(why_not)
    after = f"{finding.value} of turns are played once the result is all but settled"
    findings, faults = [finding], [(finding, f"The end is a formality: {after}.")]
    fine, bots = f"The result stays open: {after}.", BOTS
    if usual := evidence.record.arms.get(ARC):
        lead = evidence.finding("half_time_lead", usual, stands=False)
        worth, bots = f"a lead at half-time is worth {lead.value}", f"{COMPETENT}s, then experts"
        findings, fine = [lead, finding], f"Yes: {worth}, and {after}."
        faults.append((lead, f"The beginning hardly matters: {worth}."))
    finding = worst(findings)
    swing = (
        f"Luck makes {PERCENT.show(luck.value)} of the swing in a player's chances, "
        f"and choices {PERCENT.show(choices.value)}."
    )
    figures = {f"Turns with the winner at {n:.0%} or more for good": settled[n] for n in CHANCES}
    figures |= {"Swing from luck": luck, "Swing from choices": choices}
    rows = [{"figure": figure, "value": share} for figure, share in figures.items()]
    arc = race.arc({"": usual or played}, evidence.footer(usual or played, bots=COMPETENT))
    signs = findings_table("tension_signs", "The beginning and the end", findings)
    swings = Table.of("tension", "Chances and swings", rows, PERCENT, folded=True)
    tables = [signs, swings, *arc.tables]
    sentence = finding.says(fine, flagged_faults(*faults))
    return Answer(finding, sentence, [*TEXT, swing], arc.charts, tables, [], findings, bots)


JUDGED_BY = ("settled", "half_time_lead")
QUESTION = Question(55, "Tension", "Is it tense?", JUDGED_BY, answer, _runs, needs_expert=True)
EARLIER = replace(QUESTION, thresholds=("settled",), runs=_followed)
