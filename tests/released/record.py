"""Wrote runs/ and surface.json, with release 0.1.0 on the path. See README.md before running it."""

import json
import platform
import shutil
import tempfile
import zipfile
from contextlib import chdir, suppress
from importlib.metadata import version
from pathlib import Path

import observing
import script
from observing import HERE, function_for, script_bots

import vm_sim
from simulator.running.runner import Job, Runner

QUIET = {"workers": 1, "charts": False}
TUNING = {"target": "turns=40..60", "vary": ["launch.chance", "start_berrys"], "games": 100}
TRAINING = {"bot": "raider", "vary": ["aim", "pull"], "generations": 2, "candidates": 4}
OTHER_RULES = {"ending": "collect", "players": 3, "confirmed": ["prices.card"]}
# Each case's options. It is named after its command.
CASES = {
    "run": {"games": 300},
    "run-keep-games": {"games": 300, "keep_games": True},
    "run-other-rules": {"games": 300, "rules": OTHER_RULES, "fixed_seats": True},
    "run-bot-file": {"games": 300, "bots": "grudge.py,grudge.py:patience=0,baseline"},
    "run-toml-bot": {"games": 300, "bots": "careful.toml,champion,child,random"},
    "run-script-class": {"games": 300},
    "run-three-meek": {},  # The release came with this one.
    "run-cut-off": {"games": 600, "keep_games": True},
    "compare": {"games": 300, "bots": "baseline,raider,sniper"},
    "audit": {"games": 200},
    "audit-some-questions": {"games": 300, "only": "length,money", "threshold": "minutes=60"},
    "audit-cut-off": {"games": 200},
    "diff": {"games": 300, "change": "prices.card=2", "keep_games": True},
    "diff-cut-off": {"games": 400, "against": {"launch.chance": 0.9}},
    "sweep": {"games": 200, "vary": ["players=2..3", "prices.meat=1,2"]},
    "sweep-cut-off": {"games": 200, "vary": "start_berrys=1..4", "metric": "minutes,skill"},
    "sensitivity": {"games": 100},
    "sensitivity-cut-off": {"games": 100, "vary": ["prices", "board"]},
    "readings": {"games": 60},
    "readings-cut-off": {"games": 60},
    "tune": TUNING,
    "tune-cut-off": {"target": "minutes=20..30", "games": 40},
    "check": {"games": 60, "bot": "grudge.py"},
    "train": {"games": 100, **TRAINING},
    "train-cut-off": {"games": 100, **TRAINING},
}


class Meter:
    """Counts the games that are played, in small tasks, and presses Ctrl-C at a limit."""

    def __init__(self):
        self.games, self.limit = 0, None
        tend, cut = Runner._tend, Job.cut

        def tending(runner):
            self.games = runner.games_played
            if self.limit and self.games >= self.limit:
                raise KeyboardInterrupt
            tend(runner)

        Runner._tend = tending
        Job.cut = lambda job, _, pace, fair, keep: cut(
            job, 37 * (job.pace or pace), pace, fair, keep
        )


def resumed(case, meter, **more):
    """What a copy of the run gives when it is resumed."""
    shutil.rmtree("copy", ignore_errors=True)
    shutil.copytree("run", "copy")
    meter.games = 0
    resume = function_for(case.split("-")[0])
    result = resume(out="copy", resume=True, **QUIET, **script_bots(case), **more)
    found = {"played": meter.games, "figures": observing.figures(result)}
    if Path("copy/games").exists():
        found["games"] = observing.digest_of_games("copy", players=3)
    return found | observing.stored("copy") | {"asked": more}


def record(case, meter):
    if case == "run-three-meek":
        shutil.copytree(
            Path(vm_sim.__file__).parents[1] / "tests/simulator/storage/format_1", "run"
        )
        vm_sim.report("run", charts=False)
    else:
        options = CASES[case] | QUIET | script_bots(case) | {"seed": 7}
        play = function_for(case.split("-")[0])
        if case.endswith("cut-off"):
            play(**options, out="whole")
            meter.limit = meter.games * 4 // 9
        with suppress(KeyboardInterrupt):
            play(**options, out="run")
        meter.limit = None
    games = json.loads(Path("run/run.json").read_text())["settings"]["games"]
    arms = observing.stored("run")["arms"]
    expected = {
        "python": platform.python_version_tuple()[:2],
        "libraries": {name: version(name) for name in ("optuna", "cmaes")},
        "replays": {
            arm: vm_sim.replay("run", game=5, arm=arm, **script_bots(case))
            for arm in (arms[0], arms[-1])
        },
        "resumed": resumed(case, meter),
        "extended": resumed(case, meter, games=games + games // 4),
    }
    if not case.endswith("cut-off"):
        expected["reported"] = observing.figures(vm_sim.report("run", charts=False, write=False))
    Path("expected.json").write_text(json.dumps(expected))
    with zipfile.ZipFile(HERE / "runs" / f"{case}.zip", "w", zipfile.ZIP_LZMA) as archive:
        for path in ["expected.json", *sorted(Path("run").rglob("*"))]:
            archive.write(path)


def surface():
    bots = vm_sim.list_bots().bot
    return {
        "names": vm_sim.__all__,
        "arguments": observing.arguments(),
        "flags": observing.flags(),
        "script": script.main(),
        "play": {bot: {"1": observing.digest_of_play(bot, f"play-{bot}")} for bot in bots},
    }


def main():
    meter = Meter()
    for case in CASES:
        if not (HERE / "runs" / f"{case}.zip").exists():
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                shutil.copytree(HERE / "bots", ".", dirs_exist_ok=True)
                record(case, meter)
                print(case, flush=True)
    if not (HERE / "surface.json").exists():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            (HERE / "surface.json").write_text(json.dumps(surface(), indent=1) + "\n")


if __name__ == "__main__":
    main()
