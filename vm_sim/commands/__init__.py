"""A folder or a file for each command. They are found by looking here, so no list names them."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from pkgutil import iter_modules
from typing import Any

from simulator.basics.errors import InputError
from vm_sim.pipeline.command import Command, Experiment

# The names come from users and from stored files, so only these are ever imported.
MODULES = [module.name for module in iter_modules(__path__)]


def commands_in(module: str) -> list[Command]:
    found = vars(import_module(f"{__name__}.{module}")).values()
    return [each for each in found if isinstance(each, Command)]


def each_command(first: str = "") -> Iterator[Command]:
    """Imports them one by one, beginning with the module `first`."""
    for module in sorted(MODULES, key=lambda name: name != first):
        yield from commands_in(module)


def all_commands() -> list[Command]:
    """In the order of the help."""
    return sorted({each.name: each for each in each_command()}.values(), key=attrgetter("place"))


def experiment_called(key: str) -> Experiment[Any]:
    """The command of a stored run."""
    for command in each_command(first=key):
        if isinstance(command, Experiment) and command.key == key:
            return command
    if key in MODULES and find_spec(f"{__name__}.{key}.plan"):  # not yet ported
        return next(
            each
            for each in commands_in(f"{key}.plan")
            if isinstance(each, Experiment) and each.key == key
        )
    known = [each.key for each in all_commands() if isinstance(each, Experiment)]
    raise InputError(
        f"This version of vm-sim has no report for the command {key[:100]!r}, only for "
        f"{', '.join(known)}. If a newer version stored this run, upgrade vm-sim."
    )
