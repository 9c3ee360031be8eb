"""Keeps compiled code between runs, under a key that covers all that it was made from.

Numba's own cache would not do: it checks only the time stamp of the function's file, and no flags.
"""

import hashlib
import logging
import os
import pickle
import re
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from simulator import IMPORTED_AT
from simulator.basics.files import atomic_write, cache_root, has_locks

log = logging.getLogger("vm_sim")

UNUSED_CACHE_DAYS = 30
MOST_FILES = 200
DIGEST_BYTES = 32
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


def processor() -> object:
    return cpu_target.target_context.codegen().magic_tuple()


def save(folder: Path, key: str, notes: object, results: dict[str, Any]) -> None:
    """Does nothing if the code holds addresses of this process, or the disk refuses."""
    if any(result.library.has_dynamic_globals for result in results.values()):
        return
    with suppress(Exception):
        data = serialize.dumps((notes, {name: each._reduce() for name, each in results.items()}))
        with atomic_write(folder / f"{key}.code") as file:
            file.write(hashlib.sha256(data).digest() + data)
        by_age = sorted(folder.glob("*.code"), key=lambda each: each.stat().st_mtime)
        for old in by_age[:-MOST_FILES]:
            old.unlink()


def load(folder: Path, key: str, is_users: bool = True) -> tuple[Any, dict[str, Any]] | None:
    """None if nothing is saved under this key, or if it is damaged."""
    with suppress(Exception):
        file, context = folder / f"{key}.code", cpu_target.target_context
        whole = file.read_bytes()
        if hashlib.sha256(whole[DIGEST_BYTES:]).digest() == whole[:DIGEST_BYTES]:
            file.touch()
            if is_users:  # It may use any part of Numba, which takes half a second to load.
                context.refresh()
            rtsys.initialize(context)
            notes, parts = pickle.loads(whole[DIGEST_BYTES:])
            return notes, {n: CompileResult._rebuild(context, *each) for n, each in parts.items()}
    return None


@cache
def cache_folder(*modules: str) -> Path | None:
    """A writable folder named after all that the modules' compiled code depends on."""
    sources = sources_of(*modules, "simulator.native.compiler")
    # Code that was built for debugging is slow, and must not be served to a later run.
    debugging = numba.config.OPT, numba.config.BOUNDSCHECK, numba.config.DEBUGINFO_DEFAULT
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {debugging}".encode())
    for source in sources:
        digest.update(source.read_bytes())
    if any(IMPORTED_AT < source.stat().st_mtime <= time.time() for source in sources):
        return None  # This process may hold the old code, which must not be kept under a new name.
    root = cache_root()
    folder = root / f"compiled-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / f".probe-{uuid.uuid4().hex}"
        probe.touch()
        probe.unlink()
        os.utime(folder)
        for other in root.glob("compiled-" + "[0-9a-f]" * 16):
            if time.time() - other.stat().st_mtime > UNUSED_CACHE_DAYS * 86_400:
                shutil.rmtree(other, ignore_errors=True)
    except OSError:
        _say_uncached(root)
        return None
    return folder


@cache
def _say_uncached(root: Path) -> None:
    log.warning(
        f"Cannot write to {root}, so every run compiles afresh. "
        "Set VM_SIM_CACHE to a folder that you can write to."
    )


def is_yet_to_cache(function: Callable[..., Any]) -> bool:
    """Whether the cache lacks this function's code, and processes can take turns to add it."""
    folder = cache_folder(function.__module__)
    return bool(folder and has_locks(folder) and not any(folder.glob(f"{function.__name__}-*")))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Processes that start together wait for one to compile. Without the lock each does so."""
    with ExitStack() as stack:
        with suppress(OSError):
            if has_locks(folder):
                stack.enter_context(FileLock(folder / "lock"))
        yield
