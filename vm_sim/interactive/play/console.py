"""The player's keyboard and screen: a terminal, a pipe or a notebook."""

import os
import sys
from collections.abc import Iterable

import click

from simulator.basics.values import escaped
from simulator.narration.words import fitted


class NoScreen(OSError):
    """Standard output cannot be written to."""


def is_typing() -> bool:
    """Whether entries come from somebody who sees each prompt before answering it."""
    return sys.stdin is not None and sys.stdin.isatty()


def show(lines: Iterable[str]) -> None:
    """Lines that are already safe, and fit. Their colours are only for a terminal."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    try:
        for line in lines:
            click.echo(line, color=False if plain else None)
    except OSError as error:
        raise NoScreen(error.errno, error.strerror) from None


def tell(*lines: str, indent: int = 0) -> None:
    show(part for line in lines for part in fitted(line, indent))


def read(prompt: str) -> str | None:
    """None once there is no more to read."""
    try:
        entry = input(prompt)
    except UnicodeDecodeError:
        return "�"
    except (EOFError, OSError, RuntimeError):  # The last is for a closed standard input.
        show([""])
        return None
    if not is_typing():
        show([escaped(entry.strip()[:20])])
    return entry.strip().removeprefix("\ufeff")
