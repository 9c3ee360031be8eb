"""From how far away bots launch. No tally holds it, so games are watched a decision at a time."""

from collections import Counter

from simulator.basics.structs import allocate
from simulator.engine.arm_player import ArmPlayer
from simulator.engine.bot_interface import Binder
from simulator.engine.workspace import Workspace
from simulator.game.events import Event
from simulator.game.launch import cells_from_ship
from simulator.records.arms import Arm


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
