"""The command line. It imports little until it is ready for Ctrl-C, and then only one command."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import click

from simulator.basics.errors import did_you_mean
from simulator.basics.version import VERSION
from vm_sim.cli.process import run_as_process
from vm_sim.commands import each_command, experiment_called, summaries

if TYPE_CHECKING:
    from vm_sim.pipeline.command import Command

OWN_OPTIONS = ("--help", "-h", "--version")


class Commands(click.Group):
    """The commands of vm-sim itself, or the subcommands of `parent`."""

    def __init__(self, *args: Any, parent: "Command | None" = None, **details: Any) -> None:
        super().__init__(*args, **details)
        self._prefix = f"{parent.name} " if parent else ""
        self._subcommand = parent.subcommand if parent else ""

    def _summaries(self) -> dict[str, str]:
        return {
            name.split()[-1]: summary
            for name, summary in summaries().items()
            if name == self._prefix + name.split()[-1]
        }

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._summaries())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        from vm_sim.cli.building import click_command

        for command in each_command(first=cmd_name):
            if command.name == self._prefix + cmd_name:
                return click_command(command)
        return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if command := self.get_command(ctx, args[0]):
            return args[0], command, args[1:]
        suggestion = did_you_mean(args[0], self.list_commands(ctx))
        if not self._subcommand or (suggestion and len(args) > 1):
            ctx.fail(f"No such command {args[0]!r}.{suggestion}")
        return self._subcommand, self.get_command(ctx, self._subcommand), args

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(self._summaries().items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not self._prefix and args and args[0].startswith("-") and args[0] not in OWN_OPTIONS:
            args = [*_implied_command(args), *args]
        return super().parse_args(ctx, args)


def _implied_command(args: Sequence[str]) -> list[str]:
    """`run`, unless a stored run of another command is being resumed."""
    words = [word for arg in args for word in (arg.split("=", 1) if arg[:2] == "--" else [arg])]
    if "--resume" not in words or "--out" not in words[:-1]:
        return ["run"]
    from simulator.storage.folder import Folder

    stored = Folder(words[words.index("--out") + 1]).settings().command
    return experiment_called(stored).name.split()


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
