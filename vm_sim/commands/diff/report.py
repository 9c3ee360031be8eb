"""What does this rule change do?"""

from collections.abc import Mapping, Sequence
from math import isfinite, isnan

import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import intervals, rows_height
from reports.charts.style import FINE, MEASURED, UNDECIDED
from reports.contents import Headline, Report, Section, Table
from reports.measures import variants
from reports.measures.changes import Change, dullness
from reports.measures.findings import Answer, fit_to_judge
from reports.measures.thresholds import NARROW
from reports.measures.units import TENTHS
from reports.measures.variants import Opinions
from reports.subjects import opinions, sides
from reports.wording.captions import footer
from reports.wording.rule_changes import changes_told, in_brief, terse, variant_warnings
from reports.wording.words import in_words, listed
from simulator.rules.keys import differences

COLOURS: dict[Answer, str] = {"yes": MEASURED, "undecided": UNDECIDED, "no": FINE}
FAIRNESS = ("first_seat_edge", "youngest_edge")
NOTICED: dict[Answer, str] = {
    "yes": "Enough to notice.",
    "undecided": "It may or may not be noticed.",
    "no": "Too small to notice.",
}
MOST_SENTENCES, MOST_HEADLINES = 5, 6
EACH_FIGURE = "Each figure is a change: after less before."
METHOD = (
    "Both sides play the same deals, so the luck that they share cancels. A difference matters "
    "when its whole interval is larger than the least that players would notice, and is "
    "undecided when the interval reaches both sides of that, or over 1% of games are unfinished."
)


def build(record: variants.VariantsRecord) -> Report:
    metrics, by_bot = variants.metrics_of(record), variants.opinions_in(record)
    # Those that matter first. A metric that neither side has, such as a hit rate, is left out.
    every = (Change(metric, record.arms) for metric in metrics)
    changes = [change for change in every if any(map(isfinite, change.values))]
    changes.sort(key=lambda change: (list(COLOURS).index(change.matters), -change.size))
    others = {each.metric: each for change in changes if (each := change.opinions(by_bot))}
    before, after = record.arms[variants.BEFORE], record.arms[variants.AFTER]
    changed = differences(before.arm.rules, after.arm.rules)
    what = in_brief(changed)
    credit = f"After: {what}.\n{footer(variants.first_opinion(record))}"
    warnings = [*variant_warnings(record, metrics), *opinions.one_kind_of_player(record)]
    if changed.keys() & {"players", "ending"}:
        warnings.append(
            "Games under another player count or ending share little luck, so pairing narrows "
            "these intervals less than usual. They still hold."
        )
    charts, tables = [_chart(changes, credit)], [_table(changes, others)]
    sections = [
        Section("What changes", [METHOD], charts, tables, headlines=_headlines(changes, others)),
        *opinions.opinions_section([*others.values()], EACH_FIGURE),
        *sides.sections({"Before": before, "After": after}, credit),
    ]
    said = [*filter(None, [dullness(changes)]), *changes_told(record)]
    title, findings = f"Before and after: {what}", [*said, *_findings(changes, others)]
    return Report(record, title, findings, sections, warnings=warnings, glance=True)


def _distinct(changes: Sequence[Change]) -> list[Change]:
    """Lengths in turns and rounds tell something new only if they move, and minutes do not."""
    large = {change.name for change in changes if change.matters == "yes"}
    repeats = set(variants.SAME_AS_MINUTES) - (set() if "minutes" in large else large)
    return [change for change in changes if change.name not in repeats]


def _is_on_the_line(change: Change) -> bool:
    """Undecided, though it is measured as closely as a designer needs."""
    metric, (_, low, high) = change.metric, change.difference
    is_close = fit_to_judge(metric, *change.sides) and high - low <= 2 * NARROW * metric.matters
    return change.matters == "undecided" and is_close


def _headlines(changes: Sequence[Change], others: Mapping[str, Opinions]) -> list[Headline]:
    """The length, and then the largest changes that players would notice."""
    shown = [c for c in _distinct(changes) if c.matters == "yes" or c.name == "minutes"]
    found = []
    for change in sorted(shown, key=lambda change: change.name != "minutes")[:MOST_HEADLINES]:
        figure = " → ".join(map(terse(change.metric.unit).show, change.values))
        is_disputed = change.name in others and others[change.name].depends
        words = "It depends on the players." if is_disputed else NOTICED[change.matters]
        found.append(Headline(change.metric.label, figure, f"{change.metric.meaning}. {words}"))
    return found


def _findings(changes: Sequence[Change], others: Mapping[str, Opinions]) -> list[str]:
    if all(change.difference == (0, 0, 0) for change in changes):
        same = "Every figure is exactly the same: this change cannot alter these bots' games."
        untold = [others[c.name] for c in _distinct(changes) if c.name in others]
        return [same, *opinions.disputes(untold)]
    unpaired = [change.name for change in changes if isnan(change.difference.value)]
    changes = [change for change in _distinct(changes) if change.name not in unpaired]
    large = [change for change in changes if change.matters == "yes"]
    near = [change for change in changes if _is_on_the_line(change)]
    # The length comes first, as it is what designers ask about most.
    told = sorted(large, key=lambda change: change.name != "minutes")[:MOST_SENTENCES]
    told += [c for c in changes if c.name == "minutes" and c.name in others and c not in told]
    lesser = [c for c in changes if c in near or (c.name in FAIRNESS and c.matters == "no")]
    said = [_sentence(change) + opinions.with_others(others.get(change.name)) for change in told]
    if not unpaired and not any(change.difference.value for change in changes):
        said.append("No figure moved in these games, but the change could still alter a rare one.")
    if rest := [change.metric.label.lower() for change in large if change not in told]:
        said.append(f"Also enough to notice: {listed(rest)}.")
    said += [_sentence(change) for change in lesser if change not in told]
    if unpaired:
        said.append(f"Not compared, as one side has nothing to measure: {listed(unpaired)}.")
    if open_ := [c.metric.label for c in changes if c.matters == "undecided" and c not in near]:
        said.append(f"These games cannot tell whether it matters for {listed(open_).lower()}.")
    elif not near:
        none = "No other figure" if large or unpaired else "No figure"
        said.append(f"{none} moves enough to notice at the table.")
    untold = [others[c.name] for c in changes if c.name in others and c not in told]
    return [*said, *opinions.disputes(untold)]


def _sentence(change: Change) -> str:
    ending = ": too small to notice" if change.matters == "no" else ""
    ending = ": about the least that players would notice" if _is_on_the_line(change) else ending
    return (
        f"{change.metric.label}: from {change.before.value} to {change.after.value}, "
        f"a change of {change.finding.unit.with_interval(*change.difference)}{ending}."
    )


def _table(changes: Sequence[Change], others: Mapping[str, Opinions]) -> Table:
    frame = pd.DataFrame(
        [(c.name, *c.values, *c.difference, c.matters, c.metric.matters) for c in changes],
        columns=["metric", "before", "after", "difference", "low", "high", "matters", "noticeable"],
    )
    frame["opinion"] = [opinions.standing(others.get(change.name)) for change in changes]
    levels = [terse(change.metric.unit) for change in changes]
    steps = [terse(change.metric.unit.change) for change in changes]
    units = {"before": levels, "after": levels, "difference": steps, "low": steps}
    title, hidden = "After less before", ("noticeable", "opinion")
    headings = {"difference": "change"}
    caption = "pt stands for percentage points. The file also has each least noticeable difference."
    return Table("changes", title, frame, units, caption, headings, hidden, headline=True)


def _chart(changes: Sequence[Change], credit: str) -> Chart:
    shown = [change for change in _distinct(changes) if isfinite(change.difference.value)]
    labels = [change.metric.label for change in shown]
    if large := [change.metric.label for change in shown if change.matters == "yes"]:
        title = f"Players would notice: {in_words(listed(large, 2).lower())}"
    elif all(change.matters == "no" for change in changes):
        title = "No figure moves enough to notice"
    else:
        title = "No figure is shown to move enough to notice"

    def draw(ax: Axes) -> None:
        sizes = [change.difference.scaled(1 / change.metric.matters) for change in shown]
        axis = "Change, in least noticeable differences"
        colours = [COLOURS[change.matters] for change in shown]
        intervals(ax, labels, sizes, TENTHS, axis, reference=0, band=(-1, 1), colours=colours)
        for text, change in zip(ax.texts, shown, strict=True):
            text.set_text(terse(change.metric.unit.change).show(change.difference.value))

    key = "Shaded: too small to notice. Grey: undecided. Bars: 95% intervals."
    alt = f"Each metric's change as a dot, the largest first. {key}"
    return Chart("changes", title, alt, f"{key}\n{credit}", [draw], [rows_height(labels)])
