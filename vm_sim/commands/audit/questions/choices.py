"""Restricted play: the same deals, with one player giving up one kind of choice."""

from math import nan
from typing import NamedTuple

from reports.measures.statistics import Estimate, bonferroni, loss_of_lone_bot
from reports.measures.totals import total
from reports.measures.units import POINTS
from reports.wording.words import capital, listed
from vm_sim.commands.audit.checks import judged, worst
from vm_sim.commands.audit.options import (
    GUESS_AT_RANDOM,
    NEVER_ATTACK,
    NEVER_BUY_CARDS,
    SAIL_AT_RANDOM,
)
from vm_sim.commands.audit.question import Answer, Evidence, Question
from vm_sim.commands.audit.showing import AT_ONCE, NOT_MEASURED, dots, table


class Restriction(NamedTuple):
    words: str
    event: str  # if this never happens in free play, the restriction takes nothing away


# By the name of the arm.
RESTRICTIONS = {
    NEVER_BUY_CARDS: Restriction("never buying cards", "cards_bought"),
    NEVER_ATTACK: Restriction("never attacking", "attacks"),
    SAIL_AT_RANDOM: Restriction("sailing at random", "spins"),
    GUESS_AT_RANDOM: Restriction("guessing at random", "fights"),
}
NEVER_AROSE = "The choices that were made matter, but some never came up."
TEXT = (
    "The same games are played twice. The second time, one player gives up one kind of choice, and "
    "takes each seat in turn. A choice matters if that costs wins. If it gains wins, the choice is "
    "a trap, at least as this bot makes it. A better player might get more from any choice."
)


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
    checks = {
        words: judged(f"Cost of {words}", losses[words], POINTS, threshold, [control, arms[words]])
        for words in sorted(arms, key=lambda words: losses[words].value)
    }
    nothing = judged("Cost of giving up a choice", Estimate(nan), POINTS, threshold, [control])
    check = worst(checks.values()) if checks else nothing
    flagged = [words for words, each in checks.items() if each.is_flagged]
    gains = [words for words in flagged if losses[words].high < 0]
    faults = [f"wins more by {listed(gains)}"] if gains else []
    if idle := [words for words in flagged if words not in gains]:
        faults.append(f"loses little or nothing by {' or by '.join(idle)}")
    unused = [each.words for each in RESTRICTIONS.values() if each.words not in arms]
    if unused and check.level == "fine":
        check = check.withheld(NEVER_AROSE)
    finding = check.says(
        "Giving up any choice that was tried costs a player wins.",
        f"A player {', and '.join(faults)}.",
    )
    aside = f" Not measured, as that choice was never made: {listed(unused)}." if unused else ""

    key = f"Shaded: under {POINTS.show(threshold.watch)}. Bars: 95% intervals, all at once."
    chart = dots(
        "choices",
        check.title(finding, "What each choice is worth"),
        evidence.footer(control, *arms.values(), key=key),
        {capital(words): losses[words] for words in reversed(checks)},
        POINTS,
        "Win rate lost, points",
        reference=0,
        band=(0, threshold.watch),
    )
    rows = [
        {"restriction": words, **losses.get(words, Estimate(nan))._asdict()}
        | {"verdict": checks[words].level if words in checks else NOT_MEASURED}
        for words in [*reversed(checks), *unused]
    ]
    costs = table(
        "choices",
        "What each restriction costs",
        rows,
        units={"value": POINTS, "low": POINTS},
        headings={"value": "win rate lost"},
        interval_heading=AT_ONCE,
    )
    figures = [each.named(words.replace(" ", "_")) for words, each in checks.items()]
    sentence = finding + aside
    return Answer(check, sentence, evidence.in_every_seat, [TEXT], [chart], [costs], figures)


QUESTION = Question(70, "Choices", "Does each choice matter?", ("choice",), answer)
