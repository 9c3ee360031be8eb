"""What is noted of a run or of a release: by record.py then, and by the tests now."""

import hashlib
import inspect
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pandas as pd

import vm_sim
from vm_sim.cli import vm_sim as command_line

HERE = Path(__file__).parent
FUNCTIONS = {"run": "simulate", "check": "check_bot", "train": "train_bot", "learn": "learn_bot"}
HOLDINGS = ("berrys", "meat", "cards", "crew_in_hand", "crew_aboard", "launcher")


class Trusting(vm_sim.Bot):
    share: float = 0.5

    def mirror(self, view):
        return vm_sim.random_fraction(self.luck) > self.share


def function_for(command):
    return getattr(vm_sim, FUNCTIONS.get(command, command))


def script_bots(case):
    """A script's class is not stored, so it must be given each time."""
    return {"bots": [Trusting, "baseline"]} if case == "run-script-class" else {}


def figures(result):
    content = json.loads(result.to_json())
    names = ("command", "seed", "games", "unfinished", "verdicts", "changed", "replays", "tables")
    return {name: content[name] for name in names}


def stored(folder):
    """A run's arms, and the keys under which their tallies lie."""
    with closing(sqlite3.connect(Path(folder, "tallies.sqlite"))) as database:
        queries = {"arms": "SELECT name FROM arms", "keys": "SELECT DISTINCT key FROM progress"}
        return {
            name: sorted(value for (value,) in database.execute(query))
            for name, query in queries.items()
        }


def digest_of_games(folder, players):
    rows = pd.read_parquet(Path(folder, "games"))
    rows = rows.sort_values([name for name in ("arm", "game") if name in rows])
    held = [f"seat{seat + 1}_{name}" for seat in range(players) for name in HOLDINGS]
    numbers = rows[["game", "winner_seat", "turns", *held]].astype(float).fillna(0).astype(int)
    return hashlib.sha256(json.dumps(numbers.values.tolist()).encode()).hexdigest()[:16]


def digest_of_play(bot, folder):
    """Of how 360 games end. One other choice in any of them all but surely changes it."""
    vary = ["ending=launch,launch-together,collect", "readings.forfeit=loser,kuro"]
    vm_sim.sweep(
        vary, bots=bot, games=60, seed=1, metric="turns", keep_games=True, out=folder, charts=False
    )
    return digest_of_games(folder, players=4)


def arguments():
    """Each public function's arguments: those that go by position too, then the others."""
    found = {}
    for name in vm_sim.__all__:
        if inspect.isfunction(function := getattr(vm_sim, name)):
            all_ = inspect.signature(function).parameters.values()
            found[name] = {
                "positional": [p.name for p in all_ if p.kind is p.POSITIONAL_OR_KEYWORD],
                "named": [p.name for p in all_ if p.kind is p.KEYWORD_ONLY],
            }
    return found


def flags(command=command_line, words="vm-sim"):
    context = click.Context(command)
    found = {words: [flag for each in command.params for flag in each.opts if flag[0] == "-"]}
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            found |= flags(command.get_command(context, name), f"{words} {name}")
    return found
