"""What does this rule change do?"""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite, isnan
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import intervals, rows_height
from reports.charts.style import BLUE, ORANGE, SOFT
from reports.contents import Report, Section, Table
from reports.measures.judging import Answer, fit_to_judge, matters
from reports.measures.metrics import Metric
from reports.measures.opinions import Opinions, opinions_of_change
from reports.measures.settling import is_narrow
from reports.measures.statistics import Estimate, difference, measure
from reports.measures.units import TENTHS
from reports.measures.variants import (
    AFTER,
    BEFORE,
    arm_for,
    first_opinion,
    metrics_of,
    opinions_in,
    without_repeats,
)
from reports.subjects.length import overlaid_lengths
from reports.subjects.opinions import opinions_section
from reports.wording.captions import footer
from reports.wording.opinions import DEPENDS, one_kind_of_player, range_over, standing, with_others
from reports.wording.rule_changes import changes_told, in_brief, terse, variant_warnings
from reports.wording.words import listed
from simulator.rules.keys import differences
from vm_sim.commands.diff.options import DiffRecord

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS: dict[Answer, str] = {"yes": BLUE, "undecided": ORANGE, "no": SOFT}
FAIRNESS = ("first_seat_edge", "youngest_edge")
MOST_SENTENCES, MOST_DISPUTES = 5, 3
METHOD = (
    "Both sides play the same deals, so the luck that they share cancels. A difference matters "
    "when its whole interval is larger than the least that players would notice, and is "
    "undecided when the interval reaches both sides of that, or over 1% of games are unfinished."
)


class Change(NamedTuple):
    metric: Metric
    before: float
    after: float
    difference: Estimate
    matters: Answer
    opinions: Opinions | None
    is_on_the_line: bool  # undecided, though it is measured as closely as a designer needs

    @property
    def size(self) -> float:
        """In noticeable differences, so that metrics can be set side by side."""
        value = self.difference.value
        return abs(value) / self.metric.matters if isfinite(value) else -1

    def __str__(self) -> str:
        unit = self.metric.unit
        return (
            f"{self.metric.label}: from {unit.show(self.before)} to {unit.show(self.after)}, "
            f"a change of {unit.change.with_interval(*self.difference)}"
        )

    @property
    def depends(self) -> bool:
        return self.opinions is not None and self.opinions.depends


def build(record: DiffRecord) -> Report:
    changes = _changes(record)
    before, after = record.arms[BEFORE], record.arms[AFTER]
    changed = differences(before.arm.rules, after.arm.rules)
    what = in_brief(changed)
    credit = f"After: {what}.\n{footer(first_opinion(record))}"
    warnings = [*variant_warnings(record, metrics_of(record)), *one_kind_of_player(record)]
    opinions = [change.opinions for change in changes if change.opinions]
    if changed.keys() & {"players", "ending"}:
        warnings.append(
            "Games under another player count or ending share little luck, so pairing narrows "
            "these intervals less than usual. They still hold."
        )
    return Report(
        record,
        f"Before and after: {what}",
        [*changes_told(record), *_findings(changes)],
        [
            Section("What changes", [METHOD], [_chart(changes, credit)], [_table(changes)]),
            *opinions_section(opinions, "Each figure is a change: after less before."),
            Section(
                "How long it takes",
                charts=[overlaid_lengths({"Before": before, "After": after}, credit)],
            ),
        ],
        warnings=warnings,
    )


def _changes(record: DiffRecord) -> list[Change]:
    """Those that matter first. A metric that neither side has, such as a hit rate, is left out."""
    changes, by_bot = [], opinions_in(record)
    each_bots_sides = {bot: (own.arms[BEFORE], own.arms[AFTER]) for bot, own in by_bot.items()}
    for metric in metrics_of(record):
        sides = before_arm, after_arm = [
            arm_for(metric, record.arms, side) for side in (BEFORE, AFTER)
        ]
        before, after = (measure(metric, side).value for side in sides)
        if isfinite(before) or isfinite(after):
            found = difference(metric, before_arm, after_arm)
            has_others = by_bot and not metric.own_arm
            opinions = opinions_of_change(metric, each_bots_sides) if has_others else None
            answer = matters(metric, found, *sides)
            is_close = fit_to_judge(metric, *sides) and is_narrow(found, metric.matters)
            is_on_the_line = answer == "undecided" and is_close
            changes.append(Change(metric, before, after, found, answer, opinions, is_on_the_line))
    return sorted(changes, key=lambda change: (list(COLOURS).index(change.matters), -change.size))


def _distinct(changes: Sequence[Change]) -> list[Change]:
    """Of the lengths in turns, rounds and minutes, those that tell something new."""
    kept = without_repeats([change.metric for change in changes])
    in_minutes = next((each.matters for each in changes if each.metric.name == "minutes"), None)
    return [
        change
        for change in changes
        if change.metric in kept or (change.matters == "yes" and in_minutes != "yes")
    ]


def _findings(changes: Sequence[Change]) -> list[str]:
    if all(change.difference == (0, 0, 0) for change in changes):
        same = "Every figure is exactly the same: this change cannot alter these bots' games."
        return [same, *_disputed(changes)]
    unpaired = [change.metric.name for change in changes if isnan(change.difference.value)]
    changes = [change for change in _distinct(changes) if change.metric.name not in unpaired]
    large = [change for change in changes if change.matters == "yes"]
    # The length comes first, as it is what designers ask about most.
    told = sorted(large, key=lambda change: change.metric.name != "minutes")[:MOST_SENTENCES]
    said = [f"{change}.{with_others(change.opinions)}" for change in told]
    if not unpaired and not any(change.difference.value for change in changes):
        said.append("No figure moved in these games, but the change could still alter a rare one.")
    if rest := [change for change in large if change not in told]:
        said.append(f"Also enough to notice: {listed(c.metric.name for c in rest)}.")
    near = [change for change in changes if change.is_on_the_line]
    for change in changes:
        ending = ": too small to notice." if change.matters == "no" else "."
        ending = ": about the least that players would notice." if change in near else ending
        if change.metric.name == "minutes" and change.opinions and change not in told:
            told.append(change)
            said.append(f"{change}{ending}{with_others(change.opinions)}")
        elif change in near or (change.metric.name in FAIRNESS and change.matters == "no"):
            said.append(f"{change}{ending}")
    if unpaired:
        said.append(f"Not compared, as one side has nothing to measure: {listed(unpaired)}.")
    if open_ := [c.metric.name for c in changes if c.matters == "undecided" and c not in near]:
        said.append(f"These games cannot tell whether it matters for {listed(open_)}.")
    elif not near:
        said.append(
            f"No {'other ' * bool(large or unpaired)}figure moves enough to notice at the table."
        )
    return [*said, *_disputed([change for change in changes if change not in told])]


def _disputed(changes: Sequence[Change]) -> list[str]:
    disputed = [change for change in _distinct(changes) if change.depends]
    said = [
        f"{change.metric.label}: a change of {range_over(change.opinions)}, "
        f"so whether that matters {DEPENDS}."
        for change in disputed[:MOST_DISPUTES]
    ]
    if rest := disputed[MOST_DISPUTES:]:
        said.append(f"It also {DEPENDS} for {listed(change.metric.name for change in rest)}.")
    return said


def _table(changes: Sequence[Change]) -> Table:
    frame = pd.DataFrame(
        [
            (metric.name, before, after, *found, answer, metric.matters, standing(opinions))
            for metric, before, after, found, answer, opinions, _ in changes
        ],
        columns=[
            *("metric", "before", "after", "difference", "low", "high"),
            *("matters", "noticeable", "opinion"),
        ],
    )
    levels = [terse(change.metric.unit) for change in changes]
    steps = [terse(change.metric.unit.change) for change in changes]
    return Table(
        "changes",
        "After less before",
        frame,
        {"before": levels, "after": levels, "difference": steps, "low": steps},
        "pt stands for percentage points. The file also has each least noticeable difference.",
        headings={"difference": "change"},
        hidden=("noticeable", "opinion"),
        headline=True,
    )


def _chart(changes: Sequence[Change], credit: str) -> Chart:
    shown = [change for change in _distinct(changes) if isfinite(change.difference.value)]
    labels = [change.metric.label for change in shown]
    large = [change.metric.label for change in shown if change.matters == "yes"]
    if large:
        title = f"Players would notice: {listed(map(_lowered, large), 2)}"
    elif all(change.matters == "no" for change in changes):
        title = "No figure moves enough to notice"
    else:
        title = "No figure is shown to move enough to notice"

    def draw(ax: Axes) -> None:
        intervals(
            ax,
            labels,
            [change.difference.scaled(1 / change.metric.matters) for change in shown],
            TENTHS,
            "Change, in least noticeable differences",
            reference=0,
            band=(-1, 1),
            colours=[COLOURS[change.matters] for change in shown],
        )
        for text, change in zip(ax.texts, shown, strict=True):
            text.set_text(terse(change.metric.unit.change).show(change.difference.value))

    key = "Shaded: too small to notice. Orange: undecided. Bars: 95% intervals."
    alt = f"Each metric's change as a dot, the largest first. {key}"
    return Chart("changes", title, alt, f"{key}\n{credit}", [draw], [rows_height(labels)])


def _lowered(words: str) -> str:
    return words if words.startswith("Berrys") else words[0].lower() + words[1:]
