"""Which actions are worth trying. Most are not: a card may be kept for dozens of turns.

The policy is a second table of weights on the net's inputs. Each of its columns adds up to the
promise of one kind of action. It learns from decisions in which every action was tried.
"""

from simulator.basics.structs import clear
from simulator.game.choices import BUY_CARD, BUY_MEAT, STOP, card_and_seat, is_launch, is_play
from simulator.game.legal import each_choice
from simulator.game.state import View
from simulator.native import compiled, compiled_apart
from simulator.native.float_vectors import WIDTH, Matrix, load, matrix_at, store
from strategies.builtin.expert import network
from strategies.builtin.expert.evaluation import Search
from strategies.builtin.expert.features import AMOUNTS, PICKS, POLICY, Stage, describe

# A card's column is its number.
ALWAYS_TRIED = -1
LAUNCHED, LAUNCHER_BOUGHT, CARD_BOUGHT, MEAT_BOUGHT = range(WIDTH - 4, WIDTH)
PRICE_OF_A_TRIAL = 0.0007  # in the chance of winning
MOST_TRIALS, MARGIN = 80.0, 0.5


@compiled
def _policy_of(net: int) -> Matrix:
    return matrix_at(net + POLICY * network.ROW_BYTES)


@compiled
def _column_of(search: Search, view: View, action: int) -> int:
    """The policy sees no extras, so where there are any it leaves an edition's cards alone."""
    if is_play(action):
        card = card_and_seat(action)[0]
        is_blind = search.scales.has_extras and view.packed.effects[card].designed
        return ALWAYS_TRIED if card >= LAUNCHED or is_blind else card
    if action == STOP:
        return ALWAYS_TRIED
    if is_launch(action):
        return LAUNCHED
    if action == BUY_CARD:
        return CARD_BOUGHT
    return MEAT_BOUGHT if action == BUY_MEAT else LAUNCHER_BOUGHT


@compiled
def _weigh_promise(search: Search, view: View, net: int) -> None:
    policy = _policy_of(net)
    hand = network.weigh_shown_hand(policy, view.hand, view.me.hand_size)
    store(search.promise, network.weigh(policy, search.inputs, (0, AMOUNTS, 0, PICKS)) + hand)


@compiled
def is_promising(search: Search, view: View, action: int) -> bool:
    column = _column_of(search, view, action)
    return column == ALWAYS_TRIED or search.promise[column] >= 0


@compiled
def any_promise(search: Search, view: View) -> bool:
    """In any action but STOP, once `search.inputs` describes the mover. `is_promising` needs it."""
    _weigh_promise(search, view, search.net)
    promising = 0
    for action in each_choice(view):
        promising += is_promising(search, view, action)
    return promising > 1


@compiled_apart
def backprop_promise(search: Search, view: View, net: int, gradient: int) -> None:
    """A hinge loss: each kind of action earns its lead over the others, and pays for its trials."""
    describe(search.inputs, search.scales, view, view.seat, Stage.SPINNING)
    _weigh_promise(search, view, net)
    errors = search.own_sums
    clear(errors)
    for action in each_choice(view):
        column = _column_of(search, view, action)
        if column != ALWAYS_TRIED and search.promise[column] < MARGIN:
            lead = search.values[action] - _best_without(search, view, column)
            errors[column] = max(errors[column], min(lead / PRICE_OF_A_TRIAL, MOST_TRIALS))
    for action in each_choice(view):
        column = _column_of(search, view, action)
        if column != ALWAYS_TRIED and search.promise[column] > -MARGIN:
            errors[column] -= 2.0 if column in (CARD_BOUGHT, LAUNCHED) else 1.0
    search.inputs.extra_count = 0
    network.backprop_inputs(_policy_of(gradient), search.inputs, load(errors))
    network.backprop_shown_hand(_policy_of(gradient), view.hand, view.me.hand_size, load(errors))


@compiled
def _best_without(search: Search, view: View, column: int) -> float:
    """Only what is tried counts. Else two good actions would each make the other seem needless."""
    best = search.standing
    for action in each_choice(view):
        if _column_of(search, view, action) != column and is_promising(search, view, action):
            best = max(best, search.values[action])
    return best
