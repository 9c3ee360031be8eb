"""Plays a range of deals, for tallies or an event log. Only arm, seed and range decide it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from simulator.basics.errors import RunError
from simulator.basics.structs import allocate
from simulator.engine.arm_player import ArmPlayer, compiled_driver, observer_of, records_in
from simulator.engine.bot_interface import Binder
from simulator.engine.tallying import Records, game_rows, tally_pass
from simulator.engine.workspace import PASS_GAMES, Workspace
from simulator.game.announcing import LOG_ENTRIES, Entry, LoggedGame
from simulator.game.board import cells_from_ship
from simulator.game.events import Event
from simulator.records.arms import Arm
from simulator.records.tallies import Tallies, merge


class Stopped(Exception):
    """The chunk was abandoned on request."""


@dataclass(frozen=True)
class Chunk:
    tallies: Tallies
    games: dict[str, Records]  # see `tallying.game_rows`; empty unless asked for


def get_ready(arms: Sequence[Arm], bind: Binder, declaration: type = Workspace) -> bool:
    """Compile or load all that these arms need. Says whether every bot is compiled."""
    bindings = [bind(entrant) for arm in arms for entrant in arm.entrants]
    compiled_driver(declaration)
    for arm in arms:
        observer_of(arm, bind)
    return all(binding.functions for binding in bindings)


def play_chunk(
    arm: Arm,
    seed: int,
    deals: range,
    bind: Binder,
    keep_games: bool = False,
    should_stop: Callable[[], bool] = bool,
) -> Chunk:
    """`should_stop` is asked about twenty times a second, even in the middle of a game."""
    arm_player = ArmPlayer(arm, seed, bind)
    tallies: Tallies = {}
    rows = []
    end = deals.stop * arm.games_per_deal
    for first_game in range(deals.start * arm.games_per_deal, end, PASS_GAMES):
        arm_player.start_pass(first_game, min(PASS_GAMES, end - first_game))
        done = False
        while not done:
            if should_stop():
                raise Stopped
            done = arm_player.play_a_while()
        counted = tally_pass(arm, first_game, arm_player.outcomes, arm_player.totals)
        tallies = merge(tallies, counted)
        if arm_player.observer:
            tallies = merge(tallies, arm_player.observer.take_tallies())
        if keep_games:
            rows.append(game_rows(arm, first_game, arm_player.outcomes))
    columns = rows[0] if rows else ()
    return Chunk(tallies, {name: np.concatenate([row[name] for row in rows]) for name in columns})


STRETCH = 1 << 17  # entries; few enough to stay in the processor's cache
# A unit of effort makes a few entries at most, so the log has room to spare.
MOST_ALLOWANCE = STRETCH // 8


class LoggedWorkspace(Workspace):
    game: LoggedGame


def logged_games(arm: Arm, seed: int, games: int, bind: Binder) -> Iterator[tuple[int, Records]]:
    """Arrays of `Entry`, each with the number of the game that its `game` counts from.

    An array holds only until the next is asked for.
    """
    arm = replace(arm, followed=False)  # An observer knows only the usual layout.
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


def launches_by_distance(
    arm: Arm, seed: int, games: int, most_decisions: int, bind: Binder
) -> list[int]:
    """The launches from 0, 1, 2... cells, in the first games."""
    player, launches = ArmPlayer(arm, seed, bind, allocate(Workspace)), Counter[int]()
    game, table, decisions = player.workspace.game, player.workspace.game.table, 0
    for number in range(games):
        made = cells = 0  # A launch that is a game's first decision is counted at 0.
        for _ in player.choices(number):
            launches[cells] += game.counts[Event.LAUNCHES] - made
            made = game.counts[Event.LAUNCHES]
            cells = cells_from_ship(table, table.mover.x, table.mover.y)
            decisions += 1
            if decisions == most_decisions:
                break
        if decisions == most_decisions:
            break
    return [launches[cells] for cells in range(max(+launches, default=0) + 1)]
