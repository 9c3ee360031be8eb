"""Checks --cluster, without importing Dask."""

import re
from collections.abc import Iterable
from importlib.util import find_spec

from simulator.basics.errors import InputError
from simulator.basics.values import shown, unquoted
from simulator.records.arms import Entrant

LOCAL = "local"
ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-f:.]+\]):(?P<port>[0-9]{1,5})/?", re.I)


def check_cluster(given: object, workers: int | None, bots: Iterable[Entrant]) -> str:
    """The scheduler's address, or LOCAL."""
    address = unquoted(given) if isinstance(given, str) else ""
    match = ADDRESS.fullmatch(address)
    if address.lower() != LOCAL and not (match and 0 < int(match["port"]) < 2**16):
        raise InputError(
            f"--cluster must be {LOCAL}, or a Dask scheduler's address with its port, such as "
            f"tcp://10.0.0.5:8786, not {shown(given)}."
        )
    if match and workers is not None:
        raise InputError("A scheduler brings its own workers. Leave out --workers.")
    if find_spec("distributed") is None:
        raise InputError('--cluster needs Dask. Install it: pip install "dask[distributed]"')
    refuse_live(bots)
    return address.rstrip("/") if match else LOCAL


def refuse_live(bots: Iterable[Entrant]) -> None:
    for bot in bots:
        if bot.origin == "live":
            raise InputError(
                f"The bot {bot.name} exists only in this script or notebook, so it cannot travel "
                "to a cluster. Save its class in a .py file, and give that file as the bot."
            )
