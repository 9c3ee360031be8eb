"""For the commands that do not yet use `pipeline.command`."""

from typing import Any, TypedDict

from simulator.basics.errors import InputError
from vm_sim.pipeline.options import Changes as Changes
from vm_sim.pipeline.options import read_changes as read_changes


class Shared(TypedDict, total=False):
    bots: Any


def refuse_options(shared: Any, function: str, *names: str) -> None:
    """For shared options that mean nothing to one command."""
    for name in names:
        if shared.get(name) is not None and shared.get(name) is not False:
            raise InputError(f"{function} takes no {name}=. Leave it out.")
