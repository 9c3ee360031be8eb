"""A command is one new folder: the help, the command line, Python and a stored run all find it."""

import inspect
import json
import sys

import pytest
from click.testing import CliRunner

import vm_sim
from vm_sim import commands
from vm_sim.cli import vm_sim as command_line

DECLARATION = '''\
from dataclasses import dataclass

from simulator.records.record import Record
from vm_sim.pipeline.command import Experiment, Plan, option
from vm_sim.pipeline.lineup import users_lineup_arm


@dataclass(frozen=True)
class Options:
    times: int = option("N", "Play so many times --games.", parse=int, default=2)
    loud: bool = option(help="Shout.", default=False, stored=False)


@dataclass(frozen=True)
class Outcome:
    played: int


def plan(settings):
    games = settings.games * settings.options.times

    def play(runner):
        (played,) = runner.play([users_lineup_arm("all", settings.rules, settings)], games)
        return Record(settings, {"all": played}, Outcome(played.games))

    return Plan(games, play)


TRIAL = Experiment(
    name="trial",
    place=999,
    help="""How many games is that?

    Example:
      vm-sim trial
    """,
    options=Options,
    outcome=Outcome,
    plan=plan,
    default_games=4,
)


@TRIAL.function
def trial(**options):
    return TRIAL.run(options)
'''
REPORT = """\
from reports.contents import Report


def build(record):
    ending = "!" if record.settings.options.loud else "."
    return Report(record, "Trial", [f"{record.outcome.played} games{ending}"], [])
"""


@pytest.fixture(autouse=True)
def trial(tmp_path, monkeypatch):
    folder = tmp_path / "commands/trial"
    folder.mkdir(parents=True)
    (folder / "__init__.py").write_text(DECLARATION)
    (folder / "report.py").write_text(REPORT)
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(folder.parent)])
    yield
    for name in ("vm_sim.commands.trial", "vm_sim.commands.trial.report"):
        sys.modules.pop(name, None)


def typed(*words):
    done = CliRunner().invoke(command_line, list(map(str, words)), catch_exceptions=False)
    return done.stdout


def test_it_is_in_the_help_and_the_api():
    assert typed("--help").split()[-6:] == ["trial", "How", "many", "games", "is", "that?"]
    assert "Play so many times --games." in typed("trial", "--help")
    assert "trial" in vm_sim.__all__
    assert {"times", "loud", "seed"} <= set(inspect.signature(vm_sim.trial).parameters)
    with pytest.raises(vm_sim.InputError, match="Did you mean times"):
        vm_sim.trial(time=3)


def test_its_options_are_stored_unless_it_says_not(tmp_path):
    out = tmp_path / "out"
    first = vm_sim.trial(times="3", loud=True, bots="baseline", out=out, charts=False, workers=1)
    assert first.findings == ["12 games!"]
    assert json.loads((out / "run.json").read_text())["settings"]["options"] == {"times": 3}
    assert vm_sim.report(out, write=False).findings == ["12 games."]
    assert "24 games!" in typed("--resume", "--out", out, "--games", 8, "--no-charts", "--loud")
    with pytest.raises(vm_sim.InputError, match="--times was 3, and is now 2"):
        vm_sim.trial(times=2, out=out, resume=True)


def test_the_help_lists_just_the_commands_that_exist():
    assert set(commands.summaries()) == {each.name for each in commands.each_command()}
