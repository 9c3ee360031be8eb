"""Which actions are worth trying. Most are not: a card may be kept for dozens of turns.

The policy is a second table of weights on the net's inputs. Each of its columns adds up to the
promise of one kind of action. It learns from decisions in which every action was tried.
"""

from simulator.basics.structs import clear
from simulator.game.choices import BUY_CARD, BUY_MEAT, card_and_seat, is_play
from simulator.game.legal import each_choice
from simulator.game.state import View
from simulator.native import compiled, compiled_apart
from simulator.native.float_vectors import WIDTH, Matrix, load, matrix_at, store
from strategies.builtin.expert.evaluation import Search
from strategies.builtin.expert.features import AMOUNTS, PICKS, POLICY, Stage, describe
from strategies.builtin.expert.network import (
    ROW_BYTES,
    backprop_inputs,
    backprop_shown_hand,
    weigh,
    weigh_shown_hand,
)

# A card's column is its number.
ALWAYS_TRIED, CARD_BOUGHT, MEAT_BOUGHT = -1, WIDTH - 2, WIDTH - 1
PRICE_OF_A_TRIAL = 0.0004  # in the chance of winning
MOST_TRIALS, MARGIN = 80.0, 0.5


@compiled
def _policy_of(net: int) -> Matrix:
    return matrix_at(net + POLICY * ROW_BYTES)


@compiled
def _column_of(search: Search, view: View, action: int) -> int:
    """The policy sees no extras, so where there are any it leaves an edition's cards alone."""
    if is_play(action):
        card = card_and_seat(action)[0]
        is_blind = search.scales.has_extras and view.packed.effects[card].designed
        return ALWAYS_TRIED if card >= CARD_BOUGHT or is_blind else card
    if action == BUY_CARD:
        return CARD_BOUGHT
    return MEAT_BOUGHT if action == BUY_MEAT else ALWAYS_TRIED


@compiled
def weigh_promise(search: Search, view: View, net: int) -> None:
    """Once `search.inputs` describes the mover."""
    policy = _policy_of(net)
    hand = weigh_shown_hand(policy, view.hand, view.me.hand_size)
    store(search.promise, weigh(policy, search.inputs, (0, AMOUNTS, 0, PICKS)) + hand)


@compiled
def is_promising(search: Search, view: View, action: int) -> bool:
    column = _column_of(search, view, action)
    return column == ALWAYS_TRIED or search.promise[column] >= 0


@compiled_apart
def backprop_promise(search: Search, view: View, made: int, net: int, gradient: int) -> None:
    """A hinge loss: to pass over the best action costs as many trials as its lead would pay for."""
    describe(search.inputs, search.scales, view, view.seat, Stage.SPINNING)
    weigh_promise(search, view, net)
    errors, best, second = search.own_sums, _column_of(search, view, made), search.standing
    clear(errors)
    for action in each_choice(view):
        column = _column_of(search, view, action)
        if column != best:
            second = max(second, search.values[action])
            if column != ALWAYS_TRIED and search.promise[column] > -MARGIN:
                errors[column] -= 2.0 if column == CARD_BOUGHT else 1.0
    if best != ALWAYS_TRIED and search.promise[best] < MARGIN:
        errors[best] = min((search.values[made] - second) / PRICE_OF_A_TRIAL, MOST_TRIALS)
    search.inputs.extra_count = 0
    backprop_inputs(_policy_of(gradient), search.inputs, load(errors))
    backprop_shown_hand(_policy_of(gradient), view.hand, view.me.hand_size, load(errors))
