"""Which of my editions is best, and what do I send the publisher?"""

from collections.abc import Iterator

import pandas as pd

from reports.contents import Report, Section, Table
from reports.measures.metrics import METRICS
from reports.measures.variants import metrics_of
from reports.wording.opinions import one_kind_of_player
from reports.wording.rule_changes import terse, variant_warnings
from simulator.rules.wording import ENGLISH, LANGUAGES
from vm_sim.commands.editions import PRINTED, EditionsRecord
from vm_sim.commands.editions.brief import AT_A_GLANCE, brief, chapter
from vm_sim.commands.editions.comparison import Comparison

HEADINGS = {"first_seat_edge": "first seat", "youngest_edge": "youngest"}
DIFFERENCE = ("difference", "difference_low", "difference_high")


def build(record: EditionsRecord) -> Report:
    """Only the page and its charts are in the brief's language."""
    comparison = Comparison(record, ENGLISH)
    page = brief(Comparison(record, LANGUAGES.get(record.settings.options.lang, ENGLISH)))
    tables = [_overview(comparison), _figures(comparison, "editions", [comparison.main])]
    has_opinions = len(comparison.figures) > 1
    if has_opinions:
        tables.append(_figures(comparison, "opinions", list(comparison.figures)))
    # With an expert, no finding rests on the champion, which knows only the printed game.
    quoted = [metric for metric in metrics_of(record) if not (metric.own_arm and has_opinions)]
    return Report(
        record,
        "The editions side by side",
        [line.replace("\u00a0", " ") for line in _findings(comparison)],
        [Section("The editions", charts=[topic.chart for topic in page.topics], tables=tables)],
        warnings=[*variant_warnings(record, quoted), *one_kind_of_player(record)],
        brief=page,
    )


def _findings(comparison: Comparison) -> Iterator[str]:
    for arm in comparison.arms[1:]:
        told = chapter(comparison, arm)
        yield " ".join(
            filter(None, [f"{told.name}:", told.length, told.other_lengths, told.verdict])
        )
        if told.worse:
            shifts = (f"{what}: from {was} to {now}." for what, was, now in told.worse)
            yield f"What gets worse in {told.name}: {' '.join(shifts)}"


def _name(comparison: Comparison, arm: str) -> str:
    return PRINTED if arm == PRINTED else comparison.record.settings.options.by_arm[arm].name


def _overview(comparison: Comparison) -> Table:
    frame = pd.DataFrame(
        {"edition": _name(comparison, arm)}
        | {
            metric: figure.after.estimate.value
            for metric in AT_A_GLANCE
            if metric != "skill" and (figure := comparison.quoted(arm, metric))
        }
        for arm in comparison.arms
    )
    units = {metric: terse(METRICS[metric].unit) for metric in AT_A_GLANCE}
    title = f"At a glance, with {comparison.main}"
    caption = "pt stands for percentage points. The table editions has the intervals."
    return Table("overview", title, frame, units, caption, HEADINGS, headline=True)


def _figures(comparison: Comparison, name: str, tables_of: list[str]) -> Table:
    rows = [
        (bots, arm, figure)
        for bots in tables_of
        for arm, figures in comparison.figures[bots].items()
        for figure in figures.values()
    ]
    frame = pd.DataFrame(
        {"edition": _name(comparison, arm)}
        | ({"bot": bots} if len(tables_of) > 1 else {})
        | {"metric": figure.metric.name, **figure.after.estimate._asdict()}
        | dict(zip(DIFFERENCE, (0, 0, 0) if arm == PRINTED else figure.difference, strict=True))
        | {"matters": "no" if arm == PRINTED else figure.matters, "arm": arm}
        for bots, arm, figure in rows
    )
    levels = tuple(terse(figure.metric.unit) for *_, figure in rows)
    steps = tuple(terse(figure.metric.unit.change) for *_, figure in rows)
    units = {"value": levels, "low": levels} | dict.fromkeys(DIFFERENCE, steps)
    title = "Every metric of every edition" + (", by each bot" if len(tables_of) > 1 else "")
    return Table(name, title, frame, units, "A difference is from the printed game.")
