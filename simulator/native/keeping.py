"""Keeps compiled code between runs, under a key that covers all that it was made from.

Numba's own cache would not do: it checks only the time stamp of the function's file, and no flags.
"""

import hashlib
import pickle
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

MOST_KEPT = 200
DIGEST_BYTES = 32


def processor() -> object:
    return cpu_target.target_context.codegen().magic_tuple()


def keep(folder: Path, key: str, notes: object, results: dict[str, Any]) -> None:
    """Does nothing if the code holds addresses of this process, or the disk refuses."""
    if any(result.library.has_dynamic_globals for result in results.values()):
        return
    with suppress(Exception):
        data = serialize.dumps((notes, {name: each._reduce() for name, each in results.items()}))
        with tempfile.NamedTemporaryFile(dir=folder, suffix=".code", delete=False) as file:
            file.write(hashlib.sha256(data).digest() + data)
        Path(file.name).replace(folder / f"{key}.code")
        for old in sorted(folder.glob("*.code"), key=lambda each: each.stat().st_mtime)[
            :-MOST_KEPT
        ]:
            old.unlink()


def kept(folder: Path, key: str, is_users: bool = True) -> tuple[Any, dict[str, Any]] | None:
    """None if nothing is kept under this key, or if it is damaged."""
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
