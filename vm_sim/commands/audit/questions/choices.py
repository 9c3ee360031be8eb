"""Restricted play: the same deals, with one player giving up one kind of choice."""

from collections.abc import Iterator
from math import nan
from typing import NamedTuple

from reports.measures.findings import judged, worst
from reports.measures.statistics import Estimate, bonferroni, loss_of_lone_bot
from reports.measures.totals import total
from reports.measures.units import POINTS
from reports.wording.words import capital, listed
from simulator.records.arms import Entrant, Handicap
from simulator.rules.model import Rules
from vm_sim.commands.audit.output import NOT_MEASURED, dots, estimates_table
from vm_sim.commands.audit.questions import Answer, Evidence, Question, Run


class Restriction(NamedTuple):
    words: str
    event: str  # if this never happens in free play, the restriction takes nothing away
    handicap: Handicap


# By the name of the arm.
RESTRICTIONS = {
    "never-buy-cards": Restriction("never buying cards", "cards_bought", Handicap(("buy_card",))),
    "never-attack": Restriction("never attacking", "attacks", Handicap(("attack",))),
    "sail-at-random": Restriction("sailing at random", "spins", Handicap(at_random=("sail",))),
    "guess-at-random": Restriction("guessing at random", "fights", Handicap(at_random=("guess",))),
}
NEVER_AROSE = "The choices that were made matter, but some never came up."
TEXT = (
    "The same games are played twice. The second time, one player gives up one kind of choice, and "
    "takes each seat in turn. A choice matters if that costs wins. If it gains wins, the choice is "
    "a trap, at least as this bot makes it. A better player might get more from any choice."
)


def _runs(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield Run.main(rules, bot)
    for name, restriction in RESTRICTIONS.items():
        yield Run.handicapped(name, rules, bot, restriction.handicap)


def answer(evidence: Evidence) -> Answer:
    control, threshold = evidence.main_arm, evidence.thresholds["choice"]
    arms = {
        restriction.words: evidence.record.arms[name]
        for name, restriction in RESTRICTIONS.items()
        if total(control, f"events.{restriction.event}")
    }
    losses = {
        words: loss_of_lone_bot(control, arm, bonferroni(len(arms))) for words, arm in arms.items()
    }
    findings = {
        words: judged(f"Cost of {words}", losses[words], POINTS, threshold, [control, arms[words]])
        for words in sorted(arms, key=lambda words: losses[words].value)
    }
    nothing = judged("Cost of giving up a choice", Estimate(nan), POINTS, threshold, [control])
    finding = worst(findings.values()) if findings else nothing
    flagged = [words for words, each in findings.items() if each.is_flagged]
    gains = [words for words in flagged if losses[words].high < 0]
    faults = [f"wins more by {listed(gains)}"] if gains else []
    if idle := [words for words in flagged if words not in gains]:
        faults.append(f"loses little or nothing by {' or by '.join(idle)}")
    unused = [each.words for each in RESTRICTIONS.values() if each.words not in arms]
    if unused and finding.verdict == "fine":
        finding = finding.withheld(NEVER_AROSE)
    said = finding.says(
        "Giving up any choice that was tried costs a player wins.",
        f"A player {', and '.join(faults)}.",
    )
    aside = f" Not measured, as that choice was never made: {listed(unused)}." if unused else ""

    key = f"Shaded: under {POINTS.show(threshold.watch)}. Bars: 95% intervals, all at once."
    title = finding.title(said, "What each choice is worth")
    footer, band = evidence.footer(control, *arms.values(), key=key), (0, threshold.watch)
    axis = "Win rate lost, points"
    drawn = {capital(words): losses[words] for words in reversed(findings)}
    chart = dots("choices", title, footer, drawn, POINTS, axis, reference=0, band=band)
    rows = {words: losses.get(words, Estimate(nan)) for words in [*reversed(findings), *unused]}
    verdicts = dict.fromkeys(unused, NOT_MEASURED) | {w: f.verdict for w, f in findings.items()}
    title = "What each restriction costs"
    costs = estimates_table(
        "choices", title, "restriction", rows, POINTS, "win rate lost", verdicts
    )
    figures = [each.named(words.replace(" ", "_")) for words, each in findings.items()]
    return Answer(finding, said + aside, [TEXT], [chart], [costs], figures)


QUESTION = Question(70, "Choices", "Does each choice matter?", ("choice",), answer, _runs)
