"""Starts other Pythons that find the same modules as this one."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from simulator.engine.arm_player import compiled_driver
from simulator.engine.driver import drive
from simulator.engine.workspace import Workspace
from simulator.running.threads import usable_cores


def python_command(module: str) -> tuple[list[str], dict[str, str]]:
    """The command line that runs a module, and its environment."""
    path = os.pathsep.join(map(str, sys.path))
    return [sys.executable, "-P", "-m", module], {**os.environ, "PYTHONPATH": path}


@contextmanager
def python_process(
    module: str, *arguments: str, hash_seed: int | None = None, hears_ctrl_c: bool = True
) -> Iterator["subprocess.Popen[bytes]"]:
    """Runs a module in silence, and ends it on the way out."""
    line, environment = python_command(module)
    process = subprocess.Popen(
        [*line, *arguments],
        env=environment | ({} if hash_seed is None else {"PYTHONHASHSEED": str(hash_seed)}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=not hears_ctrl_c,
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def compiling_in_background() -> Iterator[None]:
    """On a first run, another process compiles the game while this one compiles the bots.

    The code comes back through the cache. If that process fails, this one compiles as usual.
    """
    from simulator.native.code_cache import is_yet_to_cache  # It imports Numba.

    with ExitStack() as stack:
        with suppress(OSError):
            if usable_cores() > 1 and sys.executable and is_yet_to_cache(drive):
                stack.enter_context(python_process(__name__))
        yield


if __name__ == "__main__":
    compiled_driver(Workspace)
