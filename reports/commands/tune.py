"""Which rules give the game that I want? Every figure here is from fresh seeds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.lengths import overlaid_lengths
from reports.charts.plots import intervals, rows_height
from reports.charts.style import BLUE, ORANGE
from reports.contents.report import Report, Section
from reports.contents.table import Table
from reports.measures.judging import Answer, inside, lengths_mislead
from reports.measures.metrics import Metric
from reports.measures.statistics import Estimate, measure
from reports.measures.units import counted
from reports.measures.variant_figures import arm_for, metrics_of
from reports.wording.captions import footer
from reports.wording.rule_changes import terse, variant_warnings, what_changed
from reports.wording.words import listed
from simulator.records.commands.rule_variants import AFTER, BEFORE, written
from simulator.records.commands.tune import TuneRecord
from simulator.rules.keys import Value, differences, value_of
from simulator.rules.printing import WIDTH, rules_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RULES_FILE = "best.toml"
SIDES = ("Before", "Tuned")


class Attempt(NamedTuple):
    """One target, and how near the pick comes to it."""

    metric: Metric
    low: float
    high: float
    before: Estimate
    after: Estimate
    met: Answer


def build(record: TuneRecord) -> Report:
    before, after = record.arms[BEFORE], record.arms[AFTER]
    changes = differences(before.arm.rules, after.arm.rules)
    attempts = [
        _attempt(record, metric, *ends)
        for metric, ends in zip(metrics_of(record), record.outcome.targets, strict=True)
    ]
    headline, credit = _headline(attempts, changes), f"Fresh seeds · {footer(record)}"
    method = (
        f"The search tried {counted(record.outcome.candidates, 'candidate')}, in "
        f"{counted(record.outcome.search_games, 'game')}. Every figure here comes from "
        f"{counted(after.games, 'other game')}, on fresh seeds, and a target is met only if the "
        "whole interval lies inside it."
    )
    tables = [_targets(attempts), _moves(record, changes)]
    lengths = overlaid_lengths(dict(zip(SIDES, (before, after), strict=True)), credit)
    findings = [f"{headline}.", *_shortfalls(attempts, record)]
    note = " ".join(["Written by vm-sim tune.", *findings, what_changed(record)])
    comment = "\n".join(wrap(note, WIDTH, initial_indent="# ", subsequent_indent="# "))
    if changes:
        findings.insert(1, what_changed(record))
        findings.append(
            f"To see what else this changes, run diff with the same rules and bots, and --against "
            f"this run's {RULES_FILE}."
        )
    return Report(
        record,
        headline,
        [*findings, method],
        [
            Section("The targets", charts=[_chart(attempts, headline, credit)], tables=tables),
            Section("How long it takes", charts=[lengths]),
        ],
        warnings=variant_warnings(record, metrics_of(record)),
        files={RULES_FILE: f"{comment}\n#\n{rules_file(after.arm.rules)}"},
    )


def _attempt(record: TuneRecord, metric: Metric, low: float, high: float) -> Attempt:
    old, new = (arm_for(metric, record.arms, side) for side in (BEFORE, AFTER))
    found = measure(metric, new)
    met = inside(found, low, high)
    # A length is easily met by not counting the long games.
    if metric.of_finished and lengths_mislead(new):
        met = "no"
    return Attempt(metric, low, high, measure(metric, old), found, met)


def _headline(attempts: Sequence[Attempt], changes: Mapping[str, Value]) -> str:
    answers = {attempt.met for attempt in attempts}
    if answers == {"yes"}:
        if not changes:
            return "The rules in force already meet every target"
        return f"Changing {counted(len(changes), 'rule')} meets every target"
    nearest = "these are the nearest found" if changes else "the rules in force are the nearest"
    if "no" in answers:
        return f"No rules were found that meet the targets: {nearest}"
    return f"The targets are not shown to be met: {nearest}"


def _shortfalls(attempts: Sequence[Attempt], record: TuneRecord) -> list[str]:
    said = []
    for metric, low, high, _, found, met in (each for each in attempts if each.met != "yes"):
        figure = f"{metric.name} is {metric.unit.with_interval(*found)}"
        target = metric.unit.interval(low, high)
        if metric.of_finished and lengths_mislead(arm_for(metric, record.arms, AFTER)):
            said.append(f"Not met: {metric.name}, as too many games are unfinished to measure it.")
        elif met == "no":
            said.append(f"Not met: {figure}, outside {target}.")
        else:
            said.append(
                f"Not met: {figure}, which may be outside {target}. More --games may settle it."
            )
    if any(attempt.met == "no" for attempt in attempts):
        stuck = record.outcome.at_limit
        at_limit = f" At the end of its range: {listed(stuck)}." if stuck else ""
        said.append(f"Widen a target, or let more move with --vary.{at_limit}")
    return said


def _targets(attempts: Sequence[Attempt]) -> Table:
    frame = pd.DataFrame(
        [
            (a.metric.name, a.low, a.high, a.before.value, *a.after, a.met == "yes")
            for a in attempts
        ],
        columns=["metric", "target_low", "target_high", "before", "value", "low", "high", "met"],
    )
    units = [terse(attempt.metric.unit) for attempt in attempts]
    return Table(
        "targets",
        "Targets",
        frame,
        dict.fromkeys(("target_low", "target_high", "before", "value", "low"), units),
        "pt stands for percentage points. The target for unfinished games is always there.",
        headings={"target_low": "from", "target_high": "to", "value": "tuned"},
        headline=True,
    )


def _moves(record: TuneRecord, changes: Mapping[str, Value]) -> Table:
    rows = [(key, value_of(record.settings.rules, key), value) for key, value in changes.items()]
    frame = pd.DataFrame(
        [(key, written(old), written(new)) for key, old, new in rows],
        columns=["key", "before", "tuned"],
    )
    caption = f"The keys that could move: {', '.join(record.outcome.keys)}."
    return Table("moves", "Changes", frame, caption=caption, headline=bool(changes))


def draw_target(ax: Axes, attempt: Attempt) -> None:
    metric, band = attempt.metric, (attempt.low, attempt.high)
    found = [attempt.before, attempt.after]
    intervals(ax, SIDES, found, metric.unit, metric.unit.name, band=band, colours=[ORANGE, BLUE])
    ax.set_title(f"{metric.label}: {'met' if attempt.met == 'yes' else 'not met'}")


def _chart(attempts: Sequence[Attempt], title: str, credit: str) -> Chart:
    key = "Shaded: the target. Bars: 95% intervals."
    return Chart(
        "targets",
        title,
        f"Each metric before and after tuning, as dots beside its target. {key}",
        f"{key}\n{credit}",
        [partial(draw_target, attempt=attempt) for attempt in attempts],
        [rows_height(SIDES, 0.9)] * len(attempts),
    )
