"""Restricted play: the same deals, with one player giving up a choice, or making it by habit."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf
from typing import NamedTuple

from reports.contents import Table
from reports.measures.findings import Finding, rank, worst
from reports.measures.metrics import WINS_ONLY
from reports.measures.statistics import UNKNOWN, bonferroni, loss_of_lone_bot
from reports.measures.totals import total
from reports.measures.units import POINTS, TENTHS
from reports.wording.words import capital, listed
from simulator.game.events import offers_of, uses_of
from simulator.records.arms import Entrant, Handicap
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import path_of
from simulator.rules.effects import NOTHING, Effect, Target, Verb, When
from simulator.rules.model import Rules
from simulator.rules.uses import is_hostile, live_effects, signs_of
from strategies.builtin import COMPETENT
from strategies.loading.entrants import builtin
from vm_sim.commands.audit.output import AT_ONCE, NOT_MEASURED, dots, findings_table
from vm_sim.commands.audit.questions import Answer, Evidence, Question, Run, table_of


class Restriction(NamedTuple):
    arm: str
    words: str
    handicap: Handicap
    tallies: list[str]  # if these count nothing in free play, the restriction takes nothing away


class Choice(NamedTuple):
    """One of an edition's own: a set of options to choose among, or an action."""

    words: str
    offers: list[str]  # tallies, one for each option but `nothing`
    habits: dict[str, tuple[str, Handicap]]  # by the name of the arm, with their words
    may_decline: bool = True


CASE_BY_CASE = "case-by-case"  # the arm that habits are set against
HABIT_COST = replace(POINTS, digits=2)
NEVER_AROSE = "The choices that were made matter, but some never came up."
TEXT = (
    "The same games are played twice. The second time, one player gives up one kind of choice, and "
    "takes each seat in turn. A choice matters if that costs wins. If it gains wins, the choice is "
    "a trap, at least as this bot makes it. A better player might get more from any choice."
)
HABITS = (
    "An edition's own choice is real if every fixed habit loses to choosing case by case: always "
    f"this option, or always or never this action. The one who chooses is {COMPETENT}, so a choice "
    "that is too deep for it may be taken for a no-brainer."
)


def _restrictions(rules: Rules, tells_gifts: bool) -> list[Restriction]:
    effects, signs = effects_of(rules), signs_of(rules)
    aimed = [card for card in effects.cards if card.weight and card.target != Target.NOBODY]
    aimed = [*(card for card in aimed if card.when == When.PLAYED), *effects.actions]
    attacks, no_attacks = ["events.attacks"], Handicap(("attack",))
    if tells_gifts and any(each.designed for each in aimed):
        hostile = [each for each in aimed if is_hostile(each, rules, signs)]
        attacks, no_attacks = [*map(_plays, hostile)], Handicap(never=tuple(map(path_of, hostile)))
    no_cards = Handicap(("buy_card",))
    any_sail, any_guess = Handicap(at_random=("sail",)), Handicap(at_random=("guess",))
    return [
        Restriction("never-buy-cards", "never buying cards", no_cards, ["events.cards_bought"]),
        Restriction("never-attack", "never attacking", no_attacks, attacks),
        Restriction("sail-at-random", "sailing at random", any_sail, ["events.spins"]),
        Restriction("guess-at-random", "guessing at random", any_guess, ["events.fights"]),
    ]


def _plays(effect: Effect) -> str:
    return f"events.{uses_of(effect)}" if effect.designed else f"cards.{effect.id}.played"


def _choices(rules: Rules) -> Iterator[Choice]:
    """Steps that offer the same options are one choice."""
    effects = effects_of(rules)
    steps = (s for each in live_effects(rules) for s in each.steps if s.verb == Verb.CHOOSE)
    for calls in {frozenset(step.options): step.options for step in steps}.values():
        ids = [call.id for call in calls]
        habits = {}
        for call in calls:
            picks = Handicap(picks=(call.id, *(id for id in ids if id != call.id)))
            habits[f"always-{call.id}-of-{'-'.join(ids)}"] = (f"always picking {call.name}", picks)
        offers = [f"events.{offers_of(each)}" for each in effects.options if each.id in ids]
        yield Choice(" or ".join(call.name for call in calls), offers, habits, NOTHING in ids)
    for action in effects.actions:
        path = (path_of(action),)
        habits = {
            f"always-use-{action.id}": ("always using it", Handicap(always=path)),
            f"never-use-{action.id}": ("never using it", Handicap(never=path)),
        }
        yield Choice(action.name, [f"events.{offers_of(action)}"], habits)


def _runs(rules: Rules, bot: Entrant, sees_dullness: bool = True) -> Iterator[Run]:
    yield Run.main(rules, bot)
    for restriction in _restrictions(rules, sees_dullness):
        yield Run.handicapped(restriction.arm, rules, bot, restriction.handicap)
    chooser, choices = builtin(COMPETENT), list(_choices(rules))
    if offers := {tally for choice in choices for tally in choice.offers}:
        yield Run(replace(table_of(CASE_BY_CASE, rules, chooser), keep=WINS_ONLY | offers))
    for name, (_, habit) in (each for choice in choices for each in choice.habits.items()):
        yield Run.handicapped(name, rules, chooser, habit)._replace(opinions=())


def _own_choices(evidence: Evidence) -> tuple[list[Finding], str]:
    """The habits for each choice that came up, and a sentence. Other bots are not asked."""
    arms, findings, verdicts, said, real = evidence.record.arms, [], [], [], []
    choices = list(_choices(evidence.rules)) if CASE_BY_CASE in arms else []
    confidence = bonferroni(sum(len(choice.habits) for choice in choices))
    for choice in choices:
        control, habits = arms[CASE_BY_CASE], {}
        # It takes two options to make a choice, and to decline is always on offer.
        offered = [total(control, tally) for tally in choice.offers]
        if not (met := sorted([*offered, inf if choice.may_decline else 0])[-2]):
            continue
        for arm, (words, _) in choice.habits.items():
            figure, pair = f"{choice.words}: cost of {words}", (control, arms[arm])
            loss = loss_of_lone_bot(*pair, confidence)
            habits[words] = evidence.judged(figure, loss, HABIT_COST, "habit", *pair, stands=True)
        cheapest_first = sorted(habits, key=lambda words: habits[words].estimate.value)
        findings += [habits[words] for words in cheapest_first]
        best = min(cheapest_first, key=lambda words: rank(habits[words].verdict))
        verdicts.append(habits[best])
        if habits[best].is_flagged:
            said.append(f"{choice.words} is no real choice: {best} does as well.")
        elif habits[best].verdict == "fine":
            real.append((choice.words, met / control.games / evidence.rules.players))
    if real:
        names, times = "; ".join(name for name, _ in real), TENTHS.show(sum(n for _, n in real))
        said.append(f"A player meets {times} real decisions of the edition's own a game: {names}.")
    elif evidence.rules.tables and all(each.is_flagged for each in verdicts):
        said.append("These rules add no real decisions to the printed ones.")
    return findings, " ".join(said)


def answer(evidence: Evidence) -> Answer:
    control, threshold = evidence.main_arm, evidence.thresholds["choice"]
    restrictions = _restrictions(evidence.rules, evidence.sees_dullness)
    arms = {
        each.words: evidence.record.arms[each.arm]
        for each in restrictions
        if any(total(control, tally) for tally in each.tallies)
    }
    sure = bonferroni(len(arms))
    losses = {words: loss_of_lone_bot(control, arm, sure) for words, arm in arms.items()}
    findings = {
        words: evidence.judged(f"Cost of {words}", loss, POINTS, "choice", control, arms[words])
        for words, loss in sorted(losses.items(), key=lambda each: each[1].value)
    }
    nothing = evidence.judged("Cost of giving up a choice", UNKNOWN, POINTS, "choice", control)
    printed = worst(findings.values()) if findings else nothing
    flagged = [words for words, each in findings.items() if each.is_flagged]
    gains = [words for words in flagged if losses[words].high < 0]
    faults = [f"wins more by {listed(gains)}"] if gains else []
    if idle := [words for words in flagged if words not in gains]:
        faults.append(f"loses little or nothing by {' or by '.join(idle)}")
    unused = [each.words for each in restrictions if each.words not in arms]
    if unused and printed.verdict == "fine":
        printed = printed.withheld(NEVER_AROSE)
    fine = "Giving up any printed choice that was tried costs a player wins."
    said = printed.says(fine, f"A player {', and '.join(faults)}.")
    aside = f"Not measured, as that choice was never made: {listed(unused)}." if unused else ""
    habits, own = _own_choices(evidence)
    finding, parts = worst([printed, *habits]), [said, aside, own]
    if finding is not printed:
        parts = [own, finding.says("", ""), said if faults else "", aside]

    key = f"Shaded: fine, from {POINTS.show(threshold.watch)}. Bars: 95% intervals, all at once."
    title = printed.title(said, "What each choice is worth")
    footer = evidence.footer(control, *arms.values(), key=key)
    band = threshold.watch, max([2 * threshold.watch, *(each.high for each in losses.values())])
    axis = "Win rate lost, points"
    drawn = {capital(words): losses[words] for words in reversed(findings)}
    chart = dots("choices", title, footer, drawn, POINTS, axis, reference=0, band=band)
    rows = [
        {"restriction": words, "value": each.estimate, "verdict": each.verdict}
        for words, each in reversed(findings.items())
    ]
    rows += [{"restriction": words, "value": UNKNOWN, "verdict": NOT_MEASURED} for words in unused]
    title, named = "What each restriction costs", {"value": "win rate lost"}
    tables = [Table.of("choices", title, rows, POINTS, headings=named, interval_heading=AT_ONCE)]
    tables += [findings_table("habits", "What each habit costs", habits)] if habits else []
    figures = [each.named(words.replace(" ", "_")) for words, each in findings.items()]
    text = [TEXT, HABITS] if habits else [TEXT]
    return Answer(finding, " ".join(filter(None, parts)), text, [chart], tables, figures, habits)


QUESTION = Question(70, "Choices", "Does each choice matter?", ("choice", "habit"), answer, _runs)
EARLIER = replace(QUESTION, thresholds=("choice",), runs=partial(_runs, sees_dullness=False))
