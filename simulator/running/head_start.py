"""On a first run, another process compiles the game while this one compiles the bots."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from simulator.engine.arm_player import compiled_driver
from simulator.engine.driver import drive
from simulator.engine.workspace import Workspace
from simulator.native.code_cache import is_yet_to_cache
from simulator.running.processes import python_process
from simulator.running.threads import usable_cores


@contextmanager
def game_compiled_meanwhile() -> Iterator[None]:
    """The code comes back through the cache. If that process fails, this one compiles as usual."""
    with ExitStack() as stack:
        with suppress(OSError):
            if usable_cores() > 1 and sys.executable and is_yet_to_cache(drive):
                stack.enter_context(python_process(__name__))
        yield


if __name__ == "__main__":
    compiled_driver(Workspace)
