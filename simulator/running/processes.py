"""Starts another Python that finds the same modules as this one."""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager


@contextmanager
def python_process(
    module: str,
    *arguments: str,
    variables: Mapping[str, str] | None = None,
    hears_ctrl_c: bool = True,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Runs a module in silence, and ends it on the way out."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **(variables or {})},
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
