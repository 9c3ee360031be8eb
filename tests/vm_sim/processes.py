"""Runs the command line as its user would, and reads what it wrote."""

import multiprocessing
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from multiprocessing.process import BaseProcess
from pathlib import Path

PATIENCE = 300  # seconds; the first run may have to compile
OFTEN = "import simulator.running.runner as r; r.CHECKPOINT_SECONDS = 0.05"
SLOW_TO_IMPORT = ["vm_sim.pipeline.steps", "simulator.native.compiler", "pandas", "pyarrow.parquet"]


def command_line(*args: object, prelude: str = "") -> list[str]:
    """`prelude` is Python that runs first, in the same process."""
    start = (
        ["-c", f"{prelude}\nfrom vm_sim.cli import main; main()"] if prelude else ["-m", "vm_sim"]
    )
    return [sys.executable, "-P", *start, *map(str, args)]


def run(*args: object, prelude: str = "", **options) -> subprocess.CompletedProcess[str]:
    line = command_line(*args, prelude=prelude)
    return subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE, **options)


@contextmanager
def started(line: list[str], **options) -> Iterator[subprocess.Popen[str]]:
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(line, text=True, **streams | options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def forked(*args: object) -> Iterator[BaseProcess]:
    """As `started` with OFTEN, but from a process that has already done the slow imports."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(SLOW_TO_IMPORT)
    process = context.Process(target=_main, args=[*map(str, args)])
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def _main(*args: str) -> None:
    from vm_sim.cli import main

    exec(OFTEN)
    main(args)


def wait_until(
    condition: Callable[[], object], process: subprocess.Popen[str] | BaseProcess
) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if isinstance(process, BaseProcess):
            assert process.is_alive()
        else:
            assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def games_saved(folder: Path) -> int:
    """Read as docs/tables.md says."""
    if not (folder / "run.json").exists():
        return 0
    with closing(sqlite3.connect(folder / "tallies.sqlite", timeout=PATIENCE)) as database:
        return database.execute("SELECT max(games) FROM progress").fetchone()[0] or 0


def tables_in(folder: Path) -> dict[str, str]:
    tables = {path.name: path.read_text("utf-8") for path in (folder / "tables").iterdir()}
    assert tables
    return tables
