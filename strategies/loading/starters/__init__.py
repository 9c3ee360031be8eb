"""The files that `vm-sim bots new` writes.

The Python one is kept as text, since it imports `vm_sim`, which this package must not.
"""

import json
import re
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from strategies.builtin import COMPETENT
from strategies.loading.bot_files import toml_text
from strategies.loading.entrants import LONGEST_NAME, builtin

TOML_HEADING = """A bot for vm-sim: a name, a built-in to start from, and its parameters.
A parameter that you leave out keeps the built-in's value. To start from another
built-in, `vm-sim bots` lists them, and `vm-sim bots NAME` their parameters.

    vm-sim compare THIS_FILE baseline
"""


def starter_text(path: Path) -> str:
    """A working bot of the kind that the path's suffix says, named after the file."""
    name = "".join(filter(str.isprintable, path.stem))[:LONGEST_NAME].strip() or "starter"
    if path.suffix.lower() == ".toml":
        text = toml_text(replace(builtin(COMPETENT), name=name), path.parent, TOML_HEADING)
    else:
        text = files(__name__).joinpath("starter.py.txt").read_text("utf-8")
    # Any other name would need quoting, in the file and in the shell.
    is_plain = re.fullmatch(r"\w[\w.-]*", path.name)
    text = text.replace("THIS_FILE", path.name if is_plain else f"FILE{path.suffix}")
    return text.replace('name = "THIS_NAME"', f"name = {json.dumps(name, ensure_ascii=False)}")
