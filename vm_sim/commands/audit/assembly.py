"""Puts the questions' answers together as one report."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from reports.contents import Report, Section, Table, Verdict
from reports.measures.opinions import Opinions
from reports.measures.thresholds import FAMILY, WORST_FIRST, thresholds_with
from reports.measures.units import Unit
from reports.measures.variants import first_opinion, opinions_in
from reports.subjects.opinions import opinions_section
from reports.wording.opinions import (
    DEPENDS,
    NO_DISAGREEMENT,
    ONE_KIND,
    one_kind_of_player,
    standing,
)
from reports.wording.words import listed
from vm_sim.commands.audit.checks import Check
from vm_sim.commands.audit.options import AuditRecord
from vm_sim.commands.audit.question import Answer, Evidence, Question, questions_named
from vm_sim.commands.audit.second_opinions import headline, opinions_on, side_by_side, unjudged
from vm_sim.commands.audit.showing import table

MOST_EXTRA_DIGITS = 2
TASTE = (
    "Thresholds are a judgement of what matters at the table, not a measurement. "
    "--threshold moves them, and --audience children sets them for a young table."
)


def assemble(record: AuditRecord) -> Report:
    asked, options = questions_named(record.outcome.questions), record.settings.options
    evidence = Evidence(first_opinion(record), thresholds_with(options.threshold, options.audience))
    by_bot = {bot: replace(evidence, record=own) for bot, own in opinions_in(record).items()}
    answers = {name: question.answer(evidence) for name, question in asked.items()}
    opinions = {name: opinions_on(by_bot, name, asked[name], answers[name]) for name in asked}
    verdicts = {name: _verdict(asked[name], answers[name], opinions[name]) for name in asked}
    sections = [
        Section(
            asked[name].title,
            answer.text,
            answer.charts,
            [*answer.tables, *side_by_side(name, opinions[name])],
            answer.bots,
        )
        for name, answer in answers.items()
    ]
    every = [figure for figures in opinions.values() for figure in figures]
    every += unjudged(by_bot, every)
    sections += opinions_section(every, "A verdict follows the main bot alone.")
    warnings = _warnings(evidence)
    if any(answer.figures for answer in answers.values()):
        warnings += one_kind_of_player(record)
    return Report(
        record,
        "Is the game balanced?",
        findings=[*_tally(verdicts), _scope(evidence)],
        sections=[*sections, _method(verdicts, answers, _thresholds(evidence, asked))],
        verdicts=list(verdicts.values()),
        warnings=warnings,
        failed=any(verdict.level == "problem" for verdict in verdicts.values()),
    )


def _verdict(question: Question, answer: Answer, opinions: Sequence[Opinions]) -> Verdict:
    check, standings = answer.check, set(map(standing, opinions))
    return Verdict(
        question.asks,
        check.level,
        check.figure,
        check.estimate,
        _telling_unit(check),
        str(check.threshold),
        answer.sentence,
        question.title,
        next((each for each in (DEPENDS, NO_DISAGREEMENT) if each in standings), ONE_KIND),
        headline(check, opinions),
    )


def _telling_unit(check: Check) -> Unit:
    """With enough digits that an undecided interval is seen to lie across its line."""
    found, unit = check.estimate, check.unit
    crossed = [line for line in check.threshold.lines if found.low < line < found.high]
    if check.level != "undecided" or check.why_not or unit.digits_to_part(found.low, found.high):
        return unit
    for extra in range(MOST_EXTRA_DIGITS):
        ends = {unit.number(end, extra) for end in (found.low, found.high)}
        if ends.isdisjoint(unit.number(line, extra) for line in crossed):
            return replace(unit, digits=unit.digits + extra)
    return replace(unit, digits=unit.digits + MOST_EXTRA_DIGITS)


def _tally(verdicts: dict[str, Verdict]) -> list[str]:
    titles = {
        level: [each.section.lower() for each in verdicts.values() if each.level == level]
        for level in WORST_FIRST
    }
    said = [f"{level.capitalize()}: {listed(each)}." for level, each in titles.items() if each]
    disputed = [each.section.lower() for each in verdicts.values() if each.depends]
    return [" ".join(said), *[f"{DEPENDS.capitalize()}: {listed(disputed)}."] * bool(disputed)]


def _scope(evidence: Evidence) -> str:
    settings = evidence.record.settings
    said = f"Unless an answer says otherwise, it is for {settings.rules.players} players."
    if (audience := settings.options.audience) != FAMILY:
        said += f" The thresholds are those for {audience}."
    return said


def _thresholds(evidence: Evidence, asked: Mapping[str, Question]) -> Table:
    usual = thresholds_with({}, evidence.record.settings.options.audience)
    rows = [
        {"name": name, "figure": line.meaning, "threshold": str(line)}
        | {"reason": line.reason if line == usual[name] else "Set with --threshold."}
        for name in dict.fromkeys(name for each in asked.values() for name in each.thresholds)
        for line in [evidence.thresholds[name]]
    ]
    return table("thresholds", "Each threshold, and its reason", rows, folded=True)


def _warnings(evidence: Evidence) -> list[str]:
    said = []
    if games := evidence.record.outcome.given_up_after:
        said.append(
            f"No game finished in the first {games:,} of any run, so no more were played. "
            "Check that these rules and bots allow a win within limits.rounds."
        )
    usual = thresholds_with({}, evidence.record.settings.options.audience)
    if moved := [name for name, line in evidence.thresholds.items() if line != usual[name]]:
        said.append(f"Thresholds changed from the defaults: {listed(moved)}.")
    return said


def _method(verdicts: dict[str, Verdict], answers: dict[str, Answer], thresholds: Table) -> Section:
    rows = [
        {"question": name, "verdict": verdict.level, "figure": verdict.figure}
        | verdict.estimate._asdict()
        | {"threshold": verdict.threshold, "sentence": verdict.sentence, "bots": answers[name].bots}
        | {"opinion": verdict.opinion, "others": verdict.others}
        for name, verdict in verdicts.items()
    ]
    hidden = ("figure", "value", "low", "high", "threshold", "sentence", "others")
    caption = "The file also has each verdict's figure, interval, threshold and sentence."
    return Section(
        "How verdicts are given",
        [
            "A figure is marked watch, or problem, only if its whole interval lies past that "
            "threshold, and fine only if all of it lies short of the first. Otherwise it is "
            "undecided. A question takes the verdict of its worst figure. Where it picks that from "
            "many cards, styles, choices, player counts or rules, their intervals are widened so "
            "that all hold at once.",
            TASTE,
        ],
        tables=[
            table(
                "verdicts",
                "The bots behind each verdict",
                rows,
                caption=caption,
                hidden=hidden,
                folded=True,
                wordy=("question",),
            ),
            thresholds,
        ],
    )
