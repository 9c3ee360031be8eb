"""Notices that a user's bot is no longer the one that began a run, whatever has changed it.

A bot's text and the files that it loads are checked exactly, elsewhere. This catches the rest, such
as a file that it reads in play, by playing the run's first deals again.
"""

import time

import numpy as np

from simulator.engine.bot_interface import Binder
from simulator.engine.chunks import get_ready, play_chunk
from simulator.records.arms import Arm
from simulator.records.tallies import Played, Tallies
from simulator.running.threads import interruptibly
from simulator.storage.store import Store

FEWEST, MOST = 2, 128
# A bot that needs longer than this for the fewest deals plays no more.
SLOW_SECONDS = 0.5


def users_bots(arm: Arm) -> dict[tuple[str, str], str]:
    """A name for each kind."""
    return {
        (bot.kind, bot.source_hash): bot.name for bot in arm.entrants if bot.origin != "builtin"
    }


def note_first_deals(store: Store, arm: Arm, seed: int, deals: int, bind: Binder) -> None:
    """`deals` is how many the run plays."""
    interruptibly(lambda: get_ready([arm], bind))
    began = time.perf_counter()
    _tallies(arm, seed, min(deals, FEWEST), bind)
    count = min(deals, FEWEST if time.perf_counter() - began > SLOW_SECONDS else MOST)
    played = Played(arm, seed, count, _tallies(arm, seed, count, bind))
    store.put(_key(arm, seed), played, asked_for=True)


def complaint(store: Store, arm: Arm, seed: int, bind: Binder) -> str | None:
    """None if the first deals give what they gave, or if none were noted."""
    deals, stored = store.longest(_key(arm, seed), MOST)
    now = _tallies(arm, seed, deals, bind) if deals else {}
    if all(np.array_equal(stored[name], now[name]) for name in stored.keys() & now.keys()):
        return None
    names = " or ".join(users_bots(arm).values())
    return (
        f"The bot {names} now plays the run's first games differently. "
        "Something that it uses has changed, or it is not repeatable: try `vm-sim bots check`."
    )


def _key(arm: Arm, seed: int) -> str:
    return f"first {arm.fingerprint()} {seed}"


def _tallies(arm: Arm, seed: int, deals: int, bind: Binder) -> Tallies:
    return interruptibly(lambda: play_chunk(arm, seed, range(deals), bind)).tallies
