"""Whether stopping early keeps its promises: python benchmarks/stopping.py PART [ARGUMENT]

null [SEEDS]       how often a change with no effect "matters", and is outside its interval
coverage [SEEDS]   how often the intervals of a real change hold a long run's value
verdicts [RULES]   an audit that stops early, beside the same audit at full size
"""

import sys
import tempfile

import pandas as pd

import vm_sim

SEEDS = 200
# The shortest games, so that hundreds of seeds take minutes.
SHORT = {"rules": {"ending": "collect"}, "bots": "baseline", "charts": False}
# The same faces in another order: every game changes, and no figure does.
NULL_CHANGE = {"spinner.faces": [6, 5, 4, 3, 2, 1]}
# Some of its effects lie near the least that players would notice, where stopping is hardest.
REAL_CHANGE = {"wheel.flag": 1.25}
LONG_RUN = 1_000_000
FULL_AUDIT = 300_000
# An expert's runs never stop early.
QUESTIONS = "turn_order,length,frustration,styles,skill,leader,cards,choices,money,players,board"


def changes(change: dict[str, object], seeds: int) -> pd.DataFrame:
    results = (vm_sim.diff(change, seed=seed, **SHORT) for seed in range(1, seeds + 1))
    rows = pd.concat(
        result.tables["changes"].assign(seed=result.seed, games=result.games) for result in results
    )
    games = rows.groupby("seed").games.first()
    print(f"{seeds} seeds of {change}: {games.min():,} to {games.max():,} games, ", end="")
    print(f"{games.mean():,.0f} on average")
    return rows


def show_coverage(rows: pd.DataFrame, truth: "pd.Series[float]") -> None:
    rows = rows.assign(truth=rows.metric.map(truth)).dropna(subset=["low", "truth"])
    covered = rows.truth.between(rows.low, rows.high)
    by_metric = covered.groupby(rows.metric).mean().sort_values()
    print(by_metric.to_string(float_format="{:.1%}".format))
    print(f"Covered: {covered.mean():.1%} in all, {by_metric.min():.1%} at worst (target: 93%)")


def null(seeds: str = str(SEEDS)) -> None:
    rows = changes(NULL_CHANGE, int(seeds))
    show_coverage(rows, pd.Series(0.0, rows.metric.unique()))
    wrong = rows[rows.matters == "yes"].seed.nunique()
    print(f"Seeds in which any metric matters: {wrong} of {seeds} (target: 5% at most)")


def coverage(seeds: str = str(SEEDS)) -> None:
    long = vm_sim.diff(REAL_CHANGE, games=LONG_RUN, seed=0, **SHORT).tables["changes"]
    long = long.set_index("metric")
    print("Effects, in least noticeable differences:")
    print((long.difference / long.noticeable).round(2).to_dict(), flush=True)
    rows = changes(REAL_CHANGE, int(seeds))
    show_coverage(rows, long.difference)
    then = rows.metric.map(long.matters)
    decided = (rows.matters != "undecided") & (then != "undecided")
    opposed = decided & (rows.matters != then)
    print(f"Against the long run's verdict: {opposed.sum()} of {decided.sum()} that are decided")


def verdicts(rules: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as out:
        options = {"out": out, "charts": False}
        early = vm_sim.audit(only=QUESTIONS, rules=rules, bots="allrounder", seed=1, **options)
        print(early.tables["verdicts"].iloc[:, :6].to_string(), flush=True)
        full = vm_sim.audit(games=FULL_AUDIT, resume=True, **options)
    both = pd.DataFrame(
        {
            f"{result.games:,} games": result.tables["verdicts"].set_index("question").verdict
            for result in (early, full)
        }
    )
    print(both.to_string())
    decided = both[both.iloc[:, 1] != "undecided"]
    same = (decided.iloc[:, 0] == decided.iloc[:, 1]).sum()
    print(f"The same in {same} of the {len(decided)} that the full size decides")


if __name__ == "__main__":
    parts = {"null": null, "coverage": coverage, "verdicts": verdicts}
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in parts:
        raise SystemExit(__doc__)
    parts[sys.argv[1]](*sys.argv[2:])
