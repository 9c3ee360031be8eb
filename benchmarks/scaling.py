"""Time and peak memory as a run grows tenfold: python benchmarks/scaling.py [SMALLER_GAMES]"""

import sys
from pathlib import Path

from measuring import measure

EDITION = Path(__file__).parents[1] / "seeds" / "editions" / "tribute.toml"
STOP_SECONDS = 10
# A title, the options, and how many times fewer games it plays.
CASES = [
    ("tallies only", [], 1),
    ("--keep-games", ["--keep-games"], 1),
    ("an edition", ["--rules", str(EDITION)], 1),
    ("expert", ["--bots", "expert"], 100),
]


def main(games: int) -> None:
    for title, options, fewer in CASES:
        measure("--games", "100", *options)  # Compile now, so that no measurement includes it.
        counts = games // fewer, 10 * games // fewer
        small, large = runs = [measure("--games", str(count), *options) for count in counts]
        print(title)
        for count, run in zip(counts, runs, strict=True):
            print(f"  {count:>12,} games: {run.seconds:6.1f} s, {run.peak_mb:4.0f} MB")
        print(
            f"  time {large.seconds / small.seconds:.1f}x (target: at most 11x), "
            f"memory {large.peak_mb / small.peak_mb - 1:+.1%} (target: under 10%)",
            flush=True,
        )
    endless = measure("--games", "1e12", stop_after=STOP_SECONDS)
    print(f"The first {STOP_SECONDS} s of 10^12 games: {endless.peak_mb:.0f} MB")


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if sys.argv[1:] else 300_000)
