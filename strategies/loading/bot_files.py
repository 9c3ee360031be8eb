"""Bots without code, which are TOML files, and the starters that `vm-sim bots new` writes."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.user_files import read_toml
from simulator.basics.values import printable, shown
from simulator.records.arms import Entrant
from simulator.records.nets import Net, net_from_text, net_to_text
from simulator.storage.encoding import DAMAGE
from strategies.builtin import COMPETENT
from strategies.builtin.expert.network import weights_of
from strategies.loading import entrants
from strategies.loading.entrants import LONGEST_NAME, builtin, from_python_file, with_parameters
from strategies.loading.fields import parameters_of

SECTION = "parameters"
# Kept as text, since it imports `vm_sim`, which this package must not.
STARTER = Path(__file__).with_name("starter.py.txt")


def from_toml_file(path: Path) -> Entrant:
    file = read_toml(path, "bot file", sections=[SECTION])
    entries = {key: entry.value for key, entry in file.entries.items()}
    parameters = [key for key in entries if key.startswith(f"{SECTION}.")]
    for key in entries:
        if key not in ("name", "from", "net", *parameters):
            fix = did_you_mean(key, ["name", "from"]) or f" Put parameters under [{SECTION}]."
            raise file.error(key, f"a bot file has no key {printable(key)}.{fix}")
    if "from" not in entries:
        raise file.error("from", 'the bot to start from is missing. Add from = "allrounder".')
    with file.reading("from"):
        entrant = _parent(entries["from"], path.parent)
    if "net" in entries:
        with file.reading("net"):
            entrant = replace(entrant, net=_net(entries["net"], entrant))
    for key in parameters:
        with file.reading(key):
            changed = with_parameters(entrant, {key.removeprefix(f"{SECTION}."): entries[key]})
            entrant = replace(changed, name=entrant.name)
    with file.reading("name"):
        return replace(entrant, name=entrants.checked_name(entries.get("name", path.stem)))


def _net(given: object, owner: Entrant) -> Net:
    if not entrants.is_expert(owner):
        raise InputError('only an expert has a net. Remove this line, or write from = "expert".')
    try:
        net = net_from_text(str(given))
    except DAMAGE:
        raise InputError(
            "the net is damaged. Restore the file, or learn anew: `vm-sim bots learn --save FILE`."
        ) from None
    weights_of(net)
    return net


def _parent(given: object, folder: Path) -> Entrant:
    if not isinstance(given, str):
        raise InputError(f"from must be a built-in's name or a .py file, not {shown(given)}.")
    file, _, class_name = given.strip().rpartition(":")
    if given.strip().lower().endswith(".py"):
        return from_python_file(folder / given.strip(), None)
    if file.lower().endswith(".py"):
        return from_python_file(folder / file, class_name)
    return builtin(given.strip())


def toml_text(entrant: Entrant, folder: Path, heading: str) -> str:
    """A commented file that, saved in `folder`, loads as this entrant."""
    parent = entrant.kind
    if entrant.origin == "file":
        try:
            file = Path(os.path.relpath(entrant.path, folder))
        except ValueError:  # No relative path leads from one Windows drive to another.
            file = Path(entrant.path).absolute()
        parent = f"{file.as_posix()}:{entrant.kind}"
    lines = [f"# {line}".rstrip() for line in heading.splitlines()]
    lines += [f"name = {_quoted(entrant.name)}", f"from = {_quoted(parent)}", ""]
    lines.append(f"net = {_quoted(net_to_text(entrant.net))}" if entrant.net else f"[{SECTION}]")
    for field in parameters_of(entrants.class_of(entrant)):
        if between := field.between:
            span = "" if field.kind is bool else f" ({between.low:g} to {between.high:g})"
            lines.append(f"# {printable(between.about, 200)}{span}")
        key = field.name if field.name.isascii() else _quoted(field.name)
        lines.append(f"{key} = {json.dumps(entrant.parameters[field.name])}")
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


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
        text = STARTER.read_text("utf-8")
    # Any other name would need quoting, in the file and in the shell.
    is_plain = re.fullmatch(r"\w[\w.-]*", path.name)
    text = text.replace("THIS_FILE", path.name if is_plain else f"FILE{path.suffix}")
    return text.replace('name = "THIS_NAME"', f"name = {_quoted(name)}")
