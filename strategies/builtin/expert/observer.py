"""Follows the chances of winning through a run's games, and tallies them."""

from typing import Annotated

from simulator.basics.structs import Row, Single, Size
from simulator.engine.workspace import Workspace
from simulator.game.legal import choice_count, each_choice
from simulator.game.state import Game, Phase, View
from simulator.game.turn import next_seat
from simulator.native import call_bot, compiled, compiled_apart
from simulator.native.bits import count, has
from simulator.native.float_vectors import matrix_at
from simulator.records.tallies import BATCHES, MILLIONTHS, SIXTIETHS, TENTHS, TWENTIETHS
from simulator.rules.pieces import MAX_PLAYERS, MAX_ROUNDS, NOBODY
from strategies.builtin.expert.evaluation import Search, open_odds, weigh_all
from strategies.builtin.expert.features import Stage, work_out_scales
from strategies.builtin.expert.network import odds_of, strength, weigh_shown_hand

ByBatch = Annotated[Row[int], Size(BATCHES)]
ByTenth = Annotated[Row[Row[int]], Size(BATCHES, TENTHS)]


class ChanceSums:
    """The tallies `chances.<field>` of records/tallies.py."""

    turns: Annotated[Row[Row[int]], Size(BATCHES, TWENTIETHS)]
    luck: ByBatch
    choices: ByBatch
    given: ByTenth
    promised: ByTenth
    won: ByTenth
    called_at_half: ByBatch
    led_at_half: ByBatch


class Observations:
    search: Search
    choose: int  # the address of `choose`
    # Of the game in play.
    expected: float  # the mover's chance, knowing its own hand
    luck: float
    choices: float
    # Each seat's chance from the open table, after so many turns.
    chances: Annotated[Row[Row[Single]], Size(MAX_ROUNDS * MAX_PLAYERS + 1, MAX_PLAYERS)]
    sums: ChanceSums


def observe(notes: Observations, workspace: Workspace) -> int:
    """The driver calls it between turns, before it plays a choice, and as a game ends."""
    game, table = workspace.game, workspace.game.table
    if table.phase == Phase.BETWEEN_TURNS:
        _between_turns(notes, game)
    elif table.phase != Phase.OVER:
        if table.seat == table.active:
            _weigh_choice(notes, table, workspace.choice)
    elif game.winner != NOBODY and table.turn:
        notes.luck += abs((game.winner == table.active) - notes.expected)
        _tally(notes, workspace)
    return 0


@compiled
def _between_turns(notes: Observations, game: Game) -> None:
    table, chances = game.table, notes.chances[game.table.turn]
    if table.turn == 0:
        work_out_scales(notes.search.scales, table)
        notes.luck, notes.choices, notes.search.knows_rules = 0.0, 0.0, False
    all_odds = 0.0
    for seat in range(len(table.players)):
        chances[seat] = open_odds(notes.search, table, seat, Stage.RESTING)
        all_odds += chances[seat]
    if table.turn:
        notes.luck += abs(_own_chance(notes, game, table.active) - notes.expected)
    notes.expected = _own_chance(notes, game, next_seat(table))
    for seat in range(len(table.players)):
        chances[seat] /= all_odds


@compiled_apart
def _own_chance(notes: Observations, game: Game, seat: int) -> float:
    """While `notes.chances` still holds this turn's odds."""
    table, net, rivals = game.table, matrix_at(notes.search.net), 0.0
    for other in range(len(table.players)):
        rivals += notes.chances[table.turn][other] * (other != seat)
    open_odds(notes.search, table, seat, Stage.RESTING)  # for its inputs
    hand = weigh_shown_hand(net, game.seats[seat].hand, table.players[seat].hand_size)
    inputs = notes.search.inputs
    odds = odds_of(strength(net, weigh_all(net, inputs) + hand, inputs.bucket))
    return odds / (odds + rivals)


@compiled
def _weigh_choice(notes: Observations, view: View, made: int) -> None:
    values, all_values = notes.search.values, 0.0
    best = call_bot(notes.choose, notes.search, view)
    for choice in each_choice(view):
        all_values += values[choice]
    notes.luck += abs(values[best] - notes.expected)
    notes.choices += abs(values[made] - all_values / choice_count(view))
    notes.expected = values[made]


@compiled
def _tally(notes: Observations, workspace: Workspace) -> None:
    table, winner, sums = workspace.game.table, workspace.game.winner, notes.sums
    batch, lowest = workspace.outcomes[workspace.played].batch, 1.0
    sums.luck[batch] += int(notes.luck * MILLIONTHS)
    sums.choices[batch] += int(notes.choices * MILLIONTHS)
    for turn in range(table.turn - 1, -1, -1):
        chances = notes.chances[turn]
        lowest = min(lowest, chances[winner])
        sums.turns[batch][min(int(lowest * TWENTIETHS), TWENTIETHS - 1)] += 1
        for seat in range(len(table.players)):
            tenth = min(int(chances[seat] * TENTHS), TENTHS - 1)
            sums.given[batch][tenth] += 1
            sums.promised[batch][tenth] += int(chances[seat] * MILLIONTHS)
            sums.won[batch][tenth] += seat == winner
    at_half, favourite = notes.chances[table.turn // 2], 0
    for seat in range(len(table.players)):
        favourite = seat if at_half[seat] > at_half[favourite] else favourite
    leaders = workspace.history.leaders_by_turn[table.turn // 2]
    sums.called_at_half[batch] += favourite == winner
    sums.led_at_half[batch] += has(leaders, winner) * SIXTIETHS // count(leaders)
