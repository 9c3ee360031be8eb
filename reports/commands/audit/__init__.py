"""Is the game balanced, and if not, what is wrong?

The command plans its games from this package, so nothing here imports pandas until it is needed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from simulator.records.record import Record

if TYPE_CHECKING:
    from reports.contents.report import Report


def build(record: Record) -> Report:
    from reports.commands.audit.assembly import assemble

    return assemble(record)
