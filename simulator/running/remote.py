"""A task's journey to a cluster's worker and back."""

import hashlib
import pickle
import sys
import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from simulator.basics.errors import VmSimWarning
from simulator.basics.version import VERSION
from simulator.engine.bot_interface import Binder, BotError
from simulator.engine.chunks import get_ready
from simulator.engine.faults import WATCH, watching
from simulator.running.addresses import refuse_live
from simulator.running.tasks import Reply, Task, carry_out

PYTHON = "{}.{}".format(*sys.version_info)
# It travels as text, and so runs on any worker, even one that joins late. A function would travel
# either as a name, which needs vm-sim, or as bytecode, which crashes another version of Python.
ERRAND = """
import sys

reply = "Python {}.{}".format(*sys.version_info)
if reply == f"Python {python}":
    try:
        from simulator.running import remote

        reply = remote.edition(package)
    except Exception as error:
        reply = f"no working vm-sim ({type(error).__name__}: {error})"
    if task and reply == ours:
        reply = remote.answer(task)
"""


@cache
def edition(package: str) -> str:
    """The version, with a hash of the code that plays: ours, and the package of the bots."""
    digest = hashlib.sha256()
    for name in ("simulator", package):
        __import__(name)
        for source in sorted(Path(sys.modules[name].__path__[0]).rglob("*.py")):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return f"vm-sim {VERSION} (code {digest.hexdigest()[:8]})"


def packed(task: Task, bind: Binder, topic: str) -> bytes:
    """The worker tells of a stuck bot by events under `topic`."""
    refuse_live(task.arm.entrants)
    return pickle.dumps((task, bind, WATCH.get().limit, topic))


def errand(package: str, task: bytes | None = None) -> Callable[[], Any]:
    """What a worker runs. It gives a reply; or, with no task or other code, its own edition."""
    names = {"source": ERRAND, "package": package, "ours": edition(package), "task": task}
    return partial(eval, "exec(source, globals()) or reply", names | {"python": PYTHON})


def answer(packed_task: bytes) -> Reply:
    from distributed import get_worker

    task, bind, limit, topic = pickle.loads(packed_task)
    worker = get_worker()
    warnings.simplefilter("ignore", VmSimWarning)  # The user has had these already.
    get_ready([task.arm], bind)

    def give_up(error: BotError) -> None:
        text = f"{error}\nIt cannot be stopped on the worker {worker.address}. Restart that worker."
        worker.log_event(topic, [text, error.arm, error.game])

    with watching(limit=limit, tell=lambda text: worker.log_event(topic, [text]), give_up=give_up):
        return carry_out(task, bind)
