"""Puts the questions to each kind of player that played, and their answers into one report."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from reports.contents import Report, Section, Table, Verdict
from reports.measures.findings import Finding, failed_to_learn, worst
from reports.measures.metrics import METRICS
from reports.measures.statistics import measure
from reports.measures.thresholds import FAMILY, WORST_FIRST, Threshold, thresholds_with
from reports.measures.units import Unit, counted
from reports.measures.variants import DEPENDS, Opinions, bots_in, first_opinion, opinions_in
from reports.subjects.opinions import one_kind_of_player, opinions_section, range_over, standing
from reports.wording.rule_changes import terse
from reports.wording.words import listed
from vm_sim.commands.audit import AuditRecord, AuditSettings
from vm_sim.commands.audit.questions import UNLEARNED, Answer, Evidence, Question, questions_named

MOST_EXTRA_DIGITS = 2
MOST_TOLD = 2  # of the figures that depend on the players, under a verdict
MOST_UNFOLDED = 20
GIVEN_UP = (
    "No game finished in the first {:,} of any run, so no more were played. "
    "Check that these rules and bots allow a win within limits.rounds."
)
METHOD = (
    "A figure is marked watch, or problem, only if its whole interval lies past that threshold, "
    "and fine only if all of it lies short of the first. Otherwise it is undecided. A question "
    "takes the verdict of its worst figure. Where it picks that from many cards, styles, choices, "
    "player counts or rules, their intervals are widened so that all hold at once.",
    "Fun cannot be measured: the audit sees only some known ways of being dull or unfair. "
    "Thresholds are our judgement of what matters at the table, not a measurement. "
    "--threshold moves them, and --audience children sets them for a young table.",
)


def build(record: AuditRecord) -> Report:
    settings, options = record.settings, record.settings.options
    asked = questions_named(record.outcome.questions, settings)
    evidence = Evidence(first_opinion(record), thresholds_with(options.threshold, options.audience))
    usual = thresholds_with({}, options.audience)
    by_bot = {bot: replace(evidence, record=own) for bot, own in opinions_in(record).items()}
    answers = {name: question.answer(evidence) for name, question in asked.items()}
    opinions = {name: _opinions_on(by_bot, name, asked[name], answers[name]) for name in asked}
    verdicts = {name: _verdict(asked[name], answers[name], opinions[name]) for name in asked}
    bots = {name: answer.bots or evidence.in_every_seat for name, answer in answers.items()}
    sections = []
    for name, each in answers.items():
        tables = [*each.tables, *_side_by_side(name, opinions[name])]
        text = [each.sentence, *each.text]
        sections.append(Section(asked[name].title, text, each.charts, tables, bots=bots[name]))
    every = [figure for figures in opinions.values() for figure in figures]
    every += _unjudged(by_bot, every)
    sections += opinions_section(every, "A verdict follows the main bot alone.")
    lines = {name: evidence.thresholds[name] for q in asked.values() for name in q.thresholds}
    warnings = [GIVEN_UP.format(games)] if (games := record.outcome.given_up_after) else []
    if moved := [name for name, line in lines.items() if line != usual[name]]:
        warnings.append(f"Thresholds changed from the defaults: {listed(moved)}.")
    if any(answer.figures for answer in answers.values()):
        warnings += one_kind_of_player(record)
    sections.append(_method(verdicts, bots, lines, moved))
    title, given = "Is the game balanced?", list(verdicts.values())
    failed = any(verdict.level == "problem" for verdict in given)
    findings = list(_findings(given, settings))
    return Report(record, title, findings, sections, given, warnings, failed=failed)


def _verdict(question: Question, answer: Answer, opinions: Sequence[Opinions]) -> Verdict:
    finding = replace(answer.finding, unit=_telling_unit(answer.finding))
    others, agreed = _headline(finding, opinions), standing(*opinions)
    return Verdict(question.asks, finding, answer.sentence, question.title, agreed, others)


def _telling_unit(finding: Finding) -> Unit:
    """With enough digits that an undecided interval is seen to lie across its line."""
    found, unit = finding.estimate, finding.unit
    crossed = [line for line in finding.threshold.lines if found.low < line < found.high]
    is_too_near = finding.verdict == "undecided" and not finding.why_not
    if not is_too_near or unit.digits_to_part(found.low, found.high):
        return unit
    for extra in range(MOST_EXTRA_DIGITS):
        ends = {unit.number(end, extra) for end in (found.low, found.high)}
        if ends.isdisjoint(unit.number(line, extra) for line in crossed):
            return replace(unit, digits=unit.digits + extra)
    return replace(unit, digits=unit.digits + MOST_EXTRA_DIGITS)


def _findings(verdicts: Collection[Verdict], settings: AuditSettings) -> Iterator[str]:
    titles = {n: listed(v.section.lower() for v in verdicts if v.level == n) for n in WORST_FIRST}
    yield " ".join(f"{level.capitalize()}: {each}." for level, each in titles.items() if each)
    if disputed := listed(each.section.lower() for each in verdicts if each.depends):
        yield f"{DEPENDS.capitalize()}: {disputed}."
    scope = f"Unless an answer says otherwise, it is for {settings.rules.players} players."
    if (audience := settings.options.audience) != FAMILY:
        scope += f" The thresholds are those for {audience}."
    yield f"{scope} No verdict says that the game is fun: only people can."


def _method(
    verdicts: dict[str, Verdict], bots: dict[str, str], by: dict[str, Threshold], moved: list[str]
) -> Section:
    rows = [
        {"question": name, **verdict.as_row(), "bots": bots[name]}
        | {"opinion": verdict.opinion, "others": verdict.others}
        for name, verdict in verdicts.items()
    ]
    hidden = ("figure", "value", "low", "high", "threshold", "sentence", "others")
    caption = "The file also has each verdict's figure, interval, threshold and sentence."
    behind = Table.of("verdicts", "The bots behind each verdict", rows, (), caption, hidden=hidden)
    reasons = [
        {"name": name, "figure": line.meaning, "threshold": str(line)}
        | {"reason": "Set with --threshold." if name in moved else line.reason}
        for name, line in by.items()
    ]
    thresholds = Table.of("thresholds", "Each threshold, and its reason", reasons, folded=True)
    tables = [replace(behind, folded=True, wordy=("question",)), thresholds]
    return Section("How verdicts are given", METHOD, tables=tables)


def _opinions_on(
    by_bot: Mapping[str, Evidence], name: str, question: Question, answer: Answer
) -> list[Opinions]:
    """One for each figure that any bot has, in the order of the main bot's `answer`."""
    findings: dict[str, dict[str, list[Finding]]] = {each.metric: {} for each in answer.figures}
    for bot, evidence in by_bot.items() if findings else ():
        has_failed = failed_to_learn(evidence.main_arm)
        for found in question.answer(evidence).figures:
            finding = found.withheld(UNLEARNED) if has_failed else found
            findings.setdefault(finding.metric, {}).setdefault(bot, []).append(finding)
    return [_joined(name, each) for each in findings.values() if each]


def _joined(question: str, by_bot: Mapping[str, Sequence[Finding]]) -> Opinions:
    """A figure has several findings if it is held against several thresholds."""
    gravest = {bot: worst(findings) for bot, findings in by_bot.items()}
    findings = first, *_ = next(iter(by_bot.values()))
    found = {bot: finding.estimate for bot, finding in gravest.items()}
    lines = [line for finding in findings for line in finding.threshold.lines]
    unfit = [bot for bot, finding in gravest.items() if finding.why_not]
    where, verdicts = {"question": question}, {bot: each.verdict for bot, each in gravest.items()}
    return Opinions(first.metric, first.figure, first.unit, found, lines, unfit, where, verdicts)


def _unjudged(by_bot: Mapping[str, Evidence], judged: Sequence[Opinions]) -> Iterator[Opinions]:
    """The other metrics of each bot's main table, for the file."""
    tables = {bot: evidence.main_arm for bot, evidence in by_bot.items()}
    for name, metric in METRICS.items() if tables else ():
        is_tallied = all(map(metric.is_tallied_in, tables.values()))
        if is_tallied and not metric.own_arm and all(each.metric != name for each in judged):
            found = {bot: measure(metric, played) for bot, played in tables.items()}
            where, verdicts = {"question": ""}, dict.fromkeys(found, "not judged")
            yield Opinions(name, metric.label, metric.unit, found, (), (), where, verdicts)


def _headline(finding: Finding, opinions: Sequence[Opinions]) -> str:
    """How the verdict depends on the players; or else the range of its figure over them."""
    own = next((each for each in opinions if each.label == finding.figure), None)
    disputed = sorted((each for each in opinions if each.depends), key=lambda each: each is not own)
    said = [f"By who plays: {figures}."] if (figures := range_over(own)) else []
    if not disputed:
        return "".join(said)
    depends = f"{'It' if own in disputed else 'Another figure'} {DEPENDS}."
    said = [*([] if own in disputed else said), depends, *map(_how, disputed[:MOST_TOLD])]
    if rest := disputed[MOST_TOLD:]:
        said.append(f"The same goes for {counted(len(rest), 'more figure')}.")
    return " ".join(said)


def _how(opinions: Opinions) -> str:
    verdicts = {bot: opinions.verdicts[bot] for bot in opinions.sound}
    by_level = (
        f"{level} with {listed(bot for bot in verdicts if verdicts[bot] == level)}"
        for level in dict.fromkeys(verdicts.values())
    )
    return f"{opinions.label}: {range_over(opinions)}, which is {', '.join(by_level)}."


def _side_by_side(question: str, opinions: Sequence[Opinions]) -> list[Table]:
    """For the question's own section: each figure and its verdict, at each level."""

    def cell(figure: Opinions, bot: str) -> str:
        if bot not in figure.by_bot:
            return "not measured"
        return f"{figure.verdicts[bot]} ({terse(figure.unit).show(figure.by_bot[bot].value)})"

    if not opinions:
        return []
    bots = bots_in(opinions)
    rows = [
        {"figure": figure.label, **{bot: cell(figure, bot) for bot in bots}}
        | {"opinion": standing(figure)}
        for figure in opinions
    ]
    caption = "pt stands for percentage points. The intervals are under Second opinions."
    folded = len(rows) > MOST_UNFOLDED
    return [Table.of(f"{question}_by_bot", "By who plays", rows, caption=caption, folded=folded)]
