"""Runs a bot's file, with the helpers from its folder, and notes every other file that it reads.

A helper runs from its text, in a package of the bot's own. So it travels with the bot, an edit
always counts, and two bots can each have a `utils.py`.
"""

import ast
import builtins
import hashlib
import importlib.abc
import importlib.util
import os
import random
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from simulator.basics.errors import InputError
from simulator.basics.user_files import read_text, shown_path
from simulator.basics.values import printable
from simulator.engine.faults import told_if_slow
from strategies.loading.chance import RANDOM, with_dice
from strategies.loading.reach import BOT_MODULE, LIBRARY_FOLDERS, OUR_PACKAGES

ROOT = Path(__file__).parents[2]
# These are never looked for in a bot's folder.
NOT_HELPERS = {*sys.stdlib_module_names, *OUR_PACKAGES, "reports", "numpy", "numba"}
# What is read in these places is no part of a bot.
SYSTEM_FOLDERS = (
    *LIBRARY_FOLDERS,
    *(f"{ROOT / package}{os.sep}" for package in (*OUR_PACKAGES, "reports")),
    *("/proc/", "/sys/", "/dev/", "/etc/", "/usr/share/", "/usr/lib/"),
)

_lock = threading.RLock()
_reading = threading.local()
_helpers: dict[str, tuple[Path, Mapping[str, str]]] = {}  # by package: the folder, and the texts
_files_read: dict[str, dict[str, str]] = {}  # by module
_latest: dict[str, str] = {}  # by the texts' hash: the module that last ran from them


def helpers_of(source: str, path: Path) -> dict[str, str]:
    """The text of each file in a bot's folder that it imports, however indirectly."""
    found: dict[str, str] = {}
    waiting: list[tuple[str, Sequence[str]]] = [(source, ())]
    for text, package in waiting:
        for parts in _imports_in(text, package):
            for name in _files_for(parts):
                is_library = text is source and name == path.name  # A bot that is named after it.
                if not is_library and name not in found and (path.parent / name).is_file():
                    found[name] = read_text(path.parent / name, "bot's helper")
                    waiting.append((found[name], name.split("/")[:-1]))
    return dict(sorted(found.items()))


def _imports_in(source: str, package: Sequence[str]) -> Iterator[list[str]]:
    with suppress(SyntaxError, ValueError, RecursionError):  # Running it will say so.
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                start = package[: len(package) + 1 - node.level] if node.level else []
                module = [*start, *(node.module.split(".") if node.module else [])]
                yield from ([*module, alias.name] for alias in node.names)


def _files_for(parts: list[str]) -> Iterator[str]:
    for length in range(1, len(parts) + 1 if parts[0] not in NOT_HELPERS else 0):
        stem = "/".join(parts[:length])
        yield from (f"{stem}.py", f"{stem}/__init__.py")


def changed_file(files: Mapping[str, str]) -> str | None:
    return next((name for name, digest in files.items() if _digest_of(name) != digest), None)


def _digest_of(name: str) -> str:
    try:
        with Path(name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def run_as_it_stands(
    source: str, path: str, helpers: Mapping[str, str]
) -> tuple[ModuleType, dict[str, str]]:
    """The module, and the hash of each file that it read. It runs again if any has changed."""
    texts = _hash(source, path, helpers)
    with _lock:
        name = _latest.get(texts)
        if name is None or changed_file(_files_read[name]):
            name = f"{BOT_MODULE}{texts}_{len(_files_read)}"
            _files_read[name] = _run(name, source, path, helpers)
            _latest[texts] = name
        return sys.modules[name], _files_read[name]


def run_as_before(
    source: str, path: str, helpers: Mapping[str, str], files: Mapping[str, str]
) -> ModuleType:
    """The module of a bot that was loaded earlier, perhaps in another process."""
    with _lock:
        name = _latest.get(_hash(source, path, helpers))
        if name and _files_read[name] == files:
            return sys.modules[name]
        if changed := changed_file(files):
            raise InputError(
                f"{shown_path(Path(path))} reads {shown_path(Path(changed))}, which is missing "
                "here, or has changed since the run began. Put it back as it was, or start a "
                "new run."
            )
        # A run from before helpers were stored has none.
        return run_as_it_stands(source, path, helpers or helpers_of(source, Path(path)))[0]


def _hash(source: str, path: str, helpers: Mapping[str, str]) -> str:
    return hashlib.sha256(ascii((source, path, sorted(helpers.items()))).encode()).hexdigest()[:20]


def _run(name: str, source: str, path: str, helpers: Mapping[str, str]) -> dict[str, str]:
    _hook_in()
    package = f"{name}_folder"
    _helpers[package] = Path(path).parent, helpers
    module = sys.modules[name] = ModuleType(name)
    module.__package__ = package
    outer = getattr(_reading, "files", None)
    read = _reading.files = set[str]()
    try:
        with told_if_slow(f"Loading {shown_path(Path(path))}"):
            # The file must give the same bot in every process.
            with_dice(random.Random(0), _execute, module, package, source, path)
    except BaseException as error:
        for each in [each for each in list(sys.modules) if each.startswith(name)]:
            del sys.modules[each]
        if isinstance(error, KeyboardInterrupt):
            raise
        paths = [path, *(str(Path(path).parent / helper) for helper in helpers)]
        raise InputError(_load_fault(error, paths)) from error
    finally:
        _reading.files = outer
    own = {Path(path).resolve(), *((Path(path).parent / each).resolve() for each in helpers)}
    files = [each for each in sorted(read) if Path(each).is_file()]
    return {each: _digest_of(each) for each in files if Path(each).resolve() not in own}


def _execute(module: ModuleType, package: str, source: str, path: str) -> None:
    stems = {name.split("/")[0].removesuffix(".py") for name in _helpers[package][1]}

    def load(name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0) -> Any:
        if level:
            return builtins.__import__(name, scope, None, names, level)
        if (top := name.partition(".")[0]) in stems:
            found = builtins.__import__(f"{package}.{name}", None, None, names)
            return found if names else sys.modules[f"{package}.{top}"]
        found = RANDOM if name == "random" else builtins.__import__(name, scope, None, names)
        _note(getattr(sys.modules.get(name), "__file__", None))
        return found

    module.__file__ = path
    vars(module).update(__builtins__=vars(builtins) | {"__import__": load}, __source__=source)
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))


class _Helpers(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        package, _, inner = name.partition(".")
        if package not in _helpers:
            return None
        texts, stem = _helpers[package][1], inner.replace(".", "/")
        is_folder = not inner or any(each.startswith(f"{stem}/") for each in texts)
        if not (is_folder or f"{stem}.py" in texts):
            return None
        return importlib.util.spec_from_loader(name, self, is_package=is_folder)

    def exec_module(self, module: ModuleType) -> None:
        package, _, inner = module.__name__.partition(".")
        folder, texts = _helpers[package]
        file = inner.replace(".", "/") + ("/__init__.py" if hasattr(module, "__path__") else ".py")
        if file in texts:
            _execute(module, package, texts[file], str(folder / file))


@cache
def _hook_in() -> None:
    sys.meta_path.insert(0, _Helpers())
    sys.addaudithook(_on_audit_event)


def _on_audit_event(event: str, details: tuple[Any, ...]) -> None:
    if event == "open" and getattr(_reading, "files", None) is not None:
        is_writing = details[2] & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND)
        frame: Any = sys._getframe(1)
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        # What a library reads for itself as it is imported is no part of the bot.
        if not is_writing and not (frame and frame.f_code.co_filename.startswith(SYSTEM_FOLDERS)):
            _note(details[0])


def _note(file: object) -> None:
    if getattr(_reading, "files", None) is None or not isinstance(file, str | bytes | os.PathLike):
        return
    name = os.fsdecode(file)
    with suppress(ValueError):
        name = importlib.util.source_from_cache(name)
    if not name.startswith(SYSTEM_FOLDERS):
        _reading.files.add(name)


def _load_fault(error: BaseException, paths: list[str]) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames if frame.filename in paths]
    path, line = places[-1] if places else (paths[0], 1)
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename in paths:
        path, line, cause = error.filename, error.lineno, f"{type(error).__name__}: {error.msg}"
    return (
        f"{shown_path(Path(path))}, line {line}: {printable(cause, 300).rstrip('.')}. "
        "Mend that line; `vm-sim bots new FILE.py` writes a working example."
    )
