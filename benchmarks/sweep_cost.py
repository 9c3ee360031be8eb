"""A 25-point sweep against one run of as many games: python benchmarks/sweep_cost.py [GAMES_EACH]

The swept keys change no game, so both play games of the same length, and only overhead differs.
"""

import sys

import vm_sim

VARY = ["limits.rounds=496..500", "limits.actions=46..50"]
POINTS = 25
REPEATS = 3
COMMON = {"bots": "baseline", "seed": 1, "charts": False}


def main(games_each: int) -> None:
    vm_sim.sweep(VARY, games=100, **COMMON)  # Compiles, so that no measurement includes it.
    runs, sweeps = [], []
    for _ in range(REPEATS):
        runs.append(vm_sim.simulate(games=POINTS * games_each, **COMMON).seconds)
        sweeps.append(vm_sim.sweep(VARY, games=games_each, **COMMON).seconds)
    print(f"{POINTS * games_each:,} games each, the best of {REPEATS} (target: at most 1.3x)")
    for part, words in (("simulate", "playing"), ("total", "with tables")):
        run, sweep = (min(seconds[part] for seconds in each) for each in (runs, sweeps))
        print(f"  {words}: sweep {sweep:.2f} s, run {run:.2f} s, {sweep / run:.2f}x")


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if sys.argv[1:] else 40_000)
