"""The speed and memory of `vm-sim events`, beside yardstick.c: python benchmarks/events.py [ROUNDS]

Speeds are by processor time, so they are those of one core. It needs a C compiler. For Linux.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measuring import measure

import vm_sim
from vm_sim.commands.events.rows import EventRows
from vm_sim.pipeline.options import Shared
from vm_sim.pipeline.request import described_arm

GAMES, YARDSTICK_GAMES = 10_000, 100_000
COMMON = {"games": GAMES, "bots": "baseline", "seed": 1}


def rate(games: int, play: Callable[[], object]) -> float:
    def seconds() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    began = seconds()
    play()
    return games / (seconds() - began)


def write_events(path: Path) -> None:
    rows = EventRows(*described_arm(Shared(bots="baseline", seed=1)), GAMES)
    rows.write(rows, path)


def main(rounds: int) -> None:
    measure("--games", "100", command="events")  # Compiles, so that no measurement includes it.
    for games in ("10k", "100k", "400k"):
        print(f"{games} games peak at {measure('--games', games, command='events').peak_mb:.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        yardstick, source = Path(folder) / "yardstick", Path(__file__).with_name("yardstick.c")
        subprocess.run(["cc", "-O3", "-march=native", source, "-lm", "-o", yardstick], check=True)
        out = Path(folder) / "events.parquet"
        write_events(out)
        contenders = {
            "yardstick.c": (
                YARDSTICK_GAMES,
                lambda: subprocess.check_output([yardstick, str(YARDSTICK_GAMES)]),
            ),
            "to Parquet": (GAMES, lambda: write_events(out)),
            "to a DataFrame": (GAMES, lambda: vm_sim.events(**COMMON)),
        }
        rates = [{name: rate(*each) for name, each in contenders.items()} for _ in range(rounds)]
        print(f"The file takes {out.stat().st_size / GAMES:,.0f} bytes a game")
    print(f"Games a second, the median of {rounds} rounds (target: 5,000, or 0.05x yardstick.c)")
    for name in contenders:
        speed = statistics.median(each[name] for each in rates)
        ratio = statistics.median(each[name] / each["yardstick.c"] for each in rates)
        print(f"  {name:<16}{speed:>9,.0f}  {ratio:.3f}x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
