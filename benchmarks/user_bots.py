"""How fast bots play as people write them: python benchmarks/user_bots.py [ROUNDS]

Each fills the table, on one thread. Times are the processor's, so other work disturbs them little.
It needs a C compiler. For Linux.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from simulator.engine.chunks import get_ready, play_chunk
from simulator.records.arms import Arm, lineup_arm
from simulator.rules.building import load_rules
from strategies.loading.binding import bind
from vm_sim.pipeline.lineup import load_bot

ROOT = Path(__file__).parents[1]
WRITTEN = "scorer.py banker.py greedy.py team/mate.py planner.py gambler.py moody.py:Moody"
UNCOMPILED = "pay_back.py diarist.py tabulator.py"
BOTS = {
    "baseline": "baseline",
    **{name: f"{ROOT}/tests/bots/{name}" for name in f"{WRITTEN} {UNCOMPILED}".split()},
    "baseline in plain Python": f"{ROOT}/seeds/bots/copycat.py:UncompiledCopycat",
}
GAMES = {True: 10_000, False: 300}  # by whether the bot is compiled
YARDSTICK_GAMES = 30_000


def rate(arm: Arm, games: int) -> float:
    began = time.process_time()
    play_chunk(arm, 1, range(games), bind)
    return games / (time.process_time() - began)


def rate_in_c(yardstick: Path) -> float:
    began = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.check_output([yardstick, str(YARDSTICK_GAMES)])
    return YARDSTICK_GAMES / (resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - began)


def main(count: int) -> None:
    warnings.simplefilter("ignore")
    arms = {name: lineup_arm(name, load_rules({}), [load_bot(bot)]) for name, bot in BOTS.items()}
    compiled, waits = {}, {}
    for name, arm in arms.items():
        began = time.process_time()
        compiled[name] = get_ready([arm], bind)
        waits[name] = time.process_time() - began
    with tempfile.TemporaryDirectory() as folder:
        yardstick, source = Path(folder) / "yardstick", ROOT / "benchmarks" / "yardstick.c"
        subprocess.run(["cc", "-O3", "-march=native", source, "-lm", "-o", yardstick], check=True)
        rounds = [
            {name: rate(arm, GAMES[compiled[name]]) for name, arm in arms.items()}
            | {"C": rate_in_c(yardstick)}
            for _ in range(count)
        ]
    print(f"Medians of {count} rounds. Run it twice to see the wait once the code is kept.")
    print(f"{'':<26}{'compiled':>9}{'wait, s':>9}{'games/s':>9}{'/ baseline':>12}{'/ C':>8}")
    for name in arms:
        speed = statistics.median(each[name] for each in rounds)
        ours, in_c = (statistics.median(e[name] / e[o] for e in rounds) for o in ("baseline", "C"))
        how = "yes" if compiled[name] else "no"
        print(f"{name:<26}{how:>9}{waits[name]:>9.2f}{speed:>9,.0f}{ours:>12.3f}{in_c:>8.3f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
