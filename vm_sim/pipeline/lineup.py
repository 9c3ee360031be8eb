"""Turns what a user gives as bots into entrants, each under a name of its own."""

import os
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from itertools import count
from pathlib import Path

from simulator.basics.errors import InputError
from simulator.basics.values import shown
from simulator.records.arms import MAX_ENTRANTS, Entrant
from strategies.bot import Bot
from strategies.loading.bot_files import from_toml_file
from strategies.loading.entrants import (
    builtin,
    from_class,
    from_instance,
    from_python_file,
    with_parameters,
)
from vm_sim.pipeline.parsing import parse_bot, split_bots

GivenBot = str | os.PathLike[str] | Bot | type[Bot]


def load_bots(
    bots: GivenBot | Iterable[GivenBot], repeats_apart: bool = False
) -> tuple[Entrant, ...]:
    """One entrant for each bot given. A repeat is the same entrant, unless kept apart."""
    given = listed_bots(bots)
    if not 1 <= len(given) <= MAX_ENTRANTS:
        raise InputError(f"Give from 1 to {MAX_ENTRANTS} bots, not {len(given)}.")
    loaded = [load_bot(bot) for bot in given]
    return named_apart(loaded, repeats_apart)


def listed_bots(bots: GivenBot | Iterable[GivenBot]) -> list[GivenBot]:
    if isinstance(bots, str):
        return [*split_bots(bots)]
    # A set's order changes from one process to the next, and a dict's values would be dropped.
    if isinstance(bots, Set | Mapping):
        raise InputError(f"Give the bots as a list, in order, not as a {type(bots).__name__}.")
    return [*bots] if isinstance(bots, Iterable) else [bots]


def named_apart(bots: Iterable[Entrant], repeats_apart: bool = False) -> tuple[Entrant, ...]:
    """The bots, with " #2" and so on after a name that another bot already has."""
    bots = list(bots)
    taken = {bot.name for bot in bots}
    named: list[Entrant] = []
    for place, bot in enumerate(bots):
        if bot in bots[:place] and not repeats_apart:
            bot = named[bots.index(bot)]
        elif any(bot.name == earlier.name for earlier in named):
            names = (f"{bot.name} #{number}" for number in count(2))
            bot = replace(bot, name=next(name for name in names if name not in taken))
            taken.add(bot.name)
        named.append(bot)
    return tuple(named)


def load_bot(bot: object) -> Entrant:
    if isinstance(bot, type) and issubclass(bot, Bot):
        return from_class(bot)
    if isinstance(bot, Bot):
        return from_instance(bot)
    if isinstance(bot, os.PathLike):
        return _from_file(Path(bot), None)
    if not isinstance(bot, str):
        raise InputError(
            f"{shown(bot)} is no bot. Give a name, a file, or a class that extends vm_sim.Bot."
        )
    text = parse_bot(bot)
    loaded = (
        _from_file(Path(text.source), text.class_name) if text.is_file else builtin(text.source)
    )
    return with_parameters(loaded, text.parameters, typed=True)


def _from_file(path: Path, class_name: str | None) -> Entrant:
    if path.suffix.lower() == ".toml":
        return from_toml_file(path)
    return from_python_file(path, class_name)
