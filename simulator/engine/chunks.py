"""Plays a range of deals. The result depends on nothing but the arm, the seed and the range."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from simulator.engine.arm_player import ArmPlayer, compiled_driver, onlooker_of
from simulator.engine.bot_interface import Binder
from simulator.engine.one_game import OneGame
from simulator.engine.tallying import Records, game_rows, tally_pass
from simulator.engine.telling import transcript_of
from simulator.engine.workspace import PASS_GAMES, Workspace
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
        onlooker_of(arm, bind)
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
        if arm_player.onlooker:
            tallies = merge(tallies, arm_player.onlooker.take_tallies())
        if keep_games:
            rows.append(game_rows(arm, first_game, arm_player.outcomes))
    columns = rows[0] if rows else ()
    return Chunk(tallies, {name: np.concatenate([row[name] for row in rows]) for name in columns})


def replay_game(arm: Arm, seed: int, number: int, bind: Binder) -> Iterator[str]:
    return transcript_of(OneGame.of_run(arm, seed, number, bind))
