"""Which rules give the game that I want?"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from textwrap import wrap
from typing import TYPE_CHECKING

from reports.charts.chart import Chart
from reports.charts.plots import intervals, rows_height
from reports.charts.style import BLUE, ORANGE
from reports.contents import Report, Section
from reports.measures.metrics import METRICS
from reports.measures.variants import AFTER, BEFORE, metrics_of
from reports.subjects.length import overlaid_lengths
from reports.wording.captions import footer
from reports.wording.rule_changes import variant_warnings
from simulator.rules.printing import WIDTH, rules_file
from vm_sim.commands.tune import findings, tables
from vm_sim.commands.tune.figures import Attempt, Measured, measured_picks
from vm_sim.commands.tune.options import TuneRecord

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FIRST_PICK_FILE = "best.toml"
CHECKS = (
    "A pick may make no edge of a seat or of the youngest noticeable, and give the audit no new "
    "problem. An expert then learns it, and must not stretch the game, break it or make it unfair. "
    "A candidate that fails is dropped, and the search goes on. If nothing else meets the targets, "
    "one that only the audit faults is kept, and its problem is told."
)
LEVELS = (
    "The targets are met by the bots that you tuned for. Weaker and stronger players can fare "
    "quite differently, so each pick was also played by a table of each, on a few thousand deals."
)


def build(record: TuneRecord) -> Report:
    picks = measured_picks(record)
    headline = findings.headline(record, picks)
    about = [findings.about(record, pick) for pick in picks]
    said = [f"{headline}.", *filter(None, about), *findings.what_was_dropped(record, picks[0])]
    files = {FIRST_PICK_FILE: _rules_file(picks[0], f"{headline}. {about[0]}")}
    if record.outcome.picks:
        files |= {
            f"pick-{pick.number}.toml": _rules_file(pick, note)
            for pick, note in zip(picks[1:], about[1:], strict=True)
        }
        files = dict(sorted((files | {"pick-1.toml": files[FIRST_PICK_FILE]}).items()))
    told = {effect.metric for effect in picks[0].effects if effect.matters == "yes"}
    warned_of = [*metrics_of(record), *told & {METRICS["skill"]}]
    return Report(
        record,
        headline,
        [*said, findings.method(record)],
        _sections(record, picks, headline),
        warnings=[*findings.limits_of_checks(record), *variant_warnings(record, warned_of)],
        files=files,
    )


def _sections(record: TuneRecord, picks: Sequence[Measured], headline: str) -> list[Section]:
    def credit(*names: str) -> str:
        return f"Fresh seeds · {footer(record, sum(record.arms[name].games for name in names))}"

    fresh = [name for name, played in record.arms.items() if played.seed == record.arms[AFTER].seed]
    sides = {"Before": record.arms[BEFORE], _label(picks[0], picks): record.arms[AFTER]}
    is_checked = record.settings.began_in_format > 1
    return [
        Section(
            "The shortlist",
            charts=[_chart(record, picks, headline, credit(*fresh))],
            tables=[*tables.changes(record, picks), *tables.targets(record, picks)],
        ),
        Section("How long it takes", charts=[overlaid_lengths(sides, credit(BEFORE, AFTER))]),
        *[
            Section("What else changes", [LEVELS], [], tables.effects(picks)),
            Section("The checks", [CHECKS], [], [tables.worsened(picks), tables.dropped(record)]),
        ]
        * is_checked,
    ]


def _rules_file(pick: Measured, note: str) -> str:
    lines = wrap(
        f"Written by vm-sim tune. {note}", WIDTH, initial_indent="# ", subsequent_indent="# "
    )
    return "\n".join([*lines, "#", rules_file(pick.rules)])


def _label(pick: Measured, picks: Sequence[Measured]) -> str:
    return f"Pick {pick.number}" if len(picks) > 1 else "Tuned"


def draw_target(ax: Axes, title: str, labels: Sequence[str], attempts: Sequence[Attempt]) -> None:
    """`attempts` has one for each pick."""
    first, unit = attempts[0], attempts[0].metric.unit
    found = [first.before, *(attempt.after for attempt in attempts)]
    colours = [ORANGE, *[BLUE] * len(attempts)]
    intervals(ax, labels, found, unit, unit.name, band=(first.low, first.high), colours=colours)
    met = sum(attempt.met == "yes" for attempt in attempts)
    verdict = "met" if met == len(attempts) else f"met by {met}" if met else "not met"
    ax.set_title(f"{title}: {verdict}")


def _chart(record: TuneRecord, picks: Sequence[Measured], title: str, credit: str) -> Chart:
    labels = ["Before", *(_label(pick, picks) for pick in picks)]
    by_count = bool(record.settings.options.for_players)
    panels = [
        partial(
            draw_target,
            title=attempts[0].metric.label + f", {attempts[0].players} players" * by_count,
            labels=labels,
            attempts=attempts,
        )
        for attempts in zip(*(pick.attempts for pick in picks), strict=True)
    ]
    key = "Shaded: the target. Bars: 95% intervals."
    return Chart(
        "targets",
        title,
        f"Each metric before and after tuning, as dots beside its target. {key}",
        f"{key}\n{credit}",
        panels,
        [rows_height(labels, 0.9)] * len(panels),
    )
