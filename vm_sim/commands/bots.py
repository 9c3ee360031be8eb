"""`bots` and `bots new`: which bots exist, and a start on your own."""

import inspect
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from simulator.records.arms import Entrant, Parameter
from strategies.builtin import BUILTINS
from strategies.loading.bot_files import starter_text
from strategies.loading.entrants import builtin, class_of
from strategies.loading.fields import parameters_of
from strategies.loading.search_space import usual_range
from vm_sim.pipeline.lineup import GivenBot, load_bot
from vm_sim.pipeline.new_files import free_path, write_new

if TYPE_CHECKING:
    from pandas import DataFrame


class ParameterRow(NamedTuple):
    parameter: str
    value: Parameter
    least: float  # of the range that training searches
    most: float
    meaning: str


def list_bots(bot: GivenBot | None = None) -> "DataFrame":
    """The built-in bots and their descriptions; or one bot's parameters, ranges and meanings."""
    from pandas import DataFrame

    if bot is None:
        return DataFrame(list(descriptions().items()), columns=["bot", "description"])
    return DataFrame(parameter_rows(load_bot(bot)), columns=list(ParameterRow._fields))


def new_bot(file: str | PathLike[str]) -> Path:
    """Write a working, commented bot to a new .py or .toml file, and give its path."""
    path = free_path(file, [".py", ".toml"])
    write_new(path, starter_text(path))
    return path


def descriptions() -> dict[str, str]:
    return {name: description_of(builtin(name)) for name in BUILTINS}


def description_of(bot: Entrant) -> str:
    return inspect.cleandoc(class_of(bot).__doc__ or "").partition("\n")[0]


def parameter_rows(bot: Entrant) -> list[ParameterRow]:
    return [
        ParameterRow(field.name, value, *usual_range(field, value), about)
        for field in parameters_of(class_of(bot))
        for value, about in [(bot.parameters[field.name], getattr(field.between, "about", ""))]
    ]
