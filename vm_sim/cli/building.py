"""Makes click's command from a command's declaration."""

import atexit
import gc
import inspect
import re
from typing import Any

import click

from vm_sim.cli import Commands
from vm_sim.cli.process import DONE, FAILED
from vm_sim.commands import summaries
from vm_sim.pipeline.command import Command, Experiment, Given
from vm_sim.pipeline.options import Option
from vm_sim.pipeline.result import record_of, show
from vm_sim.pipeline.terminal import output_reserved


class Explaining(click.Command):
    """Says what to do about a stray word, where click only lists it."""

    allow_extra_args = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        strays = super().parse_args(ctx, args)
        if strays and strays[0] in summaries():
            ctx.fail(f"A command comes before its options. Start with: vm-sim {strays[0]}")
        if strays:
            ctx.fail(
                f"{strays[0]!r} belongs to no option. Put each value after its option, as in "
                "--rules FILE or --out DIR, and in quotes if it has spaces."
            )
        return strays


def _once(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    if values and values[0].startswith("--"):  # Or `--out --force` would name a folder.
        raise click.UsageError(f"{option.opts[0]} needs a value, before {values[0]!r}.", ctx)
    if len(set(values)) > 1:
        raise click.UsageError(f"{option.opts[0]} is given more than once. Keep only one.", ctx)
    return values[0] if values else None


def click_command(command: Command) -> click.Command:
    options = command.all_options

    def callback(**typed: Any) -> int:
        given = {name: typed[name] for name in options}
        if isinstance(command, Experiment):
            return _run(command, given)
        if command.main is None:
            command.functions[0](**given)
        elif click.get_current_context().invoked_subcommand is None:
            command.main(given)
        return DONE

    # The mark keeps click from wrapping the examples into a paragraph.
    help = re.sub(r"(?m)^(?=Examples?:)", "\b\n", inspect.cleandoc(command.help))
    if command.subcommand:
        return Commands(
            command.key,
            callback=callback,
            help=help,
            invoke_without_command=True,
            subcommand_metavar="[BOT | COMMAND]",
            parent=command,
        )
    hidden = {*command.hidden, *command.refused}
    parameters = [_parameter(name, option, name in hidden) for name, option in options.items()]
    return Explaining(command.key, callback=callback, params=parameters, help=help)


def _parameter(name: str, option: Option, hidden: bool) -> click.Parameter:
    if option.argument:
        count = -1 if option.repeats else 1
        return click.Argument([name], required=False, nargs=count, metavar=option.metavar)
    details: dict[str, Any] = {"help": option.help, "hidden": hidden}
    if option.metavar:
        details |= {"metavar": option.metavar, "multiple": True}
        return click.Option(
            [option.flag(name)], callback=None if option.repeats else _once, **details
        )
    is_on = option.default is True
    return click.Option(
        [option.flag(name), name],
        is_flag=True,
        callback=lambda _, __, is_typed: (not is_on) if is_typed else None,
        **details,
    )


def _run(experiment: Experiment[Any], given: Given) -> int:
    with output_reserved():
        result = experiment.run(given, is_typed=True)
    show(result, bool(given["json"]))
    settings = record_of(result).settings
    if all(bot.origin == "builtin" for bot in settings.bots):
        # Skip the search for garbage at exit, which takes half a second. Not after a user's code
        # has run, as that may have left a file to be closed.
        atexit.register(gc.freeze)
    return FAILED if experiment.fails and experiment.fails(result, settings.options) else DONE
