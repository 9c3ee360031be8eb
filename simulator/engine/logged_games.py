"""Plays an arm compiled, and hands over all that happens in it, a stretch at a time."""

from collections.abc import Iterator
from dataclasses import replace

from simulator.basics.errors import RunError
from simulator.basics.structs import allocate
from simulator.engine.arm_player import ArmPlayer, records_in
from simulator.engine.bot_interface import Binder
from simulator.engine.tallying import Records
from simulator.engine.workspace import PASS_GAMES, Workspace
from simulator.game.event_log import LOG_ENTRIES, Entry, LoggedGame
from simulator.records.arms import Arm

STRETCH = 1 << 17  # entries; few enough to stay in the processor's cache
# A unit of effort makes a few entries at most, so the log has room to spare.
MOST_ALLOWANCE = STRETCH // 8


class LoggedWorkspace(Workspace):
    game: LoggedGame


def logged_games(arm: Arm, seed: int, games: int, bind: Binder) -> Iterator[tuple[int, Records]]:
    """Arrays of `Entry`, each with the number of the game that its `game` counts from.

    An array holds only until the next is asked for.
    """
    arm = replace(arm, followed=False)  # An onlooker knows only the usual workspace's layout.
    workspace = allocate(LoggedWorkspace)
    player, log = ArmPlayer(arm, seed, bind, workspace, LoggedWorkspace), workspace.game.log
    entries = records_in(log.entries, Entry)
    for first_game in range(0, games, PASS_GAMES):
        player.start_pass(first_game, min(PASS_GAMES, games - first_game))
        log.game, done = -1, False
        while not done:
            done = player.play_a_while(MOST_ALLOWANCE)
            if log.length > LOG_ENTRIES:
                raise RunError(
                    f"In game {first_game + log.game}, over a million things happen with hardly a "
                    "choice between them, which is too many to list. Set a lower limits.rounds."
                )
            if done or log.length >= STRETCH:
                yield first_game, entries[: log.length]
                log.length = 0
