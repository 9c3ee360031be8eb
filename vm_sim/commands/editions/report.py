"""Which of my editions is best, and what do I send the publisher?"""

from collections.abc import Iterator

import pandas as pd

from reports.contents import Report, Section, Table
from reports.measures.changes import duller
from reports.measures.metrics import METRICS
from reports.measures.variants import metrics_of
from reports.subjects.opinions import one_kind_of_player
from reports.wording.rule_changes import terse, variant_warnings
from simulator.rules.wording import ENGLISH, LANGUAGES
from vm_sim.commands.editions import PRINTED, EditionsRecord
from vm_sim.commands.editions.brief import AT_A_GLANCE, brief, chapter
from vm_sim.commands.editions.words import Words

HEADINGS = {"first_seat_edge": "first seat", "youngest_edge": "youngest"}
DIFFERENCE = ("difference", "difference_low", "difference_high")


def build(record: EditionsRecord) -> Report:
    """Only the page and its charts are in the brief's language."""
    words = Words(record, ENGLISH)
    page = brief(Words(record, LANGUAGES.get(record.settings.options.lang, ENGLISH)))
    tables = [_overview(words), _figures(words, "editions", [words.main])]
    has_opinions = len(words.figures) > 1
    if has_opinions:
        tables.append(_figures(words, "opinions", list(words.figures)))
    # With an expert, no finding rests on the champion, which knows only the printed game.
    quoted = [metric for metric in metrics_of(record) if not (metric.own_arm and has_opinions)]
    return Report(
        record,
        "The editions side by side",
        [line.replace("\u00a0", " ") for line in _findings(words)],
        [
            Section(
                "The editions",
                charts=[chart for topic in page.topics for chart in topic.charts],
                tables=tables,
            )
        ],
        warnings=[*variant_warnings(record, quoted), *one_kind_of_player(record)],
        brief=page,
    )


def _findings(words: Words) -> Iterator[str]:
    for arm in words.arms[1:]:
        told = chapter(words, arm)
        yield " ".join(
            filter(None, [f"{told.name}:", told.length, told.other_lengths, told.verdict])
        )
        if told.worse:
            shifts = (f"{what}: from {was} to {now}." for what, was, now in told.worse)
            yield f"What gets worse in {told.name}: {' '.join(shifts)}"


def _name(words: Words, arm: str) -> str:
    return PRINTED if arm == PRINTED else words.record.settings.options.by_arm[arm].name


def _overview(words: Words) -> Table:
    shown = dict.fromkeys(
        m for old in AT_A_GLANCE if old != "skill" for m in (old, words.newest(old))
    )
    frame = pd.DataFrame(
        {"edition": _name(words, arm)}
        | {
            metric: figure.after.estimate.value
            for metric in shown
            if (figure := words.quoted(arm, metric))
        }
        | {"duller": bool(duller(words.changes(arm)))}
        for arm in words.arms
    )
    units = {metric: terse(METRICS[metric].unit) for metric in shown}
    title = f"At a glance, with {words.main}"
    caption = "pt stands for percentage points. The table editions has the intervals."
    hidden = tuple(metric for metric in shown if words.newest(metric) != metric)
    return Table("overview", title, frame, units, caption, HEADINGS, hidden, headline=True)


def _figures(words: Words, name: str, tables_of: list[str]) -> Table:
    rows = [
        (bots, arm, figure)
        for bots in tables_of
        for arm, figures in words.figures[bots].items()
        for figure in figures.values()
    ]
    frame = pd.DataFrame(
        {"edition": _name(words, arm)}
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
