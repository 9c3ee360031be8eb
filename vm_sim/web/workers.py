"""Work runs in warm child processes, so that a slow edition never stalls a page.

A worker does one job at a time, and a new job cancels the one before. The two sides exchange lines
of JSON. A child ends when its input does, so it cannot outlive the server.
"""

import json
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from subprocess import PIPE, Popen
from typing import IO, Any, cast

from simulator.basics.errors import InputError, VmSimError
from simulator.running.processes import python_command
from vm_sim.pipeline.terminal import LISTENER

Json = dict[str, Any]
Results = Iterator[Json]  # A task yields its result, or better and better ones.

DIED = "The process that did this work was stopped twice. Is the computer short of memory?"
_ids = count(1)


class Worker:
    """`job` is what the page is told: id, state, words, share, and a result or an error."""

    def __init__(self) -> None:
        self.job: Json = {"id": 0, "state": "idle"}
        self._order: Json = {"task": None, "given": {}}
        self._process: Popen[bytes] | None = None
        self._changed = threading.Condition()

    def ensure(self, task: str | None, /, **given: object) -> Json:
        """The job for a function of `tasks`, started unless it is the latest. None is for rest."""
        with self._changed:
            if (order := {"task": task, "given": given}) != self._order:
                self._order = order
                self.job = {"id": next(_ids), "state": "running" if task else "idle"}
                self._send()
            return self.job

    def wait(self, seconds: float) -> Json:
        with self._changed:
            self._changed.wait_for(lambda: self.job["state"] != "running", seconds)
            return self.job

    def stop(self) -> None:
        """At once, even in the middle of compiling. The next job starts another process."""
        with self._changed:
            process, self._process = self._process, None
            self._order, self.job = {"task": None, "given": {}}, {"id": 0, "state": "idle"}
        if process:
            _end(process)

    def _send(self) -> None:
        if self._process is None:
            line, variables = python_command(__name__)
            self._process = Popen(
                line, env=variables, stdin=PIPE, stdout=PIPE, start_new_session=True
            )
            threading.Thread(target=self._listen, args=[self._process], daemon=True).start()
        with suppress(OSError):  # If it has died, the listener replaces it.
            _write(cast(IO[bytes], self._process.stdin), {"id": self.job["id"], **self._order})

    def _listen(self, process: Popen[bytes]) -> None:
        with cast(IO[bytes], process.stdout) as lines, suppress(ValueError):  # half a line
            for news in map(json.loads, lines):
                with self._changed:
                    if news["id"] == self.job["id"]:
                        self.job = self.job | news
                        self._changed.notify_all()
        _end(process)
        with self._changed:
            if process is self._process:
                self._process = None
                if self.job["state"] == "running" and self.job.get("is_retry"):
                    self.job = self.job | _failure("crash", DIED)
                elif self.job["state"] == "running":
                    self.job = self.job | {"is_retry": True}
                    self._send()


def _end(process: Popen[bytes]) -> None:
    with suppress(OSError):
        cast(IO[bytes], process.stdin).close()
    process.wait()


def _write(pipe: IO[bytes], message: Json) -> None:
    pipe.write(json.dumps(message, allow_nan=False).encode() + b"\n")
    pipe.flush()


def _failure(kind: str, message: str) -> Json:
    return {"state": "failed", "error": {"kind": kind, "message": message}}


class Outdated(BaseException):
    """A newer job is waiting."""


class Reporter:
    """Stands in for the progress bar, whose every step is a chance to cancel."""

    def __init__(self, id: int, orders: SimpleQueue[Json], pipe: IO[bytes]) -> None:
        self._id, self._orders, self._pipe = id, orders, pipe

    def tell(self, **news: object) -> None:
        if not self._orders.empty():
            raise Outdated
        _write(self._pipe, {"id": self._id, **news})

    def show_games(self, done: int, found: int, expected: int) -> None:
        self.show_share(f"{done:,} games", done / max(expected, 1))

    def show_share(self, words: str, done: float) -> None:
        self.tell(words=words, share=done)


def _work() -> None:
    orders, pipe = SimpleQueue[Json](), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    threading.Thread(target=_take_orders, args=[orders], daemon=True).start()
    warnings.simplefilter("ignore")  # Results carry their own caveats.
    from vm_sim.web.tasks import TASKS

    for order in iter(orders.get, None):
        LISTENER.set(reporter := Reporter(order["id"], orders, pipe))
        with suppress(Outdated):
            try:
                reporter.tell()
                for result in TASKS[order["task"]](**order["given"]) if order["task"] else ():
                    reporter.tell(result=result)
                reporter.tell(state="done" if order["task"] else "idle")
            except VmSimError as error:
                kind = "input" if isinstance(error, InputError) else "run"
                reporter.tell(**_failure(kind, str(error)))
            except Exception as error:
                traceback.print_exc()
                reporter.tell(**_failure("crash", f"A fault in vm-sim: {error!r}"))


def _take_orders(orders: SimpleQueue[Json]) -> None:
    with suppress(ValueError):
        for line in sys.stdin.buffer:
            orders.put(json.loads(line))
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)  # It may have a compiler's process of its own.
    os._exit(0)


if __name__ == "__main__":
    _work()
