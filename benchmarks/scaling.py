"""Time and peak memory as a run grows tenfold: python benchmarks/scaling.py [SMALLER_GAMES]"""

import sys

from measuring import measure, warm_up

STOP_SECONDS = 15


def main(games: int) -> None:
    warm_up()
    for extra in ([], ["--keep-games"]):
        small, large = (measure("--games", str(count), *extra) for count in (games, 10 * games))
        endless = measure("--games", "1e12", *extra, stop_after=STOP_SECONDS)
        print(*extra or ["tallies only"])
        print(f"  {games:>12,} games: {small.seconds:6.1f} s, {small.peak_mb:4.0f} MB")
        print(f"  {10 * games:>12,} games: {large.seconds:6.1f} s, {large.peak_mb:4.0f} MB")
        print(
            f"  time {large.seconds / small.seconds:.1f}x (target: at most 11x), "
            f"memory {large.peak_mb / small.peak_mb - 1:+.1%} (target: under 10%)"
        )
        print(f"  the first {STOP_SECONDS} s of 10^12 games: {endless.peak_mb:.0f} MB", flush=True)


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if sys.argv[1:] else 2_000_000)
