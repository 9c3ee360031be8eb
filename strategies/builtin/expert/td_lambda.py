"""One game of self-play, and what it teaches: TD(λ), walking back from the result."""

from typing import Annotated

from simulator.basics.structs import Row, Size, Word, copy_into
from simulator.game.choices import STOP, Decision
from simulator.game.legal import any_choice, choice_count
from simulator.game.prepare import offer_actions
from simulator.game.setup import set_up
from simulator.game.state import Game, Hand, Phase, View
from simulator.game.turn import carry_on, explore, move_to
from simulator.native import call_bot, compiled, compiled_apart
from simulator.native.bits import first
from simulator.native.float_vectors import StoredVector, load, matrix_at, store
from simulator.rules.luck import Purpose, Stream, fraction, start_stream
from simulator.rules.pieces import MAX_PLAYERS, NOBODY
from strategies.bot import baseline_action
from strategies.builtin.expert import features, network
from strategies.builtin.expert.evaluation import Search, weigh_all
from strategies.builtin.expert.features import Inputs, Scales, Stage
from strategies.builtin.expert.network import backprop_output, odds_of, strength
from strategies.builtin.expert.policy import backprop_promise
from strategies.builtin.expert.trials import plain_choice, play_choice

MOST_POSITIONS = 2_500  # a longer game is cut off, and evaluated as it then stands
RECORDED = 0.5  # the share of turns that it learns from: the rest would tell it little more
EXPLAINED = 0.1  # the share of actions that are all tried, for the policy to learn from


class PlayerInputs:
    inputs: Inputs
    hand: Hand
    hand_size: int


class Position:
    """A table of the kind that the expert evaluates when it tries a choice."""

    mover: int
    players: Annotated[Row[PlayerInputs], Size(MAX_PLAYERS)]


class Prediction:
    """On one player at one position, with its hand shown and with it hidden."""

    shown: StoredVector
    hidden: StoredVector
    shown_odds: float
    hidden_odds: float
    target: float


class Episode:
    key: Word  # of the deal
    choose: int  # the address of `choose`
    net: int  # the address of the weights that learn; `search.net` has those that play
    gradient: int  # the address at which the gradient is added up
    imitating: bool  # `baseline` plays
    epsilon: float  # the share of choices that are made by lot
    trace_decay: float  # λ: how far a table's target is the result, and not the next table
    is_recording: bool  # in this turn
    longest: float  # a game of more positions counts only as so many, lest it drown the others
    luck: Stream
    scales: Scales
    predictions: Annotated[Row[Prediction], Size(MAX_PLAYERS)]
    search: Search
    game: Game
    length: int
    positions: Annotated[Row[Position], Size(MOST_POSITIONS)]


def play_episode(episode: Episode) -> int:
    """Gives the work done."""
    game, table = episode.game, episode.game.table
    episode.length = episode.search.work = 0
    episode.search.knows_rules, episode.is_recording = False, True
    start_stream(episode.luck, episode.key, Purpose.BOT, 0)
    features.work_out_scales(episode.scales, table)
    set_up(game, episode.key)
    while table.phase != Phase.OVER and episode.length < MOST_POSITIONS - 2:
        if game.waiting:
            _play(episode, _choice(episode, table))
            continue
        turn = table.turn
        if table.phase == Phase.BETWEEN_TURNS:
            episode.is_recording = fraction(episode.luck) < RECORDED
        carry_on(game)
        if table.phase == Phase.BETWEEN_TURNS:
            _record(episode, Stage.RESTING)
        elif table.turn != turn and table.phase == Phase.PREPARING:
            _record(episode, Stage.PREPARING)
    _backward_pass(episode)
    return episode.search.work + 3 * episode.length * len(table.players) + game.effort // 4 + 1


@compiled
def _choice(episode: Episode, table: View) -> int:
    if choice_count(table) == 1:
        return first(table.choices)
    if fraction(episode.luck) < episode.epsilon:
        return any_choice(episode.luck, table)
    search, preparing = episode.search, table.decision == Decision.PREPARE
    search.explains = preparing and fraction(episode.luck) < EXPLAINED
    best = STOP
    if search.explains or not episode.imitating:
        best = call_bot(episode.choose, search, table)
    if search.explains:
        backprop_promise(search, table, episode.net, episode.gradient)
    if not episode.imitating:
        return best
    if table.decision == Decision.CHOOSE:
        return first(table.choices)
    return baseline_action(table) if preparing else plain_choice(table)


@compiled
def _play(episode: Episode, choice: int) -> None:
    game, table = episode.game, episode.game.table
    if table.decision == Decision.SAIL and table.depth == 0:
        game.waiting = False
        landed = move_to(game, choice)
        _record(episode, features.stage_after_sailing(table, choice, landed))
        if landed:
            explore(game, table.seat)
        return
    if table.decision == Decision.PREPARE and choice == STOP:
        _record(episode, Stage.SPINNING)
    play_choice(game, choice)
    if table.phase == Phase.PREPARING and not game.waiting:
        _record(episode, Stage.PREPARING)
        if not offer_actions(game):
            _record(episode, Stage.SPINNING)


@compiled_apart
def _record(episode: Episode, stage: int) -> None:
    if not episode.is_recording:
        return
    game, position = episode.game, episode.positions[episode.length]
    position.mover = game.table.active
    for seat in range(len(game.table.players)):
        player = position.players[seat]
        features.describe(player.inputs, episode.scales, game.table, seat, stage)
        copy_into(player.hand, game.seats[seat].hand)
        player.hand_size = game.table.players[seat].hand_size
    episode.length += 1


@compiled_apart
def _backward_pass(episode: Episode) -> None:
    """Each position is nudged toward a blend of the result and of those that followed it."""
    game, players = episode.game, len(episode.game.table.players)
    for seat in range(players):
        result = 1 / players if game.winner == NOBODY else 1.0 * (game.winner == seat)
        episode.predictions[seat].target = result
    has_result = game.table.phase == Phase.OVER
    weight = min(episode.longest / max(episode.length, 1), 1.0)
    for number in range(episode.length - 1, -1, -1):
        position = episode.positions[number]
        shown, hidden = _predict(episode, position, players)
        if has_result:
            _backpropagate(episode, position, players, weight, shown, hidden)
        kept, has_result = episode.trace_decay * has_result, True
        for seat in range(players):
            prediction = episode.predictions[seat]
            fresh = (1 - kept) * prediction.shown_odds / shown
            prediction.target = kept * prediction.target + fresh


@compiled
def _predict(episode: Episode, position: Position, players: int) -> tuple[float, float]:
    """Gives the sum of the odds with all hands shown, and with all hidden."""
    net, all_shown, all_hidden = matrix_at(episode.net), 0.0, 0.0
    for seat in range(players):
        player, prediction = position.players[seat], episode.predictions[seat]
        sums = weigh_all(net, player.inputs)
        shown = sums + network.weigh_shown_hand(net, player.hand, player.hand_size)
        hidden = sums + network.weigh_hidden_hand(net, player.hand_size)
        store(prediction.shown, shown)
        store(prediction.hidden, hidden)
        prediction.shown_odds = odds_of(strength(net, shown, player.inputs.bucket))
        prediction.hidden_odds = odds_of(strength(net, hidden, player.inputs.bucket))
        all_shown += prediction.shown_odds
        all_hidden += prediction.hidden_odds
    return all_shown, all_hidden


@compiled
def _backpropagate(
    episode: Episode,
    position: Position,
    players: int,
    weight: float,
    all_shown: float,
    all_hidden: float,
) -> None:
    """The net evaluates three ways: seeing every hand, seeing the mover's, and seeing none."""
    net, gradient = matrix_at(episode.net), matrix_at(episode.gradient)
    mover = episode.predictions[position.mover]
    per_shown, per_hidden = 1 / all_shown, 1 / all_hidden
    per_movers = 1 / (max(all_hidden - mover.hidden_odds, 0.0) + mover.shown_odds)
    for seat in range(players):
        player, prediction = position.players[seat], episode.predictions[seat]
        shown_error = prediction.target - prediction.shown_odds * per_shown
        hidden_error = (prediction.target - prediction.hidden_odds * per_hidden) * 0.25
        if seat == position.mover:
            shown_error += (prediction.target - prediction.shown_odds * per_movers) * 0.5
        else:
            hidden_error += (prediction.target - prediction.hidden_odds * per_movers) * 0.5
        bucket = player.inputs.bucket
        shown = backprop_output(gradient, net, load(prediction.shown), bucket, weight * shown_error)
        hidden = backprop_output(
            gradient, net, load(prediction.hidden), bucket, weight * hidden_error
        )
        network.backprop_shown_hand(gradient, player.hand, player.hand_size, shown)
        network.backprop_hidden_hand(gradient, player.hand_size, hidden)
        network.backprop_inputs(gradient, player.inputs, shown + hidden)
