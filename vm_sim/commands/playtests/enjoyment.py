"""Editions side by side, as people found them, and as the simulation foretold."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf, isfinite, nan

import numpy as np
import pandas as pd

from reports.charts.chart import Chart
from reports.charts.plots import intervals, rows_height
from reports.contents import Section, Table
from reports.measures.findings import lengths_mislead
from reports.measures.metrics import METRICS
from reports.measures.real_games import RealGame, mean_of_few
from reports.measures.statistics import Estimate, measure, wilson
from reports.measures.units import MINUTES, Unit, counted
from simulator.basics.values import shown
from vm_sim.commands.playtests import PlaytestsRecord, fitted_games, forecast_arm, is_called

UNITS = {"fun": Unit("from 1 to 5", 1, suffix=" out of 5"), "again": Unit("%", 0, 100, "%")}
UNITS |= {"minutes": MINUTES, "winner_age": Unit("years", 0)}
LABELS = {"fun": "fun", "again": "would play again", "minutes": "length"}
LABELS |= {"winner_age": "winner's age"}
CAPTION = (
    "Means, with 95% intervals that take each game to be a fresh table: one family's ten games say "
    "less. Simulated is at the rules' own pace, and needs --ages for the winner's age. No "
    "simulation foretells fun."
)


def _real(figure: str, games: Sequence[RealGame]) -> tuple[int, Estimate]:
    noted = [value for game in games if (value := getattr(game, figure)) is not None]
    if figure == "again" and noted:
        return len(noted), wilson(sum(noted), len(noted), fewest=1)
    least_scatter = {"fun": 0.75, "winner_age": 10}.get(figure, max(noted, default=0) / 6)
    return len(noted), mean_of_few(noted, least_scatter, (1, 5 if figure == "fun" else inf))


def _foretold(figure: str, name: str, games: Sequence[RealGame], record: PlaytestsRecord) -> float:
    arms = [record.arms.get(forecast_arm(name, game.players)) for game in games]
    sound, ages = [arm for arm in arms if arm and not lengths_mislead(arm)], record.settings.ages
    if len(sound) == len(arms) and figure == "minutes":
        return float(np.mean([measure(METRICS["minutes"], arm).value for arm in sound]))
    if len(sound) == len(arms) and figure == "winner_age" and len(ages) > 1:
        return float(np.average(sorted(ages), weights=sound[0].tallies["age_wins"].sum(axis=0)))
    return nan


def sections(record: PlaytestsRecord, footer: str) -> list[Section]:
    by_edition = record.settings.options.file.by_edition
    rows = [
        (name or "your games", figure, count, *real, _foretold(figure, name, games, record))
        for figure in UNITS
        for name, games in by_edition.items()
        for count, real in [_real(figure, games)]
        if count
    ]
    if len(rows) == 1:  # Nothing but the minutes of one edition, which the pace covers.
        return []
    columns = ["edition", "figure", "games", "value", "low", "high", "simulated"]
    frame, title = pd.DataFrame(rows, columns=columns), "Your editions, at the table"
    units = dict.fromkeys(["value", "low", "simulated"], tuple(UNITS[f] for f in frame["figure"]))
    groups = {str(figure): own for figure, own in frame.groupby("figure", sort=False)}
    panels = [
        partial(
            intervals,
            labels=[*own["edition"]],
            estimates=[Estimate(*row) for row in own[["value", "low", "high"]].to_numpy()],
            unit=UNITS[figure],
            axis_label=f"{LABELS[figure].capitalize()}, {UNITS[figure].name}",
        )
        for figure, own in groups.items()
    ]
    heights = [rows_height([*own["edition"]]) for own in groups.values()]
    alt = "For each figure that you noted, each edition's mean and its 95% interval."
    chart = Chart("enjoyment", title, alt, footer, panels, heights)
    table = Table("enjoyment", title, frame, units, CAPTION)
    return [Section(title, charts=[chart], tables=[table], findings=[*_findings(frame)])]


def _findings(frame: pd.DataFrame) -> Iterator[str]:
    for name, own in frame.groupby("edition", sort=False):
        said = []
        for _, figure, _, *real, simulated in own.to_numpy():
            unit = UNITS[figure]
            foretold = f", against {unit.number(simulated)} foretold" if isfinite(simulated) else ""
            said.append(f"{LABELS[figure]} {unit.with_interval(*real)}{foretold}")
        yield f"In {name}, over {counted(own['games'].max(), 'game')}: {'; '.join(said)}."
    if len(fun := frame[frame["figure"] == "fun"].sort_values("value", ascending=False)) > 1:
        if (fun["low"].iloc[0] > fun["high"].iloc[1:]).all():
            yield f"{fun['edition'].iloc[0]} was the most fun, by more than luck explains."
        else:
            yield "These games are too few to say which edition is the most fun."


def cautions(record: PlaytestsRecord) -> Iterator[str]:
    settings = record.settings
    by_edition, fitted = settings.options.file.by_edition, fitted_games(settings)
    if len(by_edition) > 1:
        yield f"The pace and the checks rest only on the games of {shown(fitted[0].edition)}."
    for name, games in by_edition.items():
        if games[0] in fitted and name and not is_called(settings.rules, name):
            yield f"Your games are of {shown(name)}, but these rules are not so named. See --rules."
        elif name and forecast_arm(name, games[0].players) not in record.arms:
            yield f"Nothing is foretold for {shown(name)}. Give its rules with --edition FILE."
