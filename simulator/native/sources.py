"""Finds the files that compiled code is made from, by following imports."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Imports inside a function are left out: compiled code can use none of them.
IMPORT = re.compile(r"^(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


def sources_of(*modules: str) -> list[Path]:
    """The files of these modules, and of all our modules that they import, however indirectly."""
    files = [file for module in modules for file in _file_of(module)]
    for file in files:
        files += [imported for imported in _imported_by(file) if imported not in files]
    return sorted(files)


@cache
def _imported_by(file: Path) -> frozenset[Path]:
    modules = []
    for package, names, plain in IMPORT.findall(file.read_text(encoding="utf-8")):
        modules.append(package or plain)
        if package and ROOT.joinpath(*package.split(".")).is_dir():
            modules += [f"{package}.{name}" for name in re.findall(r"\w+", names)]
    return frozenset(found for module in modules for found in _file_of(module))


def _file_of(module: str) -> Iterator[Path]:
    """Nothing for a library's module, which may be installed beside ours."""
    if module.partition(".")[0] in ("simulator", "strategies"):
        path = ROOT.joinpath(*module.split("."))
        yield from filter(Path.is_file, [path.with_suffix(".py"), path / "__init__.py"])
