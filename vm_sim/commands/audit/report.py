"""Is the game balanced, and if not, what is wrong?

The command checks its options against the questions, so nothing here imports pandas until needed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from vm_sim.commands.audit.options import AuditRecord

if TYPE_CHECKING:
    from reports.contents import Report


def build(record: AuditRecord) -> Report:
    from vm_sim.commands.audit.assembly import assemble

    return assemble(record)
