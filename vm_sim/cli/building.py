"""Makes click's command from a command's declaration."""

import inspect
import re
from typing import Any

import click

from vm_sim.cli.process import DONE, FAILED, exit_quickly, output_reserved
from vm_sim.cli.shared import Explaining, _once, show
from vm_sim.pipeline.command import Command, Experiment, Given
from vm_sim.pipeline.options import Option
from vm_sim.pipeline.result import record_of
from vm_sim.pipeline.steps import run_experiment


def click_command(command: Command) -> click.Command:
    options = command.all_options

    def callback(**typed: Any) -> int:
        given = {name: typed[name] for name in options}
        if isinstance(command, Experiment):
            return _run(command, given)
        assert command.main
        command.main(given)
        return DONE

    hidden = {*command.hidden, *command.refused}
    return Explaining(
        command.key,
        callback=callback,
        params=[_parameter(name, option, name in hidden) for name, option in options.items()],
        # The mark keeps click from wrapping the examples into a paragraph.
        help=re.sub(r"(?m)^(?=Examples?:)", "\b\n", inspect.cleandoc(command.help)),
        short_help=command.summary or None,
    )


def _parameter(name: str, option: Option, hidden: bool) -> click.Parameter:
    if option.argument:
        count = -1 if option.repeats else 1
        return click.Argument([name], required=False, nargs=count, metavar=option.metavar)
    dashed = name.replace("_", "-")
    details: dict[str, Any] = {"help": option.help, "hidden": hidden}
    if option.metavar:
        details |= {"metavar": option.metavar, "multiple": True}
        return click.Option([f"--{dashed}"], callback=None if option.repeats else _once, **details)
    is_on = option.default is True
    return click.Option(
        [f"--no-{dashed}" if is_on else f"--{dashed}", name],
        is_flag=True,
        callback=lambda _, __, is_typed: (not is_on) if is_typed else None,
        **details,
    )


def _run(experiment: Experiment[Any], given: Given) -> int:
    with output_reserved():
        result = run_experiment(experiment, given, always_store=True)
    show(result, bool(given["json"]))
    settings = record_of(result).settings
    if all(bot.origin == "builtin" for bot in settings.bots):
        exit_quickly()
    return FAILED if experiment.fails and experiment.fails(result, settings.options) else DONE
