"""The subjects of a run, for several sets of rules at once: before over after."""

from collections.abc import Callable, Mapping

import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import Bars, bar_table
from reports.charts.style import side_colours
from reports.contents import Section, Table
from reports.measures.totals import Samples
from reports.measures.units import NUMBER, TENTHS
from reports.subjects import economy, length, profiles, race, time
from reports.wording.words import capital
from simulator.records.tallies import Played

Sides = Mapping[
    str, Played
]  # by the names that are shown; the first is what the rest are set against
MOST_FIGURES = 9


def _minutes(played: Played) -> dict[str, float]:
    return {capital(name): value for name, value in time.minutes_by_activity(played).items()}


def _habits(played: Played) -> dict[str, float]:
    whole, seats = Samples(played), played.games * played.arm.rules.players
    return {habit.title: float(habit.counts(whole)[0].sum()) / seats for habit in profiles.HABITS}


def _berrys(played: Played) -> dict[str, float]:
    flows = economy.sources_and_sinks(played).frame.query("resource == 'berrys'")
    return dict(flows.groupby(flows["words"].map(capital), sort=False)["per_game"].sum())


# By the name of its chart and table: what the figures are, and how to find them.
SUBJECTS: dict[str, tuple[str, Callable[[Played], dict[str, float]]]] = {
    "time": ("Minutes in a finished game", _minutes),
    "habits": ("What one player does in a game", _habits),
    "economy": ("Berrys in a game, all players together", _berrys),
}


def compared(name: str, sides: Sides, footer: str) -> tuple[Chart, Table]:
    """One of SUBJECTS. The figure that moves most from the first side to the last stands out."""
    what, figures_of = SUBJECTS[name]
    frame = pd.DataFrame({side: figures_of(played) for side, played in sides.items()})
    frame.loc[:, frame.notna().any()] = frame.loc[:, frame.notna().any()].fillna(0)
    first, last = frame.iloc[:, 0], frame.iloc[:, -1]
    moved = (last - first).abs().fillna(0)
    shown = frame[frame.index.isin(frame.max(axis=1).nlargest(MOST_FIGURES).index)]
    shown = shown[shown.any(axis=1)] if shown.any(axis=None) else shown
    most = str(moved[shown.index].idxmax())
    has_moved = TENTHS.show(first[most]) != TENTHS.show(last[most]) and moved[most] > 0
    change = f"\n{most}: from {first[most]:,.1f} to {last[most]:,.1f}" if has_moved else ""
    bars = [
        Bars(str(title), row.tolist(), TENTHS, has_moved and title == most)
        for title, row in shown.iterrows()
    ]
    key, colours = "Means, without intervals. Bold: the largest change.", side_colours(len(sides))
    footer, one_scale = f"{key}\n{footer}", name != "habits"
    chart = bar_table(name, what + change, footer, [*sides], bars, colours, one_scale=one_scale)
    table = frame.rename(columns=str.lower).rename_axis("figure").reset_index()
    return chart, Table(
        f"{name}_by_side", what, table, dict.fromkeys(table.columns, NUMBER), folded=True
    )


def sections(sides: Sides, footer: str) -> list[Section]:
    """A stored run has only the subjects that it tallied."""
    lengths = length.overlaid(sides, footer)
    if not all(map(time.is_tallied, sides.values())):
        return [lengths]
    (minutes, *others), tables = zip(*(compared(n, sides, footer) for n in SUBJECTS), strict=True)
    return [
        lengths.joined(Section("", charts=[minutes], tables=tables[:1])),
        Section("What players do, and where the money goes", charts=others, tables=tables[1:]),
        race.arc(sides, footer),
    ]
