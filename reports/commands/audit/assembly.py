"""Puts the questions' answers together as one report."""

from reports.commands.audit.question import Answer, Evidence, Question, questions_named
from reports.commands.audit.showing import table
from reports.contents.report import Report, Section, Verdict
from reports.measures.thresholds import THRESHOLDS, WORST_FIRST, thresholds_with
from reports.wording.words import listed
from simulator.records.commands.audit import AuditRecord

TASTE = (
    "Thresholds are a judgement of what matters in a family game, not a measurement. "
    "--threshold moves them."
)


def assemble(record: AuditRecord) -> Report:
    asked = questions_named(record.outcome.questions)
    evidence = Evidence(record, thresholds_with(record.settings.options.threshold))
    answers = {name: question.answer(evidence) for name, question in asked.items()}
    verdicts = {name: _verdict(asked[name], answer) for name, answer in answers.items()}
    sections = [
        Section(asked[name].title, answer.text, answer.charts, answer.tables, answer.bots)
        for name, answer in answers.items()
    ]
    return Report(
        record,
        "Is the game balanced?",
        findings=[
            _tally(verdicts),
            f"Unless an answer says otherwise, it is for {record.settings.rules.players} players.",
        ],
        sections=[*sections, _method(verdicts, answers)],
        verdicts=list(verdicts.values()),
        warnings=_warnings(evidence),
        failed=any(verdict.level == "problem" for verdict in verdicts.values()),
    )


def _verdict(question: Question, answer: Answer) -> Verdict:
    check = answer.check
    return Verdict(
        question.asks,
        check.level,
        check.figure,
        check.estimate,
        check.unit,
        str(check.threshold),
        answer.sentence,
        question.title,
    )


def _tally(verdicts: dict[str, Verdict]) -> str:
    titles = {
        level: [each.section.lower() for each in verdicts.values() if each.level == level]
        for level in WORST_FIRST
    }
    said = [f"{level.capitalize()}: {listed(each)}." for level, each in titles.items() if each]
    return " ".join(said)


def _warnings(evidence: Evidence) -> list[str]:
    said = []
    if games := evidence.record.outcome.given_up_after:
        said.append(
            f"No game finished in the first {games:,} of any run, so no more were played. "
            "Check that these rules and bots allow a win within limits.rounds."
        )
    if moved := [name for name, line in evidence.thresholds.items() if line != THRESHOLDS[name]]:
        said.append(f"Thresholds changed from the defaults: {listed(moved)}.")
    return said


def _method(verdicts: dict[str, Verdict], answers: dict[str, Answer]) -> Section:
    rows = [
        {"question": name, "verdict": verdict.level, "figure": verdict.figure}
        | verdict.estimate._asdict()
        | {"threshold": verdict.threshold, "sentence": verdict.sentence, "bots": answers[name].bots}
        for name, verdict in verdicts.items()
    ]
    hidden = ("figure", "value", "low", "high", "threshold", "sentence")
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
            )
        ],
    )
