"""A task's journey to a cluster's worker and back."""

import hashlib
import pickle
import sys
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from simulator.basics.errors import VmSimWarning
from simulator.basics.version import VERSION
from simulator.engine.bot_interface import Binder
from simulator.engine.chunks import get_ready
from simulator.running.addresses import refuse_live
from simulator.running.pool import Reply, Task, carry_out


@cache
def edition(package: str) -> str:
    """The version, with a hash of the code that plays: ours, and the package of the bots."""
    digest = hashlib.sha256()
    for name in ("simulator", package):
        __import__(name)
        for source in sorted(Path(sys.modules[name].__path__[0]).rglob("*.py")):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return f"vm-sim {VERSION} (code {digest.hexdigest()[:8]})"


def packed(task: Task, bind: Binder) -> bytes:
    refuse_live(task.arm.entrants)
    return pickle.dumps((task, bind))


def errand(package: str) -> Callable[[bytes | None], Any]:
    """What a worker runs. It gives a reply; or, with no task or other code, its own edition.

    A nested function travels by value, so it runs even where vm-sim is missing or different.
    """
    ours = edition(package)

    def run(task: bytes | None) -> Any:
        try:
            from simulator.running import remote

            theirs = remote.edition(package)
        except Exception as error:
            return f"no working vm-sim ({type(error).__name__}: {error})"
        return remote.answer(task) if task and theirs == ours else theirs

    return run


def answer(packed_task: bytes) -> Reply:
    task, bind = pickle.loads(packed_task)
    warnings.simplefilter("ignore", VmSimWarning)  # The user has had these already.
    get_ready([task.arm], bind)
    return carry_out(task, bind)
