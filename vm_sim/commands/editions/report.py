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
from vm_sim.commands.editions import PRINTED
from vm_sim.commands.editions.brief import AT_A_GLANCE, brief, chapter
from vm_sim.commands.editions.words import EditionsRecord, Words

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
    charts = [chart for topic in page.topics for chart in topic.charts]
    return Report(
        record,
        "The editions side by side",
        [line.replace("\u00a0", " ") for line in _findings(words)],
        [Section("The editions", charts=charts, tables=tables)],
        warnings=[*variant_warnings(record, quoted), *one_kind_of_player(record)],
        brief=page,
    )


def _findings(words: Words) -> Iterator[str]:
    for told in (chapter(words, arm) for arm in words.arms[1:]):
        said = filter(None, [told.length, told.other_lengths, told.verdict])
        yield f"{told.name}: {' '.join(said)}"
        if told.worse:
            shifts = (f"{what}: from {was} to {now}." for what, was, now in told.worse)
            yield f"What gets worse in {told.name}: {' '.join(shifts)}"


def _name(words: Words, arm: str) -> str:
    return PRINTED if arm == PRINTED else words.record.settings.options.by_arm[arm].name


def _overview(words: Words) -> Table:
    shown = dict.fromkeys(m for old in AT_A_GLANCE for m in (old, words.newest(old)))
    frame = pd.DataFrame({"edition": [_name(words, arm) for arm in words.arms]})
    for metric in (metric for metric in shown if words.quoted(PRINTED, metric)):
        frame[metric] = [change.values[1] for change in words.across(words.main, metric)]
    frame["duller"] = [bool(duller(words.changes(arm))) for arm in words.arms]
    units = {metric: terse(METRICS[metric].unit) for metric in shown}
    title = f"At a glance, with {words.main}"
    caption = "pt stands for percentage points. The table editions has the intervals."
    hidden = tuple(metric for metric in shown if words.newest(metric) != metric)
    return Table("overview", title, frame, units, caption, HEADINGS, hidden, headline=True)


def _figures(words: Words, name: str, tables_of: list[str]) -> Table:
    rows, levels, steps = [], [], []
    for bots in tables_of:
        for arm, figures in words.figures[bots].items():
            edition = _name(words, arm)
            for each in figures.values():
                change = (0, 0, 0, "no") if arm == PRINTED else (*each.difference, each.matters)
                rows.append((edition, bots, each.name, *each.after.estimate, *change, arm))
                levels.append(terse(each.metric.unit))
                steps.append(terse(each.metric.unit.change))
    columns = ["edition", "bot", "metric", "value", "low", "high", *DIFFERENCE, "matters", "arm"]
    frame = pd.DataFrame(rows, columns=columns).drop(columns=[] if len(tables_of) > 1 else "bot")
    units = {"value": levels, "low": levels} | dict.fromkeys(DIFFERENCE, steps)
    title = "Every metric of every edition" + (", by each bot" if len(tables_of) > 1 else "")
    return Table(name, title, frame, units, "A difference is from the printed game.")
