"""One game of self-play, and what it teaches: TD(λ), walking back from the result."""

from typing import Annotated

from simulator.basics.structs import Row, Size, Word, copy_into
from simulator.game.choices import STOP, Decision
from simulator.game.legal import any_choice, choice_count
from simulator.game.prepare import offer_actions
from simulator.game.sail import land_on_face, move_to
from simulator.game.setup import set_up
from simulator.game.spins import spin_wheel
from simulator.game.state import Game, Hand, Phase, View
from simulator.game.turn import carry_on
from simulator.native import call_bot, compiled, compiled_apart
from simulator.native.bits import first
from simulator.native.float_vectors import StoredVector, load, matrix_at, store
from simulator.rules.limits import MAX_PLAYERS
from simulator.rules.luck import Purpose, Stream, fraction, start_stream
from simulator.rules.pieces import NOBODY
from strategies.baseline import baseline_action, nearest_island
from strategies.builtin.expert.describing import Scales, describe, work_out_scales
from strategies.builtin.expert.judging import weigh_all
from strategies.builtin.expert.layout import Stage
from strategies.builtin.expert.mind import Mind
from strategies.builtin.expert.net import (
    Inputs,
    blame_hidden_hand,
    blame_inputs,
    blame_output,
    blame_shown_hand,
    odds_of,
    strength,
    weigh_hidden_hand,
    weigh_shown_hand,
)
from strategies.builtin.expert.trying import plain_choice, play_choice

MOST_MOMENTS = 5_000  # a longer game is cut off, and judged as it then stands


class Portrait:
    inputs: Inputs
    hand: Hand
    hand_size: int


class Moment:
    """A table of the kind that the expert judges when it tries a choice."""

    mover: int
    players: Annotated[Row[Portrait], Size(MAX_PLAYERS)]


class Verdict:
    """On one player at one moment, with its hand shown and with it hidden."""

    shown: StoredVector
    hidden: StoredVector
    shown_odds: float
    hidden_odds: float
    target: float


class Practice:
    key: Word  # of the deal
    choose: int  # the address of `choosing.choose`
    net: int  # the address of the weights that learn; `mind.net` has those that play
    gradient: int  # the address at which the lesson is added up
    watching: bool  # `baseline` plays
    whims: float  # the share of choices that are made by lot
    patience: float  # λ: how far a table is judged by the result, and not by the next table
    longest: float  # a game of more moments counts only as so many, lest it drown the others
    luck: Stream
    scales: Scales
    verdicts: Annotated[Row[Verdict], Size(MAX_PLAYERS)]
    mind: Mind
    game: Game
    length: int
    moments: Annotated[Row[Moment], Size(MOST_MOMENTS)]


def practise(practice: Practice) -> int:
    """Gives the work done."""
    game, table = practice.game, practice.game.table
    practice.length = practice.mind.work = 0
    practice.mind.knows_rules = False
    start_stream(practice.luck, practice.key, Purpose.BOT, 0)
    work_out_scales(practice.scales, table)
    set_up(game, practice.key)
    while table.phase != Phase.OVER and practice.length < MOST_MOMENTS - 2:
        if game.waiting:
            _play(practice, _choice(practice, table))
            continue
        turn = table.turn
        carry_on(game)
        if table.phase == Phase.BETWEEN_TURNS:
            _remember(practice, Stage.RESTING)
        elif table.turn != turn and table.phase == Phase.PREPARING:
            _remember(practice, Stage.PREPARING)
    _look_back(practice)
    return practice.mind.work + 3 * practice.length * len(table.players) + game.effort // 4 + 1


@compiled
def _choice(practice: Practice, table: View) -> int:
    if choice_count(table) == 1:
        return first(table.choices)
    if fraction(practice.luck) < practice.whims:
        return any_choice(practice.luck, table)
    if not practice.watching:
        return call_bot(practice.choose, practice.mind, table)
    if table.decision == Decision.PREPARE:
        return baseline_action(table)
    if table.decision == Decision.SAIL:
        return nearest_island(table)
    return 1 if table.decision == Decision.MIRROR else plain_choice(table)


@compiled
def _play(practice: Practice, choice: int) -> None:
    game, table = practice.game, practice.game.table
    if table.decision == Decision.SAIL:
        game.waiting = False
        landed = move_to(game, choice)
        _remember(practice, Stage.LANDED + table.known[choice] if landed else Stage.AT_SEA)
        if landed:
            land_on_face(game, spin_wheel(game))
        return
    if table.decision == Decision.PREPARE and choice == STOP:
        _remember(practice, Stage.SPINNING)
    play_choice(game, choice)
    if table.phase == Phase.PREPARING and not game.waiting:
        _remember(practice, Stage.PREPARING)
        if not offer_actions(game):
            _remember(practice, Stage.SPINNING)


@compiled_apart
def _remember(practice: Practice, stage: int) -> None:
    game, moment = practice.game, practice.moments[practice.length]
    moment.mover = game.table.active
    for seat in range(len(game.table.players)):
        portrait = moment.players[seat]
        describe(portrait.inputs, practice.scales, game.table, seat, stage)
        copy_into(portrait.hand, game.seats[seat].hand)
        portrait.hand_size = game.table.players[seat].hand_size
    practice.length += 1


@compiled_apart
def _look_back(practice: Practice) -> None:
    """Each moment is nudged toward a blend of the result and of the moments that followed it."""
    game, players = practice.game, len(practice.game.table.players)
    for seat in range(players):
        result = 1 / players if game.winner == NOBODY else 1.0 * (game.winner == seat)
        practice.verdicts[seat].target = result
    has_result = game.table.phase == Phase.OVER
    weight = min(practice.longest / max(practice.length, 1), 1.0)
    for number in range(practice.length - 1, -1, -1):
        moment = practice.moments[number]
        shown, hidden = _judge(practice, moment, players)
        if has_result:
            _blame(practice, moment, players, weight, shown, hidden)
        kept, has_result = practice.patience * has_result, True
        for seat in range(players):
            verdict = practice.verdicts[seat]
            verdict.target = kept * verdict.target + (1 - kept) * verdict.shown_odds / shown


@compiled
def _judge(practice: Practice, moment: Moment, players: int) -> tuple[float, float]:
    """Gives the sum of the odds with all hands shown, and with all hidden."""
    net, all_shown, all_hidden = matrix_at(practice.net), 0.0, 0.0
    for seat in range(players):
        portrait, verdict = moment.players[seat], practice.verdicts[seat]
        sums = weigh_all(net, portrait.inputs)
        shown = sums + weigh_shown_hand(net, portrait.hand, portrait.hand_size)
        hidden = sums + weigh_hidden_hand(net, portrait.hand_size)
        store(verdict.shown, shown)
        store(verdict.hidden, hidden)
        verdict.shown_odds = odds_of(strength(net, shown))
        verdict.hidden_odds = odds_of(strength(net, hidden))
        all_shown += verdict.shown_odds
        all_hidden += verdict.hidden_odds
    return all_shown, all_hidden


@compiled
def _blame(
    practice: Practice,
    moment: Moment,
    players: int,
    weight: float,
    all_shown: float,
    all_hidden: float,
) -> None:
    """The net judges three ways: seeing every hand, seeing the mover's, and seeing none."""
    net, gradient = matrix_at(practice.net), matrix_at(practice.gradient)
    mover = practice.verdicts[moment.mover]
    per_shown, per_hidden = 1 / all_shown, 1 / all_hidden
    per_movers = 1 / (max(all_hidden - mover.hidden_odds, 0.0) + mover.shown_odds)
    for seat in range(players):
        portrait, verdict = moment.players[seat], practice.verdicts[seat]
        shown_error = verdict.target - verdict.shown_odds * per_shown
        hidden_error = (verdict.target - verdict.hidden_odds * per_hidden) * 0.25
        if seat == moment.mover:
            shown_error += (verdict.target - verdict.shown_odds * per_movers) * 0.5
        else:
            hidden_error += (verdict.target - verdict.hidden_odds * per_movers) * 0.5
        shown = blame_output(gradient, net, load(verdict.shown), weight * shown_error)
        hidden = blame_output(gradient, net, load(verdict.hidden), weight * hidden_error)
        blame_shown_hand(gradient, portrait.hand, portrait.hand_size, shown)
        blame_hidden_hand(gradient, portrait.hand_size, hidden)
        blame_inputs(gradient, portrait.inputs, shown + hidden)
