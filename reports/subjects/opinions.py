"""What the kinds of player make of a figure: in words, and side by side in a section."""

from collections.abc import Sequence
from dataclasses import replace

from reports.contents import Section, Table
from reports.measures.statistics import UNKNOWN
from reports.measures.variants import DEPENDS, Opinions, bots_in, opinions_in
from reports.wording.captions import line_up
from reports.wording.rule_changes import terse
from reports.wording.words import listed
from simulator.records.record import Record

NO_DISAGREEMENT = "no clear disagreement"
MOST_DISPUTES = 3
ONE_KIND = "one kind of player"
METHOD = (
    "An interval covers luck only, and who plays can move a figure much further. So other bots "
    f"play the same deals. A figure {DEPENDS} when one bot's whole interval lies on one side of a "
    "threshold, and another's on the other. Luck alone does that to a figure less than one time "
    "in 200. Where bots stand side by side, ± marks a 95% interval that is wide beside the gaps "
    "between them. A bot is left out there if its games cannot be judged by."
)
WHO = {
    "child": "child makes one choice in four at random",
    "allrounder": "allrounder plays sensibly, by fixed habits",
    "gunner": "gunner buys its gear first and launches at once, and plays fewer of the deals",
    "expert": "expert has taught itself these rules, and plays only the first few thousand deals",
}


def standing(*figures: Opinions | None) -> str:
    """For the column `opinion`."""
    shared = [each for each in figures if each and len(each.sound) > 1]
    if not any(each.lines for each in shared):
        return "not judged" if shared else ONE_KIND
    return DEPENDS if any(each.depends for each in shared) else NO_DISAGREEMENT


def each_bot(opinions: Opinions) -> str:
    """As in "child 61.0, allrounder 47.6, expert 38.0 ±0.4". Only luck that counts is shown."""
    sound, unit = opinions.sound, opinions.unit
    values = [each.value for each in sound.values()]
    telling = max((max(values) - min(values)) / 5, 10**-unit.digits / unit.scale)
    said = []
    for bot, (value, low, high) in sound.items():
        reach = max(value - low, high - value)
        luck = f" ±{replace(unit, signed=False).number(reach)}" if reach >= telling else ""
        said.append(f"{bot} {unit.number(value)}{luck}")
    return ", ".join(said)


def range_over(opinions: Opinions | None) -> str:
    """As in "38.0 to 61.0 minutes (child 61.0, ...)". It is empty without two figures."""
    if opinions is None or len(opinions.sound) < 2:
        return ""
    unit, values = opinions.unit, [each.value for each in opinions.sound.values()]
    if unit.number(min(values)) == unit.number(max(values)):
        return f"{unit.show(max(values))} for all"
    return f"{unit.number(min(values))} to {unit.show(max(values))} ({each_bot(opinions)})"


def with_others(change: Opinions | None) -> str:
    """A sentence to follow one about a change, if there are second opinions on it."""
    if change is None or not (figures := range_over(change)):
        return ""
    return f" {f'Whether that matters {DEPENDS}' if change.depends else 'By who plays'}: {figures}."


def disputes(changes: Sequence[Opinions]) -> list[str]:
    """Of these changes, those that matter to one kind of player and not to another."""
    disputed, said = [each for each in changes if each.depends], []
    for each in disputed[:MOST_DISPUTES]:
        what = " ".join([each.label, *(f"{end} {point}" for end, point in each.where.items())])
        said.append(f"{what}: a change of {range_over(each)}, so whether that matters {DEPENDS}.")
    if rest := disputed[MOST_DISPUTES:]:
        said.append(f"It also {DEPENDS} for {listed(each.metric for each in rest)}.")
    return said


def one_kind_of_player(record: Record) -> list[str]:
    """The caveat of a command that can give second opinions, where it has given none."""
    settings = record.settings
    if opinions_in(record):
        return []
    kind = ONE_KIND if len({bot.name for bot in settings.bots}) == 1 else "one line-up of players"
    fix = " Leave out --bots for second opinions." if settings.second_opinions is False else ""
    return [
        f"This is {kind} ({line_up(settings.bots)}), and others may fare quite differently.{fix}"
    ]


def opinions_section(figures: Sequence[Opinions], what: str) -> list[Section]:
    """`what` says what the figures are. Without any, there is no section."""
    if not figures:
        return []
    bots = bots_in(figures)
    text = [METHOD, f"Of the bots, {'; '.join(WHO[bot] for bot in bots)}."]
    rows = [
        {**figure.where, "bot": bot, "metric": figure.metric, "value": estimate}
        | ({"verdict": figure.verdicts[bot]} if figure.verdicts else {})
        | {"opinion": standing(figure)}
        for figure in figures
        for bot, estimate in figure.by_bot.items()
    ]
    units = [terse(figure.unit) for figure in figures for _ in figure.by_bot]
    tables = [Table.of("opinions", "Each figure, by each bot", rows, units, what, folded=True)]
    if disputed := [figure for figure in figures if figure.depends]:
        tables.insert(0, _side_by_side(disputed, bots, what))
    return [Section("Second opinions", text, tables=tables)]


def _side_by_side(figures: Sequence[Opinions], bots: Sequence[str], what: str) -> Table:
    rows = [
        {**figure.where, "metric": figure.metric, "figure": figure.label}
        | {bot: figure.sound.get(bot, UNKNOWN).value for bot in bots}
        for figure in figures
    ]
    units = dict.fromkeys(bots, tuple(terse(figure.unit) for figure in figures))
    title, caption = "What depends on the players", f"{what} pt stands for percentage points."
    return Table.of("disagreements", title, rows, (), caption, units=units, hidden=("metric",))
