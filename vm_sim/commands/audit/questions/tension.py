"""How long the result stays open, and what moves it, by the expert's chances of winning."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import nan

import numpy as np

from reports.measures.findings import judged
from reports.measures.judging import failed_to_learn
from reports.measures.statistics import Estimate, jackknife_rate, rate_in
from reports.measures.totals import Samples, Values, ratio
from reports.measures.units import PERCENT
from simulator.records.arms import Entrant, lineup_arm
from simulator.records.tallies import MILLIONTHS, Played
from simulator.rules.model import Rules
from strategies.builtin import EXPERT
from strategies.loading.entrants import builtin
from vm_sim.commands.audit.output import dots, estimates_table
from vm_sim.commands.audit.questions import NO_EXPERT, UNLEARNED, Answer, Evidence, Question, Run

ARM = "experts-followed"
BOTS = "expert in every seat"
FIGURE = "Turns played once it is all but settled"
SETTLED = 0.8
CHANCES = (0.5, 0.6, 0.7, SETTLED, 0.9)
MOST_ERROR = 0.1  # of the chances, on average
UNTRUE = "The chances that the expert gave did not come true, so they cannot tell."
UNFORESEEN = "One seat nearly always wins, and the expert's chances did not foresee it."
TEXT = (
    "Experts play, and each player's chance of winning is followed from turn to turn. The result "
    "is all but settled from the turn after which the winner's chance never again falls under "
    f"{SETTLED:.0%}.",
    "The swing is how far the mover's chance moves, up or down. Luck's part is the gap between "
    "what happened and what could be expected. The part of choices is what each choice gained over "
    "the average legal one. That includes avoiding silly moves, so it flatters choice: between "
    "players who know the game, luck counts for more still.",
)


def _runs(rules: Rules, _: Entrant) -> Iterator[Run]:
    yield Run.with_expert(replace(lineup_arm(ARM, rules, [builtin(EXPERT)]), followed=True))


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
    played, threshold = evidence.record.arms.get(ARM), evidence.thresholds["settled"]
    if played is None:
        finding = judged(FIGURE, Estimate(nan), PERCENT, threshold, [])
        return Answer(finding.withheld(NO_EXPERT), NO_EXPERT, bots=BOTS)
    settled = {chance: jackknife_rate(partial(_settled, chance), played) for chance in CHANCES}
    luck = jackknife_rate(_luck, played)
    choices = luck.scaled(-1).shifted(1)
    finding = judged(FIGURE, settled[SETTLED], PERCENT, threshold, [played])
    if why_not := _why_not(played):
        finding = finding.withheld(why_not)
    after = f"{finding.value} of turns are played once the result is all but settled."
    swing = (
        f"Luck makes {PERCENT.show(luck.value)} of the swing in a player's chances, "
        f"and choices {PERCENT.show(choices.value)}, which counts avoiding silly moves."
    )
    sentence = finding.says(f"The result stays open: {after} {swing}", f"No: {after} {swing}")

    figures = {
        f"Turns with the winner at {chance:.0%} or more for good": share
        for chance, share in settled.items()
    }
    rows = {f"{chance:.0%} or more": share for chance, share in settled.items()}
    title = finding.title(after, "How much of a game is played with the winner well ahead")
    key = "Rows: the winner's chance from then on. Bars: 95% intervals."
    footer = evidence.footer(played, key=key, bots=BOTS)
    chart = dots(
        "tension", title, footer, rows, PERCENT, "% of a finished game's turns", reference=0
    )
    figures |= {"Swing from luck": luck, "Swing from choices": choices}
    shares = estimates_table("tension", "Tension", "figure", figures, PERCENT)
    return Answer(finding, sentence, TEXT, [chart], [shares], bots=BOTS)


QUESTION = Question(55, "Tension", "Is it tense?", ("settled",), answer, _runs, needs_expert=True)
