"""A folder or a file for each command. They are found by looking here, so no list names them."""

import ast
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from simulator.basics.errors import InputError

if TYPE_CHECKING:
    from reports.contents import Report
    from simulator.records.record import Record
    from vm_sim.pipeline.command import Command, Experiment


def each_command(first: str = "") -> Iterator["Command"]:
    """Imports them one by one, beginning with the module `first`."""
    from vm_sim.pipeline.command import Command

    # `first` comes from a user or a stored file, so only what is found here is ever imported.
    for module in sorted(iter_modules(__path__), key=lambda each: each.name != first):
        found = vars(import_module(f"{__name__}.{module.name}")).values()
        yield from [each for each in found if isinstance(each, Command)]


def summaries() -> dict[str, str]:
    """Each command's line in the help, in order, by its name.

    They are read from the source, as importing every command takes ten times as long.
    """
    rows, patterns = [], ("*.py", "*/__init__.py")
    for file in (file for here in __path__ for each in patterns for file in Path(here).glob(each)):
        for statement in ast.parse(file.read_bytes()).body:
            keywords = getattr(getattr(statement, "value", None), "keywords", [])
            values = {each.arg: _first_constant(each.value) for each in keywords}
            if values.keys() >= {"name", "place", "help"}:
                summary = values.get("summary") or values["help"].partition("\n\n")[0]
                rows.append((values["place"], values["name"], " ".join(summary.split())))
    return {name: summary for _, name, summary in sorted(rows)}


def _first_constant(value: ast.expr) -> Any:
    """A literal, or the start of an f-string."""
    return next((each.value for each in ast.walk(value) if isinstance(each, ast.Constant)), None)


def experiment_called(key: str) -> "Experiment[Any]":
    """The command of a stored run."""
    from vm_sim.pipeline.command import Experiment

    known = set()
    for command in each_command(first=key):
        if isinstance(command, Experiment):
            if command.key == key:
                return command
            known.add(command.key)
    raise InputError(
        f"This version of vm-sim has no report for the command {key[:100]!r}, only for "
        f"{', '.join(sorted(known))}. If a newer version stored this run, upgrade vm-sim."
    )


def build_report(record: "Record") -> "Report":
    return experiment_called(record.settings.command).report(record)
