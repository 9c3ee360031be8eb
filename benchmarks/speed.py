"""vm-sim beside yardstick.c and OpenSpiel: python benchmarks/speed.py [ROUNDS]

A shared machine's speed drifts from second to second, so in each round the contenders take short
turns, and a ratio compares figures of one round.
It needs a C compiler, and the extra `benchmark` for OpenSpiel. For Linux.
"""

import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from measuring import measure, warm_up
from open_spiel_pig import decisions_per_second, play_from_python, play_in_cpp

import vm_sim

HERE = Path(__file__).parent
COPYCAT = HERE.parent / "seeds" / "bots" / "copycat.py"
GAMES = 100_000
SLICE, SLICES = 50_000, 4

# What is compared: a title, the two figures whose ratio it is, and the target.
RATIOS = [
    ("one thread / yardstick.c", "baseline", "yardstick", "0.6 or more"),
    ("two threads / one", "two threads", "baseline", "1.8 or more"),
    ("decisions / OpenSpiel in C++", "decisions", "pig in C++", ""),
    ("decisions / OpenSpiel from Python", "decisions", "pig from Python", ""),
    ("default line-up / baseline", "line-up", "baseline", "0.5 or more"),
    ("champion / baseline", "champion", "baseline", "0.1 or more"),
    ("user's compiled bot / baseline", "compiled bot", "baseline", "0.7 or more"),
    ("plain-Python bot / baseline", "plain bot", "baseline", ""),
    ("later command / yardstick.c, in time", "command, s", "yardstick, s", "8 or less"),
]


def play(bots: str | None, games: int, workers: int = 1) -> "vm_sim.Result":
    return vm_sim.simulate(bots=bots, games=games, seed=1, workers=workers, charts=False)


def rate(result: "vm_sim.Result") -> float:
    return result.games / result.seconds["simulate"]


def whole_command(cache: str) -> float:
    """Seconds for the main job, from start to written report."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "vm_sim", "--games", str(GAMES)],
            cwd=folder,
            env=os.environ | {"VM_SIM_CACHE": cache},
            capture_output=True,
            check=True,
        )
        return time.perf_counter() - began


def one_round(yardstick: Path, cache: str) -> dict[str, float]:
    def in_c() -> float:
        return json.loads(subprocess.check_output([yardstick, str(SLICE)]))["games_per_second"]

    slices = {
        "yardstick": in_c,
        "baseline": lambda: rate(play("baseline", SLICE)),
        "two threads": lambda: rate(play("baseline", 2 * SLICE, workers=2)),
        "compiled bot": lambda: rate(play(f"{COPYCAT}:Copycat", SLICE)),
        "line-up": lambda: rate(play(None, SLICE // 2)),
        "champion": lambda: rate(play("champion", SLICE // 10)),
        "plain bot": lambda: rate(play(f"{COPYCAT}:UncompiledCopycat", 100)),
        "pig in C++": lambda: decisions_per_second(play_in_cpp),
        "pig from Python": lambda: decisions_per_second(play_from_python),
    }
    passes = [{name: timed() for name, timed in slices.items()} for _ in range(SLICES)]
    figures = {name: statistics.harmonic_mean(each[name] for each in passes) for name in slices}
    decisions = play("baseline", SLICE).tables["events"].set_index("event").per_game["decisions"]
    return figures | {
        "decisions": decisions * figures["baseline"],
        "yardstick, s": GAMES / figures["yardstick"],
        "command, s": whole_command(cache),
    }


def spread(values: list[float]) -> str:
    middle = statistics.median(values)
    style = ",.0f" if middle > 100 else ".2f" if middle > 0.1 else ".4f"
    return f"{middle:>10{style}} ({min(values):{style}} to {max(values):{style}})"


def main(count: int) -> None:
    warnings.simplefilter("ignore", vm_sim.VmSimWarning)
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else platform.machine()}, {os.cpu_count()} cores, ", end="")
    print(f"Python {platform.python_version()}", flush=True)
    # A child's peak starts from its parent's, so measure it before this process has grown.
    warm_up()
    peak_mb = measure("--games", "1M").peak_mb
    with tempfile.TemporaryDirectory() as folder:
        yardstick, cache = Path(folder) / "yardstick", f"{folder}/cache"
        source = HERE / "yardstick.c"
        subprocess.run(["cc", "-O3", "-march=native", source, "-lm", "-o", yardstick], check=True)
        first_run = whole_command(cache)
        rounds = [one_round(yardstick, cache) for _ in range(count)]
    print(f"\nMedian (least to most) of {count} rounds. Games or decisions a second:")
    for name in rounds[0]:
        print(f"  {name:<18}{spread([figures[name] for figures in rounds])}")
    print("\nRatios, and their targets:")
    for title, above, below, target in RATIOS:
        ratios = spread([figures[above] / figures[below] for figures in rounds])
        print(f"  {title:<36}{ratios:<26} {target}".rstrip())
    print(f"\nThe first command, with its compiling: {first_run:.1f} s (target: under 40)")
    print(f"A million games peak at {peak_mb:.0f} MB (target: under 600)")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 7)
