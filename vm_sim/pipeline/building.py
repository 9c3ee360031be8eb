"""Finds the report of a command."""

from reports.contents import Report
from simulator.records.record import Record
from vm_sim.commands import experiment_called


def build_report(record: Record) -> Report:
    return experiment_called(record.settings.command).report(record)
