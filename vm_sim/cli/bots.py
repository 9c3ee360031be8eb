"""`vm-sim bots`, and its own commands."""

import shutil
import textwrap
from collections.abc import Sequence

import click

from simulator.basics.errors import did_you_mean
from simulator.basics.values import printable
from vm_sim.cli.process import emit, output_reserved
from vm_sim.cli.shared import Explaining

LONGEST_LINE = 300
NARROWEST_TEXT = 20


class BotCommands(click.Group):
    """`bots NAME` stands for `bots show NAME`."""

    command_class = Explaining

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self.list_commands(ctx)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        from vm_sim.cli.building import click_command
        from vm_sim.commands import all_commands

        for name, each in all_commands().items():
            if name.startswith("bots "):
                self.add_command(click_command(each))
        return super().list_commands(ctx)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in self.commands:
            return super().resolve_command(ctx, args)
        if suggestion := did_you_mean(args[0], self.commands) * (len(args) > 1):
            ctx.fail(f"No such command {args[0]!r}.{suggestion}")
        return super().resolve_command(ctx, ["show", *args])


@click.group(cls=BotCommands, invoke_without_command=True, subcommand_metavar="[BOT | COMMAND]")
@click.pass_context
def command(ctx: click.Context) -> None:
    """List the built-in bots, or show one. Start, check or train your own.

    \b
    Examples:
      vm-sim bots
      vm-sim bots raider
      vm-sim bots new mine.py
    """
    if ctx.invoked_subcommand is None:
        from vm_sim.commands.bots import descriptions

        emit(_columns(list(descriptions().items())))
        emit("\nA bot's parameters: vm-sim bots NAME\nA bot of your own:  vm-sim bots new FILE")


@command.command("show")
@click.argument("bot")
def show_bot(bot: str) -> None:
    """Show a bot's parameters, with their ranges and meanings.

    \b
    Example:
      vm-sim bots show raider
    """
    from vm_sim.commands.bots import description_of, parameter_rows
    from vm_sim.pipeline.lineup import load_bot

    with output_reserved():
        loaded = load_bot(bot)
    rows = [
        (
            row.parameter,
            str(row.value).lower(),
            "" if isinstance(row.value, bool) else f"{row.least:g} to {row.most:g}",
            row.meaning,
        )
        for row in parameter_rows(loaded)
    ]
    emit(_columns([(": ".join(filter(None, [loaded.name, description_of(loaded)])),)]) + "\n\n")
    emit(
        _columns([("parameter", "value", "range", "meaning"), *rows]) if rows else "No parameters."
    )


@command.command()
@click.argument("file")
def new(file: str) -> None:
    """Write a working, commented bot: FILE.py, or FILE.toml for no code.

    \b
    Example:
      vm-sim bots new mine.toml
    """
    from simulator.basics.user_files import shown_path
    from vm_sim.commands.bots import new_bot
    from vm_sim.pipeline.advice import check_command

    path = new_bot(file)
    emit(f"Wrote {shown_path(path)}. Edit it, then try it:")
    emit(printable(check_command(path), LONGEST_LINE))


def _columns(rows: Sequence[Sequence[str]]) -> str:
    """Only the last column wraps."""
    cells = [[printable(cell, LONGEST_LINE) for cell in row] for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)][:-1]
    room = max(shutil.get_terminal_size().columns - sum(widths), NARROWEST_TEXT)
    lines = (
        "".join(map(str.ljust, row, widths))
        + ("\n" + " " * sum(widths)).join(textwrap.wrap(row[-1], room))
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)
