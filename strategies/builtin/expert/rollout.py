"""What a choice is worth, found by letting experts play on from it."""

from simulator.basics.structs import copy_into
from simulator.game.choices import Decision
from simulator.game.determinize import copy_rules, determinize
from simulator.game.state import Game, Phase, View
from simulator.game.turn import apply
from simulator.native import call_bot
from simulator.native.bits import unsigned
from simulator.rules.luck import derive
from strategies.builtin.expert.evaluation import Search, evaluate_root
from strategies.builtin.expert.features import Stage, stage_of, work_out_scales

ROUNDS = 3  # Then the net judges: to play to the end would add far more noise than knowledge.
ROLLOUTS = 1000  # A gap between two choices then has a standard error of under half a point.


class Rollout:
    search: Search
    choose: int  # the address of `choose`
    choice: int
    game: Game
    done: int
    chances: float  # the deciding player's, added up


def roll_out(rollout: Rollout, view: View) -> int:
    search, game, table = rollout.search, rollout.game, rollout.game.table
    search.luck.state = derive(unsigned(view.turn + 1), rollout.done)  # `choose` derives from 0.
    rollout.done += 1
    copy_rules(game, view)
    determinize(game, view, search.luck)
    apply(game, rollout.choice)
    while table.phase != Phase.OVER and table.turn < view.turn + ROUNDS * len(view.players):
        apply(game, call_bot(rollout.choose, search, table))
    if table.phase == Phase.OVER:
        rollout.chances += game.winner == view.seat
        return 0
    table.seat = view.seat
    copy_into(table.hand, game.seats[view.seat].hand)
    work_out_scales(search.scales, table)
    stage = Stage.SPINNING if table.decision == Decision.SAIL else stage_of(table)
    rollout.chances += evaluate_root(search, table, stage)
    return 0
