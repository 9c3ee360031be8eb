"""The subjects of a run, for several sets of rules at once: before over after."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import Bars, bar_table
from reports.charts.style import side_colours
from reports.contents import Section, Table
from reports.measures.flows import flows_of
from reports.measures.totals import Samples, per_game
from reports.measures.units import NUMBER, TENTHS
from reports.subjects import length, profiles, race
from simulator.records.tallies import Played
from simulator.rules.wording import ENGLISH, Catalogue
from simulator.rules.wording.effect_texts import effect_name

# By the names that are shown. The first is what the rest are set against.
Sides = Mapping[str, Played]
MOST_FIGURES = 9


def _minutes(played: Played, say: Catalogue) -> dict[str, float]:
    return {say(f"subjects.{name}"): n for name, n in length.minutes_by_activity(played).items()}


def _habits(played: Played, say: Catalogue) -> dict[str, float]:
    whole, seats = Samples(played), played.games * played.arm.rules.players
    counts = {h.title.lower().replace(" ", "_"): h.counts(whole)[0] for h in profiles.HABITS}
    return {say(f"subjects.{name}"): float(n.sum()) / seats for name, n in counts.items()}


def _berrys(played: Played, say: Catalogue) -> dict[str, float]:
    found = defaultdict[str, float](float)
    for flow in (flow for flow in flows_of(played) if flow.resource == "berrys"):
        name = flow.effect and say.quoted(effect_name(flow.effect, say))
        words = say(f"subjects.{flow.kind if name else flow.name}", name=name)
        found[words] += per_game(played, flow.tally)
    return found


# By the name of its chart, its table and its phrase.
SUBJECTS = {"time": _minutes, "habits": _habits, "economy": _berrys}


def compared(name: str, sides: Sides, footer: str, say: Catalogue = ENGLISH) -> tuple[Chart, Table]:
    """One of SUBJECTS. The figure that moves most from the first side stands out."""
    what, unit = say(f"subjects.{name}"), replace(TENTHS, say=say)
    frame = pd.DataFrame({side: SUBJECTS[name](played, say) for side, played in sides.items()})
    frame.loc[:, frame.notna().any()] = frame.loc[:, frame.notna().any()].fillna(0)
    shown = frame[frame.index.isin(frame.max(axis=1).nlargest(MOST_FIGURES).index)]
    shown = shown[shown.any(axis=1)] if shown.any(axis=None) else shown
    moved = shown.sub(shown.iloc[:, 0], axis=0).abs().fillna(0)
    most = str(moved.max(axis=1).idxmax())
    side = str(moved.loc[most].idxmax())
    a, b = (unit.show(shown[each][most]) for each in (shown.columns[0], side))
    has_moved, named = a != b, f"{most} ({side})" if len(sides) > 2 else most
    change = say("subjects.change", what=named, a=a, b=b)
    bars = [
        Bars(str(title), row.tolist(), unit, has_moved and title == most)
        for title, row in shown.iterrows()
    ]
    key = say("subjects.key_of_some" if frame.drop(shown.index).any(axis=None) else "subjects.key")
    footer, one_scale, colours = f"{key}\n{footer}", name != "habits", side_colours(len(sides))
    heading = f"{what}\n{change}" if has_moved else what
    chart = bar_table(name, heading, footer, [*sides], bars, colours, one_scale=one_scale)
    table = frame.rename(columns=str.lower).rename_axis("figure").reset_index()
    units = dict.fromkeys(table.columns, NUMBER)
    return chart, Table(f"{name}_by_side", what, table, units, folded=True)


def sections(sides: Sides, footer: str) -> list[Section]:
    """A stored run has only the subjects that it tallied."""
    lengths = length.overlaid(sides, footer)
    if not all(map(length.has_activities, sides.values())):
        return [lengths]
    (minutes, *others), tables = zip(*(compared(n, sides, footer) for n in SUBJECTS), strict=True)
    return [
        lengths.joined(Section("", charts=[minutes], tables=tables[:1])),
        Section("What players do, and where the money goes", charts=others, tables=tables[1:]),
        race.arc(sides, footer),
    ]
