"""Commands for the user to type, quoted for their shell. Light to import."""

import os
import shlex
import subprocess
from pathlib import Path


def command_line(*words: str | Path) -> str:
    """`vm-sim` with these arguments."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["vm-sim", *map(_argument, words)])


def _argument(word: str | Path) -> str:
    looks_like_an_option = isinstance(word, Path) and str(word).startswith("-")
    return f".{os.sep}{word}" if looks_like_an_option else str(word)
