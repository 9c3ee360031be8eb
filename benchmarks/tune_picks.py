"""Are tune's picks sound? python benchmarks/tune_picks.py FOLDER [SEED ...]

For each seed it tunes the game to 20 to 30 minutes, and puts each pick to an audit of its own, on
another seed, and to a bot that spends every Berry on cards. Runs in FOLDER are resumed.
"""

import sys
from pathlib import Path

import vm_sim
from vm_sim.commands.audit.questions import all_questions

NO_MEAT = Path(__file__).parents[1] / "tests/bots/no_meat.py"
AUDIT_SEED, GAMES, EXPERT_GAMES = 999, 4_000, 600
COMMON = {"charts": False, "workers": 1}


def stored_in(folder: Path) -> dict[str, object]:
    return {"out": folder, "resume": (folder / "run.json").exists(), **COMMON}


def audit(folder: Path, rules: Path | None) -> tuple[set[str], float]:
    """The problems, and how many times as long experts take."""
    problems = set()
    for slow, games in ((False, None), (True, EXPERT_GAMES)):
        only = [name for name, each in all_questions().items() if each.needs_expert == slow]
        options = stored_in(folder / ("experts" if slow else "others"))
        options |= {"rules": rules, "bots": "allrounder", "seed": AUDIT_SEED}
        tables = vm_sim.audit(only=only, games=games, **options).tables
        problems |= set(tables["verdicts"].query("verdict == 'problem'").question)
    return problems, tables["exploit_signs"].value[1]


def no_meat(rules: Path) -> tuple[float, float]:
    """What it wins alone among allrounders, and how many times as long a table of it takes."""

    def play(*bots: object) -> vm_sim.Result:
        return vm_sim.simulate(rules=rules, bots=list(bots), games=GAMES, seed=AUDIT_SEED, **COMMON)

    share = float(play(NO_MEAT, *["allrounder"] * 3).tables["bots"].win_rate[0])
    if share <= 1 / 4:
        return share, float("nan")
    theirs, usual = (play(bot).tables["length"]["mean"].iloc[-1] for bot in (NO_MEAT, "allrounder"))
    return share, theirs / usual


def main(folder: Path, seeds: list[int]) -> None:
    known, _ = audit(folder / "audit-in-force", None)
    for seed in seeds:
        out = folder / f"tune-{seed}"
        if not (out / "best.toml").exists():
            vm_sim.tune("minutes=20..30", seed=seed, **stored_in(out))
        shortlist = vm_sim.report(out, charts=False, write=False).tables["shortlist"]
        for number, pick in shortlist.groupby("pick"):
            changes, rules = " ".join(pick.key + "=" + pick.tuned), out / f"pick-{number}.toml"
            problems, stretch = audit(folder / f"audit {changes}", rules)
            share, loop = no_meat(rules)
            print(
                f"seed {seed}, pick {number}: {changes}; new problems: "
                f"{', '.join(problems - known) or 'none'}; experts take {stretch:.2f} times as "
                f"long; no_meat wins {share:.1%}"
                + f" and takes {loop:.2f} times"
                * (share > 1 / 4),
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(seed) for seed in sys.argv[2:]] or [1, 2, 3, 4, 5])
