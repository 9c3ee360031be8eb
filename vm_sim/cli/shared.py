"""The options that commands share, and how a command that plays games is carried out."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from vm_sim.cli.building import Explaining as Explaining
from vm_sim.cli.building import _once
from vm_sim.cli.process import exit_quickly
from vm_sim.pipeline.result import show
from vm_sim.pipeline.terminal import output_reserved

if TYPE_CHECKING:
    from vm_sim.pipeline.command import Experiment
    from vm_sim.pipeline.result import Result
    from vm_sim.pipeline.shared import Shared

Command = TypeVar("Command", bound=Callable[..., Any])


def single(name: str, metavar: str, help: str) -> Callable[[Command], Command]:
    """An option with one value, as text, or None. Left to itself, click drops all but the last."""
    return click.option(name, metavar=metavar, help=help, multiple=True, callback=_once)


def _switch(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, is_flag=True, default=None, help=help)


OPTIONS: dict[str, Callable[[Any], Any]] = {
    "players": single("--players", "N", "Short for --set players=N."),
    "fixed_seats": _switch("--fixed-seats", "Keep each bot in its seat, in the order given."),
    "ages": single("--ages", "A,B,...", "Each player's age. Default: the order is drawn by lot."),
    "dexterity": single(
        "--dexterity", "A,B,...", "What each player's hit chance is multiplied by."
    ),
    "rules": single("--rules", "FILE", "A TOML file of rules; `vm-sim rules` prints one."),
    "set": click.option(
        "--set", metavar="KEY=VALUE", multiple=True, help="Change a rule. It can be repeated."
    ),
    "seed": single("--seed", "N", "The same seed gives the same games. Default: drawn by lot."),
    "workers": single("--workers", "N", "Threads to play on. Default: all usable cores."),
    "cluster": single("--cluster", "ADDRESS", "Play on a Dask scheduler, or on `local` processes."),
    "decision_limit": single(
        "--decision-limit", "SECONDS", "Stop a bot stuck for so long. Default: 60; 0 is never."
    ),
    "out": single("--out", "DIR", "Where results go. Default: a new folder in vm-sim-out/."),
    "resume": _switch("--resume", "Finish the run in --out, or extend it to more --games."),
    "force": _switch("--force", "Replace vm-sim's own files in --out."),
    "keep_games": _switch("--keep-games", "Also store a row for each game, as Parquet."),
    "no_charts": _switch("--no-charts", "Write tables only: no charts, and no page."),
    "xlsx": _switch("--xlsx", "Also write tables.xlsx, with a sheet for each table."),
    "json": _switch("--json", "Print one JSON object, and nothing else."),
}
NO_EXPERT = _switch(
    "--no-expert", "Leave the chances and advice out of a replay page: they need expert to learn."
)
BOTS_HELP = (
    "One bot for every seat, or one for each seat: NAME, NAME:PARAMETER=VALUE, FILE.py or "
    "FILE.toml. `vm-sim bots` lists the names."
)


def with_options(*names: str) -> Callable[[Command], Command]:
    """Adds some of OPTIONS to a command."""

    def add(command: Command) -> Command:
        for name in reversed(names):
            command = OPTIONS[name](command)
        return command

    return add


def shared_options(
    games: str, bots: str | None, without: tuple[str, ...] = ()
) -> Callable[[Command], Command]:
    """Adds every shared option. `games` and `bots` are their help; with None there is no --bots."""

    def add(command: Command) -> Command:
        command = with_options(*(name for name in OPTIONS if name not in without))(command)
        if bots is not None:
            command = single("--bots", "A,B,...", bots)(command)
        return single("--games", "N", games)(command)

    return add


def shared_in(options: dict[str, Any]) -> "Shared":
    """The command line's shared options, as the API spells them."""
    shared = {name: value for name, value in options.items() if name not in ("json", "no_charts")}
    return cast("Shared", shared | {"charts": not options.get("no_charts")})


def carry_out(experiment: "Experiment[Any]", options: dict[str, Any], **more: Any) -> "Result":
    """Conduct the experiment and print its result. `options` holds its own and the shared ones."""
    from vm_sim.pipeline.result import record_of
    from vm_sim.pipeline.steps import run_experiment

    own = {name: value for name, value in options.items() if name in experiment.own}
    rest = {name: value for name, value in options.items() if name not in own}
    with output_reserved():
        result = run_experiment(experiment, shared_in(rest), own, always_store=True, **more)
    show(result, bool(options["json"]))
    if all(bot.origin == "builtin" for bot in record_of(result).settings.bots):
        exit_quickly()
    return result
