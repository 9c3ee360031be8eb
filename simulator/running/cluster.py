"""Plays on a Dask cluster: somebody's scheduler, or processes on this machine."""

import hashlib
import logging
import pickle
import sys
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import dask
from distributed import Client, KilledWorker, LocalCluster, get_worker
from distributed.versions import VersionMismatchWarning

from simulator.basics.errors import RunError, VmSimError, VmSimWarning
from simulator.basics.version import VERSION
from simulator.engine.bot_interface import Binder, BotError
from simulator.engine.chunks import get_ready
from simulator.engine.faults import WATCH, watching
from simulator.running.addresses import LOCAL, refuse_live
from simulator.running.processes import python_process
from simulator.running.tasks import Reply, Task, run_task, warns_once

LOOPBACK = "127.0.0.1"
CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 15
RECOUNT_SECONDS = 1.0
CLOSE_SECONDS = 1.0
PYTHON = "{}.{}".format(*sys.version_info)
# It travels as text, and so runs on any worker, even one that joins late. A function would travel
# either as a name, which needs vm-sim, or as bytecode, which crashes another version of Python.
WORKER_SCRIPT = """
import sys

reply = "Python {}.{}".format(*sys.version_info)
if reply == f"Python {python}":
    try:
        from simulator.running import cluster

        reply = cluster.code_version(package)
    except Exception as error:
        reply = f"no working vm-sim ({type(error).__name__}: {error})"
    if task and reply == ours:
        reply = cluster.run_on_worker(task)
"""


class Cluster:
    chunk_seconds = 1.0

    def __init__(self, bind: Binder, address: str, local_workers: int) -> None:
        self._bind, self._address = bind, address
        self._package = bind.__module__.partition(".")[0]
        self._under_way: dict[Any, Task] = {}
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._threads, self._counted_at, self._had_workers_at = 0, 0.0, time.monotonic()
        self._topic = f"vm-sim-{uuid.uuid4().hex}"
        self._tell = warns_once()
        self._stuck: BotError | None = None
        self._exits = ExitStack()
        try:
            self._exits.enter_context(_quiet())
            self._connect(self._start_local(local_workers) if address == LOCAL else address)
        except BaseException:
            self.close()
            raise

    def capacity(self, compiled: bool) -> int:
        return 2 * max(self._threads, 1)

    def submit(self, task: Task) -> None:
        refuse_live(task.arm.entrants)
        packed = pickle.dumps((task, self._bind, WATCH.get().limit, self._topic))
        call = _worker_call(self._package, packed)
        with self._explaining():
            # A key of its own, or Dask would hand back the result of an earlier, equal task.
            future = self._client.submit(call, key=f"vm-sim-{uuid.uuid4().hex}")
            self._under_way[future] = task
            future.add_done_callback(self._finished.put)

    def next_reply(self, timeout: float) -> tuple[Task, Reply] | None:
        if self._stuck:
            raise self._stuck
        with self._explaining():
            self._count_workers()
            try:
                future = self._finished.get(timeout=timeout)
            except Empty:
                return None
            if future not in self._under_way:
                return None
            try:
                reply = future.result(timeout=RECOUNT_SECONDS)
            except TimeoutError:  # Its worker died before handing it over, so it is played again.
                future.add_done_callback(self._finished.put)
                return None
        if isinstance(reply, str):
            raise self._mismatch("A worker", reply)
        return self._under_way.pop(future), reply

    def cancel(self) -> None:
        self._under_way.clear()  # Dask drops a task once nobody holds its future.

    def close(self) -> None:
        self.cancel()
        with suppress(Exception):
            self._exits.close()

    def _hear_of_stuck_bot(self, event: tuple[float, list[Any]]) -> None:
        _, (message, *where) = event
        if where:
            self._stuck = self._stuck or BotError(message, *where)
        else:
            self._tell(message)

    def _start_local(self, workers: int) -> str:
        scheduler = LocalCluster(n_workers=0, host=LOOPBACK, dashboard_address=f"{LOOPBACK}:0")
        self._exits.callback(scheduler.close, timeout=CLOSE_SECONDS)
        # Dask's own way to start workers would run the user's script again in each of them.
        command = ["distributed.cli.dask_worker"]
        command += [scheduler.scheduler_address, "--no-nanny", "--nthreads=1", "--memory-limit=0"]
        command += ["--host", LOOPBACK, "--no-dashboard", f"--dashboard-address={LOOPBACK}:0"]
        command += [f"--death-timeout={CONNECT_SECONDS}"]
        for _ in range(workers):
            self._exits.enter_context(python_process(*command, hears_ctrl_c=False))
        return str(scheduler.scheduler_address)

    def _connect(self, address: str) -> None:
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            cause = "" if isinstance(error, OSError) else f" ({error})"
            raise RunError(
                f"No Dask scheduler answers at {address}{cause}. Start one there with "
                "`dask scheduler`, and check the address and port that it prints."
            ) from None
        self._exits.callback(self._client.close, timeout=CLOSE_SECONDS)
        with self._explaining():
            self._client.subscribe_topic(self._topic, self._hear_of_stuck_bot)
            self._had_workers_at = time.monotonic()
            while not self._count_workers():
                time.sleep(0.1)
            for worker, theirs in self._client.run(_worker_call(self._package)).items():
                if theirs != code_version(self._package):
                    raise self._mismatch(f"The worker {worker}", theirs)

    def _count_workers(self) -> int:
        """Workers come and go. With none at all, Dask would wait for ever."""
        if not self._threads or time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            had_workers = bool(self._threads)
            self._threads = sum(self._client.nthreads(callback_timeout=CONNECT_SECONDS).values())
            self._counted_at = time.monotonic()
            if self._threads or had_workers:
                self._had_workers_at = self._counted_at
            elif self._counted_at - self._had_workers_at > NO_WORKER_SECONDS:
                raise RunError(
                    "The local workers have stopped. Try again, or leave out --cluster."
                    if self._address == LOCAL
                    else f"The scheduler at {self._address} has no workers. "
                    f"Start some with `dask worker {self._address}`."
                )
        return self._threads

    def _mismatch(self, who: str, theirs: str) -> RunError:
        return RunError(
            f"{who} has {theirs}, but this is {code_version(self._package)} on Python {PYTHON}. "
            f"Install the same vm-sim on every worker, with Python {PYTHON}, and restart them."
        )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except VmSimError:
            raise
        except KilledWorker:
            raise RunError(
                "Several workers in a row died while playing the same games. "
                "See their logs; they may be short of memory."
            ) from None
        except Exception as error:
            # What a closed client raises depends on Dask's version.
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise RunError(
                    f"The scheduler at {self._address} has stopped answering. "
                    "Check that it is running, and that this machine can reach it."
                ) from error
            raise RunError(
                f"The cluster at {self._address} failed ({type(error).__name__}: {error}). "
                "See the logs of its scheduler and workers."
            ) from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks for faults that it gets over, or that we report in one line."""
    names = ("distributed", "distributed.client", "tornado", "asyncio")
    with ExitStack() as stack:
        for logger in map(logging.getLogger, names):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        warnings.simplefilter("ignore", VersionMismatchWarning)
        with dask.config.set({"distributed.comm.timeouts.connect": CONNECT_SECONDS}):
            yield


@cache
def code_version(package: str) -> str:
    """The version, with a hash of the code that plays: ours, and the package of the bots."""
    digest = hashlib.sha256()
    for name in ("simulator", package):
        __import__(name)
        for source in sorted(Path(sys.modules[name].__path__[0]).rglob("*.py")):
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return f"vm-sim {VERSION} (code {digest.hexdigest()[:8]})"


def _worker_call(package: str, task: bytes | None = None) -> Callable[[], Any]:
    """What a worker runs. It gives a reply; or, with no task or other code, its code version."""
    names = {"package": package, "ours": code_version(package), "task": task, "python": PYTHON}
    return partial(eval, "exec(source, globals()) or reply", names | {"source": WORKER_SCRIPT})


def run_on_worker(packed_task: bytes) -> Reply:
    """Runs on a worker, which tells of a stuck bot by events under `topic`."""
    task, bind, limit, topic = pickle.loads(packed_task)
    worker = get_worker()
    warnings.simplefilter("ignore", VmSimWarning)  # The user has had these already.
    get_ready([task.arm], bind)

    def give_up(error: BotError) -> None:
        text = f"{error}\nIt cannot be stopped on the worker {worker.address}. Restart that worker."
        worker.log_event(topic, [text, error.arm, error.game])

    with watching(limit=limit, tell=lambda text: worker.log_event(topic, [text]), give_up=give_up):
        return run_task(task, bind)
