"""What `events` says of the rows that it wrote."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from reports.contents import Report, Section, Table
from reports.measures.units import counted
from simulator.records.arms import Arm
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played


def events_report(settings: Settings, arm: Arm, totals: Mapping[str, int], rows: int) -> Report:
    games = settings.games or 0
    tallies = {f"events.{event}": np.array([total]) for event, total in totals.items()}
    tallies["unfinished"] = np.array([games - totals.get("wins", 0)])
    played = Played(replace(arm, games_per_deal=1), settings.seed, games, tallies)
    frame = pd.DataFrame(
        [(event, total / games, total) for event, total in sorted(totals.items())],
        columns=["event", "per_game", "total"],
    )
    finding = f"{counted(rows, 'row')}, one for each thing that happened."
    section = Section("Events", tables=[Table("events", "What happened", frame)])
    return Report(Record(settings, {arm.name: played}, None), "Events", [finding], [section])
