"""Compile flags and the cache of compiled code. No other module sets either."""

import contextlib
import gc
import hashlib
import inspect
import logging
import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core import event
from numba.extending import overload

from simulator import IMPORTED_AT
from simulator.basics.cache_folder import cache_root
from simulator.basics.errors import InputError
from simulator.basics.locks import has_locks
from simulator.basics.structs import Fields, fields_of
from simulator.native import (
    IGNORED,
    MARKED,
    OPTIONAL,
    float_vector_intrinsics,  # noqa: F401
    intrinsics,
)
from simulator.native.linking import HelperCompiler, InlinedHelperCompiler
from simulator.native.quick import QUICK
from simulator.native.sources import sources_of
from simulator.native.struct_types import Access, type_of

log = logging.getLogger("vm_sim")

# Our own compiled code allocates nothing and never divides by zero.
FLAGS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
UNUSED_CACHE_DAYS = 30

_registered: set[Callable[..., Any]] = set()
_lock = threading.RLock()


def compile_driver(function: Callable[..., int], workspace: Fields) -> Any:
    """Compile a function of one struct. Call its `entry_point` with the struct's address."""
    return compile_cached(function, numba.int64(type_of(workspace, Access.ENGINE)))


def compile_cached(function: Callable[..., Any], signature: Any, nogil: bool = True) -> Any:
    """Compile one of our own functions, or load it from the cache. Gives Numba's result."""
    refuse_disabled_jit()
    with _lock, event.install_listener("numba:compile", _ANNOUNCER):
        _register_marked()
        folder = cache_folder(function.__module__)
        if folder is None:
            return _compile(function, signature, cache=False, nogil=nogil)
        lock = FileLock(folder / "lock") if has_locks(folder) else contextlib.nullcontext()
        try:
            with lock, _configured("CACHE_DIR", str(folder)):
                return _compile(function, signature, cache=True, nogil=nogil)
        except numba.core.errors.NumbaError:
            raise
        except Exception:  # A full disk, or a damaged file that raises anything at all.
            result = _compile(function, signature, cache=False, nogil=nogil)
        # Only now is it sure that the fault lay in the cache.
        for entry in folder.glob(f"*/*.{function.__name__}-*.nb[ic]"):
            with contextlib.suppress(OSError):
                entry.unlink()
        return result


def refuse_disabled_jit() -> None:
    if numba.config.DISABLE_JIT:
        raise InputError(
            "NUMBA_DISABLE_JIT is set, and vm-sim cannot play without compiling its game. "
            "Unset it, or set it to 0, and start again."
        )


def quicken(helper: Callable[..., Any]) -> None:
    """Give plain-Python callers the compiled code of a `quick` function."""
    scope = QUICK[helper]
    if scope["native"] is None:
        view, *numbers, result = inspect.get_annotations(scope["plain"]).values()
        arguments = type_of(fields_of(view), Access.VIEW), *[numba.int64] * len(numbers)
        signature = type_of(result.__name__, Access.VIEW)(*arguments)
        scope["result"] = compile_cached(scope["plain"], signature, nogil=False)
        scope["native"] = scope["result"].entry_point


def user_function(function: Callable[..., Any], **flags: Any) -> Any:
    """A dispatcher for a user's function: bounds checked, and not in Numba's own cache."""
    with _lock:
        _register_marked()
    return numba.njit(
        function, boundscheck=True, no_cfunc_wrapper=True, no_cpython_wrapper=True, **flags
    )


def address_in(result: Any) -> int:
    """Where `call_bot` finds a compiled function. Valid for as long as `result` is kept."""
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _compile(function: Callable[..., Any], signature: Any, **flags: bool) -> Any:
    dispatcher = numba.njit(function, no_cfunc_wrapper=True, **FLAGS, **flags)
    # Our loops are over a few seats or tokens, and LLVM's vector forms of them are slower.
    with _collector_paused(), _configured("LOOP_VECTORIZE", 0):
        dispatcher.compile(signature)
    return dispatcher.overloads[signature.args]


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes millions of objects and keeps most, so looking for garbage is a waste."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _register_marked() -> None:
    for function in [*MARKED, *IGNORED, *OPTIONAL]:
        if function in _registered:
            continue
        _registered.add(function)
        if function in MARKED:
            compiler = InlinedHelperCompiler if MARKED[function] else HelperCompiler
            flags = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True, **FLAGS}
            flags["pipeline_class"] = compiler
            overload(function, flags, strict=False)(_giving(inspect.unwrap(function)))
        elif function in OPTIONAL:
            intrinsics.only_with(function, *OPTIONAL[function])
        else:
            intrinsics.ignore(function)


def _giving(code: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *given, **named: code


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says once that compiling has begun. Loading from the cache raises no such event."""

    announced = False

    def on_start(self, _: object) -> None:
        if not self.announced:
            self.announced = True
            log.info("Compiling the game and its bots. This takes some seconds, once.")

    def on_end(self, _: object) -> None:
        pass


_ANNOUNCER = _Announcer()


@contextlib.contextmanager
def _configured(name: str, value: object) -> Iterator[None]:
    """Changes one of Numba's settings for a while."""
    before = getattr(numba.config, name)
    setattr(numba.config, name, value)
    try:
        yield
    finally:
        setattr(numba.config, name, before)


@cache
def cache_folder(*modules: str) -> Path | None:
    """A writable folder named after all that the modules' compiled code depends on.

    Numba itself checks only the compiled function's own file, and no flags.
    """
    sources = sources_of(*modules, __name__)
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
        tempfile.TemporaryFile(dir=folder).close()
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
