"""Which rules matter most?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import isfinite

import numpy as np
import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import empty_chart, label_rows, legend, rows_height
from reports.charts.style import FINE_ZONE, INK, MEASURED, REFERENCE
from reports.contents import Report, Section, Table
from reports.measures import variants
from reports.measures.changes import Change
from reports.measures.units import counted
from reports.measures.variants import DEPENDS, Opinions
from reports.subjects.opinions import one_kind_of_player, opinions_section, range_over
from reports.wording.captions import footer
from reports.wording.rule_changes import terse, variant_warnings
from reports.wording.words import MOST_NAMED, listed
from simulator.records.record import Record
from vm_sim.commands.sensitivity import Move, SensitivityOptions, SensitivityOutcome

MOST_BARS = 15
MOST_LEADERS = 3
METHOD = (
    "Each key moves alone, on the same deals. Its effect is the figure at its high less that at "
    "its low, so it depends on how far the key moved. It matters when its whole interval is larger "
    "than the least that players would notice. With so many keys, a few effects will pass their "
    "interval by luck alone: trust the order only where it matters."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Effect(Change):
    """From a key's low to its high."""

    key: str
    move: Move

    @property
    def moved(self) -> str:
        return " to ".join(variants.written(end) for end in self.move.ends)


def build(record: Record[SensitivityOptions, SensitivityOutcome]) -> Report:
    metrics, moves, ranked = variants.metrics_of(record), record.outcome.moves, {}
    for metric in metrics:
        effects = (Effect(metric, record.arms, *m.arms, key=m.key, move=m) for m in moves)
        ranked[metric.name] = sorted(effects, key=lambda effect: -effect.size)
    asked = record.settings.options.metric or variants.MAIN_METRICS
    shown = [ranked[name] for name in asked if name in ranked]
    own, by_bot = variants.first_opinion(record), variants.opinions_in(record)
    sizes = sorted({played.games for played in own.arms.values()})
    fewest = f"{sizes[0]:,} to " if len(sizes) > 1 else ""
    credit = f"{fewest}{counted(sizes[-1], 'game')} a bar · {footer(own)}"
    tables = [_leaders(shown), _table([effect for each in ranked.values() for effect in each])]
    sections = [Section("What moves what", [METHOD], [_chart(e, credit) for e in shown], tables)]
    findings, opinions = [], list[Opinions]()
    for each in shown:
        by_key = {e.key: o for e in each if (o := e.opinions(by_bot, {"key": e.key}))}
        findings.append(_finding(each, by_key))
        opinions += by_key.values()
    sections += opinions_section(opinions, "Each figure is an effect: a key's high less its low.")
    if skipped := record.outcome.skipped:
        frame = pd.DataFrame(skipped.items(), columns=["key", "why"])
        sections.append(Section("Keys left alone", tables=[Table("skipped", "Skipped", frame)]))
        by_reason = frame.groupby("why", sort=False)["key"]
        reasons = "; ".join(f"{listed(keys, 3)} ({why})" for why, keys in by_reason)
        findings.append(f"Skipped: {reasons}.")
    warnings = [*variant_warnings(record, metrics), *one_kind_of_player(record)]
    return Report(record, "Which rules matter most", findings, sections, warnings=warnings)


def _large(effects: Sequence[Effect]) -> list[Effect]:
    return [effect for effect in effects if effect.matters == "yes"]


def _headline(effects: Sequence[Effect]) -> str:
    name = f"{effects[0].metric.label}, from each key's low to its high"
    if large := _large(effects):
        verb = "moves" if len(large) == 1 else "move"
        return f"{name}: {len(large)} of {counted(len(effects), 'key')} {verb} it enough to notice"
    if all(effect.matters == "no" for effect in effects):
        return f"{name}: no key moves it enough to notice"
    return f"{name}: no key is shown to move it enough to notice"


def _finding(effects: Sequence[Effect], opinions: Mapping[str, Opinions]) -> str:
    """`opinions` are by key."""
    said, large = _headline(effects), [effect.key for effect in _large(effects)]
    led_by = "led by " if len(large) > MOST_LEADERS else ""
    said += f" ({led_by}{listed(large[:MOST_LEADERS])})." if large else "."
    if undecided := sum(effect.matters == "undecided" for effect in effects):
        said += f" For {counted(undecided, 'key')}, these games cannot tell."
    if large and (figures := range_over(opinions.get(large[0]))):
        said += f" By who plays, {large[0]} moves it by {figures}."
    if keys := [key for key, each in opinions.items() if each.depends]:
        said += f" For {listed(keys, MOST_NAMED)}, whether it matters {DEPENDS}."
    return said


def _leaders(shown: Sequence[Sequence[Effect]]) -> Table:
    most = max(12 // len(shown), MOST_LEADERS)
    leaders = [effect for effects in shown for effect in _large(effects)[:most]]
    rows = [(each.name, each.key, each.moved, *each.difference) for each in leaders]
    frame = pd.DataFrame(rows, columns=["metric", "key", "moved", "effect", "low", "high"])
    units = dict.fromkeys(("effect", "low"), tuple(terse(each.finding.unit) for each in leaders))
    title = "The largest effects that matter, high less low"
    caption = "pt stands for percentage points."
    return Table("largest_effects", title, frame, units, caption, headline=bool(leaders))


def _table(effects: Sequence[Effect]) -> Table:
    rows = [(e.key, e.name, *e.difference, e.matters, *e.move.ends, *e.values) for e in effects]
    ends = ["key_low", "key_high", "at_low", "at_high"]
    frame = pd.DataFrame(rows, columns=["key", "metric", "effect", "low", "high", "matters", *ends])
    steps = [terse(effect.metric.unit.change) for effect in effects]
    levels = [terse(effect.metric.unit) for effect in effects]
    units = {"effect": steps, "low": steps, "at_low": levels, "at_high": levels}
    return Table("sensitivity", "Every key's effect on every metric", frame, units, folded=True)


def _draw_tornado(ax: Axes, effects: Sequence[Effect], labels: Sequence[str]) -> None:
    metric, rows = effects[0].metric, np.arange(len(effects))
    reach = metric.matters * metric.unit.scale
    ax.axvspan(-reach, reach, color=FINE_ZONE, linewidth=0)
    for end, (words, colour) in enumerate((("At its low", REFERENCE), ("At its high", MEASURED))):
        changes = [Change(metric, e.arms, variants.IN_FORCE, e.move.arms[end]) for e in effects]
        shifts = np.array([change.difference for change in changes], float) * metric.unit.scale
        places = rows + (end - 0.5) * 0.4
        ax.barh(places, shifts[:, 0], height=0.4, color=colour, label=words)
        ax.hlines(places, shifts[:, 1], shifts[:, 2], color=INK, linewidth=1)
    ax.axvline(0, color=INK, linewidth=1)
    label_rows(ax, labels)
    ax.use_sticky_edges = False
    legend(ax)
    ax.set_xlabel(f"Change from the rules in force, {metric.unit.change.name}")
    ax.locator_params(axis="x", nbins=4)
    ax.spines["left"].set_visible(False)


def _chart(effects: Sequence[Effect], credit: str) -> Chart:
    name, title = effects[0].metric.name, _headline(effects)
    shown = [effect for effect in effects[:MOST_BARS] if isfinite(effect.difference.value)]
    if not shown:
        return empty_chart(name, title, "No effect was measured.", credit, "Nothing was measured")
    labels = [f"{e.key}, {e.moved}{' *' if e.finding.why_not else ''}" for e in shown]
    key = f"The {len(shown)} largest effects. " if len(shown) < len(effects) else ""
    key += "Shaded: too near the rules in force to notice. Lines: 95% intervals."
    if any(effect.finding.why_not for effect in shown):
        key += " *: over 1% of games are unfinished."
    alt = f"A tornado chart: how far each key's low and high move the figure. {key}"
    draw = partial(_draw_tornado, effects=shown, labels=labels)
    return Chart(name, title, alt, f"{key}\n{credit}", [draw], [rows_height(labels, 1.3)])
