"""`--cluster local` against threads, and a chunk's cost: python benchmarks/cluster.py [GAMES]"""

import math
import statistics
import sys
import time
from contextlib import closing

from measuring import measure, warm_up

from simulator.records.arms import lineup_arm
from simulator.rules.model import Rules
from simulator.running.cluster import Cluster
from simulator.running.tasks import Pool, Task
from simulator.running.threads import Threads, usable_cores
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin

CHUNKS = 200


def chunk_cost(pool: Pool) -> tuple[float, float]:
    """For chunks of 64 games, in seconds: the round trip less the playing, and this process's CPU.

    With a local cluster, this process holds the scheduler too.
    """
    arm = lineup_arm("run", Rules(), [builtin("baseline")])
    trips, cpu = [], []
    for number in range(CHUNKS):
        began, used = time.perf_counter(), time.process_time()
        pool.submit(Task(arm, 1, range(64 * number, 64 * (number + 1)), False, math.inf))
        while not (answered := pool.next_reply(1)):
            pass
        trips.append(time.perf_counter() - began - answered[1].seconds)
        cpu.append(time.process_time() - used)
    return statistics.median(trips), statistics.median(cpu)


def main(games: int) -> None:
    warm_up()
    threads = measure("--games", str(games)).games_per_second
    cluster = measure("--games", str(games), "--cluster", "local").games_per_second
    assert threads and cluster
    print(f"{games:,} games on {usable_cores()} cores")
    print(f"threads: {threads:,.0f} games/s")
    print(f"cluster: {cluster:,.0f} games/s, {cluster / threads:.2f}x (target: at least 0.8x)")
    with closing(Threads(bind, 1)) as pool:
        print(f"a chunk's overhead on threads: {chunk_cost(pool)[0] * 1e3:.2f} ms")
    with closing(Cluster(bind, "local", 1)) as pool:
        trip, cpu = chunk_cost(pool)
    print(f"a chunk's overhead on the cluster: {trip * 1e3:.1f} ms")
    print(f"CPU for a chunk, in the client and the scheduler together: {cpu * 1e3:.1f} ms")
    rate = min(100 * cluster / usable_cores(), cluster / usable_cores() * pool.chunk_seconds / cpu)
    print(f"estimate, not measured: 10^9 games on 100 such cores take {1e9 / rate / 60:.1f} min")


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if sys.argv[1:] else 5_000_000)
