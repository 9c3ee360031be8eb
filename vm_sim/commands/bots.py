"""`bots`, `bots show` and `bots new`: which bots exist, and a start on your own."""

import logging
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reports.wording.words import command_line
from simulator.basics.user_files import shown_path
from simulator.basics.values import printable
from simulator.records.arms import Entrant, Parameter
from strategies.builtin import BUILTINS
from strategies.loading.bot_files import starter_text
from strategies.loading.entrants import builtin, class_of, description_of
from strategies.loading.fields import parameters_of
from strategies.loading.search_space import usual_range
from vm_sim.pipeline.command import Command
from vm_sim.pipeline.lineup import GivenBot, load_bot
from vm_sim.pipeline.new_files import free_path, write_new
from vm_sim.pipeline.options import Given, option, parse_options
from vm_sim.pipeline.terminal import emit, output_reserved

if TYPE_CHECKING:
    from pandas import DataFrame

LONGEST_LINE = 300
NARROWEST_TEXT = 20


@dataclass(frozen=True)
class ShowOptions:
    bot: str = option("BOT", argument=True, required="Name a bot, as in `vm-sim bots raider`.")


@dataclass(frozen=True)
class NewOptions:
    file: str = option(
        "FILE", argument=True, required="Name a new file, as in `vm-sim bots new mine.py`."
    )


def _list(_: Given) -> None:
    emit(_columns(_descriptions()))
    emit("\nA bot's parameters: vm-sim bots NAME\nA bot of your own:  vm-sim bots new FILE")


def _show(given: Given) -> None:
    with output_reserved():
        loaded = load_bot(parse_options(ShowOptions, given).bot)
    rows = [
        (name, str(value).lower(), "" if isinstance(value, bool) else f"{low:g} to {high:g}", about)
        for name, value, low, high, about in _parameter_rows(loaded)
    ]
    emit(_columns([(": ".join(filter(None, [loaded.name, description_of(loaded)])),)]) + "\n\n")
    headings = ("parameter", "value", "range", "meaning")
    emit(_columns([headings, *rows]) if rows else "No parameters.")


def _new(given: Given) -> None:
    path = new_bot(parse_options(NewOptions, given).file)
    emit(f"Wrote {shown_path(path)}. Edit it, then try it:")
    emit(printable(command_line("bots", "check", path), LONGEST_LINE))


BOTS = Command(
    name="bots",
    place=50,
    summary="Which bots exist? Start, check or train your own.",
    help="""List the built-in bots, or show one. Start, check or train your own.

    Examples:
      vm-sim bots
      vm-sim bots raider
      vm-sim bots new mine.py
    """,
    subcommand="show",
    main=_list,
)
SHOW = Command(
    name="bots show",
    place=51,
    help="""Show a bot's parameters, with their ranges and meanings.

    Example:
      vm-sim bots show raider
    """,
    options=ShowOptions,
    main=_show,
)
NEW = Command(
    name="bots new",
    place=52,
    help="""Write a working, commented bot: FILE.py, or FILE.toml for no code.

    Example:
      vm-sim bots new mine.toml
    """,
    options=NewOptions,
    main=_new,
)


@BOTS.function
def list_bots(bot: GivenBot | None = None) -> "DataFrame":
    """The built-in bots and their descriptions; or one bot's parameters, ranges and meanings."""
    from pandas import DataFrame

    if bot is None:
        return DataFrame(_descriptions(), columns=["bot", "description"])
    columns = ["parameter", "value", "least", "most", "meaning"]
    return DataFrame(_parameter_rows(load_bot(bot)), columns=columns)


@NEW.function
def new_bot(file: str | PathLike[str]) -> Path:
    """Write a working, commented bot to a new .py or .toml file, and give its path."""
    path = free_path(file, [".py", ".toml"])
    write_new(path, starter_text(path))
    return path


def save_option(about: str) -> Any:
    """The --save of `bots train` and `bots learn`."""
    return option("FILE", about, parse=lambda given: free_path(given, [".toml"]), stored=False)


def save_bot(path: Path, text: str) -> None:
    write_new(path, text)
    logging.getLogger("vm_sim").info(f"Saved the bot as {shown_path(path)}.")


def _descriptions() -> list[tuple[str, str]]:
    return [(name, description_of(builtin(name))) for name in BUILTINS]


def _parameter_rows(bot: Entrant) -> Iterator[tuple[str, Parameter, float, float, str]]:
    """Each one's name and value, the range that training searches, and its meaning."""
    for field in parameters_of(class_of(bot)):
        value = bot.parameters[field.name]
        yield field.name, value, *usual_range(field, value), getattr(field.between, "about", "")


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
