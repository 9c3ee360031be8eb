"""Runs vm-sim in a process of its own, and measures it. For Linux."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

COMMON = ["--seed", "1", "--no-charts", "--json"]


@dataclass(frozen=True)
class Measured:
    seconds: float  # of the whole process
    peak_mb: float
    games_per_second: float | None  # while playing; None if the run was stopped


def measure(*options: str, stop_after: float | None = None, command: str = "run") -> Measured:
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile() as printed:
        began = time.perf_counter()
        bots = [] if "--bots" in options else ["--bots", "baseline"]
        line = [sys.executable, "-m", "vm_sim", command, *COMMON, *bots, "--out", out, *options]
        process = subprocess.Popen(line, stdout=printed)
        if stop_after:
            time.sleep(stop_after)
            process.send_signal(signal.SIGTERM)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != (130 if stop_after else 0):
            raise SystemExit(f"vm-sim ended with status {process.returncode}")
        rate = None
        if not stop_after:
            printed.seek(0)
            answer = json.load(printed)
            rate = answer["games"] / answer["seconds"]["simulate"]
    return Measured(seconds, usage.ru_maxrss / 1024, rate)


def warm_up() -> None:
    """Compile now, so that no measurement includes it."""
    measure("--games", "100")
