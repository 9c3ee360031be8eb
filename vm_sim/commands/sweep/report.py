"""How does the game move along one or two rules?"""

from dataclasses import replace
from itertools import accumulate
from math import isfinite, nan
from typing import NamedTuple

import pandas as pd

from reports.contents import Report, Section, Table
from reports.measures.judging import Answer, lengths_mislead, matters
from reports.measures.metrics import Metric
from reports.measures.opinions import Opinions, opinions_of_change
from reports.measures.statistics import Estimate, bonferroni, difference, measure
from reports.measures.units import counted
from reports.measures.variants import (
    MAIN_METRICS,
    arm_for,
    first_opinion,
    metrics_of,
    opinions_in,
    without_repeats,
    written,
)
from reports.subjects.opinions import opinions_section
from reports.wording.captions import footer
from reports.wording.opinions import DEPENDS, one_kind_of_player, range_over, with_others
from reports.wording.rule_changes import label, terse, variant_warnings
from reports.wording.words import listed
from simulator.rules.keys import Value
from vm_sim.commands.sweep.charts import Axis, sweep_chart
from vm_sim.commands.sweep.options import SweepRecord

MOST_CHARTS = 8
SCREEN, LEAST_COLUMN, GUTTER = 80, 8, 2  # characters
MOST_SENTENCES = 5


class Curve(NamedTuple):
    """One metric at every point."""

    metric: Metric
    estimates: list[Estimate]
    flagged: list[bool]  # where unfinished games distort it
    matters: Answer  # whether its lowest and highest points differ enough to notice
    headline: str
    sentence: str
    extremes: tuple[str, ...] = ()  # the arms of its lowest and highest points


def build(record: SweepRecord) -> Report:
    settings = record.settings
    axes = [Axis(key, values) for key, values in settings.options.vary]
    keys = [axis.key for axis in axes]
    by_arm = settings.options.points
    points = list(by_arm.values())
    curves = [_curve(record, metric, by_arm) for metric in metrics_of(record)]
    shown = curves if settings.options.metric else _worth_showing(curves)
    each = counted(record.arms[next(iter(by_arm))].games, "game")
    credit = f"{each} a point · {footer(first_opinion(record))}"
    charts = [
        sweep_chart(c.metric, c.headline, credit, axes, c.estimates, c.flagged, settings.rules)
        for c in shown
    ]
    method = (
        f"Each point plays the same deals, {each} of them. The gap between a lowest and a highest "
        "point has a wider interval, which allows for picking those two after the event."
    )
    tables = [_overview(points, shown), _table(points, curves)]
    opinions = _opinions(record, shown)
    return Report(
        record,
        f"The game along {listed(keys)}",
        _findings(shown, curves, {each.metric: each for each in opinions}),
        [
            Section("Along the sweep", [method], charts, tables),
            *opinions_section(opinions, "Each figure is the gap from one point to another."),
        ],
        warnings=[*variant_warnings(record, metrics_of(record)), *one_kind_of_player(record)],
    )


def _curve(record: SweepRecord, metric: Metric, points: dict[str, dict[str, Value]]) -> Curve:
    arms = [arm_for(metric, record.arms, name) for name in points]
    names = [label(point) for point in points.values()]
    estimates = [measure(metric, played) for played in arms]
    flagged = [metric.of_finished and lengths_mislead(played) for played in arms]
    sound = [n for n, found in enumerate(estimates) if isfinite(found.value) and not flagged[n]]
    unit, name = metric.unit, metric.label
    if len(sound) < 2:
        said = f"{name}: fewer than two points can be compared"
        return Curve(metric, estimates, flagged, "undecided", said, f"{said}.")
    sound.sort(key=lambda place: estimates[place].value)
    least, most = sound[0], sound[-1]
    pairs = len(sound) * (len(sound) - 1) // 2
    gap = difference(metric, arms[least], arms[most], bonferroni(pairs))
    answer = matters(metric, gap, arms[least], arms[most])
    if answer == "no" and any(flagged):
        answer = "undecided"  # The points that were left out are the likeliest to differ.
    low, high = (unit.show(estimates[place].value) for place in (least, most))
    headline = {
        "yes": f"{name}: between {unit.number(estimates[least].value)} and {high}",
        "no": f"{name}: too little change to notice",
        "undecided": f"{name}: these games cannot tell whether the change matters",
    }[answer]
    sentence = (
        f"{name}: lowest at {names[least]} ({low}), highest at {names[most]} ({high}); "
        f"a gap of {replace(unit.change, signed=False).with_interval(*gap)}"
    )
    if left_out := len(names) - len(sound):
        sentence += f". This leaves out {counted(left_out, 'point')} with no sound figure"
    extremes = tuple([*points][place] for place in (least, most))
    return Curve(metric, estimates, flagged, answer, headline, f"{sentence}.", extremes)


def _opinions(record: SweepRecord, curves: list[Curve]) -> list[Opinions]:
    """Each bot's gap between the main bot's extremes, or another's if only those matter."""
    by_bot, points, found = opinions_in(record), record.settings.options.points, []
    confidence = bonferroni(len(points) * (len(points) - 1) // 2)
    for curve in curves if by_bot else ():
        if curve.metric.own_arm or not curve.extremes:
            continue
        each = [curve, *(_curve(own, curve.metric, points) for own in by_bot.values())]
        low, high = next((c for c in each if c.matters == "yes"), curve).extremes
        sides = {bot: (own.arms[low], own.arms[high]) for bot, own in by_bot.items()}
        where = {"from": label(points[low]), "to": label(points[high])}
        found.append(opinions_of_change(curve.metric, sides, confidence, where))
    return found


def _distinct(curves: list[Curve]) -> list[Curve]:
    kept = without_repeats([curve.metric for curve in curves])
    return [curve for curve in curves if curve.metric in kept]


def _worth_showing(curves: list[Curve]) -> list[Curve]:
    main = [curve for curve in curves if curve.metric.name in MAIN_METRICS]
    moving = [c for c in _distinct(curves) if c.matters == "yes" and c not in main]
    return [*main, *moving][:MOST_CHARTS]


def _findings(shown: list[Curve], curves: list[Curve], opinions: dict[str, Opinions]) -> list[str]:
    told = [curve for curve in shown if curve.matters == "yes"][:MOST_SENTENCES]
    said = [curve.sentence + with_others(opinions.get(curve.metric.name)) for curve in told]
    openings: dict[Answer, str] = {
        "yes": "Also enough change to notice",
        "no": "Too little change to notice",
        "undecided": "These games cannot tell whether players would notice a change",
    }
    rest = [curve for curve in _distinct(curves) if curve not in told]
    for answer, opening in openings.items():
        if names := [curve.metric.name for curve in rest if curve.matters == answer]:
            said.append(f"{opening}: {listed(names)}.")
    said += [
        f"{each.label}, from {each.where['from']} to {each.where['to']}: a change of "
        f"{range_over(each)}, so whether that matters {DEPENDS}."
        for each in opinions.values()
        if each.depends and all(curve.metric.name != each.metric for curve in told)
    ]
    return said


def _point_columns(points: list[dict[str, Value]]) -> pd.DataFrame:
    return pd.DataFrame(
        {key: written(value) if isinstance(value, list) else value for key, value in point.items()}
        for point in points
    )


def _overview(points: list[dict[str, Value]], curves: list[Curve]) -> Table:
    """As many metrics as fit across a screen."""
    frame = _point_columns(points)
    taken = sum(max(len(str(cell)) for cell in [key, *frame[key]]) for key in map(str, frame))
    room = SCREEN - taken - GUTTER * (len(frame.columns) - 1)
    ends = accumulate(max(len(curve.metric.name), LEAST_COLUMN) + GUTTER for curve in curves)
    for curve in curves[: max(sum(end <= room for end in ends), 1)]:
        cells = zip(curve.estimates, curve.flagged, strict=True)
        frame[curve.metric.name] = [nan if flagged else found.value for found, flagged in cells]
    return Table(
        "overview",
        "The main figures at each point",
        frame,
        {curve.metric.name: terse(curve.metric.unit) for curve in curves},
        "pt stands for percentage points. A figure that unfinished games distort is left out. "
        "The next table has every figure, with its interval.",
        headings={name: name for name in frame.columns},
        headline=True,
    )


def _table(points: list[dict[str, Value]], curves: list[Curve]) -> Table:
    at = _point_columns(points)
    frame = pd.concat(
        [
            at.assign(metric=curve.metric.name)
            .join(pd.DataFrame(curve.estimates))
            .assign(many_unfinished=curve.flagged)
            for curve in curves
        ],
        ignore_index=True,
    )
    units = [unit for curve in curves for unit in [terse(curve.metric.unit)] * len(points)]
    return Table(
        "sweep",
        "Every metric at every point",
        frame,
        {"value": units, "low": units},
        "A figure is marked where it rests on finished games, and over 1% are unfinished.",
        headings={name: name for name in at.columns},
        folded=True,
    )
