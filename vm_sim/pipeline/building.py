"""Finds the report of a command."""

from importlib import import_module
from pkgutil import iter_modules

from reports.contents import Report
from simulator.basics.errors import InputError
from simulator.records.record import Record
from vm_sim import commands


def build_report(record: Record) -> Report:
    command = record.settings.command
    # The name comes from a stored file, so only a listed module is ever imported.
    known = [module.name for module in iter_modules(commands.__path__) if module.ispkg]
    if command not in known:
        raise InputError(
            f"This version of vm-sim has no report for the command {command[:100]!r}, only for "
            f"{', '.join(known)}. If a newer version stored this run, upgrade vm-sim."
        )
    report: Report = import_module(f"{commands.__name__}.{command}.report").build(record)
    return report
