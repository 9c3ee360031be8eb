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
import warnings
from pathlib import Path

from open_spiel_pig import decisions_per_second, play_from_python, play_in_cpp

import vm_sim

HERE = Path(__file__).parent
COPYCAT = HERE.parent / "seeds" / "bots" / "copycat.py"
EDITION = HERE.parent / "seeds" / "editions" / "tribute.toml"
SLICE, SLICES = 50_000, 2

# What is compared: a title, the two figures whose ratio it is, and the target.
RATIOS = [
    ("baseline / yardstick.c", "baseline", "yardstick", "0.65 or more"),
    ("default line-up / yardstick.c", "line-up", "yardstick", "0.5 or more"),
    ("allrounder / yardstick.c", "allrounder", "yardstick", ""),
    ("champion / yardstick.c", "champion", "yardstick", "0.15 or more"),
    ("expert / yardstick.c", "expert", "yardstick", "0.03 or more"),
    ("plain-Python bot / yardstick.c", "plain bot", "yardstick", "0.008 or more"),
    ("two threads / one", "two threads", "baseline", "1.85 or more"),
    ("an edition / the printed game", "edition", "baseline", "0.7 or more"),
    ("user's compiled bot / baseline", "compiled bot", "baseline", "0.7 or more"),
    ("decisions / OpenSpiel in C++", "decisions", "pig in C++", ""),
    ("decisions / OpenSpiel from Python", "decisions", "pig from Python", ""),
]


def play(
    bots: str | None, games: int, workers: int = 1, rules: Path | None = None
) -> "vm_sim.Result":
    return vm_sim.simulate(
        bots=bots, games=games, rules=rules, seed=1, workers=workers, charts=False
    )


def rate(result: "vm_sim.Result") -> float:
    return result.games / result.seconds["simulate"]


def one_round(yardstick: Path) -> dict[str, float]:
    def in_c() -> float:
        return json.loads(subprocess.check_output([yardstick, str(SLICE)]))["games_per_second"]

    slices = {
        "yardstick": in_c,
        "baseline": lambda: rate(play("baseline", SLICE)),
        "two threads": lambda: rate(play("baseline", 2 * SLICE, workers=2)),
        "compiled bot": lambda: rate(play(f"{COPYCAT}:Copycat", SLICE)),
        "line-up": lambda: rate(play(None, SLICE // 2)),
        "edition": lambda: rate(play("baseline", SLICE, rules=EDITION)),
        "allrounder": lambda: rate(play("allrounder", SLICE // 2)),
        "expert": lambda: rate(play("expert", SLICE // 100)),
        "champion": lambda: rate(play("champion", SLICE // 5)),
        "plain bot": lambda: rate(play(f"{COPYCAT}:UncompiledCopycat", 400)),
        "pig in C++": lambda: decisions_per_second(play_in_cpp),
        "pig from Python": lambda: decisions_per_second(play_from_python),
    }
    passes = [{name: timed() for name, timed in slices.items()} for _ in range(SLICES)]
    figures = {name: statistics.harmonic_mean(each[name] for each in passes) for name in slices}
    decisions = play("baseline", SLICE).tables["events"].set_index("event").per_game["decisions"]
    return figures | {"decisions": decisions * figures["baseline"]}


def spread(values: list[float]) -> str:
    middle = statistics.median(values)
    style = ",.0f" if middle > 100 else ".2f" if middle > 0.1 else ".4f"
    return f"{middle:>10{style}} ({min(values):{style}} to {max(values):{style}})"


def main(count: int) -> None:
    warnings.simplefilter("ignore", vm_sim.VmSimWarning)
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else platform.machine()}, {os.cpu_count()} cores, ", end="")
    print(f"Python {platform.python_version()}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        yardstick = Path(folder) / "yardstick"
        source = HERE / "yardstick.c"
        subprocess.run(["cc", "-O3", "-march=native", source, "-lm", "-o", yardstick], check=True)
        rounds = [one_round(yardstick) for _ in range(count)]
    print(f"\nMedian (least to most) of {count} rounds. Games or decisions a second:")
    for name in rounds[0]:
        print(f"  {name:<18}{spread([figures[name] for figures in rounds])}")
    print("\nRatios, and their targets:")
    for title, above, below, target in RATIOS:
        ratios = spread([figures[above] / figures[below] for figures in rounds])
        print(f"  {title:<36}{ratios:<26} {target}".rstrip())


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
