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
from simulator.native.keeping import keep, kept, processor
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
    with _lock:
        folder = cache_folder(function.__module__)
        if folder is None:
            return _compile(function, signature, nogil)
        name = f"{function.__module__} {function.__qualname__} {signature} {nogil} {processor()}"
        key = f"{function.__name__}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
        with _alone_in(folder):
            if found := kept(folder, key, is_users=False):
                return found[1][key]
            result = _compile(function, signature, nogil)
            keep(folder, key, None, {key: result})
        return result


def is_yet_to_keep(function: Callable[..., Any]) -> bool:
    """Whether the cache lacks this function's code, and processes can take turns to add it."""
    folder = cache_folder(function.__module__)
    return bool(folder and has_locks(folder) and not any(folder.glob(f"{function.__name__}-*")))


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Processes that start together wait for one to compile. Without the lock each does so."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            if has_locks(folder):
                stack.enter_context(FileLock(folder / "lock"))
        yield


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
    """A dispatcher for a user's function: bounds checked."""
    with _lock:
        _register_marked()
    return numba.njit(
        function, boundscheck=True, no_cfunc_wrapper=True, no_cpython_wrapper=True, **flags
    )


def address_in(result: Any) -> int:
    """Where `call_bot` finds a compiled function. Valid for as long as `result` is kept."""
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _compile(function: Callable[..., Any], signature: Any, nogil: bool) -> Any:
    _announce()
    _register_marked()
    dispatcher = numba.njit(function, no_cfunc_wrapper=True, nogil=nogil, **FLAGS)
    with _collector_paused(), _loops_left_alone():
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


@cache
def _announce() -> None:
    log.info("Compiling the game and its bots. This takes some seconds, once.")


@contextlib.contextmanager
def _loops_left_alone() -> Iterator[None]:
    """Ours are over a few seats or tokens, and LLVM's vector forms of them are slower."""
    before, numba.config.LOOP_VECTORIZE = numba.config.LOOP_VECTORIZE, 0
    try:
        yield
    finally:
        numba.config.LOOP_VECTORIZE = before


@cache
def cache_folder(*modules: str) -> Path | None:
    """A writable folder named after all that the modules' compiled code depends on."""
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
