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
from reports.measures.metrics import Metric
from reports.measures.statistics import Estimate, measure
from reports.measures.units import counted
from reports.wording.captions import footer, lengths_mislead
from reports.wording.rule_changes import (
    AFTER,
    BEFORE,
    Answer,
    arm_for,
    inside,
    metrics_of,
    terse,
    variant_warnings,
    what_changed,
    written,
)
from reports.wording.words import listed
from simulator.records.record import Record
from simulator.rules.keys import Value, differences, value_of
from simulator.rules.printing import WIDTH, rules_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RULES_FILE = "best.toml"
SIDES = ("Before", "Tuned")


class Outcome(NamedTuple):
    metric: Metric
    low: float
    high: float
    before: Estimate
    after: Estimate
    met: Answer


def build(record: Record) -> Report:
    before, after = record.arms[BEFORE], record.arms[AFTER]
    changes = differences(before.arm.rules, after.arm.rules)
    outcomes = [
        _outcome(record, metric, *ends)
        for metric, ends in zip(metrics_of(record), record.notes["targets"], strict=True)
    ]
    headline, credit = _headline(outcomes, changes), f"Fresh seeds · {footer(record)}"
    method = (
        f"The search tried {counted(record.notes['candidates'], 'candidate')}, in "
        f"{counted(record.notes['search_games'], 'game')}. Every figure here comes from "
        f"{counted(after.games, 'other game')}, on fresh seeds, and a target is met only if the "
        "whole interval lies inside it."
    )
    tables = [_targets(outcomes), _moves(record, changes)]
    lengths = overlaid_lengths(dict(zip(SIDES, (before, after), strict=True)), credit)
    findings = [f"{headline}.", *_shortfalls(outcomes, record)]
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
            Section("The targets", charts=[_chart(outcomes, headline, credit)], tables=tables),
            Section("How long it takes", charts=[lengths]),
        ],
        warnings=variant_warnings(record, metrics_of(record)),
        files={RULES_FILE: f"{comment}\n#\n{rules_file(after.arm.rules)}"},
    )


def _outcome(record: Record, metric: Metric, low: float, high: float) -> Outcome:
    old, new = (arm_for(metric, record.arms, side) for side in (BEFORE, AFTER))
    found = measure(metric, new)
    met = inside(found, low, high)
    # A length is easily met by not counting the long games.
    if metric.of_finished and lengths_mislead(new):
        met = "no"
    return Outcome(metric, low, high, measure(metric, old), found, met)


def _headline(outcomes: Sequence[Outcome], changes: Mapping[str, Value]) -> str:
    answers = {outcome.met for outcome in outcomes}
    if answers == {"yes"}:
        if not changes:
            return "The rules in force already meet every target"
        return f"Changing {counted(len(changes), 'rule')} meets every target"
    nearest = "these are the nearest found" if changes else "the rules in force are the nearest"
    if "no" in answers:
        return f"No rules were found that meet the targets: {nearest}"
    return f"The targets are not shown to be met: {nearest}"


def _shortfalls(outcomes: Sequence[Outcome], record: Record) -> list[str]:
    said = []
    for metric, low, high, _, found, met in (each for each in outcomes if each.met != "yes"):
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
    if any(outcome.met == "no" for outcome in outcomes):
        stuck = record.notes["at_limit"]
        at_limit = f" At the end of its range: {listed(stuck)}." if stuck else ""
        said.append(f"Widen a target, or let more move with --vary.{at_limit}")
    return said


def _targets(outcomes: Sequence[Outcome]) -> Table:
    frame = pd.DataFrame(
        [
            (o.metric.name, o.low, o.high, o.before.value, *o.after, o.met == "yes")
            for o in outcomes
        ],
        columns=["metric", "target_low", "target_high", "before", "value", "low", "high", "met"],
    )
    units = [terse(outcome.metric.unit) for outcome in outcomes]
    return Table(
        "targets",
        "Targets",
        frame,
        dict.fromkeys(("target_low", "target_high", "before", "value", "low"), units),
        "pt stands for percentage points. The target for unfinished games is always there.",
        headings={"target_low": "from", "target_high": "to", "value": "tuned"},
        headline=True,
    )


def _moves(record: Record, changes: Mapping[str, Value]) -> Table:
    rows = [(key, value_of(record.settings.rules, key), value) for key, value in changes.items()]
    frame = pd.DataFrame(
        [(key, written(old), written(new)) for key, old, new in rows],
        columns=["key", "before", "tuned"],
    )
    caption = f"The keys that could move: {', '.join(record.notes['keys'])}."
    return Table("moves", "Changes", frame, caption=caption, headline=bool(changes))


def draw_target(ax: Axes, outcome: Outcome) -> None:
    metric, band = outcome.metric, (outcome.low, outcome.high)
    found = [outcome.before, outcome.after]
    intervals(ax, SIDES, found, metric.unit, metric.unit.name, band=band, colours=[ORANGE, BLUE])
    ax.set_title(f"{metric.label}: {'met' if outcome.met == 'yes' else 'not met'}")


def _chart(outcomes: Sequence[Outcome], title: str, credit: str) -> Chart:
    key = "Shaded: the target. Bars: 95% intervals."
    return Chart(
        "targets",
        title,
        f"Each metric before and after tuning, as dots beside its target. {key}",
        f"{key}\n{credit}",
        [partial(draw_target, outcome=outcome) for outcome in outcomes],
        [rows_height(SIDES, 0.9)] * len(outcomes),
    )
