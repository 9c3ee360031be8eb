"""Wrote runs/, surface.json and files/master.toml, with release 753c1d0. See ../README.md."""

import json
import os
import shutil
import sys
import tempfile
import time
import zipfile
from contextlib import chdir, suppress
from importlib.metadata import version
from pathlib import Path

import vm_sim
from simulator.running.runner import Job, Runner
from tests.released import observing
from tests.released.format_2 import script
from tests.released.format_2.observing import EDITIONS, FILES, HERE, digest_of_play, members

QUIET = {"workers": 1, "charts": False}
VERSIONS = {"expert": 2}  # The other built-in bots were at version 1.
PEOPLE = {"ages": [7, 9, 40], "dexterity": [0.6, 0.8, 1], "players": 3}
STYLES = "raider,allrounder,child,champion"
# Each case's options. It is named after its command, and is recorded whole and cut off.
CASES = {
    "run-edition": {"games": 200, "rules": "tribute.toml", "bots": STYLES, "keep_games": True},
    "run-people": {"games": 200, "rules": "fair-winds.toml", **PEOPLE},
    "run-saved-net": {"games": 100, "bots": "master.toml,baseline"},
    "diff-early-stopped": {
        "change": "start_launcher=true",
        "set": "crew.to_win=1",
        "bots": "baseline",
    },
    "diff-second-opinions": {"games": 100, "against": "short-voyage.toml"},
    "audit-second-opinions": {"games": 60, "players": 3},
    "editions": {"games": 100, "files": ["short-voyage.toml", "tribute.toml"]},
    "playtests": {"games": 100, "file": "playtests.csv"},
    "learn": {"games": 40, "effort": 0.02, "set": "prices.card=2"},
    "tune": {"games": 20, "target": "turns=40..90", "vary": ["launch.chance", "start_berrys"]},
}
EXTENDED = ("run-edition", "run-people", "run-saved-net", "diff-second-opinions", "playtests")


class Meter:
    """Counts the games that are played, and presses Ctrl-C at a limit."""

    def __init__(self):
        self.games, self.limit = 0, None
        tend, cut = Runner._tend, Job.cut

        def tending(runner):
            self.games = runner.games_played
            if self.limit and self.games >= self.limit:
                raise KeyboardInterrupt
            tend(runner)

        def cutting(job, seconds, pace, *rest):
            return cut(job, 37 * (job.pace or pace) if self.limit else seconds, pace, *rest)

        Runner._tend, Job.cut = tending, cutting


def resumed(play, meter, **more):
    """What a copy of the run gives when it is resumed."""
    shutil.rmtree("copy", ignore_errors=True)
    shutil.copytree("run", "copy")
    meter.games = 0
    result = play(out="copy", resume=True, **QUIET, **more)
    found = {"played": meter.games, "figures": observing.figures(result), "asked": more}
    if Path("copy/games").exists():
        found["games"] = observing.digest_of_games("copy", players=3)
    return found | observing.stored("copy")


def archive(name, expected):
    Path("expected.json").write_text(json.dumps(expected | {"optuna": version("optuna")}))
    with zipfile.ZipFile(HERE / "runs" / f"{name}.zip", "w", zipfile.ZIP_LZMA) as file:
        for path in ["expected.json", *sorted(Path("run").rglob("*"))]:
            file.write(path)
    shutil.rmtree("run")


def record(case, meter):
    play, options = observing.function_for(case.split("-")[0]), CASES[case]
    play(**options, **QUIET, seed=7, out="run")
    played, arms = meter.games, observing.stored("run")["arms"]
    expected = {
        "options": options,
        "reported": observing.figures(vm_sim.report("run", charts=False, write=False)),
        "replays": {arm: vm_sim.replay("run", game=5, arm=arm) for arm in (arms[0], arms[-1])},
        "resumed": resumed(play, meter),
    }
    if case in EXTENDED:
        expected["extended"] = resumed(play, meter, games=options["games"] * 5 // 4)
    archive(case, expected)

    meter.limit = played * 2 // 3
    with suppress(KeyboardInterrupt):
        play(**options, **QUIET, seed=7, out="run")
    meter.limit = None
    archive(f"{case}-cut-off", {"resumed": resumed(play, meter)})
    return played


def surface():
    bots = {bot: bot for bot in vm_sim.list_bots().bot} | {"master.toml": "expert"}
    return {
        "names": vm_sim.__all__,
        "arguments": observing.arguments(),
        "flags": observing.flags(),
        "members": members(),
        "script": script.main(),
        "play": {
            bot: {VERSIONS.get(kind, 1): digest_of_play(bot, f"play-{bot}")}
            for bot, kind in bots.items()
        },
        "editions": {name: digest_of_play("baseline", f"play-{name}", name) for name in EDITIONS},
    }


def main(names):
    os.environ["VM_SIM_EXPERT_EFFORT"] = "0.01"  # as in the tests
    meter = Meter()
    if not (FILES / "master.toml").exists():
        vm_sim.learn_bot(effort=0.02, games=20, seed=1, save=FILES / "master.toml", **QUIET)
    for name in names:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            shutil.copytree(FILES, ".", dirs_exist_ok=True)
            began = time.process_time()
            if name == "surface" and not (HERE / "surface.json").exists():
                (HERE / "surface.json").write_text(json.dumps(surface(), indent=1) + "\n")
            elif name in CASES and not (HERE / "runs" / f"{name}-cut-off.zip").exists():
                print(name, record(name, meter), "games", end=" ")
            print(f"{time.process_time() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [*CASES, "surface"])
