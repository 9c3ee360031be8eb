"""How long a designer waits for each command: python benchmarks/waiting.py [ROW...]

Each command runs in a process of its own, on two threads, from its start to its written report.
Times are in T: what yardstick.c takes for 100,000 games on one core, just before and just after.
The CPU column is all threads together, and says more than the wait does on a busy machine.
It needs a C compiler. For Linux.
"""

import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
YARDSTICK_GAMES = 100_000
TEN = "turn_order,length,styles,skill,leader,cards,choices,money,players,board"
CHANGE = "prices.card=2"


class Row(NamedTuple):
    command: str
    must: float
    goal: float
    rounds: int = 1  # each has a seed of its own, as that decides where play stops


ROWS = {
    "first": Row("--games 100000", 12, 6),
    "run": Row("--games 100000", 3.5, 2, rounds=5),
    "diff": Row(f"diff --change {CHANGE} --bots allrounder", 6, 3, rounds=5),
    "audit": Row(f"audit --bots allrounder --only {TEN}", 35, 15, rounds=3),
    "sensitivity": Row("sensitivity --bots allrounder", 30, 10),
    "readings": Row("readings --bots allrounder", 20, 10),
    "diff-opinions": Row(f"diff --change {CHANGE}", 12, 6),
    "audit-opinions": Row(f"audit --set {CHANGE}", 60, 25),
}
# Compiles all that the rows after the first need, the expert's learning too.
WARM_UP = "audit --games 20 --set prices.card=4"


class Times(NamedTuple):
    wait: float
    cpu: float


def timed(line: list[str], environment: dict[str, str] | None = None) -> tuple[Times, str]:
    """Seconds, and what it printed."""
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as said:
        began = time.perf_counter()
        process = subprocess.Popen(line, stdout=printed, stderr=said, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        times = Times(time.perf_counter() - began, usage.ru_utime + usage.ru_stime)
        process.returncode = os.waitstatus_to_exitcode(status)
        printed.seek(0)
        said.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(line)} failed:\n{said.read()}")
        return times, printed.read()


class Bench:
    def __init__(self, folder: Path) -> None:
        self._folder, self._yardstick = folder, str(folder / "yardstick")
        flags = ["-O3", "-march=native", "-lm", "-o", self._yardstick]
        subprocess.run(["cc", HERE / "yardstick.c", *flags], check=True)

    def t(self) -> Times:
        return timed([self._yardstick, str(YARDSTICK_GAMES)])[0]

    def vm_sim(self, command: str, seed: int, cache: str) -> tuple[Times, int]:
        """Seconds, and the games played. Nothing that an expert learns is kept for the next."""
        options = ["--seed", str(seed), "--workers", "2", "--json", "--force", "--out"]
        line = [sys.executable, "-m", "vm_sim", *command.split(), *options, f"{self._folder}/out"]
        times, printed = timed(line, os.environ | {"VM_SIM_CACHE": f"{self._folder}/{cache}"})
        shutil.rmtree(self._folder / cache / "nets", ignore_errors=True)
        return times, json.loads(printed)["games"]

    def measure(self, name: str) -> None:
        row, yardsticks, rounds = ROWS[name], [self.t()], []
        for seed in range(1, row.rounds + 1):
            rounds.append(self.vm_sim(row.command, seed, "cache"))
            yardsticks.append(self.t())
        t = Times(*map(statistics.median, zip(*yardsticks, strict=True)))
        waits = [times.wait / t.wait for times, _ in rounds]
        wait, cpu = statistics.median(waits), statistics.median(times.cpu for times, _ in rounds)
        games = statistics.median(games for _, games in rounds)
        verdict = "goal met" if wait <= row.goal else "met" if wait <= row.must else "MISSED"
        print(
            f"{name:<15}{wait:>6.1f}{max(waits):>7.1f}{cpu / t.cpu:>7.1f}{row.must:>6}{row.goal:>6}"
            f"{games:>11,.0f}{t.wait:>7.2f}  {verdict}",
            flush=True,
        )


def main(names: list[str]) -> None:
    if unknown := set(names) - ROWS.keys():
        raise SystemExit(f"There is no row {', '.join(unknown)}. Choose from {', '.join(ROWS)}.")
    for package in ("vm_sim", "reports", "strategies", "simulator"):  # as installing does
        compileall.compile_dir(HERE.parent / package, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        print("row              wait  worst    CPU  must  goal      games   T, s", flush=True)
        if "first" in names:
            bench.measure("first")
        if later := [name for name in names if name != "first"]:
            bench.vm_sim(WARM_UP, 1, "cache")
        for name in later:
            bench.measure(name)


if __name__ == "__main__":
    main(sys.argv[1:] or list(ROWS))
