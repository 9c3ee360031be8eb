"""The shortlist as tables."""

from collections.abc import Sequence

import pandas as pd

from reports.contents import Table
from reports.measures.variants import written
from reports.wording.rule_changes import terse
from simulator.rules.keys import value_of
from vm_sim.commands.tune.figures import Measured
from vm_sim.commands.tune.options import Dropped, TuneRecord, Worsened

TARGET_COLUMNS = ["metric", "target_low", "target_high", "before", "value", "low", "high", "met"]
TARGET_HEADINGS = {"target_low": "from", "target_high": "to", "value": "tuned"}


def targets(record: TuneRecord, picks: Sequence[Measured]) -> list[Table]:
    """The first pick's, and then every pick's."""
    rows = [
        (a.metric.name, a.low, a.high, a.before.value, *a.after, a.met == "yes", a.players, number)
        for number, pick in enumerate(picks, 1)
        for a in pick.attempts
    ]
    frame = pd.DataFrame(rows, columns=[*TARGET_COLUMNS, "players", "pick"])
    units = [terse(attempt.metric.unit) for pick in picks for attempt in pick.attempts]
    figures, own = TARGET_COLUMNS[1:6], len(picks[0].attempts)
    by_count = bool(record.settings.options.for_players)
    hidden, shown = ((), ("metric", "players")) if by_count else (("players",), ())
    first = Table(
        "targets",
        "Targets" + ", with pick 1" * (len(picks) > 1),
        frame.head(own).drop(columns="pick"),
        dict.fromkeys(figures, units[:own]),
        "pt stands for percentage points. The target for unfinished games is always there.",
        TARGET_HEADINGS,
        hidden,
        headline=True,
        first=shown,
    )
    every = Table(
        "picks",
        "Targets, with each pick",
        frame[["pick", *first.frame.columns]],
        dict.fromkeys(figures, units),
        headings=TARGET_HEADINGS,
        hidden=hidden,
        folded=len(picks) == 1,
        first=("pick", *shown),
    )
    return [first, every]


def changes(record: TuneRecord, picks: Sequence[Measured]) -> list[Table]:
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


def effects(picks: Sequence[Measured]) -> list[Table]:
    """Those that matter, and then all of them."""
    every = [(pick.number, effect) for pick in picks for effect in pick.effects]
    noticed = [(number, effect) for number, effect in every if effect.matters == "yes"]
    tables = []
    for name, title, chosen in (
        ("side_effects", "What players would notice", noticed),
        ("effects", "Every metric, with each pick and bot", every),
    ):
        rows = [
            (number, e.bot, e.metric.name, e.before, e.after, *e.change, e.matters)
            for number, e in chosen
        ]
        columns = ["pick", "bot", "metric", "before", "after", "difference", "low", "high"]
        frame = pd.DataFrame(rows, columns=[*columns, "matters"])
        plain = [terse(e.metric.unit) for _, e in chosen]
        signed = [terse(e.metric.unit.change) for _, e in chosen]
        units = {"before": plain, "after": plain, "difference": signed, "low": signed}
        is_all = chosen is every
        hidden = () if is_all else ("matters",)
        tables.append(Table(name, title, frame, units, hidden=hidden, folded=is_all))
    return tables


def worsened(picks: Sequence[Measured]) -> Table:
    rows = [(pick.number, *each) for pick in picks for each in pick.pick.worsened]
    frame = pd.DataFrame(rows, columns=["pick", *Worsened._fields])
    caption = "" if rows else "None was found."
    title = "The audit's verdicts that get worse"
    return Table("worsened", title, frame, caption=caption, wordy=("question",))


def dropped(record: TuneRecord) -> Table:
    frame = pd.DataFrame(list(record.outcome.dropped), columns=list(Dropped._fields))
    caption = "--allow takes the name of a check." if len(frame) else "None was dropped."
    return Table("dropped", "Candidates that failed a check", frame, caption=caption)
