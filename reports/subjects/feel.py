"""How a game feels to play: dry turns, setbacks and the like."""

from math import isnan

import pandas as pd

from reports.contents import Section, Table
from reports.measures.judging import FEWEST_TO_JUDGE
from reports.measures.metrics import feel_metrics
from reports.measures.statistics import (
    measure,
)
from simulator.records.tallies import Played


def section(played: Played) -> Section:
    metrics = feel_metrics(played)
    rows = [(metric.name, *measure(metric, played)) for metric in metrics]
    frame = pd.DataFrame(rows, columns=["metric", "value", "low", "high"])
    units = [metric.unit for metric in metrics]
    table = Table("feel", "How it feels", frame, {"value": units, "low": units}, wordy=("metric",))
    meanings = " ".join(
        f"{metric.label}: {metric.meaning[0].lower()}{metric.meaning[1:]}." for metric in metrics
    )
    return Section("How it feels", [meanings], tables=[table], findings=_said(played, frame))


def _said(played: Played, table: pd.DataFrame) -> list[str]:
    """Plain figures. Whether they are too much is the audit's question."""
    if table.empty or played.games < FEWEST_TO_JUDGE:
        return []
    value = table.set_index("metric")["value"]
    if isnan(value["dry_turns"]):  # Every game was won before its first turn.
        return []
    return [
        f"{value['dry_turns']:.0%} of turns leave the player with no more than before, and "
        f"{value['droughts']:.0%} of players have five such turns in a row. "
        f"{value['hobbled']:.0%} of turns begin under a Current or a Storm."
    ]
