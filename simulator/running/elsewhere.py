"""Plays some deals in a new process, in which sets of texts come in another order."""

import os
import pickle
import sys
import tempfile
from pathlib import Path

from simulator.engine.bot_interface import Binder
from simulator.engine.chunks import play_chunk
from simulator.engine.faults import WATCH, watching
from simulator.records.tallies import Played, Tallies
from simulator.running.processes import python_process


def played_elsewhere(played: Played, bind: Binder, hash_seed: int) -> Tallies | None:
    """None if the bots could not be played there, as some classes from a notebook cannot."""
    from numba import cloudpickle

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "games"
        try:
            task = played.arm, played.seed, range(played.deals), bind
            file.write_bytes(cloudpickle.dumps((task, WATCH.get().limit)))
        except Exception:
            return None
        variables = {"PYTHONHASHSEED": str(hash_seed)}
        with python_process(__name__, str(file), variables=variables) as process:
            has_failed = process.wait() != 0
        return None if has_failed else pickle.loads(file.read_bytes())


def _main(file: Path) -> None:
    task, limit = pickle.loads(file.read_bytes())
    with watching(limit=limit, give_up=lambda _: os._exit(1)):
        file.write_bytes(pickle.dumps(play_chunk(*task).tallies))


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
