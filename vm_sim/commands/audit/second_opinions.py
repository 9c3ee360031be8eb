"""Puts the questions to each kind of player that played, and says where they disagree."""

from collections.abc import Iterator, Mapping, Sequence

from reports.contents import Table
from reports.measures.judging import failed_to_learn
from reports.measures.metrics import METRICS
from reports.measures.opinions import Opinions, bots_in
from reports.measures.statistics import measure
from reports.measures.thresholds import WORST_FIRST
from reports.measures.units import counted
from reports.wording.opinions import DEPENDS, range_over, standing
from reports.wording.rule_changes import terse
from reports.wording.words import listed
from vm_sim.commands.audit.checks import UNLEARNED, Check, worst
from vm_sim.commands.audit.question import Answer, Evidence, Question
from vm_sim.commands.audit.showing import table

MOST_TOLD = 2
MOST_UNFOLDED = 20


def opinions_on(
    by_bot: Mapping[str, Evidence], name: str, question: Question, answer: Answer
) -> list[Opinions]:
    """One for each figure that any bot has, in the order of the main bot's `answer`."""
    checks: dict[str, dict[str, list[Check]]] = {check.metric: {} for check in answer.figures}
    for bot, evidence in by_bot.items() if checks else ():
        has_failed = failed_to_learn(evidence.main_arm)
        for found in question.answer(evidence).figures:
            check = found.withheld(UNLEARNED) if has_failed else found
            checks.setdefault(check.metric, {}).setdefault(bot, []).append(check)
    return [_joined(name, each) for each in checks.values() if each]


def _joined(question: str, by_bot: Mapping[str, Sequence[Check]]) -> Opinions:
    """A figure has several checks if it is held against several thresholds."""
    gravest = {bot: worst(checks) for bot, checks in by_bot.items()}
    checks = next(iter(by_bot.values()))
    return Opinions(
        checks[0].metric,
        checks[0].figure,
        checks[0].unit,
        {bot: check.estimate for bot, check in gravest.items()},
        [line for check in checks for line in check.threshold.lines],
        [bot for bot, check in gravest.items() if check.why_not],
        {"question": question},
        {bot: check.level for bot, check in gravest.items()},
    )


def unjudged(by_bot: Mapping[str, Evidence], judged: Sequence[Opinions]) -> Iterator[Opinions]:
    """The other metrics of each bot's main table, for the file."""
    tables = {bot: evidence.main_arm for bot, evidence in by_bot.items()}
    for name, metric in METRICS.items() if tables else ():
        if not metric.own_arm and all(each.metric != name for each in judged):
            found = {bot: measure(metric, played) for bot, played in tables.items()}
            verdicts = dict.fromkeys(found, "not judged")
            yield Opinions(
                name, metric.label, metric.unit, found, (), (), {"question": ""}, verdicts
            )


def headline(check: Check, opinions: Sequence[Opinions]) -> str:
    """How the verdict depends on the players; or else the range of its figure over them."""
    own = next((each for each in opinions if each.label == check.figure), None)
    disputed = sorted((each for each in opinions if each.depends), key=lambda each: each is not own)
    said = [f"By who plays: {figures}."] if (figures := range_over(own)) else []
    if not disputed:
        return "".join(said)
    depends = f"It {DEPENDS}."
    if all(_level_with(bot, opinions) == check.level for bot in bots_in(opinions)):
        depends = f"The verdict is the same with each bot, but part of it {DEPENDS}."
    said = [*said * (own not in disputed), depends, *map(_how, disputed[:MOST_TOLD])]
    if rest := disputed[MOST_TOLD:]:
        said.append(f"The same goes for {counted(len(rest), 'more figure')}.")
    return " ".join(said)


def _level_with(bot: str, opinions: Sequence[Opinions]) -> str:
    levels = {figure.verdicts.get(bot) for figure in opinions}
    return next(level for level in WORST_FIRST if level in levels)


def _how(opinions: Opinions) -> str:
    verdicts = {bot: opinions.verdicts[bot] for bot in opinions.sound}
    by_level = (
        f"{level} with {listed(bot for bot in verdicts if verdicts[bot] == level)}"
        for level in dict.fromkeys(verdicts.values())
    )
    return f"{opinions.label}: {range_over(opinions)}, which is {', '.join(by_level)}."


def side_by_side(question: str, opinions: Sequence[Opinions]) -> list[Table]:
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
    return [table(f"{question}_by_bot", "By who plays", rows, caption=caption, folded=folded)]
