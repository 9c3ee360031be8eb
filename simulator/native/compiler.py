"""Compiles our own functions. No other module sets Numba's flags for them."""

import contextlib
import gc
import hashlib
import inspect
import logging
import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numba
from numba.extending import overload

from simulator.basics.errors import InputError
from simulator.basics.structs import Fields, fields_of
from simulator.native import (
    EXPORTED,
    MARKED,
    OPTIONAL,
    code_cache,
    intrinsics,
    vector_intrinsics,  # noqa: F401
)
from simulator.native.code_cache import processor
from simulator.native.linking import HelperCompiler, InlinedHelperCompiler, OutermostCompiler
from simulator.native.struct_types import Access, type_of

log = logging.getLogger("vm_sim")

# Our own compiled code allocates nothing and never divides by zero.
FLAGS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}

_registered: set[Callable[..., Any]] = set()
# Compiled code is freed with its result, and the driver holds only addresses.
_results: dict[object, Any] = {}
_lock = threading.RLock()


def compile_function(function: Callable[..., int], *structs: Fields) -> Any:
    """Compile one of our functions of structs, once. Its `entry_point` takes their addresses."""
    key = function, structs
    if key not in _results:  # Code that is ready does not wait for another thread's compiling.
        signature = numba.int64(*(type_of(struct, Access.ENGINE) for struct in structs))
        with _lock:
            _results[key] = _results.get(key) or compile_cached(function, signature)
    return _results[key]


def compile_cached(function: Callable[..., Any], signature: Any, nogil: bool = True) -> Any:
    """Compile one of our own functions, or load it from the cache. Gives Numba's result."""
    refuse_disabled_jit()
    with _lock:
        folder = code_cache.cache_folder(function.__module__)
        if folder is None:
            return _compile(function, signature, nogil)
        name = f"{function.__module__} {function.__qualname__} {signature} {nogil} {processor()}"
        key = f"{function.__name__}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
        with code_cache.locked(folder):
            if found := code_cache.load(folder, key, is_users=False):
                return found[1][key]
            result = _compile(function, signature, nogil)
            code_cache.save(folder, key, None, {key: result})
        return result


def refuse_disabled_jit() -> None:
    if numba.config.DISABLE_JIT:
        raise InputError(
            "NUMBA_DISABLE_JIT is set, and vm-sim cannot play without compiling its game. "
            "Unset it, or set it to 0, and start again."
        )


def export(helper: Callable[..., Any]) -> None:
    """Give plain-Python callers the compiled code of an `exported` function."""
    scope = EXPORTED[helper]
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
    flags = {"no_cfunc_wrapper": True, "nogil": nogil, "pipeline_class": OutermostCompiler}
    dispatcher = numba.njit(function, **flags, **FLAGS)
    with _our_settings():
        dispatcher.compile(signature)
    return dispatcher.overloads[signature.args]


@contextlib.contextmanager
def _our_settings() -> Iterator[None]:
    collects, vectorizes = gc.isenabled(), numba.config.LOOP_VECTORIZE
    gc.disable()  # Compiling makes millions of objects, and keeps most.
    numba.config.LOOP_VECTORIZE = 0  # Ours are over a few seats or tokens, so vectors are slower.
    try:
        yield
    finally:
        numba.config.LOOP_VECTORIZE = vectorizes
        if collects:
            gc.enable()


def _register_marked() -> None:
    for function in [each for each in (*MARKED, *OPTIONAL) if each not in _registered]:
        _registered.add(function)
        if function in MARKED:
            compiler = InlinedHelperCompiler if MARKED[function] else HelperCompiler
            flags = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True, **FLAGS}
            # A caller's `forceinline` would be inherited, and copy each helper into every call.
            flags |= {"pipeline_class": compiler, "forceinline": False}
            overload(function, flags, strict=False)(_giving(inspect.unwrap(function)))
        else:
            intrinsics.only_with(function, *OPTIONAL[function])


def _giving(code: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *given, **named: code


@cache
def _announce() -> None:
    log.info("Compiling the game and its bots. This takes some seconds, once.")
