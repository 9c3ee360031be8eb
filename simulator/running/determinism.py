"""Checks that a user's bot plays the same games again: on a later day, and in another process.

A bot's text and the files that it loads are compared exactly when a run resumes. Playing the run's
first deals again catches the rest, such as a file that it reads in play.
"""

import os
import pickle
import sys
import tempfile
import time
from pathlib import Path

import cloudpickle
import numpy as np

from simulator.engine.bot_interface import Binder
from simulator.engine.chunks import get_ready, play_chunk
from simulator.engine.faults import WATCH, watching
from simulator.records.arms import Arm
from simulator.records.tallies import Played, Tallies
from simulator.running.processes import python_process
from simulator.running.threads import interruptibly
from simulator.storage.store import Store

FEWEST, MOST = 2, 128
# A bot that needs longer than this for the fewest deals plays no more.
SLOW_SECONDS = 0.5


def users_bots(arm: Arm) -> dict[tuple[str, str], str]:
    """A name for each kind."""
    theirs = (bot for bot in arm.entrants if bot.origin != "builtin")
    return {(bot.kind, bot.source_hash): bot.name for bot in theirs}


def note_first_deals(store: Store, arm: Arm, seed: int, deals: int, bind: Binder) -> None:
    """`deals` is how many the run plays."""
    interruptibly(lambda: get_ready([arm], bind))
    began = time.perf_counter()
    _tallies(arm, seed, min(deals, FEWEST), bind)
    count = min(deals, FEWEST if time.perf_counter() - began > SLOW_SECONDS else MOST)
    played = Played(arm, seed, count, _tallies(arm, seed, count, bind))
    store.put(_key(store, arm, seed), played, asked_for=True)


def complaint(store: Store, arm: Arm, seed: int, bind: Binder) -> str | None:
    """None if the first deals give what they gave, or if none were noted."""
    deals, stored = store.longest(_key(store, arm, seed), MOST)
    now = _tallies(arm, seed, deals, bind) if deals else {}
    if all(np.array_equal(stored[name], now[name]) for name in stored.keys() & now.keys()):
        return None
    names = " or ".join(users_bots(arm).values())
    return (
        f"The bot {names} now plays the run's first games differently. "
        "Something that it uses has changed, or it is not repeatable: try `vm-sim bots check BOT`."
    )


def _key(store: Store, arm: Arm, seed: int) -> str:
    return f"first {store.fingerprint(arm)} {seed}"


def _tallies(arm: Arm, seed: int, deals: int, bind: Binder) -> Tallies:
    return interruptibly(lambda: play_chunk(arm, seed, range(deals), bind)).tallies


def played_in_new_process(played: Played, bind: Binder, hash_seed: int) -> Tallies | None:
    """Sets of texts come in another order there.

    None if the bots could not be played there, as some classes from a notebook cannot.
    """
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "games"
        try:
            task = played.arm, played.seed, range(played.deals), bind
            file.write_bytes(cloudpickle.dumps((task, WATCH.get().limit)))
        except Exception:
            return None
        with python_process(__name__, str(file), hash_seed=hash_seed) as process:
            has_failed = process.wait() != 0
        return None if has_failed else pickle.loads(file.read_bytes())


if __name__ == "__main__":
    file = Path(sys.argv[1])
    task, limit = pickle.loads(file.read_bytes())
    with watching(limit=limit, give_up=lambda _: os._exit(1)):
        file.write_bytes(pickle.dumps(play_chunk(*task).tallies))
