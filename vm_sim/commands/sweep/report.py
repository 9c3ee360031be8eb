"""How does the game move along one or two rules?"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate
from math import comb, nan
from typing import cast

import numpy as np
import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import heatmap, intervals, rows_height, say_nothing_to_draw
from reports.charts.style import MEASURED, PROBLEM, SOFT
from reports.contents import Report, Section, Table
from reports.measures import variants
from reports.measures.changes import Curve
from reports.measures.findings import Answer
from reports.measures.metrics import Metric
from reports.measures.statistics import bonferroni
from reports.measures.units import counted
from reports.measures.variants import KeyValues, Opinions, VariantsOutcome, written
from reports.subjects.opinions import disputes, one_kind_of_player, opinions_section, with_others
from reports.wording.captions import footer
from reports.wording.rule_changes import terse, variant_warnings
from reports.wording.words import listed
from simulator.records.record import Record, Settings
from simulator.rules.keys import key_named, value_of
from vm_sim.commands.sweep import SweepOptions

MOST_CHARTS, MOST_SENTENCES, MOST_DOTS = 8, 5, 40
SCREEN, LEAST_COLUMN, GUTTER = 80, 8, 2  # characters


def build(record: Record[SweepOptions, VariantsOutcome]) -> Report:
    options, by_bot = record.settings.options, variants.opinions_in(record)
    points, metrics = options.points, variants.metrics_of(record)
    curves = [Curve(metric, record.arms, list(points)) for metric in metrics]
    main = [curve for curve in curves if curve.metric.name in variants.MAIN_METRICS]
    moving = [c for c in _distinct(curves) if c.matters == "yes" and c not in main]
    shown = curves if options.metric else [*main, *moving][:MOST_CHARTS]
    each = counted(record.arms[next(iter(points))].games, "game")
    credit = f"{each} a point · {footer(variants.first_opinion(record))}"
    charts = [_chart(curve, record.settings, credit) for curve in shown]
    method = (
        f"Each point plays the same deals, {each} of them. The gap between a lowest and a highest "
        "point has a wider interval, which allows for picking those two after the event."
    )
    at = pd.DataFrame(
        {key: written(value) if isinstance(value, list) else value for key, value in point.items()}
        for point in points.values()
    )
    tables = [_overview(at.copy(), shown), _table(at, curves)]
    opinions = [found for curve in shown if (found := _opinions(curve, by_bot))]
    sections = [Section("Along the sweep", [method], charts, tables)]
    sections += opinions_section(opinions, "Each figure is the gap from one point to another.")
    title = f"The game along {listed(axis.key for axis in options.vary)}"
    findings = _findings(shown, curves, {each.metric: each for each in opinions})
    warnings = [*variant_warnings(record, metrics), *one_kind_of_player(record)]
    return Report(record, title, findings, sections, warnings=warnings)


def _headline(curve: Curve) -> str:
    name, unit = curve.metric.label, curve.metric.unit
    if not curve.gap:
        return f"{name}: fewer than two points can be compared"
    low, high = curve.gap.values
    return {
        "yes": f"{name}: between {unit.number(low)} and {unit.show(high)}",
        "no": f"{name}: too little change to notice",
        "undecided": f"{name}: these games cannot tell whether the change matters",
    }[curve.matters]


def _sentence(curve: Curve) -> str:
    gap = curve.gap
    assert gap
    width = replace(gap.finding.unit, signed=False).with_interval(*gap.difference)
    ends = f"lowest at {gap.old} ({gap.before.value}), highest at {gap.new} ({gap.after.value})"
    sentence = f"{gap.metric.label}: {ends}; a gap of {width}."
    if left_out := len(curve.variants) - len(curve.sound):
        sentence += f" This leaves out {counted(left_out, 'point')} with no sound figure."
    return sentence


def _opinions(curve: Curve, by_bot: Mapping[str, Record]) -> Opinions | None:
    """Each bot's gap between the main bot's extremes, or another's if only those matter."""
    if not curve.gap or curve.metric.own_arm:
        return None
    each = [curve, *(replace(curve, arms=own.arms) for own in by_bot.values())]
    gap = next((c.gap for c in each if c.gap and c.matters == "yes"), curve.gap)
    gap = replace(gap, confidence=bonferroni(comb(len(curve.variants), 2)))
    return gap.opinions(by_bot, {"from": gap.old, "to": gap.new})


def _distinct(curves: list[Curve]) -> list[Curve]:
    """One measure of the mean length, in minutes where there is a choice."""
    has_minutes = any(curve.metric.name == "minutes" for curve in curves)
    return [c for c in curves if not (has_minutes and c.metric.name in variants.SAME_AS_MINUTES)]


def _findings(shown: list[Curve], curves: list[Curve], opinions: dict[str, Opinions]) -> list[str]:
    told = [curve for curve in shown if curve.matters == "yes"][:MOST_SENTENCES]
    said = [_sentence(curve) + with_others(opinions.get(curve.metric.name)) for curve in told]
    openings: dict[Answer, str] = {
        "yes": "Also enough change to notice",
        "no": "Too little change to notice",
        "undecided": "These games cannot tell whether players would notice a change",
    }
    rest = [curve for curve in _distinct(curves) if curve not in told]
    for answer, opening in openings.items():
        if names := [curve.metric.name for curve in rest if curve.matters == answer]:
            said.append(f"{opening}: {listed(names)}.")
    told_of = [curve.metric.name for curve in told]
    return [*said, *disputes([each for name, each in opinions.items() if name not in told_of])]


def _overview(frame: pd.DataFrame, curves: list[Curve]) -> Table:
    """Adds to the points' columns as many metrics as fit across a screen."""
    taken = sum(max(len(str(cell)) for cell in [key, *frame[key]]) for key in map(str, frame))
    room = SCREEN - taken - GUTTER * (len(frame.columns) - 1)
    ends = accumulate(max(len(curve.metric.name), LEAST_COLUMN) + GUTTER for curve in curves)
    for curve in curves[: max(sum(end <= room for end in ends), 1)]:
        frame[curve.metric.name] = [nan if p.why_not else p.estimate.value for p in curve.points]
    units = {curve.metric.name: terse(curve.metric.unit) for curve in curves}
    caption = (
        "pt stands for percentage points. A figure that unfinished games distort is left out. "
        "The next table has every figure, with its interval."
    )
    title, headings = "The main figures at each point", {name: name for name in frame.columns}
    return Table("overview", title, frame, units, caption, headings, headline=True)


def _table(at: pd.DataFrame, curves: list[Curve]) -> Table:
    parts = (
        at.assign(metric=curve.metric.name)
        .join(pd.DataFrame(curve.estimates))
        .assign(many_unfinished=curve.misleading)
        for curve in curves
    )
    frame = pd.concat(parts, ignore_index=True)
    units = dict.fromkeys(("value", "low"), tuple(terse(p.unit) for c in curves for p in c.points))
    caption = "A figure is marked where it rests on finished games, and over 1% are unfinished."
    title, headings = "Every metric at every point", {name: name for name in at.columns}
    return Table("sweep", title, frame, units, caption, headings, folded=True)


def _chart(curve: Curve, settings: Settings[SweepOptions], credit: str) -> Chart:
    metric, axes, mark = curve.metric, settings.options.vary, "Crossed"
    first = axes[0]
    if len(axes) == 2:
        shape, key = "a heatmap", "The table has each cell's interval."
        draw, height = partial(_draw_heatmap, curve, first, axes[1]), lambda: 3.8
    elif key_named(first.key).kind in (int, float):
        shape, key = "a curve", "Band: 95% intervals. A dashed line marks the rules in force."
        now = cast(float, value_of(settings.rules, first.key))
        draw, height = partial(_draw_curve, curve, first, now), lambda: 2.8
    else:
        shape, key, mark = "a dot for each value", "Bars: 95% intervals.", "Red"
        draw, height = partial(_draw_dots, curve, first), rows_height(_labels(first), 1)
    if any(curve.misleading):
        key += f" {mark}: over 1% of games are unfinished, so the figure misleads."
    if not any(np.isfinite(found.value) for found in curve.estimates):
        draw, height = partial(say_nothing_to_draw, why="Nothing was measured"), lambda: 1.0
    alt = f"{metric.label} along {' and '.join(axis.key for axis in axes)}, as {shape}. {key}"
    return Chart(metric.name, _headline(curve), alt, f"{key}\n{credit}", [draw], [height])


def _labels(axis: KeyValues) -> list[str]:
    return [written(value) for value in axis.values]


def _roomy(metric: Metric, limits: tuple[float, float]) -> tuple[float, float]:
    """Never so close up that a change too small to notice looks large."""
    spare = max(2 * metric.matters * metric.unit.scale - (limits[1] - limits[0]), 0) / 2
    return limits[0] - spare, limits[1] + spare


def _draw_curve(curve: Curve, axis: KeyValues, now: float, ax: Axes) -> None:
    metric, order = curve.metric, np.argsort(np.array(axis.values, float))
    places, crossed = np.array(axis.values, float)[order], np.array(curve.misleading)[order]
    values, lows, highs = np.array(curve.estimates, float)[order].T * metric.unit.scale
    ax.fill_between(places, lows, highs, color=MEASURED, alpha=0.2, linewidth=0)
    ax.plot(places, values, color=MEASURED, marker="o" if len(places) <= MOST_DOTS else "", ms=4)
    ax.plot(places[crossed], values[crossed], "x", color=PROBLEM, ms=10, mew=2)
    if places[0] <= now <= places[-1]:
        ax.axvline(now, color=SOFT, linestyle="--", linewidth=1)
    ax.update_datalim([(places[0], 0), (places[-1], 0)], updatey=False)
    ax.autoscale_view()
    ax.set(xlabel=axis.key, ylabel=metric.unit.name, ylim=_roomy(metric, ax.get_ylim()))
    ax.locator_params(axis="x", integer=key_named(axis.key).kind is int, nbins=6)
    ax.locator_params(axis="y", nbins=5)
    ax.grid(axis="y")


def _draw_dots(curve: Curve, axis: KeyValues, ax: Axes) -> None:
    unit, colours = curve.metric.unit, [PROBLEM if flag else MEASURED for flag in curve.misleading]
    intervals(ax, _labels(axis), curve.estimates, unit, unit.name, colours=colours)
    ax.set(title=axis.key, xlim=_roomy(curve.metric, ax.get_xlim()))


def _draw_heatmap(curve: Curve, across: KeyValues, down: KeyValues, ax: Axes) -> None:
    shape = (len(across.values), len(down.values))
    cells = np.array([found.value for found in curve.estimates]).reshape(shape).T
    unit, span = curve.metric.unit, 2 * curve.metric.matters
    heatmap(ax, cells, _labels(down), _labels(across), unit, unit.name, least_span=span)
    columns, rows = np.nonzero(np.array(curve.misleading).reshape(shape))
    size = min(40, (120 / max(shape)) ** 2)
    ax.scatter(columns + 0.35, rows - 0.3, size, PROBLEM, marker="x")
    ax.set(xlabel=across.key, ylabel=down.key)
