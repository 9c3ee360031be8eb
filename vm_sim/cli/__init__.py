"""The command line. Each command is `command` in a module of its name, imported on demand."""

from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from simulator.basics.errors import did_you_mean
from simulator.basics.version import VERSION
from vm_sim.cli.process import run_as_process

COMMANDS = {
    "run": "Who wins, how long does it take, where does the money go?",
    "rules": "What rules are in force, and which are assumed?",
    "replay": "What happened in that game?",
    "play": "Let me play these rules against the bots.",
    "events": "Give me everything that happened, for a question of my own.",
    "bots": "Which bots exist? Start, check or train your own.",
    "compare": "Which strategy is better, and how sure is that?",
    "audit": "Is the game balanced? Every check in one report.",
    "diff": "What does this rule change do?",
    "sweep": "How does the game move along one or two rules?",
    "sensitivity": "Which rules matter most?",
    "readings": "Which findings survive if our assumptions are wrong?",
    "tune": "Which rules give the game that I want?",
    "editions": "Which edition is best, and what do I send the publisher?",
    "playtests": "Do the simulated games resemble the ones that I have played?",
    "report": "Rebuild the tables, charts and page of a stored run.",
}
# The words that resume a stored command, where they are not just its name.
TYPED_AS = {"check": ["bots", "check"], "train": ["bots", "train"], "learn": ["bots", "learn"]}
OWN_OPTIONS = ("--help", "-h", "--version")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"No such command {cmd_name!r}.{did_you_mean(cmd_name, COMMANDS)}")
        from vm_sim.cli.building import click_command
        from vm_sim.commands import MODULES, commands_in

        for each in commands_in(cmd_name) if cmd_name in MODULES else ():
            if each.name == cmd_name and each.help:
                return click_command(each)
        is_here = cmd_name in ("rules", "play", "bots", "report")
        home = f"{__name__}.{cmd_name}" if is_here else f"vm_sim.commands.{cmd_name}.cli"
        command: click.Command = import_module(home).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0].startswith("-") and args[0] not in OWN_OPTIONS:
            args = [*_implied_command(args), *args]
        return super().parse_args(ctx, args)


def _implied_command(args: Sequence[str]) -> list[str]:
    """`run`, unless a stored run of another command is being resumed."""
    words = [word for arg in args for word in (arg.split("=", 1) if arg[:2] == "--" else [arg])]
    if "--resume" not in words or "--out" not in words[:-1]:
        return ["run"]
    from simulator.storage.folder import Folder

    stored = Folder(words[words.index("--out") + 1]).settings().command
    return TYPED_AS.get(stored, [stored])


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="vm-sim %(version)s")
def vm_sim() -> None:
    """Plays One Piece: En route pour Grand Line, bot against bot, to answer a designer's
    questions. Options with no command go to `run`.

    \b
    Examples:
      vm-sim --games 100000
      vm-sim audit --rules my-box.toml
      vm-sim run --help
    """


def main(args: Sequence[str] | None = None) -> NoReturn:
    run_as_process(lambda: vm_sim.main(args, "vm-sim", standalone_mode=False))
