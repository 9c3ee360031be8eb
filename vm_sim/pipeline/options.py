"""How an option is declared: once, for the command line, Python and the stored settings."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vm_sim.pipeline.command import Request


def _as_given(given: object, _: "Request") -> object:
    return given


@dataclass(frozen=True)
class Option:
    """None, or an empty tuple, is "not given", and is never read."""

    # Checks what was typed or passed, and returns it spelt in one way only.
    read: Callable[[Any, "Request"], Any] = _as_given
    # Also stands for the option in a stored run that lacks it, so it must say what that run did.
    default: Any = None
    # If the option must be given, the message for when it is not. Resuming never needs it.
    required: str = ""
    # Where a value is too large to quote, the message for resuming with another one.
    changed: str = ""
    help: str = ""
    # What its value is called. With none it is a switch: --no-NAME, if its default is True.
    metavar: str = ""
    repeats: bool = False  # The command line then gives a tuple of texts.
    argument: bool = False  # whether it is typed by position, with no --name
    stored: bool = True  # False if it decides no result, or if the bots that it names are stored
    in_python: bool = True  # whether it is a keyword too


def option(metavar: str = "", help: str = "", **details: Any) -> Any:
    """A field of a command's options. `details` are those of `Option`."""
    declared = Option(metavar=metavar, help=help, **details)
    if declared.required:
        return field(kw_only=True, metadata={"option": declared})
    return field(default_factory=lambda: copy(declared.default), metadata={"option": declared})


def declared_in(options: type) -> dict[str, Option]:
    return {each.name: each.metadata["option"] for each in fields(options)}


def is_given(value: object) -> bool:
    return value is not None and not (isinstance(value, tuple) and not value)


BOTS_HELP = (
    "One bot for every seat, or one for each seat: NAME, NAME:PARAMETER=VALUE, FILE.py or "
    "FILE.toml. `vm-sim bots` lists the names."
)
EXPERT_HELP = "Leave the chances and advice out of a replay page: they need expert to learn."


@dataclass(frozen=True)
class SharedOptions:
    games: Any = option("N", "Games to play, such as 250000, 100k or 1e6.")
    bots: Any = option("A,B,...", f"{BOTS_HELP} Default: one competent bot in every seat.")
    players: Any = option("N", "Short for --set players=N.")
    fixed_seats: Any = option(help="Keep each bot in its seat, in the order given.")
    ages: Any = option("A,B,...", "Each player's age. Default: the order is drawn by lot.")
    dexterity: Any = option("A,B,...", "What each player's hit chance is multiplied by.")
    rules: Any = option("FILE", "A TOML file of rules; `vm-sim rules` prints one.")
    set: Any = option("KEY=VALUE", "Change a rule. It can be repeated.", repeats=True)
    seed: Any = option("N", "The same seed gives the same games. Default: drawn by lot.")
    workers: Any = option("N", "Threads to play on. Default: all usable cores.")
    cluster: Any = option("ADDRESS", "Play on a Dask scheduler, or on `local` processes.")
    decision_limit: Any = option(
        "SECONDS", "Stop a bot stuck for so long. Default: 60; 0 is never."
    )
    out: Any = option("DIR", "Where results go. Default: a new folder in vm-sim-out/.")
    resume: Any = option(help="Finish the run in --out, or extend it to more --games.")
    force: Any = option(help="Replace vm-sim's own files in --out.")
    keep_games: Any = option(help="Also store a row for each game, as Parquet.")
    charts: Any = option(help="Write tables only: no charts, and no page.", default=True)
    xlsx: Any = option(help="Also write tables.xlsx, with a sheet for each table.")
    json: Any = option(help="Print one JSON object, and nothing else.", in_python=False)


SHARED = declared_in(SharedOptions)
