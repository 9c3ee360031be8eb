"""Writes a file that the user has named, and never in place of another."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from simulator.basics.errors import InputError
from simulator.basics.user_files import expanded, shown_path
from simulator.basics.values import shown


def free_path(given: object, suffixes: Collection[str], force: bool = False) -> Path:
    """Checks now what could stop the file from being written later."""
    kinds = " or ".join(suffixes)
    if not isinstance(given, str | os.PathLike) or "\0" in str(given):
        raise InputError(f"Name a file that ends in {kinds}, not {shown(given)}.")
    path = expanded(given)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"The name of the file {shown_path(path)} must end in {kinds}.")
    if os.path.lexists(path) and not (force and path.is_file()):
        raise InputError(f"{shown_path(path)} already exists. Choose another name.")
    if not os.path.isdir(path.parent):  # noqa: PTH112 - Path's raises for a name that is too long
        raise InputError(f"There is no folder {shown_path(path.parent)}. Create it first.")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write in {shown_path(path.parent)}. Choose another folder.")
    return path


def write_new(path: Path, text: str) -> None:
    created = False
    try:
        with path.open("x", encoding="utf-8") as file:
            created = True
            file.write(text)
    except OSError as error:
        if created:
            with suppress(OSError):
                path.unlink()
        raise InputError(
            f"Cannot write {shown_path(path)}: {error.strerror}. Choose another name."
        ) from None
