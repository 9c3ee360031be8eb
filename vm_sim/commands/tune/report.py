"""Which rules give the game that I want?"""

from collections.abc import Sequence
from functools import partial
from textwrap import wrap

import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import intervals, rows_height
from reports.charts.style import MEASURED, REFERENCE
from reports.contents import Report, Section, Table
from reports.measures.metrics import METRICS
from reports.measures.units import counted
from reports.measures.variants import AFTER, BEFORE, metrics_of, written
from reports.subjects.length import overlaid
from reports.wording.captions import footer
from reports.wording.rule_changes import terse, variant_warnings
from simulator.rules.keys import value_of
from simulator.rules.printing import WIDTH, rules_file
from vm_sim.commands.tune import TuneRecord, findings
from vm_sim.commands.tune.checks import Dropped, Pick, Worsened
from vm_sim.commands.tune.findings import Attempt, MeasuredPick

Picks = Sequence[MeasuredPick]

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
    stored = record.outcome.picks or [Pick({}, [], [])]
    picks = [MeasuredPick(record, number, pick) for number, pick in enumerate(stored, 1)]
    first, about = picks[0], [pick.described() for pick in picks]
    headline = findings.headline(record, picks)
    said = [f"{headline}.", *filter(None, about), *findings.what_was_dropped(record, first)]
    texts = list(map(_rules_file, picks, [f"{headline}. {about[0]}", *about[1:]]))
    files = {f"pick-{n}.toml": text for n, text in enumerate(texts, 1) if record.outcome.picks}
    noticed = {effect.metric for effect in first.effects if effect.change.is_flagged}
    warned_of = [*metrics_of(record), *noticed & {METRICS["skill"]}]
    method = (
        f"The search tried {counted(record.outcome.candidates, 'candidate')}, in "
        f"{counted(record.outcome.search_games, 'game')}. The targets were then measured on fresh "
        "seeds, and one is met only if its whole interval lies inside it."
    )
    return Report(
        record,
        headline,
        [*said, method],
        _sections(record, picks, headline),
        warnings=[*findings.limits_of_checks(record), *variant_warnings(record, warned_of)],
        files={"best.toml": texts[0], **files},
    )


def _rules_file(pick: MeasuredPick, note: str) -> str:
    note = f"Written by vm-sim tune. {note}"
    comment = wrap(note, WIDTH, initial_indent="# ", subsequent_indent="# ")
    return "\n".join([*comment, "#", rules_file(pick.rules)])


def _sections(record: TuneRecord, picks: Picks, headline: str) -> list[Section]:
    def credit(*names: str) -> str:
        return f"Fresh seeds · {footer(record, sum(record.arms[name].games for name in names))}"

    fresh = [name for name, played in record.arms.items() if played.seed == record.arms[AFTER].seed]
    labels = ["Before", *(f"Pick {pick.number}" if len(picks) > 1 else "Tuned" for pick in picks)]
    by_count = bool(record.settings.options.for_players)
    by_target = zip(*(pick.attempts for pick in picks), strict=True)
    panels = [partial(_draw_target, labels, by_count, attempts) for attempts in by_target]
    key = "Shaded: the target. Bars: 95% intervals."
    alt = f"Each metric before and after tuning, as dots beside its target. {key}"
    heights = [rows_height(labels, 0.9)] * len(panels)
    chart = Chart("targets", headline, alt, f"{key}\n{credit(*fresh)}", panels, heights)
    sides = {labels[0]: record.arms[BEFORE], labels[1]: record.arms[AFTER]}
    tables = [*_change_tables(record, picks), *_target_tables(picks, by_count)]
    sections = [
        Section("The shortlist", charts=[chart], tables=tables),
        overlaid(sides, credit(BEFORE, AFTER)),
    ]
    if record.outcome.checked:
        effects = [_effect_table(picks, every) for every in (False, True)]
        sections.append(Section("What else changes", [LEVELS], tables=effects))
        sections.append(Section("The checks", [CHECKS], tables=_check_tables(record, picks)))
    return sections


def _draw_target(labels: list[str], by_count: bool, picks: Sequence[Attempt], ax: "Axes") -> None:
    (metric, _, low, high), players, before, _ = picks[0]
    found = [before, *(attempt.after.estimate for attempt in picks)]
    colours = [REFERENCE, *[MEASURED] * len(picks)]
    intervals(ax, labels, found, metric.unit, metric.unit.name, band=(low, high), colours=colours)
    met = sum(attempt.met == "yes" for attempt in picks)
    verdict = "met" if met == len(picks) else f"met by {met}" if met else "not met"
    title = f"{metric.label}, {players} players" if by_count else metric.label
    ax.set_title(f"{title}: {verdict}")


def _change_tables(record: TuneRecord, picks: Picks) -> list[Table]:
    rows = [
        (pick.number, key, written(value_of(record.settings.rules, key)), written(value))
        for pick in picks
        for key, value in pick.changes.items()
    ]
    frame = pd.DataFrame(rows, columns=["pick", "key", "before", "tuned"])
    first = frame.head(len(picks[0].changes)).drop(columns="pick")
    caption = f"The keys that could move: {', '.join(record.outcome.keys)}."
    return [
        Table("shortlist", "Shortlist", frame, caption=caption, headline=bool(rows)),
        Table("moves", "The changes of pick 1 alone", first, folded=True),
    ]


def _target_tables(picks: Picks, by_count: bool) -> list[Table]:
    """The first pick's, and then every pick's."""
    figures = ["target_low", "target_high", "before", "value", "low", "high"]
    rows, units = [], []
    for pick in picks:
        for each in pick.attempts:
            metric, _, low, high = each.target
            found = low, high, each.before.value, *each.after.estimate
            rows.append((pick.number, metric.name, *found, each.met == "yes", each.players))
            units.append(terse(metric.unit))
    frame = pd.DataFrame(rows, columns=["pick", "metric", *figures, "met", "players"])
    own, headings = len(picks[0].attempts), {"target_low": "from", "target_high": "to"}
    hidden, shown = ((), ("metric", "players")) if by_count else (("players",), ())
    table = partial(Table, headings=headings | {"value": "tuned"}, hidden=hidden)
    first = table(
        "targets",
        "Targets, with pick 1" if len(picks) > 1 else "Targets",
        frame.head(own).drop(columns="pick"),
        dict.fromkeys(figures, units[:own]),
        "pt stands for percentage points. The target for unfinished games is always there.",
        headline=True,
        first=shown,
    )
    title, all_units = "Targets, with each pick", dict.fromkeys(figures, units)
    every = table("picks", title, frame, all_units, folded=len(picks) == 1, first=("pick", *shown))
    return [first, every]


def _effect_table(picks: Picks, every: bool) -> Table:
    """Every effect, or those that matter."""
    chosen = [(p.number, e) for p in picks for e in p.effects if every or e.change.is_flagged]
    rows = [
        (number, e.bot, e.metric.name, e.before, e.after, *e.change.estimate, e.change.matters)
        for number, e in chosen
    ]
    columns = ["pick", "bot", "metric", "before", "after", "difference", "low", "high", "matters"]
    frame = pd.DataFrame(rows, columns=columns)
    plain = [terse(effect.metric.unit) for _, effect in chosen]
    signed = [terse(effect.change.unit) for _, effect in chosen]
    units = {"before": plain, "after": plain, "difference": signed, "low": signed}
    if every:
        return Table("effects", "Every metric, with each pick and bot", frame, units, folded=True)
    return Table("side_effects", "What players would notice", frame, units, hidden=("matters",))


def _check_tables(record: TuneRecord, picks: Picks) -> list[Table]:
    rows = [(pick.number, *each) for pick in picks for each in pick.pick.worsened]
    worse = pd.DataFrame(rows, columns=["pick", *Worsened._fields])
    title, none = "The audit's verdicts that get worse", "" if rows else "None was found."
    dropped = pd.DataFrame(list(record.outcome.dropped), columns=list(Dropped._fields))
    caption = "--allow takes the name of a check." if len(dropped) else "None was dropped."
    return [
        Table("worsened", title, worse, caption=none, wordy=("question",)),
        Table("dropped", "Candidates that failed a check", dropped, caption=caption),
    ]
